/* Lists what each package needs from the system, and checks that against what it declares. */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "diagnose/symbol_name.h"
#include "diagnose/system_needs.h"
#include "package/manylinux.h"

#include <stdlib.h>

static const char *tag_name(Arena *arena, unsigned tag)
{
    return str_format(arena, "manylinux_2_%u", tag % 100);
}

/* musl has no symbol versions, so only a library can contradict the wheel's own tag. */
static const char *fitting_musl_tag(Arena *arena, const Distribution *wheel,
                                    const SystemNeeds *needs)
{
    vec_each (library, &needs->libraries)
        if (!is_in_base_system(wheel, library->name))
            return "linux";
    return str_format(arena, "musllinux_1_%u", wheel->musllinux % 100);
}

/*
 * Returns the lowest tag that fits, as auditwheel does: "linux" if none does, NULL if none applies.
 */
static const char *fitting_tag(Arena *arena, const Distribution *wheel, const SystemNeeds *needs)
{
    if (wheel->musllinux)
        return fitting_musl_tag(arena, wheel, needs);
    unsigned tag = needs->manylinux;
    vec_each (library, &needs->libraries)
        tag =
            manylinux_for_library(library->name) > tag ? manylinux_for_library(library->name) : tag;
    if (wheel->format != PACKAGE_WHEEL || !tag)
        return NULL;
    return tag == MANYLINUX_NONE ? "linux" : tag_name(arena, tag);
}

static void list_package(const Audit *audit, const Package *package, const SystemNeeds *needs)
{
    Arena *arena = audit->arena;
    Report *report = audit->check->report;
    const Distribution *distribution = &package->distribution;
    json_t *row = json_pack("{so so so so}", "file", report_json_text(report, package->shown),
                            "name", report_json_text(report, distribution->name), "version",
                            report_json_text(report, distribution->version), "manylinux",
                            report_json_text(report, fitting_tag(arena, distribution, needs)));
    json_array_append_new(findings_json_list(audit, "packages"),
                          system_needs_json(report, needs, row));
    const char *text = system_needs_text(arena, needs);
    if (*text)
        vec_push(arena, &audit->run->package_needs,
                 (Fact){distribution_title(arena, distribution), .text = text});
    system_needs_raise(&audit->run->highest_needs, needs);
}

void platform_report_needs(const Audit *audit)
{
    enum { MAX_PACKAGES_LISTED = 4 };
    Arena *arena = audit->arena;
    const AuditRun *run = audit->run;
    Report *report = audit->check->report;
    const char *highest = system_needs_text(arena, &run->highest_needs);
    const bool is_long = run->package_needs.len > MAX_PACKAGES_LISTED && *highest;
    vec_each (row, &run->package_needs)
        vec_push(arena, &report->facts, (Fact){row->label, row->text, .is_detail = is_long});
    if (is_long)
        vec_push(arena, &report->facts,
                 (Fact){str_count(arena, run->packages, "package"),
                        .text = str_format(arena, "at most %s (--verbose lists each package)",
                                           highest)});
}

/* Checking the tags */

/*
 * The version node or symbol of one file that needs the highest tag, and all offending references.
 */
typedef struct {
    const char *name;
    unsigned tag;
    References references;
} TagViolation;

static void add_violation(TagViolation *violation, const char *name, unsigned tag)
{
    if (tag > violation->tag)
        *violation = (TagViolation){name, tag, violation->references};
}

static void add_reference(Arena *arena, TagViolation *violation, const Module *module,
                          const Symbol *symbol)
{
    vec_push(arena, &violation->references,
             (Reference){symbol->name, demangle(arena, symbol->name), module->shown, 0});
}

static TagViolation find_violation(Audit *audit, const Module *module, unsigned tag, const Map *own)
{
    const Binary *binary = module->binary;
    TagViolation violation = {0};
    vec_each (need, &binary->version_needs) {
        if (!is_version_from_system(need, own) ||
            manylinux_allows_version(tag, binary->machine, need->version) ||
            is_allowed(audit, need->version))
            continue;
        add_violation(&violation, need->version,
                      manylinux_for_version(binary->machine, need->version));
        vec_each (symbol, &binary->symbols)
            if (symbol->version_index == need->index)
                add_reference(audit->arena, &violation, module, symbol);
    }
    vec_each (symbol, &binary->symbols) {
        const unsigned first = manylinux_for_import(binary, symbol, own);
        if (first > tag && !is_allowed(audit, symbol->name)) {
            add_violation(&violation, symbol->name, first);
            add_reference(audit->arena, &violation, module, symbol);
        }
    }
    return violation;
}

static void check_tag(Audit *audit, const Module *module, const Package *wheel, const Map *own)
{
    Arena *arena = audit->arena;
    const unsigned tag = wheel->distribution.manylinux;
    const TagViolation violation = find_violation(audit, module, tag, own);
    if (!violation.name)
        return;
    Finding finding = {
        .cause = CAUSE_VERSION_MISMATCH,
        .fails_at = STAGE_LOAD,
        .message = str_format(arena, "the wheel needs more than its tag, %s, allows",
                              tag_name(arena, tag)),
        .references = violation.references,
        .why = str_format(arena, "it needs %s, which that tag does not guarantee", violation.name),
        .when = str_format(arena, "on a system with glibc 2.%u, where pip would install it",
                           tag % 100)};
    fixes_add_manual(
        arena, &finding.fixes,
        str_format(arena, "build it in the manylinux image for glibc 2.%u", tag % 100));
    if (violation.tag != MANYLINUX_NONE)
        fixes_add_manual(
            arena, &finding.fixes,
            str_format(arena, "or tag the wheel %s or later", tag_name(arena, violation.tag)));
    findings_add(audit, module, str_format(arena, "%s %s", wheel->path, violation.name), finding);
}

/* Python imports an extension only if the version in its file name matches. */
static void check_python_tag(Audit *audit, const Module *module, const Distribution *wheel)
{
    Arena *arena = audit->arena;
    const unsigned release = python_version_in(path_base(module->path));
    if (!release || release == wheel->python || !python_is_extension(module->binary) ||
        python_has_matching_variant(audit, module))
        return;
    const char *why = str_format(arena, "it is named for Python 3.%u, and the wheel is for 3.%u",
                                 release % 100, wheel->python % 100);
    findings_add(
        audit, module, why,
        (Finding){.cause = CAUSE_VERSION_MISMATCH,
                  .fails_at = STAGE_LOAD,
                  .message = will_not_load(arena, module),
                  .why = why,
                  .fixes = manual_fixes(arena, "build the wheel again from a clean tree")});
}

/* Returns the package's lower bound on glibc if it allows a version before NEEDED, or else NULL. */
static const Requirement *too_low_glibc(Arena *arena, const Distribution *own, const char *needed)
{
    const unsigned long minor = strtoul(needed + strlen("GLIBC_2."), NULL, 10);
    const char *earlier = str_format(arena, "2.%lu.99", minor - 1);
    const Requirement *bound = NULL;
    vec_each (relation, &own->relations) {
        const Requirement *requirement = relation->alternatives.at;
        if (relation->kind != RELATION_REQUIRES || !str_among(requirement->name, "__glibc libc6"))
            continue;
        if (!minor || !requirement_accepts(arena, own->format, requirement, earlier))
            return NULL;
        bound = *requirement->versions == '>' ? requirement : bound;
    }
    return bound;
}

static void check_declared_glibc(Audit *audit, const Package *package, const Modules *files,
                                 const SystemNeed *need)
{
    Arena *arena = audit->arena;
    const Requirement *bound =
        need->name ? too_low_glibc(arena, &package->distribution, need->name) : NULL;
    if (!bound || is_allowed(audit, need->name))
        return;
    vec_each (file, files)
        if ((*file)->shown == need->file)
            findings_add(
                audit, *file, package->path,
                (Finding){.cause = CAUSE_VERSION_MISMATCH,
                          .fails_at = STAGE_LOAD,
                          .message = "the package needs a newer glibc than it declares",
                          .why = str_format(arena, "it needs %s, and depends on %s", need->name,
                                            bound->text),
                          .when = "on a system with an older glibc, where it can be installed",
                          .fixes = manual_fixes(
                              arena, "raise that bound, or build it against the older glibc")});
}

static void check_package(Audit *audit, const Package *package, const Modules *files)
{
    Arena *arena = audit->arena;
    SystemNeeds needs = {0};
    Map own = {0};
    vec_each (member, &package->members)
        map_add(arena, &own, path_base(member->name));
    vec_each (file, files)
        map_add(arena, &own, module_name(*file));
    vec_each (file, files) {
        system_needs_add(arena, &needs, (*file)->binary, (*file)->shown, &own);
        if (package->distribution.manylinux)
            check_tag(audit, *file, package, &own);
        if (package->distribution.format == PACKAGE_WHEEL && package->distribution.python)
            check_python_tag(audit, *file, &package->distribution);
    }
    check_declared_glibc(audit, package, files, &needs.newest[FAMILY_GLIBC]);
    list_package(audit, package, &needs);
}

void platform_check(Audit *audit)
{
    if (!audit->installation)
        return;
    Map files = {0};
    vec_each (file, &audit->files) {
        const InstalledMember *packed = packed_member(audit, *file);
        if (!packed)
            continue;
        Modules *own = map_obtain(audit->arena, &files, packed->package->path, Modules);
        vec_push(audit->arena, own, *file);
    }
    for (size_t i = 0; i < audit->installation->new_count; i++) {
        const Package *package = audit->installation->packages.at[i];
        check_package(audit, package, map_obtain(audit->arena, &files, package->path, Modules));
    }
}
