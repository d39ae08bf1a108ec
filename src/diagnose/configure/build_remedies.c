/*
 * Translates the fixes of the rules, which are for a command or a build file, into configure
 * arguments.
 */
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

/* If the user gave the list of architectures, they need those GPUs, so it is not shortened. */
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
    enum { MAX_TRIED = 2 };
    Arena *arena = step->context->arena;
    const Toolkit *toolkit = step->runs_nothing ? NULL : step_toolkit(step);
    const Strings installed = host_compilers_installed(arena, NULL);
    const Strings accepted =
        toolkit ? host_compilers_accepted(step->context, toolkit, &installed) : (Strings){0};
    for (size_t i = 0; i < accepted.len && i < MAX_TRIED; i++)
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

static void add_switches_for_werror(const ConfigureStep *step, Fixes *remedies)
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

static void add_for_header(const ConfigureStep *step, const char *header, Fixes *remedies)
{
    const MissingItem missing = missing_header_item(header);
    const LocatedFile location = locate_missing_item(step, &missing);
    if (location.file)
        remedies_add_all(step, remedies,
                         remedies_for_missing_item(step, &missing, &location, false));
}

static void add_for_compile_flag(const ConfigureStep *step, const Finding *finding, const Fix *fix,
                                 Fixes *remedies)
{
    const char *flags = strings_join(step->context->arena, &fix->words, " ");
    if (str_starts(flags, "-Wno-error"))
        add_switches_for_werror(step, remedies);
    remedies_add(
        step, remedies,
        settings_adding_flags(step, group_of_source(fix->path ? fix->path : finding->file), flags));
}

static void add_for_library(const ConfigureStep *step, const Fix *fix, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    if (!fix->name || !library_named(fix->name))
        return;
    const MissingItem missing = missing_library_item(fix->name);
    const LocatedFile location =
        is_part_of_toolkit(&missing) ? locate_missing_item(step, &missing) : (LocatedFile){0};
    const char *flags = location.dir ? str_format(arena, "-L%s -l%s", location.dir, fix->name)
                                     : str_format(arena, "-l%s", fix->name);
    remedies_add(step, remedies, settings_adding_flags(step, FLAGS_LIBRARIES, flags));
}

static void add_for_fix(const ConfigureStep *step, const Finding *finding, const Fix *fix,
                        Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const char *flags = strings_join(arena, &fix->words, " ");
    /* The tree's own libraries do not exist yet when configure runs. */
    const bool is_outside = !fix->path || !step->source_dir ||
                            (*fix->path == '/' && !path_within(fix->path, step->source_dir));
    if (fix_replaces_architecture(fix))
        add_for_architecture(step, fix, remedies);
    else if (fix->kind == FIX_LINK_LIBRARY && is_outside)
        add_for_library(step, fix, remedies);
    else if (fix->kind == FIX_RAISE_STANDARD)
        add_for_standard(step, remedies);
    else if (fix->kind == FIX_COMPILE_WITH && fix->name)
        add_for_header(step, fix->name, remedies);
    else if (fix->kind == FIX_COMPILE_WITH && *flags)
        add_for_compile_flag(step, finding, fix, remedies);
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
    if (finding->cause == CAUSE_DUPLICATE_SYMBOL) /* the default before GCC 10 */
        remedies_add(step, &remedies, settings_adding_flags(step, FLAGS_PREPROCESSOR, "-fcommon"));
    if (finding->cause == CAUSE_UNSUPPORTED_COMPILER)
        add_for_host_compiler(step, &remedies);
    vec_each (fix, &finding->fixes) {
        Toolkit toolkit;
        Error ignored;
        if (fix->kind == FIX_USE_TOOLKIT &&
            toolkit_at(step->context, fix->path, NULL, &toolkit, &ignored))
            remedies_add(step, &remedies, settings_for_toolkit(step, &toolkit));
    }
    return remedies;
}
