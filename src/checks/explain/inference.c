/* Each rule rewrites the finding and returns true, or leaves it. The first that applies wins. */
#include "checks/explain/inference.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

#include <stdint.h>

/* In a longer log, a source that is not linked yet is more likely meant for another program. */
enum { SMALL_BUILD = 8 };

typedef struct {
    Arena *arena;
    const Scene *scene;
    Diagnosis *diagnosis;
    Spelling name;      /* of the first symbol, which speaks for the rest */
    const char *caller; /* or NULL */
    Language language;  /* the caller's */
} Suspect;

static bool conclude(const Suspect *suspect, Cause cause, const char *why, const char *fix)
{
    Finding *finding = &suspect->diagnosis->finding;
    finding->cause = cause;
    finding->why = why;
    finding->fixes = fixes_in_words(suspect->arena, fix);
    return true;
}

static void suggest(const Suspect *suspect, const char *fix)
{
    fixes_add_words(suspect->arena, &suspect->diagnosis->finding.fixes, fix);
}

static const char *names(const Suspect *suspect)
{
    return suspect->diagnosis->finding.references.len == 1 ? suspect->name.qualified : "them";
}

static const char *stem_of(Arena *arena, const char *path)
{
    const char *base = logged_base(path);
    return str_slice(arena, base, strcspn(base, "."));
}

static bool is_named_after(const Suspect *suspect, const char *source)
{
    const char *stem = stem_of(suspect->arena, source);
    return strlen(stem) >= 3 && (strcasestr(suspect->name.qualified, stem) ||
                                 strcasestr(stem, suspect->name.identifier));
}

static bool is_caller(const Suspect *suspect, const char *source)
{
    if (!suspect->caller || language_of_file(source) != suspect->language)
        return false;
    Arena *arena = suspect->arena;
    const char *holder = scene_holder(suspect->scene, suspect->diagnosis->undefs.at);
    const char *stem = stem_of(arena, source);
    return str_eq(stem, stem_of(arena, suspect->caller)) || str_eq(stem, stem_of(arena, holder));
}

/* A linked source in this language other than the caller, by choice one named like the symbol. */
static const char *other_source(const Suspect *suspect, Language language)
{
    const char *found = NULL;
    vec_each (source, &suspect->scene->sources) {
        if (language_of_file(*source) != language || is_caller(suspect, *source))
            continue;
        if (is_named_after(suspect, *source))
            return *source;
        found = found ? found : *source;
    }
    return found;
}

static const char *other_cxx_source(const Suspect *suspect)
{
    const char *cuda = other_source(suspect, LANGUAGE_CUDA);
    return cuda ? cuda : other_source(suspect, LANGUAGE_CXX);
}

static bool source_left_out(const Suspect *suspect)
{
    const Scene *scene = suspect->scene;
    const char *source = scene->left_out.len == 1 && scene->log->commands.len <= SMALL_BUILD
                             ? scene->left_out.at[0]
                             : NULL;
    vec_each (other, &scene->left_out)
        if (is_named_after(suspect, *other))
            source = *other;
    if (!source || is_caller(suspect, source))
        return false;
    return conclude(suspect, CAUSE_MISSING_OBJECT,
                    str_format(suspect->arena,
                               "%s is compiled, but its object is not on the link line", source),
                    str_format(suspect->arena, "add the object of %s to the link", source));
}

/* Where on the link line the reference comes in: at its archive, else at the last object. */
static size_t caller_position(const Suspect *suspect)
{
    const Strings *inputs = &suspect->scene->link->inputs;
    const char *holder = scene_holder(suspect->scene, suspect->diagnosis->undefs.at);
    const char *file = holder ? str_slice(suspect->arena, holder, strcspn(holder, "(")) : "";
    const char *archive = input_library(suspect->arena, file);
    size_t position = 0;
    for (size_t i = 0; i < inputs->len; i++) {
        const char *library = input_library(suspect->arena, inputs->at[i]);
        if (library ? str_compare(library, archive) == 0 : !archive)
            position = i;
        if (!library && str_eq(logged_base(inputs->at[i]), logged_base(file)))
            return i;
    }
    return position;
}

static const char *move_to_end(const Suspect *suspect, const char *words)
{
    const Strings *inputs = &suspect->scene->link->inputs;
    return str_format(suspect->arena, "move %s to the end of the link line, after %s", words,
                      shell_quote(suspect->arena, inputs->at[caller_position(suspect)]));
}

static bool library_too_early(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const LoggedCommand *link = suspect->scene->link;
    if (!link || link->driver == LANGUAGE_CUDA) /* nvcc moves the libraries to the end */
        return false;
    const size_t position = caller_position(suspect);
    Strings early = {0};
    for (size_t i = 0; i < position; i++) {
        const char *name = input_library(arena, link->inputs.at[i]);
        const Strings later = {link->inputs.at + position, link->inputs.len - position, 0};
        if (name && !library_named(name) && !strings_contain(&later, link->inputs.at[i]) &&
            (position < SMALL_BUILD || strcasestr(suspect->name.qualified, name)))
            strings_add_once(arena, &early, link->inputs.at[i]);
    }
    return early.len &&
           conclude(suspect, CAUSE_LIBRARY_ORDER,
                    "the linker takes from a library only what the files before it need",
                    move_to_end(suspect, shell_join(arena, &early)));
}

static bool fortran_meets_c(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const char *name = suspect->name.qualified;
    const char *fortran = other_source(suspect, LANGUAGE_FORTRAN), *c = other_cxx_source(suspect);
    c = c ? c : other_source(suspect, LANGUAGE_C);
    if (suspect->language == LANGUAGE_FORTRAN && str_ends(name, "_") &&
        (c || suspect->scene->log->cuda_source))
        return conclude(suspect, CAUSE_FORTRAN_NAME,
                        str_format(arena, "Fortran adds an underscore to the name, and %s does not",
                                   c ? c : "CUDA C"),
                        str_format(arena,
                                   "in %s, declare it in an interface with bind(c, name=\"%.*s\"); "
                                   "in C++ or CUDA, define it extern \"C\"",
                                   suspect->caller, (int)strlen(name) - 1, name));
    return suspect->language && suspect->language != LANGUAGE_FORTRAN && fortran && !c &&
           suspect->name.linkage == LINKAGE_C && !str_ends(name, "_") &&
           conclude(
               suspect, CAUSE_FORTRAN_NAME,
               str_format(arena, "%s is Fortran, which adds an underscore to its names", fortran),
               str_format(arena, "in %s, add bind(c, name=\"%s\") to the procedure", fortran,
                          name));
}

/* With no compile in view: the one other object in a small link with CUDA's runtime. */
static const char *presumed_cuda_source(const Suspect *suspect)
{
    const Scene *scene = suspect->scene;
    if (!scene->link || !strings_contain(&scene->linked, "cudart"))
        return NULL;
    const char *caller = scene->link->inputs.at[caller_position(suspect)], *other = NULL;
    vec_each (input, &scene->link->inputs) {
        if (*input == caller || !name_matches(*input, "*.o *.obj") ||
            map_has(&scene->makers, input_key(suspect->arena, *input)))
            continue;
        if (other)
            return NULL;
        other = *input;
    }
    return other ? str_format(suspect->arena, "the source of %s", other) : NULL;
}

static bool may_be_c(const Suspect *suspect, const char *source)
{
    const Scene *scene = suspect->scene;
    if (!suspect->language)
        return suspect->diagnosis->finding.fails_at <= STAGE_BUILD &&
               !(suspect->caller && strstr(suspect->caller, ".so"));
    /* A C name from C++ is as a rule a C library's. Not so if all else in the link is CUDA. */
    if (suspect->language == LANGUAGE_CXX)
        return !other_source(suspect, LANGUAGE_C) && language_of_file(source) == LANGUAGE_CUDA &&
               scene->sources.len && scene->sources.len <= 2;
    return suspect->language == LANGUAGE_C;
}

static bool c_calls_cxx(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const char *source = other_cxx_source(suspect);
    source = source ? source : suspect->scene->log->cuda_source;
    source = source ? source : presumed_cuda_source(suspect);
    if (suspect->name.linkage != LINKAGE_C || !source || !may_be_c(suspect, source) ||
        name_matches(suspect->name.raw, "main WinMain* __*"))
        return false;
    conclude(
        suspect, CAUSE_C_LINKAGE,
        str_format(arena,
                   "the caller asks for a C name, and %s is compiled as C++, which mangles names",
                   source),
        str_format(arena, "declare %s extern \"C\" in %s, or in whichever C++ file has the code",
                   names(suspect), source));
    suggest(suspect, "if the code is a library's and not your own, add that library to the link");
    return true;
}

static bool has_msvc_library(const Scene *scene)
{
    for (size_t i = 0; scene->link && i < scene->link->inputs.len; i++)
        if (str_ends(scene->link->inputs.at[i], ".lib") && scene->link->driver != LANGUAGE_CUDA)
            return true;
    return diagnostics_find(&scene->log->diagnostics, DIAGNOSTIC_FOREIGN) != NULL;
}

static bool cxx_calls_c(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const Spelling *name = &suspect->name;
    const char *c = other_source(suspect, LANGUAGE_C);
    if (name->linkage == LINKAGE_C || name->is_template || strchr(name->qualified, ':') ||
        str_starts(name->readable, "vtable") || str_starts(name->readable, "typeinfo"))
        return false;
    if (name->linkage == LINKAGE_CXX && has_msvc_library(suspect->scene))
        return conclude(
            suspect, CAUSE_C_LINKAGE,
            "the link has code built by MSVC, which spells C++ names differently from GCC",
            str_format(arena, "declare %s extern \"C\" on both sides", names(suspect)));
    return c && (!other_cxx_source(suspect) || is_named_after(suspect, c)) &&
           conclude(
               suspect, CAUSE_C_LINKAGE,
               str_format(arena, "the caller asks for a C++ name, and %s is compiled as C", c),
               str_format(
                   arena,
                   "declare %s extern \"C\" in the caller, or wrap the #include in extern \"C\" { }",
                   names(suspect)));
}

static bool open_mpi_is_mixed(const Suspect *suspect)
{
    const char *file = suspect->caller;
    return file && !strstr(file, ".libs/") &&
           name_matches(logged_base(file), "libmpi*.so* libopen-*.so* liboshmem.so*") &&
           name_matches(suspect->name.raw, "opal_* orte_* mca_base_*") &&
           conclude(suspect, CAUSE_VERSION_MISMATCH,
                    "Open MPI's libraries come from different installations",
                    str_format(
                        suspect->arena,
                        "put %s first in -L and LD_LIBRARY_PATH, and remove other releases from it",
                        strchr(file, '/')
                            ? shell_quote(suspect->arena, path_dir(suspect->arena, file))
                            : "its library folder"));
}

/* Since GCC 5, plain std::string in a mangled name means that the old ABI was asked for. */
static bool loads_old_string_abi(const Suspect *suspect)
{
    const Spelling *name = &suspect->name;
    return suspect->diagnosis->finding.fails_at >= STAGE_LOAD && str_starts(name->raw, "_Z") &&
           strstr(name->readable, "std::string") &&
           conclude(
               suspect, CAUSE_CXX_ABI,
               "it asks for the old std::string, as when the library has the C++11 ABI",
               "rebuild it with -D_GLIBCXX_USE_CXX11_ABI=1, against the libraries that it runs "
               "with");
}

static const char local_stubs_fix[] =
    "compile with nvcc -static-global-template-stub=false, or launch each kernel template from the "
    "file that instantiates it";

static bool kernel_template_is_local(const Suspect *suspect)
{
    const Log *log = suspect->scene->log;
    return suspect->name.is_template &&
           (log->has_local_stubs || suspect->diagnosis->finding.cause == CAUSE_HIDDEN_SYMBOL ||
            diagnostics_find(&log->diagnostics, DIAGNOSTIC_HIDDEN)) &&
           conclude(suspect, CAUSE_HIDDEN_SYMBOL,
                    "since CUDA 13, nvcc keeps an instance of a kernel template to its own file",
                    local_stubs_fix);
}

/* A shared library that asks for a version has its provider loaded; so has a dlsym() on it. */
static void check_release(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const UnresolvedSymbol *first = suspect->diagnosis->undefs.at;
    const char *name = suspect->diagnosis->library;
    if (!name || !first->file || !strstr(first->file, ".so") ||
        !(first->version || str_compare(input_library(arena, first->file), name) == 0))
        return;
    const KnownLibrary *known = library_named(name);
    conclude(suspect, CAUSE_VERSION_MISMATCH,
             str_format(arena, "the lib%s in use is older than the code that calls it", name),
             known && known->kind == LIBRARY_DRIVER
                 ? "update the GPU driver, or build for the CUDA release that nvidia-smi names"
                 : str_format(arena,
                              "put the folder of the matching lib%s first in -L, -rpath-link and "
                              "LD_LIBRARY_PATH",
                              name));
}

/* From names alone, a library that is on the line is taken to stand too early. Does it? */
static void check_order(const Suspect *suspect)
{
    Arena *arena = suspect->arena;
    const LoggedCommand *link = suspect->scene->link;
    const KnownLibrary *owner = library_of_symbol(suspect->name.qualified);
    size_t last = SIZE_MAX; /* what the driver adds comes last */
    for (size_t i = 0; owner && link->driver != LANGUAGE_CUDA && i < link->inputs.len; i++) {
        const char *name = input_library(arena, link->inputs.at[i]);
        if (name && library_named(name) == owner)
            last = i;
    }
    if (!owner)
        return;
    if (last < caller_position(suspect))
        conclude(suspect, CAUSE_LIBRARY_ORDER, suspect->diagnosis->finding.why,
                 move_to_end(suspect, shell_quote(arena, link->inputs.at[last])));
    else if (has_msvc_library(suspect->scene) && strchr(suspect->name.raw, '@'))
        conclude(suspect, CAUSE_WRONG_ARCHITECTURE,
                 "names with @ are those of 32-bit Windows, and CUDA's libraries are 64-bit",
                 "build with a 64-bit compiler");
    else
        conclude(
            suspect, CAUSE_VERSION_MISMATCH,
            str_format(
                arena,
                "lib%s is linked, so the one that the linker found is of another release than the headers",
                owner->name),
            str_format(arena,
                       "put the folder of the lib%s that matches the headers first with -L; "
                       "-Wl,--trace shows which one is used",
                       owner->name));
}

/* The shared rules speak of GNU's linker. */
static void reword_for_msvc(const Suspect *suspect)
{
    const Diagnosis *diagnosis = suspect->diagnosis;
    const Finding *finding = &diagnosis->finding;
    const KnownLibrary *known = diagnosis->library ? library_named(diagnosis->library) : NULL;
    if (finding->cause == CAUSE_FOREIGN_OBJECT &&
        library_of_symbol(suspect->name.readable) == library_named("msvcrt"))
        conclude(suspect, CAUSE_MISSING_RUNTIME, "MSVC's own C runtime is not linked",
                 "drop /NODEFAULTLIB, and compile everything with the same /MD or /MT");
    else if (finding->cause == CAUSE_MISSING_LIBRARY && known && known->kind == LIBRARY_MPI)
        conclude(
            suspect, finding->cause, finding->why,
            "add msmpi.lib (Intel MPI: impi.lib) to the linker's inputs, for the same platform");
    else if (finding->cause == CAUSE_MISSING_LIBRARY && known && known->kind <= LIBRARY_DRIVER)
        conclude(suspect, finding->cause, finding->why,
                 str_format(suspect->arena,
                            "add %s.lib to the linker's inputs (MinGW: -l%s), from "
                            "$(CUDA_PATH)\\lib\\x64",
                            known->name, known->name));
}

/* What else may be wrong, where the log does not tell. */
static void suggest_checks(const Suspect *suspect)
{
    const Spelling *name = &suspect->name;
    if (suspect->diagnosis->finding.fails_at > STAGE_BUILD || str_eq(name->raw, "main"))
        return;
    if (name->is_template && suspect->language == LANGUAGE_CUDA)
        suggest(suspect, str_format(suspect->arena, "if it is a kernel, under CUDA 13: %s",
                                    local_stubs_fix));
    if (!name->is_template && !strchr(name->qualified, ':'))
        suggest(suspect, name->linkage == LINKAGE_C
                             ? "if a .cu or C++ file has the code, declare it extern \"C\" there"
                             : "if the code is linked already, compare the parameters; if it is C, "
                               "declare it extern \"C\" in the caller");
    suggest(suspect, "to have the files examined, run: cuda-probe link -- LINK-COMMAND");
}

void infer_from_log(const Scene *scene, Diagnosis *diagnosis)
{
    static bool (*const rules[])(const Suspect *) = {
        open_mpi_is_mixed, kernel_template_is_local, loads_old_string_abi, source_left_out,
        library_too_early, fortran_meets_c,          c_calls_cxx,          cxx_calls_c};
    const UnresolvedSymbol *first = diagnosis->undefs.at;
    const char *caller = scene_caller(scene, first);
    const Suspect suspect = {scene->arena, scene,
                             diagnosis,    spelling_of(scene->arena, first->name),
                             caller,       caller ? language_of_file(caller) : LANGUAGE_NONE};
    if (scene->is_msvc)
        reword_for_msvc(&suspect);
    const Cause cause = diagnosis->finding.cause;
    if (cause == CAUSE_LIBRARY_ORDER && scene->link)
        check_order(&suspect);
    else if (cause == CAUSE_MISSING_LIBRARY)
        check_release(&suspect);
    else if (cause == CAUSE_HIDDEN_SYMBOL)
        kernel_template_is_local(&suspect);
    if (cause != CAUSE_UNDEFINED_SYMBOL || first->component)
        return;
    array_each (rule, rules)
        if ((*rule)(&suspect))
            return;
    suggest_checks(&suspect);
}
