/*
 * Rules for an undefined symbol when there are no binaries, but a log shows the commands: which
 * sources were compiled in which language, and what was linked.
 */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/logged_files.h"
#include "diagnose/rules/tables.h"

/* In a longer log, a source that is not linked yet is probably meant for another program. */
enum { SMALL_BUILD = 8 };

static const char *caller_of(const Fault *fault)
{
    return fault->undef->source ? fault->undef->source : fault->undef->file;
}

static Language caller_language(const Fault *fault)
{
    return caller_of(fault) ? language_of_file(caller_of(fault)) : LANGUAGE_NONE;
}

static bool has_stem(const char *path, const char *stem)
{
    const char *rest = path ? str_after(file_name_in_log(path), stem) : NULL;
    return rest && (!*rest || *rest == '.');
}

static bool is_caller(const Fault *fault, const LoggedFile *source)
{
    return (has_stem(caller_of(fault), source->stem) ||
            has_stem(fault->undef->object, source->stem)) &&
           source->language == caller_language(fault);
}

static bool is_named_after(const Fault *fault, const LoggedFile *source)
{
    return strlen(source->stem) >= 3 && (strcasestr(fault->name.qualified, source->stem) ||
                                         strcasestr(source->stem, fault->name.identifier));
}

/*
 * Returns a linked source in LANGUAGE other than the caller, or NULL. It prefers one that is named
 * like the symbol.
 */
static const LoggedFile *other_source(const RuleContext *context, const Fault *fault,
                                      Language language)
{
    const LoggedFileIndex *index = context->logged_files;
    const LoggedFile *found = NULL;
    vec_each (source, &index->sources[language]) {
        if (is_caller(fault, source))
            continue;
        if (!index->compares_names || is_named_after(fault, source))
            return source;
        found = found ? found : source;
    }
    return found;
}

static const LoggedFile *other_cxx_source(const RuleContext *context, const Fault *fault)
{
    const LoggedFile *cuda = other_source(context, fault, LANGUAGE_CUDA);
    return cuda ? cuda : other_source(context, fault, LANGUAGE_CXX);
}

static Conclusion rule_compiled_source_not_linked(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoggedFileIndex *index = context->logged_files;
    const bool is_small = context->evidence->logged->command_count <= SMALL_BUILD;
    const LoggedFile *source = index->left_out.len == 1 && is_small ? index->left_out.at : NULL;
    for (size_t i = 0; index->compares_names && i < index->left_out.len; i++)
        if (is_named_after(fault, &index->left_out.at[i]))
            source = &index->left_out.at[i];
    if (!source || is_caller(fault, source))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_MISSING_OBJECT,
        .why = str_format(arena, "%s is compiled, but its object is not on the link line",
                          source->path),
        .fix = {FIX_ADD_SOURCE, .path = source->path,
                .text = str_format(arena, "add the object of %s to the link", source->path)}};
}

static bool follows_only_libraries(const LoggedFileIndex *index, size_t position)
{
    for (size_t i = 0; i < position; i++)
        if (!index->inputs.at[i].library)
            return false;
    return true;
}

static Conclusion rule_unknown_library_too_early(const RuleContext *context, const Fault *fault)
{
    const LoggedFileIndex *index = context->logged_files;
    const size_t position = caller_position(context, fault);
    if (context->evidence->logged->ignores_order ||
        (position >= SMALL_BUILD && !index->compares_names))
        return NO_CONCLUSION;
    /*
     * In a long link line most libraries are early on purpose. There, only a library that is named
     * like the symbol is suspect.
     */
    const bool suspects_all = position < SMALL_BUILD || follows_only_libraries(index, position);
    Strings early = {0};
    for (size_t i = 0; i < position; i++) {
        const LoggedFile *input = &index->inputs.at[i];
        if (input->library && !input->known && input->last == i &&
            (suspects_all || strcasestr(fault->name.qualified, input->library)))
            vec_push(context->arena, &early, input->path);
    }
    return early.len ? logged_too_early(
                           context, &early, position,
                           "the linker takes from a library only what the files before it need")
                     : NO_CONCLUSION;
}

static Conclusion rule_call_between_fortran_and_c(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->name.qualified;
    const Language language = caller_language(fault);
    const LoggedFile *c = other_cxx_source(context, fault);
    c = c ? c : other_source(context, fault, LANGUAGE_C);
    if (language == LANGUAGE_FORTRAN && str_ends(name, "_") &&
        (c || context->evidence->logged->cuda_source))
        return (Conclusion){
            CAUSE_FORTRAN_NAME,
            .why = str_format(arena, "Fortran adds an underscore to the name, and %s does not",
                              c ? c->path : "CUDA C"),
            .fix.text = str_format(arena,
                                   "in %s, declare it in an interface with bind(c, name=\"%.*s\"); "
                                   "in C++ or CUDA, define it extern \"C\"",
                                   caller_of(fault), (int)strlen(name) - 1, name)};
    const LoggedFile *fortran = other_source(context, fault, LANGUAGE_FORTRAN);
    if (!language || language == LANGUAGE_FORTRAN || !fortran || c ||
        fault->name.linkage != LINKAGE_C || str_ends(name, "_"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_FORTRAN_NAME,
        .why = str_format(arena, "%s is Fortran, which adds an underscore to its names",
                          fortran->path),
        .fix.text = str_format(arena, "in %s, add bind(c, name=\"%s\") to the procedure",
                               fortran->path, name)};
}

/*
 * For a log without compile commands. If the link has the CUDA runtime and exactly one object
 * besides the caller, that object is presumably compiled from CUDA.
 */
static const char *presumed_cuda_source(const RuleContext *context, const Fault *fault)
{
    const LoggedLink *link = context->evidence->logged;
    if (!link->inputs.len || !strings_contain(&context->linked, "cudart"))
        return NULL;
    const char *caller = link->inputs.at[caller_position(context, fault)], *other = NULL;
    vec_each (object, &link->prebuilt) {
        if (str_eq(*object, caller))
            continue;
        if (other)
            return NULL;
        other = *object;
    }
    return other ? str_format(context->arena, "the source of %s", other) : NULL;
}

/* Returns whether the caller could be asking for the C name of a function in the C++ SOURCE. */
static bool may_be_c(const RuleContext *context, const Fault *fault, const char *source)
{
    const Language language = caller_language(fault);
    const size_t count = context->evidence->logged->sources.len;
    if (!language)
        return fault->fails_at <= STAGE_BUILD && !is_used_by_library(fault);
    /* A C name in C++ code usually belongs to a C library, unless the only other source is CUDA. */
    if (language == LANGUAGE_CXX)
        return !other_source(context, fault, LANGUAGE_C) &&
               language_of_file(source) == LANGUAGE_CUDA && count && count <= 2;
    return language == LANGUAGE_C;
}

static Conclusion rule_c_calls_cxx(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    if (fault->name.linkage != LINKAGE_C || name_matches(fault->name.raw, "main WinMain* __*"))
        return NO_CONCLUSION;
    const LoggedFile *cxx = other_cxx_source(context, fault);
    const char *source = cxx ? cxx->path : context->evidence->logged->cuda_source;
    source = source ? source : presumed_cuda_source(context, fault);
    if (!source || !may_be_c(context, fault, source))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(
            arena, "the caller asks for a C name, and %s is compiled as C++, which mangles names",
            source),
        .fix.text = str_format(
            arena, "declare %s extern \"C\" in %s, or in whichever C++ file has the code",
            fault->names, source),
        .other_fix.text =
            "if the code is a library's and not your own, add that library to the link"};
}

static Conclusion rule_cxx_calls_c(const RuleContext *context, const Fault *fault)
{
    const SymbolName *name = &fault->name;
    if (name->linkage == LINKAGE_C || name->is_template || strchr(name->qualified, ':') ||
        str_starts(name->readable, "vtable") || str_starts(name->readable, "typeinfo"))
        return NO_CONCLUSION;
    if (name->linkage == LINKAGE_CXX && context->evidence->logged->has_msvc_objects)
        return (Conclusion){
            CAUSE_C_LINKAGE,
            .why = "the link has code built by MSVC, which spells C++ names differently from GCC",
            .fix.text =
                str_format(context->arena, "declare %s extern \"C\" on both sides", fault->names)};
    const LoggedFile *c = other_source(context, fault, LANGUAGE_C);
    if (!c || (other_cxx_source(context, fault) && !is_named_after(fault, c)))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(context->arena, "the caller asks for a C++ name, and %s is compiled as C",
                          c->path),
        .fix.text = str_format(
            context->arena,
            "declare %s extern \"C\" in the caller, or wrap the #include in extern \"C\" { }",
            fault->names)};
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_compiled_source_not_linked, OMITTED_SOURCE, WITH_LOG | OUTSIDE_COMPONENTS),
    RULE(UNDEFINED, rule_unknown_library_too_early, LINK_ORDER, WITH_LOG | OUTSIDE_COMPONENTS),
    RULE(UNDEFINED, rule_call_between_fortran_and_c, LANGUAGES, WITH_LOG | OUTSIDE_COMPONENTS),
    RULE(UNDEFINED, rule_c_calls_cxx, LANGUAGES, WITH_LOG | OUTSIDE_COMPONENTS),
    RULE(UNDEFINED, rule_cxx_calls_c, LANGUAGES, WITH_LOG | OUTSIDE_COMPONENTS),
};

const RuleTable logged_commands_rules = RULE_TABLE(rules);
