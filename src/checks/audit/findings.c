#include "checks/audit/findings.h"

#include "base/path.h"
#include "diagnose/advice.h"
#include "diagnose/mca.h"
#include "diagnose/spelling.h"

#include <fnmatch.h>

typedef struct {
    Finding *finding;
    Map files, symbols, uses;
} MergedFinding;

bool findings_read_allow_list(Audit *audit, Error *error)
{
    Arena *arena = audit->arena;
    strings_append(arena, &audit->allowed, &audit->options->allowed);
    vec_each (file, &audit->options->allow_files) {
        Error reason;
        const char *text = file_read_text(arena, *file, &reason);
        if (!text)
            return fail(error, "%s: %s", *file, reason.text);
        const Strings lines = str_split(arena, text, "\n");
        vec_each (line, &lines) {
            const char *glob = str_trim(arena, str_slice(arena, *line, strcspn(*line, "#")));
            if (*glob)
                vec_push(arena, &audit->allowed, glob);
        }
    }
    return true;
}

static bool matches(const Audit *audit, const char *text)
{
    vec_each (glob, &audit->allowed)
        if (text && fnmatch(*glob, text, 0) == 0)
            return true;
    return false;
}

static bool excuse(Audit *audit, const char *what)
{
    map_add(audit->arena, &audit->excused, what);
    return true;
}

bool is_allowed(Audit *audit, const char *name)
{
    return audit->allowed.len &&
           (matches(audit, name) || matches(audit, demangle(audit->arena, name))) &&
           excuse(audit, name);
}

bool is_file_allowed(Audit *audit, const Module *module)
{
    if (!audit->allowed.len)
        return false;
    bool allowed = matches(audit, module->shown) || matches(audit, path_base(module->shown)) ||
                   matches(audit, module_name(module)) ||
                   matches(audit, root_installed(audit->root, module->path));
    vec_each (prefix, &audit->prefixes)
        allowed |= matches(audit, path_within(module->path, *prefix)) ||
                   matches(audit, path_within(module->location, *prefix));
    return allowed && excuse(audit, module->shown);
}

/* Other components need the common ones. */
static bool can_be_left_out(Arena *arena, const char *component)
{
    return !str_starts(component, "common-") && !mca_is_essential(arena, component);
}

void findings_add(Audit *audit, const Module *holder, const char *key, Finding finding)
{
    Arena *arena = audit->arena;
    if (finding.severity != SEVERITY_NOTE && is_file_allowed(audit, holder))
        return;
    if (!finding.file)
        finding.file = holder->shown;
    if (!finding.component)
        finding.component = module_component(arena, holder);
    if (finding.component && finding.severity == SEVERITY_ERROR &&
        can_be_left_out(arena, finding.component))
        vec_push(arena, &audit->broken_components, finding.component);
    key = str_format(arena, "%d %d %s", finding.severity, finding.cause, key);
    MergedFinding *group = map_obtain(arena, &audit->findings, key, MergedFinding);
    const bool is_new_file = map_add(arena, &group->files, finding.file);
    if (!group->finding) {
        group->finding = report_add(audit->check->report, &finding);
        memset(&group->finding->references, 0, sizeof finding.references);
    } else if (is_new_file) {
        vec_push(arena, &group->finding->other_files, finding.file);
        vec_push(arena, &group->finding->details,
                 str_format(arena, "the same holds for %s", finding.file));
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
        !is_file_allowed(audit, module))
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

const char *while_loading(Arena *arena, const Image *image, const Module *holder)
{
    const char *subject = path_base(image->subject->shown);
    if (image->host)
        return str_format(arena, "once %s opens %s", image_program(image)->shown, subject);
    if (image->subject == holder)
        return NULL;
    return str_format(arena, "in the process of %s", image->subject->shown);
}

/* The component that alone brings HOLDER, a library from outside the tree, into IMAGE; or NULL. */
static const char *component_that_brings(Arena *arena, const Image *image, const Module *holder)
{
    return holder->is_in_tree || module_is_mca_core(holder)
               ? NULL
               : module_component(arena, image->subject);
}

LoadSetting setting_of(const Audit *audit, const Image *image, const Module *holder)
{
    Arena *arena = audit->arena;
    return (LoadSetting){audit->loader, image, will_not_load(arena, holder),
                         while_loading(arena, image, holder),
                         component_that_brings(arena, image, holder)};
}

static Strings recorded_arguments(const Audit *audit)
{
    Strings arguments = {0};
    vec_each (file, &audit->files)
        if ((*file)->is_runnable && !arguments.len)
            arguments = advice_recorded_arguments(audit->arena, (*file)->binary);
    return arguments;
}

void findings_close(Audit *audit)
{
    Report *report = audit->check->report;
    vec_each (finding, &report->findings)
        if ((*finding)->severity == SEVERITY_WARNING && audit->options->warnings_are_errors)
            (*finding)->severity = SEVERITY_ERROR;
    if (audit->broken_components.len)
        advise(report, &(Advice){.project = project_mca(),
                                 .parts = audit->broken_components,
                                 .configure_args = recorded_arguments(audit)});
}
