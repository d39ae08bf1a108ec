/* No file is at hand, but a log shows the commands: what was compiled as what, and linked where. */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "base/shell.h"

#include <stdint.h>

enum {
    /* In a longer log, a source that is not linked yet is more likely meant for another program. */
    SMALL_BUILD = 8,
    /* Of symbols with files. Past this, no file is chosen for being named like a symbol. */
    MOST_COMPARISONS = 2000000,
};

typedef struct {
    const char *path;
    const char *stem; /* its name up to the first dot */
    Language language;
    const char *library;       /* the NAME of a library */
    const KnownLibrary *known; /* that library */
    size_t last;               /* where on the link line it stands last */
} LoggedFile;

typedef VEC(LoggedFile) LoggedFiles;

struct LoggedFileIndex {
    LoggedFiles inputs, left_out;
    LoggedFiles sources[LANGUAGE_ASSEMBLY + 1];
    Map positions; /* of each object by its name, and each library by its -lNAME */
    size_t last_object;
    bool compares_names;
};

static LoggedFile logged_file(Arena *arena, const char *path)
{
    const char *name = file_name_in_log(path), *library = input_library(arena, path);
    return (LoggedFile){path,    str_slice(arena, name, strcspn(name, ".")), language_of_file(path),
                        library, library ? library_named(library) : NULL,    0};
}

static size_t *position_of(Arena *arena, LoggedFileIndex *index, const LoggedFile *file)
{
    const char *key =
        file->library ? str_format(arena, "-l%s", file->library) : file_name_in_log(file->path);
    return map_obtain(arena, &index->positions, key, size_t);
}

const LoggedFileIndex *logged_files_index(Arena *arena, const LoggedLink *link, size_t symbol_count)
{
    LoggedFileIndex *index = arena_new(arena, LoggedFileIndex);
    for (size_t i = 0; i < link->inputs.len; i++) {
        const LoggedFile file = logged_file(arena, link->inputs.at[i]);
        vec_push(arena, &index->inputs, file);
        *position_of(arena, index, &file) = i;
        index->last_object = file.library ? index->last_object : i;
    }
    vec_each (file, &index->inputs)
        file->last = *position_of(arena, index, file);
    vec_each (path, &link->sources) {
        const LoggedFile file = logged_file(arena, *path);
        vec_push(arena, &index->sources[file.language], file);
    }
    vec_each (path, &link->left_out)
        vec_push(arena, &index->left_out, logged_file(arena, *path));
    index->compares_names =
        symbol_count * (link->inputs.len + link->sources.len + link->left_out.len) <=
        MOST_COMPARISONS;
    return index;
}

static const char *caller_of(const Need *need)
{
    return need->undef->source ? need->undef->source : need->undef->file;
}

static Language caller_language(const Need *need)
{
    return caller_of(need) ? language_of_file(caller_of(need)) : LANGUAGE_NONE;
}

static bool has_stem(const char *path, const char *stem)
{
    const char *rest = path ? str_after(file_name_in_log(path), stem) : NULL;
    return rest && (!*rest || *rest == '.');
}

static bool is_caller(const Need *need, const LoggedFile *source)
{
    return (has_stem(caller_of(need), source->stem) ||
            has_stem(need->undef->object, source->stem)) &&
           source->language == caller_language(need);
}

static bool is_named_after(const Need *need, const LoggedFile *source)
{
    return strlen(source->stem) >= 3 && (strcasestr(need->name.qualified, source->stem) ||
                                         strcasestr(source->stem, need->name.identifier));
}

/* A linked source in this language other than the caller, by choice one named like the symbol. */
static const LoggedFile *other_source(const Premises *premises, const Need *need, Language language)
{
    const LoggedFileIndex *index = premises->logged_files;
    const LoggedFile *found = NULL;
    vec_each (source, &index->sources[language]) {
        if (is_caller(need, source))
            continue;
        if (!index->compares_names || is_named_after(need, source))
            return source;
        found = found ? found : source;
    }
    return found;
}

static const LoggedFile *other_cxx_source(const Premises *premises, const Need *need)
{
    const LoggedFile *cuda = other_source(premises, need, LANGUAGE_CUDA);
    return cuda ? cuda : other_source(premises, need, LANGUAGE_CXX);
}

static Conclusion source_left_out(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const LoggedFileIndex *index = premises->logged_files;
    const bool is_small = premises->evidence->logged->command_count <= SMALL_BUILD;
    const LoggedFile *source = index->left_out.len == 1 && is_small ? index->left_out.at : NULL;
    for (size_t i = 0; index->compares_names && i < index->left_out.len; i++)
        if (is_named_after(need, &index->left_out.at[i]))
            source = &index->left_out.at[i];
    if (!source || is_caller(need, source))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_MISSING_OBJECT,
        .why = str_format(arena, "%s is compiled, but its object is not on the link line",
                          source->path),
        .fix = {FIX_ADD_SOURCE, .path = source->path,
                .text = str_format(arena, "add the object of %s to the link", source->path)}};
}

/* Where on the link line the reference comes in: at its archive, else at the last object. */
static size_t caller_position(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const LoggedFileIndex *index = premises->logged_files;
    const char *holder = need->undef->object ? need->undef->object : "";
    const char *file = str_slice(arena, holder, strcspn(holder, "("));
    const char *archive = input_library(arena, file);
    const size_t *position = map_get(&index->positions, archive ? str_format(arena, "-l%s", archive)
                                                                : file_name_in_log(file));
    return position ? *position : archive ? 0 : index->last_object;
}

static Conclusion too_early(const Premises *premises, const Strings *words, size_t position,
                            const char *why)
{
    Arena *arena = premises->arena;
    const char *user = premises->logged_files->inputs.at[position].path;
    return (Conclusion){
        CAUSE_LIBRARY_ORDER, .why = why,
        .fix = {FIX_MOVE_LIBRARY, .name = words->at[0], .value = user, .words = *words,
                .text = str_format(arena, "move %s to the end of the link line, after %s",
                                   shell_join(arena, words), shell_quote(arena, user))}};
}

static Conclusion unknown_library_too_early(const Premises *premises, const Need *need)
{
    const LoggedFileIndex *index = premises->logged_files;
    const size_t position = caller_position(premises, need);
    if (premises->evidence->logged->ignores_order ||
        (position >= SMALL_BUILD && !index->compares_names))
        return NO_CONCLUSION;
    Strings early = {0};
    for (size_t i = 0; i < position; i++) {
        const LoggedFile *input = &index->inputs.at[i];
        if (input->library && !input->known && input->last == i &&
            (position < SMALL_BUILD || strcasestr(need->name.qualified, input->library)))
            vec_push(premises->arena, &early, input->path);
    }
    return early.len
               ? too_early(premises, &early, position,
                           "the linker takes from a library only what the files before it need")
               : NO_CONCLUSION;
}

static Conclusion fortran_meets_c(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *name = need->name.qualified;
    const Language language = caller_language(need);
    const LoggedFile *c = other_cxx_source(premises, need);
    c = c ? c : other_source(premises, need, LANGUAGE_C);
    if (language == LANGUAGE_FORTRAN && str_ends(name, "_") &&
        (c || premises->evidence->logged->cuda_source))
        return (Conclusion){
            CAUSE_FORTRAN_NAME,
            .why = str_format(arena, "Fortran adds an underscore to the name, and %s does not",
                              c ? c->path : "CUDA C"),
            .fix.text = str_format(arena,
                                   "in %s, declare it in an interface with bind(c, name=\"%.*s\"); "
                                   "in C++ or CUDA, define it extern \"C\"",
                                   caller_of(need), (int)strlen(name) - 1, name)};
    const LoggedFile *fortran = other_source(premises, need, LANGUAGE_FORTRAN);
    if (!language || language == LANGUAGE_FORTRAN || !fortran || c ||
        need->name.linkage != LINKAGE_C || str_ends(name, "_"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_FORTRAN_NAME,
        .why = str_format(arena, "%s is Fortran, which adds an underscore to its names",
                          fortran->path),
        .fix.text = str_format(arena, "in %s, add bind(c, name=\"%s\") to the procedure",
                               fortran->path, name)};
}

/* With no compile in view: the one other object in a small link with CUDA's runtime. */
static const char *presumed_cuda_source(const Premises *premises, const Need *need)
{
    const LoggedLink *link = premises->evidence->logged;
    if (!link->inputs.len || !strings_contain(&premises->linked, "cudart"))
        return NULL;
    const char *caller = link->inputs.at[caller_position(premises, need)], *other = NULL;
    vec_each (object, &link->prebuilt) {
        if (str_eq(*object, caller))
            continue;
        if (other)
            return NULL;
        other = *object;
    }
    return other ? str_format(premises->arena, "the source of %s", other) : NULL;
}

static bool may_be_c(const Premises *premises, const Need *need, const char *source)
{
    const Language language = caller_language(need);
    const size_t count = premises->evidence->logged->sources.len;
    if (!language)
        return need->fails_at <= STAGE_BUILD && !is_used_by_library(need);
    /* A C name from C++ is as a rule a C library's. Not so if all else in the link is CUDA. */
    if (language == LANGUAGE_CXX)
        return !other_source(premises, need, LANGUAGE_C) &&
               language_of_file(source) == LANGUAGE_CUDA && count && count <= 2;
    return language == LANGUAGE_C;
}

static Conclusion c_calls_cxx(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    if (need->name.linkage != LINKAGE_C || name_matches(need->name.raw, "main WinMain* __*"))
        return NO_CONCLUSION;
    const LoggedFile *cxx = other_cxx_source(premises, need);
    const char *source = cxx ? cxx->path : premises->evidence->logged->cuda_source;
    source = source ? source : presumed_cuda_source(premises, need);
    if (!source || !may_be_c(premises, need, source))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(
            arena, "the caller asks for a C name, and %s is compiled as C++, which mangles names",
            source),
        .fix.text = str_format(
            arena, "declare " NAMES " extern \"C\" in %s, or in whichever C++ file has the code",
            source),
        .other_fix.text =
            "if the code is a library's and not your own, add that library to the link"};
}

static Conclusion cxx_calls_c(const Premises *premises, const Need *need)
{
    const Spelling *name = &need->name;
    if (name->linkage == LINKAGE_C || name->is_template || strchr(name->qualified, ':') ||
        str_starts(name->readable, "vtable") || str_starts(name->readable, "typeinfo"))
        return NO_CONCLUSION;
    if (name->linkage == LINKAGE_CXX && premises->evidence->logged->has_msvc_objects)
        return (Conclusion){
            CAUSE_C_LINKAGE,
            .why = "the link has code built by MSVC, which spells C++ names differently from GCC",
            .fix.text = "declare " NAMES " extern \"C\" on both sides"};
    const LoggedFile *c = other_source(premises, need, LANGUAGE_C);
    if (!c || (other_cxx_source(premises, need) && !is_named_after(need, c)))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(premises->arena,
                          "the caller asks for a C++ name, and %s is compiled as C", c->path),
        .fix.text = "declare " NAMES
                    " extern \"C\" in the caller, or wrap the #include in extern \"C\" { }"};
}

Conclusion rule_logged_commands(const Premises *premises, const Need *need)
{
    static SymbolRule *const rules[] = {source_left_out, unknown_library_too_early, fortran_meets_c,
                                        c_calls_cxx, cxx_calls_c};
    Conclusion conclusion = {0};
    for (size_t i = 0; premises->logged_files && !need->undef->component && !conclusion.why &&
                       i < COUNT_OF(rules);
         i++)
        conclusion = rules[i](premises, need);
    return conclusion;
}

/* Where on the line LIBRARY stands last. What the driver adds comes after all else. */
static size_t last_position(const Premises *premises, const KnownLibrary *library)
{
    size_t last = SIZE_MAX;
    vec_each (input, &premises->logged_files->inputs)
        if (input->known == library)
            last = (size_t)(input - premises->logged_files->inputs.at);
    return last;
}

Conclusion rule_logged_library(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const LoggedLink *link = premises->evidence->logged;
    const KnownLibrary *owner = need->library;
    if (!link || !link->has_command || !owner || need->fails_at >= STAGE_LOAD ||
        !strings_contain(&premises->linked, owner->name))
        return NO_CONCLUSION;
    const size_t last = last_position(premises, owner), position = caller_position(premises, need);
    if (last < position && !link->ignores_order) {
        const Strings words = strings_of(arena, link->inputs.at[last]);
        return too_early(premises, &words, position,
                         str_format(arena,
                                    "%s defines " THEM
                                    ", but the linker has passed it before anything asks",
                                    words.at[0]));
    }
    if (link->has_msvc_objects && strchr(need->name.raw, '@'))
        return (Conclusion){
            CAUSE_WRONG_ARCHITECTURE,
            .why = "names with @ are those of 32-bit Windows, and CUDA's libraries are 64-bit",
            .fix.text = "build with a 64-bit compiler"};
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(
            arena,
            "lib%s is linked, so the one that the linker found is of another release than the headers",
            owner->name),
        .fix.text = str_format(
            arena,
            "put the folder of the lib%s that matches the headers first with -L; -Wl,--trace shows which one is used",
            owner->name)};
}
