/* Builds the RuleContext, and implements the helpers that many rules share. */
#include "diagnose/rules/context.h"

#include "base/path.h"
#include "diagnose/rules/local_machine.h"

#include <stdlib.h>

static void add_linked(RuleContext *context, const char *name)
{
    const KnownLibrary *known = library_named(name);
    if (name)
        vec_push(context->arena, &context->linked, known ? known->name : name);
}

static void add_object(RuleContext *context, const Binary *binary)
{
    if (!map_has(&context->by_path, binary->path))
        *map_obtain(context->arena, &context->by_path, binary->path, const Binary *) = binary;
    if (binary->kind != BINARY_ARCHIVE)
        vec_push(context->arena, &context->objects, binary);
    vec_each (member, &binary->members)
        add_object(context, member);
}

RuleContext rule_context_of(Arena *arena, const Evidence *evidence)
{
    RuleContext context = {arena, evidence, evidence->in_scope.len > 0,
                           .local = local_machine_create(arena, evidence),
                           .device_code = arena_new(arena, DeviceCode)};
    vec_each (name, &evidence->linked)
        add_linked(&context, *name);
    vec_each (binary, &evidence->in_scope) {
        add_object(&context, *binary);
        add_linked(&context, library_name_of_file(arena, (*binary)->path));
        if (!context.mpi && mpi_flavour_of_library(*binary))
            context.mpi = *binary;
    }
    return context;
}

bool is_exact(const Fault *fault, const Definition *definition)
{
    const SymbolName *a = &fault->name, *b = &definition->name;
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

const Definition *exact_definition(const Fault *fault, bool in_scope)
{
    vec_each (definition, fault->similar)
        if (definition->is_in_scope == in_scope && definition->is_usable &&
            !definition->symbol->is_old_version && is_exact(fault, definition))
            return definition;
    return NULL;
}

static const char *without_abi(Arena *arena, const char *name)
{
    static const char *const rewrites[][2] = {
        {"__cxx11::", ""},
        {"__1::", ""},
        {"[abi:cxx11]", ""},
        {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
        {"std::basic_ostream<char, std::char_traits<char> >", "std::ostream"},
        {"std::basic_istream<char, std::char_traits<char> >", "std::istream"},
        {" >", ">"},
    };
    array_each (rewrite, rewrites)
        name = str_replace(arena, name, (*rewrite)[0], (*rewrite)[1]);
    return name;
}

const Definition *definition_with_other_abi(Arena *arena, const Fault *fault)
{
    const char *wanted = fault->name.readable;
    vec_each (definition, fault->similar)
        if (is_candidate(definition) && !str_eq(wanted, definition->name.readable) &&
            str_eq(without_abi(arena, wanted), without_abi(arena, definition->name.readable)))
            return definition;
    return NULL;
}

static const Binary *binary_at(const RuleContext *context, const char *path)
{
    const Binary *const *found = path ? map_get(&context->by_path, path) : NULL;
    return found ? *found : NULL;
}

const Binary *referrer_binary(const RuleContext *context, const Fault *fault)
{
    return binary_at(context, fault->undef->file);
}

const Binary *object_named(const RuleContext *context, const char *file)
{
    const Binary *object = binary_at(context, file);
    for (size_t i = 0; file && !object && i < context->objects.len; i++)
        if (str_eq(path_base(context->objects.at[i]->path), path_base(file)))
            object = context->objects.at[i];
    return object;
}

bool is_system_version(const char *version)
{
    return name_matches(version, "GLIBC_* GLIBCXX_3.4.* CXXABI_1.3.*");
}

bool binary_mentions(const Binary *binary, const char *patterns)
{
    for (size_t i = 0; binary && i < binary->symbols.len; i++)
        if (name_matches(binary->symbols.at[i].name, patterns))
            return true;
    return false;
}

const char *referrer_name(const Fault *fault)
{
    return fault->undef->file ? path_base(fault->undef->file) : "the code that calls it";
}

const char *target_name(const Fault *fault)
{
    return fault->undef->target ? fault->undef->target : referrer_name(fault);
}

bool is_used_by_library(const Fault *fault)
{
    return name_matches(referrer_name(fault), "*.so *.so.*");
}

const char *site_in(const RuleContext *context, const char *path, const SymbolName *name, Site site)
{
    const Evidence *evidence = context->evidence;
    const SymbolName nameless = parse_symbol_name(context->arena, "");
    return evidence->locate
               ? evidence->locate(evidence->locate_data, path, name ? name : &nameless, site)
               : NULL;
}

static const char *source_of(const RuleContext *context, const char *path, const SymbolName *name,
                             Site site)
{
    const char *place = site_in(context, path, name, site);
    if (place)
        return place;
    const bool is_binary = name_matches(path_base(path), "*.o *.obj *.lo *.a *.lib *.so *.so.* *)");
    return is_binary || !*path_extension(path)
               ? str_format(context->arena, "the source of %s", path_base(path))
               : path;
}

const char *referrer_source(const RuleContext *context, const Fault *fault, Site site)
{
    const char *file = fault->undef->file;
    return file ? source_of(context, file, &fault->name, site) : "the caller's source";
}

const char *definer_source(const RuleContext *context, const Definition *definition, Site site)
{
    return source_of(context, definition->object->path, &definition->name, site);
}

const char *will_not_compile(Arena *arena, const Fault *fault)
{
    const char *unit = fault->diagnostic->unit;
    return str_format(arena, "%s will not compile",
                      unit          ? unit
                      : fault->file ? path_base(fault->file)
                                    : "a source");
}

Fix fix_in_source(Arena *arena, const char *place, const char *text)
{
    const char *colon = strrchr(place, ':');
    const unsigned line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) : 0;
    const char *file = line ? str_slice(arena, place, (size_t)(colon - place)) : place;
    const bool is_file = !name_matches(file, "the?source?of?* the?caller's?source");
    return (Fix){.target = {.file = is_file ? file : NULL, .line = line}, .text = text};
}

Fix fix_by_linking(const Fault *fault, const char *name, Strings words)
{
    return (Fix){FIX_LINK_LIBRARY, .name = name, .words = words,
                 .target.name =
                     fault->fails_at >= STAGE_LOAD ? path_base(target_name(fault)) : NULL};
}

bool is_hidden_from_referrer(const RuleContext *context, const Fault *fault,
                             const Definition *definition)
{
    const Binary *referrer = referrer_binary(context, fault);
    return !symbol_is_export(definition->symbol) && referrer && referrer->kind == BINARY_SHARED;
}

Conclusion library_out_of_order(const RuleContext *context, const Fault *fault, const char *word)
{
    return (Conclusion){
        CAUSE_LIBRARY_ORDER,
        .why = str_format(context->arena,
                          "%s defines %s, but comes before the reference on the link line", word,
                          fault->them),
        .fix = {FIX_MOVE_LIBRARY, .name = word,
                .value = fault->undef->file && file_kind(fault->undef->file) >= FILE_OBJECT
                             ? referrer_name(fault)
                             : NULL}};
}
