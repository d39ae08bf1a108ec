#include "diagnose/rules.h"

#include "base/path.h"

bool is_exact(const Need *need, const Definition *definition)
{
    const Spelling *a = &need->name, *b = &definition->name;
    return a->linkage == b->linkage && str_eq(a->readable, b->readable);
}

bool is_candidate(const Definition *definition)
{
    return definition->is_usable &&
           (definition->is_in_scope || definition->binary->kind == BINARY_OBJECT);
}

bool is_in_c_library(const Definition *definition)
{
    return name_matches(path_base(definition->binary->path), "lib[cm].so* lib[cm].a lib[cm]-*");
}

const Definition *exact_definition(const Need *need, bool in_scope)
{
    vec_each (definition, need->alike)
        if (definition->is_in_scope == in_scope && definition->is_usable &&
            !definition->symbol->is_old_version && is_exact(need, definition))
            return definition;
    return NULL;
}

const KnownLibrary *need_library(const Need *need)
{
    const Spelling *name = &need->name;
    if (name->linkage == LINKAGE_C)
        return library_of_symbol(name->readable);
    const KnownLibrary *library = library_of_symbol(name->raw);
    if (library && (*name->raw == '_' || *name->raw == '?'))
        return library;
    /* A C library has no C++ names, however much its patterns match. */
    library = library_of_symbol(name->qualified);
    return library && strpbrk(name->qualified, ": ") ? library : NULL;
}

const Binary *referrer(const Inquiry *inquiry, const Need *need)
{
    const char *file = need->undef->file;
    vec_each (binary, &inquiry->evidence->in_scope) {
        if (file && str_eq((*binary)->path, file))
            return *binary;
        vec_each (member, &(*binary)->members)
            if (file && str_eq(member->path, file))
                return member;
    }
    return NULL;
}

bool binary_mentions(const Binary *binary, const char *patterns)
{
    for (size_t i = 0; binary && i < binary->symbols.len; i++)
        if (name_matches(binary->symbols.at[i].name, patterns))
            return true;
    return false;
}

const char *user_name(const Need *need)
{
    return need->undef->file ? path_base(need->undef->file) : "the code that calls it";
}

bool is_used_by_library(const Need *need)
{
    return name_matches(user_name(need), "*.so *.so.*");
}

static const char *source_of(const Inquiry *inquiry, const char *path, const Spelling *name,
                             Site site)
{
    const Evidence *evidence = inquiry->evidence;
    const char *place =
        evidence->locate ? evidence->locate(evidence->locate_data, path, name, site) : NULL;
    if (place)
        return place;
    const bool is_binary = name_matches(path_base(path), "*.o *.obj *.lo *.a *.lib *.so *.so.* *)");
    return is_binary || !*path_extension(path)
               ? str_format(inquiry->arena, "the source of %s", path_base(path))
               : path;
}

const char *user_source(const Inquiry *inquiry, const Need *need, Site site)
{
    const char *file = need->undef->file;
    return file ? source_of(inquiry, file, &need->name, site) : "the caller's source";
}

const char *definer_source(const Inquiry *inquiry, const Definition *definition, Site site)
{
    return source_of(inquiry, definition->holder->path, &definition->name, site);
}

const char *fix_by_linking(const Inquiry *inquiry, const Need *need, const char *words)
{
    if (inquiry->evidence->fails_at >= STAGE_LOAD)
        return str_format(inquiry->arena, "relink %s with %s", user_name(need), words);
    return str_format(inquiry->arena, "add %s to the link line, after the objects", words);
}
