/* Reports the libraries that a process lacks, or finds only relative to the current directory. */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/dependencies.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "checks/audit/python_preload.h"
#include "checks/audit/search_filter.h"

/*
 * Returns an existing soname that differs from the missing one only in its version, or NULL. The
 * result is cached, because thousands of files may lack the same library.
 */
static const char *other_release(Audit *audit, const MissingLibrary *missing)
{
    const char *name = missing->name, *suffix = strstr(name, ".so.");
    if (!suffix || map_has(&audit->other_releases, name))
        return map_get(&audit->other_releases, name);
    const Map *maps[] = {&audit->by_name, system_libraries(audit, missing->needer)};
    const char *other = NULL;
    array_each (map, maps)
        vec_each (entry, &(*map)->entries)
            if (!other &&
                strncmp(entry->key, name, (size_t)(suffix - name) + strlen(".so.")) == 0 &&
                !str_starts(entry->key, name))
                other = entry->key;
    map_put(audit->arena, &audit->other_releases, name,
            other ? str_copy(audit->arena, other) : NULL);
    return other;
}

static void report_missing(Audit *audit, const HostedImage *hosted, const MissingLibrary *missing)
{
    const Image *image = hosted->bound.image;
    const LoadContext setting = setting_of(audit, image, missing->needer);
    const Module *copy = copy_in_tree(audit, image, missing);
    if (dependencies_report_missing(audit, image, missing))
        return;
    const bool is_user_known = hosted->host == HOST_KNOWN ||
                               (hosted->host == HOST_PYTHON && python_site(audit, image->subject));
    Finding finding = diagnose_missing_library(
        &setting, &(LibraryEvidence){missing, copy, copy ? NULL : other_release(audit, missing),
                                     !image->subject->is_runnable && !is_user_known});
    if (!copy)
        dependencies_explain(audit, missing, &finding);
    findings_add_between(audit, missing->needer,
                         (LibraryAtFault){.missing = copy ? NULL : missing->name}, finding.why,
                         finding);
}

static void report_driver(Audit *audit, const MissingLibrary *missing)
{
    Arena *arena = audit->arena;
    findings_add(
        audit, missing->needer, missing->name,
        (Finding){
            .severity = SEVERITY_NOTE,
            .cause = CAUSE_NOT_INSTALLED,
            .message =
                str_format(arena, "it loads only where the GPU driver provides %s", missing->name),
            .why =
                "the driver is not installed here, so the symbols that it should define were not checked"});
}

static void report_relative(Audit *audit, const Image *image, const ImageMember *member)
{
    Arena *arena = audit->arena;
    const SearchDir *dir = &member->found_in;
    const Module *owner = dir->owner ? loader_module(audit->loader, dir->owner) : image->subject;
    findings_add(
        audit, owner, owner->path,
        (Finding){.severity = SEVERITY_WARNING,
                  .cause = CAUSE_SEARCH_PATH,
                  .fails_at = STAGE_LOAD,
                  .message = str_format(arena, "it finds %s only from the current directory",
                                        module_name(member->module)),
                  .why = str_format(arena, "it names the relative path \"%s\"", dir->spelled),
                  .fixes = manual_fixes(
                      arena, "link it with a run path that is absolute, or starts with $ORIGIN")});
}

/* Reports a component that was linked with -pie instead of -shared. */
static void check_plugin_is_shared(Audit *audit, const Module *module)
{
    Arena *arena = audit->arena;
    if (module->binary->kind == BINARY_PROGRAM && module_component(arena, module))
        findings_add(
            audit, module, module->path,
            (Finding){
                .cause = CAUSE_NOT_PIC,
                .fails_at = STAGE_LOAD,
                .message = will_not_load(arena, module),
                .why = "it is linked as a program, which dlopen refuses",
                .fixes = manual_fixes(
                    arena, "compile it with -fPIC, and link it with -shared and without -pie")});
}

void libraries_check(Audit *audit, const HostedImage *hosted)
{
    const Image *image = hosted->bound.image;
    check_plugin_is_shared(audit, image->subject);
    python_note_preloading(audit, image);
    dependencies_check_found(audit, image);
    vec_each (missing, &image->missing) {
        if (is_absent_driver(missing))
            report_driver(audit, missing);
        else if (missing->kind == MISSING_UNREADABLE)
            findings_add_unchecked(audit, missing->rejected, missing->rejected->problem);
        else if (!is_allowed(audit, missing->name))
            report_missing(audit, hosted, missing);
    }
    for (size_t i = image->first_own; i < image->members.len; i++)
        if (image->members.at[i].found_in.is_relative &&
            image->members.at[i].found_in.via != VIA_ENVIRONMENT)
            report_relative(audit, image, &image->members.at[i]);
}
