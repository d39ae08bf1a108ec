/* Reports --with options that name a wrong directory, and a libcuda that configure may not find. */
#include "checks/predict/unconfigured/arguments.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/configure/locate.h"
#include "diagnose/configure/named_folders.h"
#include "diagnose/configure_args.h"

#include <stdlib.h>

/*
 * Returns true if a source includes a header of the package NAME. Otherwise --with-NAME may be an
 * installation directory, which need not exist yet.
 */
static bool includes_package(const Prediction *prediction, const char *name)
{
    const char *patterns = str_format(prediction->arena, "%s.h %s.hpp %s/*", name, name, name);
    vec_each (source, &prediction->sources->all)
        vec_each (include, &(*source)->outline.includes)
            if (name_matches(include->name, patterns))
                return true;
    return false;
}

static Fixes fixes_for(const ConfigureStep *step, const BadFolder *folder)
{
    Arena *arena = step->context->arena;
    const Feature *feature = folder->feature;
    const char *option = configure_option_name(arena, folder->argument);
    Fixes fixes = manual_fixes(
        arena, str_format(arena, "give the directory that %s is installed in, or load its module",
                          feature ? feature->title : folder->name));
    if (!feature || !str_eq(option + strlen("--with-"), folder->name))
        return fixes;
    const MissingItem absence = {ABSENT_PACKAGE, feature->title, feature};
    const LocatedFile own = locate_missing_item(step, &absence);
    const LocatedFile usual =
        own.file ? own
                 : locate_missing_item(
                       &(ConfigureStep){step->context, .source_dir = step->source_dir}, &absence);
    if (usual.file)
        fixes_add_manual(arena, &fixes,
                         str_format(arena, "or use the one that this machine has: %s=%s", option,
                                    shell_quote(arena, usual.prefix)));
    return fixes;
}

static void report_bad_folders(const Prediction *prediction, const ConfigureStep *step)
{
    Arena *arena = prediction->arena;
    const BadFolders folders = bad_folders_in(arena, &step->arguments, step->source_dir);
    vec_each (folder, &folders) {
        if (!folder->feature && !includes_package(prediction, folder->name))
            continue;
        report_add(
            prediction->check->report,
            &(Finding){SEVERITY_ERROR, CAUSE_NOT_INSTALLED, CERTAINTY_LIKELY, STAGE_CONFIGURE,
                       .message = str_format(
                           arena, "%s does not lead to %s", shell_quote(arena, folder->argument),
                           folder->feature ? folder->feature->title : folder->name),
                       .why = folder->problem,
                       .when = "when configure stops, leaves the package out, or uses another copy",
                       .fixes = fixes_for(step, folder)});
    }
}

static bool has_driver_library(const ConfigureStep *step)
{
    Arena *arena = step->context->arena;
    const MissingItem driver = missing_library_item("cuda");
    const char *const settings[] = {getenv("LDFLAGS"), getenv("LIBRARY_PATH"),
                                    strings_join(arena, &step->arguments, " ")};
    array_each (setting, settings)
        if (*setting && strstr(*setting, "stubs"))
            return true;
    return locate_under(arena, "/usr", &driver).file;
}

/* This is only a warning, since configure may search the toolkit's stubs directory by itself. */
static void warn_of_stub(const Prediction *prediction, const ConfigureStep *step,
                         const Toolkit *toolkit)
{
    Arena *arena = prediction->arena;
    if (!toolkit || !toolkit->stub_dir || has_driver_library(step) ||
        !feature_request(arena, feature_named("cuda"), &step->arguments) ||
        configure_option(arena, &step->arguments, "--with-cuda-libdir"))
        return;
    const ConfigureOption *option = configure_options_find(arena, prediction_options(prediction),
                                                           "--with-cuda-libdir", step->source_dir);
    if (!option || strstr(option->text, "/stubs") || strstr(option->text, "-name libcuda.so"))
        return;
    const char *flag = str_format(arena, "--with-cuda-libdir=%s", toolkit->stub_dir);
    report_add(
        prediction->check->report,
        &(Finding){
            SEVERITY_WARNING, CAUSE_SEARCH_PATH, CERTAINTY_LIKELY, STAGE_CONFIGURE,
            .message = "configure may not find libcuda",
            .why =
                "this machine has no GPU driver, and configure does not name the directory of the toolkit's stub",
            .fixes = manual_fixes(arena, str_format(arena, "add %s", shell_quote(arena, flag)),
                                  "or try the configure line with predict --configure")});
}

void report_argument_faults(const Prediction *prediction, const Toolkit *toolkit)
{
    const Tree *tree = prediction->tree;
    const ConfigureStep step = {prediction->check->context, prediction->check->engine,
                                CONFIGURE_AUTOCONF, tree->advice.configure_args,
                                .source_dir = tree->source_dir};
    report_bad_folders(prediction, &step);
    warn_of_stub(prediction, &step, toolkit);
}
