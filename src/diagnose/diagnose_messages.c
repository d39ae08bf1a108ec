/* Hands each message to its rule, unless it only follows from another. */
#include "diagnose/groups.h"

#include "diagnose/mca.h"

/* Past these, more of the same tells nobody anything, and comparing them all is quadratic. */
enum { MOST_CAUSES = 64 };

static MessageRule *const rules[DIAGNOSTIC_CUSTOM] = {
    [DIAGNOSTIC_UNDEFINED_DEVICE] = rule_for_undefined_device,
    [DIAGNOSTIC_DUPLICATE] = rule_for_duplicate,
    [DIAGNOSTIC_HIDDEN] = rule_for_hidden,
    [DIAGNOSTIC_DSO_MISSING] = rule_for_dso_missing,
    [DIAGNOSTIC_NO_LIBRARY] = rule_for_no_library,
    [DIAGNOSTIC_NO_INPUT] = rule_for_no_input,
    [DIAGNOSTIC_NO_DEVICE_INPUT] = rule_for_no_device_input,
    [DIAGNOSTIC_NO_NEEDED] = rule_for_no_needed,
    [DIAGNOSTIC_NO_VERSION] = rule_for_no_version,
    [DIAGNOSTIC_SKIPPED] = rule_for_skipped,
    [DIAGNOSTIC_WRONG_MACHINE] = rule_for_wrong_machine,
    [DIAGNOSTIC_NOT_PIC] = rule_for_not_pic,
    [DIAGNOSTIC_OVERFLOW] = rule_for_overflow,
    [DIAGNOSTIC_BAD_FLAG] = rule_for_bad_flag,
    [DIAGNOSTIC_BAD_HOST_FLAG] = rule_for_bad_host_flag,
    [DIAGNOSTIC_BAD_INPUT] = rule_for_bad_input,
    [DIAGNOSTIC_GPU_UNSUPPORTED] = rule_for_gpu_unsupported,
    [DIAGNOSTIC_GPU_MISMATCH] = rule_for_gpu_mismatch,
    [DIAGNOSTIC_DEVICE_RELEASE] = rule_for_device_release,
    [DIAGNOSTIC_HOST_COMPILER] = rule_for_host_compiler,
    [DIAGNOSTIC_NO_PROGRAM] = rule_for_no_program,
    [DIAGNOSTIC_MSVC_SETTING] = rule_for_msvc_setting,
    [DIAGNOSTIC_TWO_RELEASES] = rule_for_two_releases,
    [DIAGNOSTIC_NO_COMPONENT] = rule_for_no_component,
    [DIAGNOSTIC_THREAD_LOCAL] = rule_for_thread_local,
    [DIAGNOSTIC_HOST_LTO] = rule_for_host_lto,
    [DIAGNOSTIC_NO_INDEX] = rule_for_no_index,
    [DIAGNOSTIC_FOREIGN] = rule_for_foreign,
    [DIAGNOSTIC_UNDECLARED] = rule_for_undeclared,
    [DIAGNOSTIC_ARGUMENTS] = rule_for_arguments,
    [DIAGNOSTIC_SYSTEM_HEADER] = rule_for_system_header,
    [DIAGNOSTIC_COMPILE_ERROR] = rule_for_compile_error,
    [DIAGNOSTIC_NOT_FOUND_BY_CMAKE] = rule_for_not_found_by_cmake,
    [DIAGNOSTIC_KNOWN] = rule_for_known_failure,
};

/* The messages that others may merely follow from. */
typedef struct {
    Map undefined, hidden;           /* by readable name */
    VEC(const Diagnostic *) needed;  /* libraries that the linker missed */
    const Diagnostic *wrong_machine; /* a library that MSVC passed over */
} Precursors;

static const char *readable(Arena *arena, const char *name)
{
    const char *demangled = demangle(arena, name);
    return demangled ? demangled : name;
}

/* A name that a header merely declares hidden is missing for the usual reasons. */
static bool is_plainly_undefined(const Diagnostic *diagnostic)
{
    return diagnostic->kind == DIAGNOSTIC_UNDEFINED ||
           (diagnostic->kind == DIAGNOSTIC_HIDDEN && !diagnostic->other &&
            (library_of_symbol(diagnostic->subject) ||
             name_matches(diagnostic->subject, "__fatbin* __hip_*")));
}

static Precursors find_precursors(Arena *arena, const Diagnostics *diagnostics)
{
    Precursors precursors = {0};
    vec_each (diagnostic, diagnostics) {
        if (is_plainly_undefined(diagnostic))
            map_add(arena, &precursors.undefined, readable(arena, diagnostic->subject));
        else if (diagnostic->kind == DIAGNOSTIC_HIDDEN)
            map_add(arena, &precursors.hidden, readable(arena, diagnostic->subject));
        else if ((diagnostic->kind == DIAGNOSTIC_NO_NEEDED ||
                  diagnostic->kind == DIAGNOSTIC_NO_LIBRARY) &&
                 diagnostic->stage == STAGE_BUILD && precursors.needed.len < MOST_CAUSES)
            vec_push(arena, &precursors.needed, diagnostic);
        else if (diagnostic->kind == DIAGNOSTIC_SKIPPED && str_ends(diagnostic->subject, ".lib"))
            precursors.wrong_machine = diagnostic;
    }
    return precursors;
}

/* The diagnostic about a library that accounts for this undefined symbol, or NULL. */
static const Diagnostic *origin_of(Arena *arena, const Precursors *precursors,
                                   const Diagnostic *undefined)
{
    vec_each (needed, &precursors->needed)
        if (follows_from_missing(arena, undefined, *needed))
            return *needed;
    return precursors->wrong_machine;
}

/* A linker goes on to relocate against the symbols that it did not find. */
static bool follows_from_undefined(Arena *arena, const Precursors *precursors,
                                   const Diagnostic *diagnostic)
{
    const char *symbol = diagnostic->kind == DIAGNOSTIC_NOT_PIC    ? diagnostic->subject
                         : diagnostic->kind == DIAGNOSTIC_OVERFLOW ? diagnostic->other
                                                                   : NULL;
    return symbol && map_has(&precursors->undefined, readable(arena, symbol));
}

static const char *component_of(Arena *arena, const Diagnostic *diagnostic)
{
    if (diagnostic->component)
        return diagnostic->component;
    const char *const files[] = {diagnostic->plugin, diagnostic->object, diagnostic->file};
    array_each (file, files) {
        const char *component = *file ? mca_component_of_file(arena, *file) : NULL;
        if (component)
            return component;
    }
    return NULL;
}

static const char *raw_name(const Diagnostic *diagnostic)
{
    return diagnostic->mangled ? diagnostic->mangled : diagnostic->subject;
}

UnresolvedSymbols unresolved_symbols_in(Arena *arena, const Diagnostics *diagnostics)
{
    const Precursors precursors = find_precursors(arena, diagnostics);
    UnresolvedSymbols undefs = {0};
    vec_each (diagnostic, diagnostics)
        if (is_plainly_undefined(diagnostic) && !origin_of(arena, &precursors, diagnostic) &&
            !map_has(&precursors.hidden, readable(arena, raw_name(diagnostic))))
            vec_push(arena, &undefs,
                     (UnresolvedSymbol){.name = raw_name(diagnostic),
                                        .version = diagnostic->other,
                                        .file = diagnostic->file,
                                        .line = diagnostic->line,
                                        .component = component_of(arena, diagnostic),
                                        .origin = diagnostic});
    return undefs;
}

/* The group that the message joined, or NULL if it needs no finding. */
static Group *add_to_group(const Premises *premises, Map *groups, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    MessageRule *rule = rules[diagnostic->kind];
    const char *component = component_of(arena, diagnostic);
    const Conclusion conclusion =
        unless_excluded(premises, component, rule ? rule(premises, diagnostic) : NO_CONCLUSION);
    const bool is_probe = premises->evidence->fails_at == STAGE_CONFIGURE;
    if (!conclusion.why)
        return NULL;
    const Finding setting = {.fails_at = is_probe ? STAGE_CONFIGURE : diagnostic->stage,
                             .component = component,
                             .file = conclusion.file ? conclusion.file : diagnostic->file,
                             .line = conclusion.file ? 0 : diagnostic->line};
    const char *key = str_format(arena, "%s\n%s", component ? component : "",
                                 conclusion.key ? conclusion.key : conclusion.message);
    Group *group = group_join(premises, groups, key, &conclusion, &setting, NULL);
    if (!group->diagnosis.diagnostic)
        group->diagnosis.diagnostic = diagnostic;
    group_add_reference(arena, group,
                        (Reference){conclusion.symbol, .file = setting.file, .line = setting.line});
    return group;
}

/* A library that was skipped, and then not found, is reported as skipped. */
static Group *group_for(const Diagnostics *diagnostics, Group **joined, const Diagnostic *origin)
{
    Group *group = joined[origin - diagnostics->at];
    for (size_t i = 0; !group && i < diagnostics->len; i++)
        group = diagnostics->at[i].kind == DIAGNOSTIC_SKIPPED ? joined[i] : NULL;
    return group;
}

Diagnoses diagnose_messages(const Evidence *evidence, const Diagnostics *diagnostics)
{
    Arena *arena = arena_create();
    Premises premises = premises_of(arena, evidence);
    premises.diagnostics = diagnostics;
    const Precursors precursors = find_precursors(arena, diagnostics);
    Map groups = {0};
    Group **joined = arena_array(arena, Group *, diagnostics->len);
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind < DIAGNOSTIC_CUSTOM && !is_plainly_undefined(diagnostic) &&
            !follows_from_undefined(arena, &precursors, diagnostic))
            joined[diagnostic - diagnostics->at] = add_to_group(&premises, &groups, diagnostic);
    vec_each (diagnostic, diagnostics) {
        const Diagnostic *origin =
            is_plainly_undefined(diagnostic) ? origin_of(arena, &precursors, diagnostic) : NULL;
        Group *group = origin ? group_for(diagnostics, joined, origin) : NULL;
        if (group) {
            group->diagnosis.finding.severity = SEVERITY_ERROR;
            group_add_reference(arena, group,
                                (Reference){diagnostic->subject, .file = diagnostic->file,
                                            .line = diagnostic->line});
        }
    }
    const Diagnoses diagnoses = groups_finish(&premises, &groups);
    arena_destroy(arena);
    return diagnoses;
}
