/* A rule's fix is for a command or a build file. Many can also be given to the configure step. */
#include "diagnose/configure/remedies.h"

#include "base/path.h"
#include "command/tool.h"
#include "diagnose/configure/architecture_flag.h"
#include "diagnose/configure/settings.h"
#include "diagnose/configure_args.h"
#include "diagnose/libraries.h"
#include "project/architecture_list.h"
#include "system/host_compilers.h"

static FlagGroup group_of_source(const char *path)
{
    const Language language = path ? source_language(path) : LANGUAGE_C;
    return language == LANGUAGE_FORTRAN ? FLAGS_FORTRAN
           : language == LANGUAGE_CUDA  ? FLAGS_CUDA
           : language == LANGUAGE_CXX   ? FLAGS_CXX
                                        : FLAGS_C;
}

/* A list that the user has given names GPUs that they need, so it is not shortened. */
static void add_for_architecture(const ConfigureStep *step, const Fix *fix, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const Strings accepted = step_architectures(step);
    Strings settings = {0};
    if (!accepted.len)
        return;
    vec_each (argument, &step->arguments)
        if (strchr(*argument, '=') &&
            architectures_without(arena, strchr(*argument, '=') + 1, fix->name, &accepted))
            return;
    vec_each (option, &step->options) {
        const char *value = option->value
                                ? architectures_without(arena, option->value, fix->name, &accepted)
                                : NULL;
        if (value)
            vec_push(arena, &settings, str_format(arena, "%s=%s", option->name, value));
    }
    remedies_add(step, remedies, settings);
    const Strings numbers = strings_of(arena, strchr(fix->words.at[0], '_') + 1);
    const char *flag = step->source_dir
                           ? architecture_flag(arena, &step->options, step->source_dir, &numbers)
                           : NULL;
    if (flag || step->kind == CONFIGURE_CMAKE)
        remedies_add(step, remedies,
                     strings_of(arena, flag ? flag
                                            : str_format(arena, "-DCMAKE_CUDA_ARCHITECTURES=%s",
                                                         numbers.at[0])));
}

static void add_for_host_compiler(const ConfigureStep *step, Fixes *remedies)
{
    enum { MOST_TRIED = 2 };
    Arena *arena = step->context->arena;
    const Toolkit *toolkit = step->runs_nothing ? NULL : step_toolkit(step);
    const Strings installed = host_compilers_installed(arena, NULL);
    const Strings accepted =
        toolkit ? host_compilers_accepted(step->context, toolkit, &installed) : (Strings){0};
    for (size_t i = 0; i < accepted.len && i < MOST_TRIED; i++)
        remedies_add(
            step, remedies,
            step->kind == CONFIGURE_CMAKE
                ? strings_of(arena,
                             str_format(arena, "-DCMAKE_CUDA_HOST_COMPILER=%s", accepted.at[i]))
            : step->kind == CONFIGURE_MESON
                ? strings_of(arena, str_format(arena, "-Dcuda_ccbindir=%s", accepted.at[i]))
                : settings_adding_flags(step, FLAGS_CUDA,
                                        str_format(arena, "-ccbin=%s", accepted.at[i])));
}

/* OPTION is what follows "[-W" in the compiler's message. */
static void add_for_warning(const ConfigureStep *step, const Finding *finding, const char *option,
                            Fixes *remedies)
{
    Arena *arena = step->context->arena;
    vec_each (own, &step->options) {
        const char *name = own->name;
        if (name_matches(name, "*werror* *WERROR* *warnings-as-errors *WARNINGS_AS_ERRORS") &&
            !configure_option(arena, &step->arguments, name))
            remedies_add(
                step, remedies,
                strings_of(arena, str_starts(name, "-D")
                                      ? str_format(arena, "%s=false", name)
                                      : str_replace(arena, name, "--enable-", "--disable-")));
    }
    option += str_starts(option, "error=")     ? strlen("error=")
              : str_starts(option, "error,-W") ? strlen("error,-W")
                                               : 0;
    remedies_add(step, remedies,
                 settings_adding_flags(
                     step, group_of_source(finding->file),
                     str_format(arena, "-Wno-error=%.*s", (int)strcspn(option, "=]"), option)));
}

static void add_for_standard(const ConfigureStep *step, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    if (step->kind == CONFIGURE_CMAKE)
        remedies_add(step, remedies,
                     strings_of(arena, "-DCMAKE_CUDA_STANDARD=17", "-DCMAKE_CXX_STANDARD=17"));
    else if (step->kind == CONFIGURE_MESON)
        remedies_add(step, remedies, strings_of(arena, "-Dcuda_std=c++17", "-Dcpp_std=c++17"));
    else
        remedies_add(step, remedies, settings_adding_flags(step, FLAGS_CUDA, "-std=c++17"));
}

static void add_for_header(const ConfigureStep *step, const Absence *absence, Fixes *remedies)
{
    const Location location = locate_absent(step, absence);
    if (location.file)
        remedies_add_all(step, remedies, remedies_for_absence(step, absence, &location, false));
}

/* New compilers refuse old code, and have options that accept it again. */
static void add_for_compile(const ConfigureStep *step, const Finding *finding, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const char *why = finding->why ? finding->why : "",
               *message = finding->message ? finding->message : "";
    const char *warning = strstr(why, "[-W");
    const Absence header = strstr(message, "find CUDA's headers")
                               ? (Absence){ABSENT_HEADER, "cuda.h", feature_named("cuda")}
                               : absence_in_output(arena, why);
    if (header.kind == ABSENT_HEADER)
        add_for_header(step, &header, remedies);
    else if (name_matches(why, "Type?mismatch*argument* Rank?mismatch*argument*"))
        remedies_add(step, remedies,
                     settings_adding_flags(step, FLAGS_FORTRAN, "-fallow-argument-mismatch"));
    else if (finding->cause == CAUSE_COMPILE_ERROR && warning)
        add_for_warning(step, finding, warning + strlen("[-W"), remedies);
    else if (finding->cause == CAUSE_DUPLICATE_SYMBOL)
        remedies_add(step, remedies, settings_adding_flags(step, FLAGS_PREPROCESSOR, "-fcommon"));
    else if (finding->cause == CAUSE_UNSUPPORTED_COMPILER)
        add_for_host_compiler(step, remedies);
    else if (strstr(message, "C++ standard is too old"))
        add_for_standard(step, remedies);
}

static void add_for_library(const ConfigureStep *step, const Fix *fix, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    if (!fix->name || !library_named(fix->name))
        return;
    const Absence absence = absence_of_library(fix->name);
    const Location location =
        is_part_of_toolkit(&absence) ? locate_absent(step, &absence) : (Location){0};
    const char *flags = location.dir ? str_format(arena, "-L%s -l%s", location.dir, fix->name)
                                     : str_format(arena, "-l%s", fix->name);
    remedies_add(step, remedies, settings_adding_flags(step, FLAGS_LIBRARIES, flags));
}

static void add_for_fix(const ConfigureStep *step, const Finding *finding, const Fix *fix,
                        Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const char *flags = strings_join(arena, &fix->words, " ");
    /* A library of the tree's own does not exist when configure runs. */
    const bool is_outside = !fix->path || !step->source_dir ||
                            (*fix->path == '/' && !path_within(fix->path, step->source_dir));
    if (fix_replaces_architecture(fix))
        add_for_architecture(step, fix, remedies);
    else if (fix->kind == FIX_LINK_LIBRARY && is_outside)
        add_for_library(step, fix, remedies);
    else if (fix->kind == FIX_COMPILE_WITH && *flags)
        remedies_add(step, remedies,
                     settings_adding_flags(
                         step, group_of_source(fix->path ? fix->path : finding->file), flags));
    else if (*flags == '-' && is_outside &&
             (fix->kind == FIX_ADD_SEARCH_DIR || fix->kind == FIX_ADD_RUN_PATH ||
              fix->kind == FIX_ADD_LINK_FLAG))
        remedies_add(step, remedies, settings_adding_flags(step, FLAGS_LINKER, flags));
}

Fixes remedies_for_finding(const ConfigureStep *step, const Finding *finding)
{
    Fixes remedies = {0};
    vec_each (fix, &finding->fixes)
        if (!fix->is_alternative)
            add_for_fix(step, finding, fix, &remedies);
    add_for_compile(step, finding, &remedies);
    vec_each (fix, &finding->fixes) {
        Toolkit toolkit;
        Error ignored;
        if (fix->kind == FIX_USE_TOOLKIT &&
            toolkit_at(step->context, fix->path, NULL, &toolkit, &ignored))
            remedies_add(step, &remedies, settings_for_toolkit(step, &toolkit));
    }
    return remedies;
}
