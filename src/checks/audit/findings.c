#include "checks/audit/findings.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/advice.h"
#include "diagnose/installers.h"
#include "diagnose/mca.h"
#include "diagnose/symbol_name.h"

#include <fnmatch.h>

typedef struct {
    Finding *finding;
    Map files, symbols, uses;
} MergedFinding;

bool findings_read_allow_list(Audit *audit, Error *error)
{
    Arena *arena = audit->arena;
    strings_append(arena, &audit->run->allowed, &audit->options->allowed);
    vec_each (file, &audit->options->allow_files) {
        Error reason;
        const char *text = file_read_text(arena, *file, &reason);
        if (!text)
            return fail(error, "%s: %s", *file, reason.text);
        const Strings lines = str_split(arena, text, "\n");
        vec_each (line, &lines) {
            const char *glob = str_trim(arena, str_slice(arena, *line, strcspn(*line, "#")));
            if (*glob)
                vec_push(arena, &audit->run->allowed, glob);
        }
    }
    return true;
}

static bool matches(const Audit *audit, const char *text)
{
    vec_each (glob, &audit->run->allowed)
        if (text && fnmatch(*glob, text, 0) == 0)
            return true;
    return false;
}

static bool note_allowed(Audit *audit, const char *what)
{
    map_add(audit->arena, &audit->run->allowed_names, what);
    return true;
}

bool is_allowed(Audit *audit, const char *name)
{
    return audit->run->allowed.len &&
           (matches(audit, name) || matches(audit, demangle(audit->arena, name))) &&
           note_allowed(audit, name);
}

bool is_file_allowed(Audit *audit, const Module *module)
{
    if (!audit->run->allowed.len)
        return false;
    const InstalledMember *packed = packed_member(audit, module);
    bool allowed = (packed && matches(audit, packed->member->name)) ||
                   matches(audit, module->shown) || matches(audit, path_base(module->shown)) ||
                   matches(audit, module_name(module)) ||
                   matches(audit, root_installed(audit->root, module->path));
    vec_each (prefix, &audit->prefixes)
        allowed |= matches(audit, path_within(module->path, *prefix)) ||
                   matches(audit, path_within(module->location, *prefix));
    return allowed && note_allowed(audit, module->shown);
}

/* A "common" component cannot be left out, because other components need it. */
static bool can_be_left_out(Arena *arena, const char *component)
{
    return !str_starts(component, "common-") && !mca_is_essential(arena, component);
}

static void name_owner(Arena *arena, const Module *module, const Distribution *owner,
                       Finding *finding)
{
    if (owner && owner->is_installed)
        vec_push(arena, &finding->details,
                 str_format(arena, "%s belongs to %s", path_base(module->shown),
                            installer_title(arena, owner)));
}

/* Returns the LD_LIBRARY_PATH entry that hides the tree's own copy of LIBRARY, or NULL. */
static const char *shadowing_dir(const Audit *audit, LibraryAtFault library)
{
    const ImageMember *member = library.loaded ? image_member(library.image, library.loaded) : NULL;
    return member && member->found_in.via == VIA_ENVIRONMENT && !library.loaded->is_in_tree &&
                   map_has(&audit->by_name, module_name(library.loaded))
               ? member->found_in.spelled
               : NULL;
}

/* Suggests a run path if the loader takes the system's LIBRARY although the tree has a copy. */
static void advise_own_copy(const Audit *audit, const Module *module, LibraryAtFault library,
                            Finding *finding)
{
    Arena *arena = audit->arena;
    const Modules *copies = library.loaded && !library.loaded->is_in_tree && module->is_in_tree
                                ? map_get(&audit->by_name, module_name(library.loaded))
                                : NULL;
    if (!copies || image_member(library.image, library.loaded)->found_in.via < VIA_CONFIGURATION)
        return;
    const char *dir =
        path_relative(arena, path_dir(arena, copies->at[0]->path), path_dir(arena, module->path));
    const char *flag = str_format(arena, "-Wl,-rpath,$ORIGIN%s%s", str_eq(dir, ".") ? "" : "/",
                                  str_eq(dir, ".") ? "" : dir);
    const char *run_path = run_path_of(module->binary);
    vec_push(arena, &finding->details,
             run_path ? str_format(arena, "its run path, %s, does not lead to %s", run_path,
                                   copies->at[0]->shown)
                      : str_format(arena, "it has no run path to %s", copies->at[0]->shown));
    Fixes fixes = manual_fixes(
        arena, str_format(arena, "to use its own copy, link it with %s", shell_quote(arena, flag)));
    vec_each (fix, &finding->fixes)
        vec_push(arena, &fixes, *fix);
    finding->fixes = fixes;
}

/*
 * Adds the distributions of MODULE and LIBRARY to the finding. If the user did not build MODULE,
 * replaces the fixes with an installer's and returns MODULE's distribution; otherwise returns NULL.
 */
static const Distribution *attribute(const Audit *audit, const Module *module,
                                     LibraryAtFault library, Finding *finding)
{
    const Distribution *owner = owner_of(audit, module);
    const Distribution *provider = library.loaded ? owner_of(audit, library.loaded) : NULL;
    name_owner(audit->arena, module, owner, finding);
    name_owner(audit->arena, library.loaded, provider, finding);
    if (!owner || !distribution_is_third_party(owner)) {
        advise_own_copy(audit, module, library, finding);
        return NULL;
    }
    if (finding->cause != CAUSE_STUB_RUNPATH && !library.has_own_fix)
        finding->fixes = installer_fixes(
            audit->arena, finding->cause,
            &(InstalledFault){owner, library.missing,
                              provider && provider->format <= PACKAGE_CONDA ? provider : NULL,
                              shadowing_dir(audit, library),
                              library.loaded && !provider && !library.loaded->is_in_tree &&
                                      finding->cause == CAUSE_VERSION_MISMATCH
                                  ? module_name(library.loaded)
                                  : NULL});
    return owner;
}

void findings_add(Audit *audit, const Module *module, const char *key, Finding finding)
{
    findings_add_between(audit, module, (LibraryAtFault){0}, key, finding);
}

void findings_add_between(Audit *audit, const Module *module, LibraryAtFault library,
                          const char *key, Finding finding)
{
    Arena *arena = audit->arena;
    const bool is_note = finding.severity == SEVERITY_NOTE;
    if (is_audited_already(audit, module) || (!is_note && is_file_allowed(audit, module)))
        return;
    const Distribution *vendor = is_note ? NULL : attribute(audit, module, library, &finding);
    /* A note with a reason for its symbols may point to a real fault, and is shown in full. */
    finding.is_minor |= is_note && !(finding.references.len && finding.why);
    if (!finding.file)
        finding.file = module->shown;
    if (!finding.component)
        finding.component = module_component(arena, module);
    if (finding.component && finding.severity == SEVERITY_ERROR && !vendor &&
        can_be_left_out(arena, finding.component))
        vec_push(arena, &audit->run->broken_components, finding.component);
    key = str_format(arena, "%d %d %s %s", finding.severity, finding.cause,
                     vendor ? vendor->name : "", key);
    MergedFinding *group = map_obtain(arena, &audit->run->findings, key, MergedFinding);
    const bool is_new_file = map_add(arena, &group->files, finding.file);
    if (!group->finding) {
        group->finding = report_add(audit->check->report, &finding);
        memset(&group->finding->references, 0, sizeof finding.references);
    } else if (is_new_file) {
        vec_push(arena, &group->finding->other_files, finding.file);
        vec_push(arena, &group->finding->details,
                 str_format(arena, "the same applies to %s", finding.file));
    }
    vec_each (reference, &finding.references) {
        const char *user = reference->file ? reference->file : finding.file;
        if (!map_add(arena, &group->uses, str_format(arena, "%s %s", reference->name, user)))
            continue;
        References *list = map_add(arena, &group->symbols, reference->name)
                               ? &group->finding->references
                               : &group->finding->repeats;
        vec_push(arena, list, *reference);
    }
}

void findings_add_unchecked(Audit *audit, const Module *module, const char *why)
{
    if (map_add(audit->arena, &audit->done,
                str_format(audit->arena, "unchecked %s", module->path)) &&
        !is_audited_already(audit, module) && !is_file_allowed(audit, module))
        report_unchecked(audit->check->report, module->shown, why);
}

const char *title_of(Arena *arena, const Module *module)
{
    const char *component = module_component(arena, module);
    return component ? str_format(arena, "component %s", component) : path_base(module->shown);
}

const char *will_not_load(Arena *arena, const Module *module)
{
    return str_format(arena, "%s will not load", title_of(arena, module));
}

const char *while_loading(Arena *arena, const Image *image, const Module *module)
{
    const char *subject = path_base(image->subject->shown);
    if (image->host)
        return str_format(arena, "once %s opens %s", image_program(image)->shown, subject);
    if (image->subject == module)
        return NULL;
    return str_format(arena, "in the process of %s", image->subject->shown);
}

/* Returns the component that loads MODULE, a library outside the tree, into IMAGE; or NULL. */
static const char *component_that_brings(Arena *arena, const Image *image, const Module *module)
{
    return module->is_in_tree || module_is_mca_core(module)
               ? NULL
               : module_component(arena, image->subject);
}

LoadContext setting_of(const Audit *audit, const Image *image, const Module *module)
{
    Arena *arena = audit->arena;
    return (LoadContext){audit->loader, image, will_not_load(arena, module),
                         while_loading(arena, image, module),
                         component_that_brings(arena, image, module)};
}

json_t *findings_json_list(const Audit *audit, const char *name)
{
    json_t *extra = audit->check->report->extra;
    if (!json_object_get(extra, name))
        json_object_set_new(extra, name, json_array());
    return json_object_get(extra, name);
}

void findings_close_tree(Audit *audit)
{
    AuditRun *run = audit->run;
    vec_each (file, &audit->files)
        if (run->broken_components.len && (*file)->is_runnable && !run->configure_args.len)
            run->configure_args = advice_recorded_arguments(audit->arena, (*file)->binary);
}

void findings_close(Audit *audit)
{
    Report *report = audit->check->report;
    vec_each (finding, &report->findings)
        if ((*finding)->severity == SEVERITY_WARNING && audit->options->warnings_are_errors)
            (*finding)->severity = SEVERITY_ERROR;
    if (audit->run->broken_components.len)
        advise(report, &(ConfigureAdvice){.project = project_mca(),
                                          .parts = audit->run->broken_components,
                                          .configure_args = audit->run->configure_args});
}
