/* Hands each diagnostic to its judge, and gathers like rulings into findings. */
#include "diagnose/messages/ruling.h"

#include "base/map.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"
#include "diagnose/spelling.h"

/* Past these, more of the same tells nobody anything, and comparing them all is quadratic. */
enum { MOST_TEXTS = 64, MOST_CAUSES = 64 };

static Judge *const judges[DIAGNOSTIC_CUSTOM] = {
    [DIAGNOSTIC_UNDEFINED_DEVICE] = judge_undefined_device,
    [DIAGNOSTIC_DUPLICATE] = judge_duplicate,
    [DIAGNOSTIC_HIDDEN] = judge_hidden,
    [DIAGNOSTIC_DSO_MISSING] = judge_dso_missing,
    [DIAGNOSTIC_NO_LIBRARY] = judge_no_library,
    [DIAGNOSTIC_NO_INPUT] = judge_no_input,
    [DIAGNOSTIC_NO_NEEDED] = judge_no_needed,
    [DIAGNOSTIC_NO_VERSION] = judge_no_version,
    [DIAGNOSTIC_SKIPPED] = judge_skipped,
    [DIAGNOSTIC_WRONG_MACHINE] = judge_wrong_machine,
    [DIAGNOSTIC_NOT_PIC] = judge_not_pic,
    [DIAGNOSTIC_OVERFLOW] = judge_overflow,
    [DIAGNOSTIC_BAD_FLAG] = judge_bad_flag,
    [DIAGNOSTIC_BAD_HOST_FLAG] = judge_bad_host_flag,
    [DIAGNOSTIC_BAD_INPUT] = judge_bad_input,
    [DIAGNOSTIC_GPU_UNSUPPORTED] = judge_gpu_unsupported,
    [DIAGNOSTIC_GPU_MISMATCH] = judge_gpu_mismatch,
    [DIAGNOSTIC_DEVICE_RELEASE] = judge_device_release,
    [DIAGNOSTIC_HOST_COMPILER] = judge_host_compiler,
    [DIAGNOSTIC_NO_PROGRAM] = judge_no_program,
    [DIAGNOSTIC_MSVC_SETTING] = judge_msvc_setting,
    [DIAGNOSTIC_TWO_RELEASES] = judge_two_releases,
    [DIAGNOSTIC_NO_COMPONENT] = judge_no_component,
    [DIAGNOSTIC_THREAD_LOCAL] = judge_thread_local,
    [DIAGNOSTIC_NO_INDEX] = judge_no_index,
};

/* Diagnostics that mean the same whatever they go on to say. */
static const Ruling standing_rulings[DIAGNOSTIC_CUSTOM] = {
    [DIAGNOSTIC_GPU_NO_IMAGE] =
        {CAUSE_GPU_ARCHITECTURE, "the program has no code for its GPU",
         "its kernels were built for other architectures, with no PTX that this GPU can run",
         .fix = "rebuild with -arch=sm_XY (CMake: -DCMAKE_CUDA_ARCHITECTURES=XY); nvidia-smi "
                "--query-gpu=compute_cap --format=csv gives X.Y"},
    [DIAGNOSTIC_DRIVER_TOO_OLD] =
        {CAUSE_VERSION_MISMATCH, "the GPU driver is too old for the program, or absent",
         "it was built with a CUDA release that the driver does not support",
         .fix = "update the driver, or rebuild with the CUDA release that nvidia-smi names"},
    [DIAGNOSTIC_STUB_LOADED] =
        {CAUSE_STUB_RUNPATH, "the driver's stub was loaded in place of the driver",
         "the toolkit's stubs folder is for linking only, and is on the loader's path",
         .fix = "take the stubs folder out of LD_LIBRARY_PATH, run paths and ld.so.conf"},
    [DIAGNOSTIC_PLUGIN_REFUSED] =
        {CAUSE_VERSION_MISMATCH, "a plugin does not fit the Open MPI that opens it",
         "as a rule it is left over from another release in the same prefix",
         .fix = "remove the prefix's lib/openmpi folder and install again; cuda-probe audit PREFIX "
                "shows what the plugin lacks"},
    [DIAGNOSTIC_NOT_GPU_AWARE] =
        {CAUSE_MPI_NOT_CUDA_AWARE, "the job needs an MPI that takes device pointers",
         "this one was built without CUDA support",
         .fix = "use an MPI that was configured with --with-cuda, or turn the program's GPU-aware "
                "MPI off; cuda-probe toolchain --require=cuda-aware-mpi tests one"},
    [DIAGNOSTIC_NO_GTL] =
        {CAUSE_MISSING_LIBRARY, "Cray MPICH's GPU transport layer is not linked",
         "MPICH_GPU_SUPPORT_ENABLED=1 needs it in the program",
         .fix = "load the craype-accel module of your GPU and relink with cc, CC or ftn, or add "
                "-lmpi_gtl_cuda"},
    [DIAGNOSTIC_HOST_LTO] =
        {CAUSE_BAD_FLAG, "the host compiler's -flto breaks nvcc's objects",
         "it merges them, and each embeds its GPU code under the name fatbinData",
         .fix = "compile the .cu files without -flto, or with -Xcompiler -fno-lto"},
    [DIAGNOSTIC_FOREIGN] = {CAUSE_FOREIGN_OBJECT, "MinGW's linker was given objects built by MSVC",
                            "these link only if they need nothing of MSVC's runtime",
                            .severity = SEVERITY_NOTE},
};

/* Which diagnostics are only the echo of another. */
typedef struct {
    Map undefined, hidden;           /* by readable name */
    VEC(const Diagnostic *) needed;  /* libraries that the linker missed */
    const Diagnostic *wrong_machine; /* a library that MSVC passed over */
} Echoes;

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
             str_starts(diagnostic->subject, "__fatbin")));
}

static Echoes find_echoes(Arena *arena, const Diagnostics *diagnostics)
{
    Echoes echoes = {0};
    vec_each (diagnostic, diagnostics) {
        if (is_plainly_undefined(diagnostic))
            map_add(arena, &echoes.undefined, readable(arena, diagnostic->subject));
        else if (diagnostic->kind == DIAGNOSTIC_HIDDEN)
            map_add(arena, &echoes.hidden, readable(arena, diagnostic->subject));
        else if ((diagnostic->kind == DIAGNOSTIC_NO_NEEDED ||
                  diagnostic->kind == DIAGNOSTIC_NO_LIBRARY) &&
                 diagnostic->stage == STAGE_BUILD && echoes.needed.len < MOST_CAUSES)
            vec_push(arena, &echoes.needed, diagnostic);
        else if (diagnostic->kind == DIAGNOSTIC_SKIPPED && str_ends(diagnostic->subject, ".lib"))
            echoes.wrong_machine = diagnostic;
    }
    return echoes;
}

/* The diagnostic about a library that accounts for this undefined symbol, or NULL. */
static const Diagnostic *origin_of(Arena *arena, const Echoes *echoes, const Diagnostic *undefined)
{
    vec_each (needed, &echoes->needed)
        if (follows_from_missing(arena, undefined, *needed))
            return *needed;
    return echoes->wrong_machine;
}

/* A linker goes on to relocate against the symbols that it did not find. */
static bool follows_from_undefined(Arena *arena, const Echoes *echoes, const Diagnostic *diagnostic)
{
    const char *symbol = diagnostic->kind == DIAGNOSTIC_NOT_PIC    ? diagnostic->subject
                         : diagnostic->kind == DIAGNOSTIC_OVERFLOW ? diagnostic->other
                                                                   : NULL;
    return symbol && map_has(&echoes->undefined, readable(arena, symbol));
}

static const char *component_of(Arena *arena, const Diagnostic *diagnostic)
{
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

Diagnostics verdicts_left_open(Arena *arena, const Diagnostics *diagnostics)
{
    const Echoes echoes = find_echoes(arena, diagnostics);
    Diagnostics open = {0};
    vec_each (diagnostic, diagnostics)
        if (is_plainly_undefined(diagnostic) && !origin_of(arena, &echoes, diagnostic) &&
            !map_has(&echoes.hidden, readable(arena, raw_name(diagnostic))))
            vec_push(arena, &open, *diagnostic);
    return open;
}

UnresolvedSymbol undef_of_diagnostic(Arena *arena, const Diagnostic *diagnostic)
{
    return (UnresolvedSymbol){.name = raw_name(diagnostic),
                              .version = diagnostic->other,
                              .file = diagnostic->file,
                              .line = diagnostic->line,
                              .component = component_of(arena, diagnostic)};
}

UnresolvedSymbols verdicts_undefs(Arena *arena, const Diagnostics *diagnostics)
{
    const Diagnostics open = verdicts_left_open(arena, diagnostics);
    UnresolvedSymbols undefs = {0};
    vec_each (diagnostic, &open)
        vec_push(arena, &undefs, undef_of_diagnostic(arena, diagnostic));
    return undefs;
}

typedef struct {
    Finding finding;
    Map symbols;
} Group;

static void add_text(Arena *arena, Strings *list, const char *text)
{
    if (text && list->len < MOST_TEXTS)
        strings_add_once(arena, list, text);
}

static void add_symbol(Arena *arena, Group *group, const char *name, const Diagnostic *diagnostic)
{
    if (name && *name && map_add(arena, &group->symbols, name))
        vec_push(arena, &group->finding.references,
                 (Reference){name, demangle(arena, name), diagnostic->file, diagnostic->line});
}

/* The group that the diagnostic joined, or NULL if it needs no finding. */
static Group *rule_on(Hearing *hearing, Map *groups, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    Judge *judge = judges[diagnostic->kind];
    const Ruling ruling = judge ? judge(hearing, diagnostic) : standing_rulings[diagnostic->kind];
    if (!ruling.message)
        return NULL;
    const char *component = component_of(arena, diagnostic);
    const char *key = str_format(arena, "%s\n%s", component ? component : "", ruling.message);
    Group *group = map_obtain(arena, groups, key, Group);
    if (!group->finding.message)
        group->finding = (Finding){
            .severity = ruling.severity,
            .cause = ruling.cause,
            .fails_at = ruling.severity == SEVERITY_NOTE ? STAGE_NONE : diagnostic->stage,
            .component = component,
            .file = diagnostic->file,
            .line = diagnostic->line,
            .message = component ? str_format(arena, "component %s: %s", component, ruling.message)
                                 : ruling.message,
            .why = ruling.why};
    add_symbol(arena, group, ruling.symbol, diagnostic);
    add_text(arena, &group->finding.details, ruling.detail);
    fixes_add_words(arena, &group->finding.fixes, ruling.fix);
    fixes_add_words(arena, &group->finding.fixes, ruling.other_fix);
    return group;
}

Findings verdicts(const Evidence *evidence, const Diagnostics *diagnostics)
{
    Arena *arena = evidence->context->arena;
    Hearing hearing = {arena, evidence->context, evidence->certainty == CERTAINTY_PROVED,
                       diagnostics, .library_dirs = {0}};
    const Echoes echoes = find_echoes(arena, diagnostics);
    Map groups = {0};
    Group **joined = arena_array(arena, Group *, diagnostics->len);
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind < DIAGNOSTIC_CUSTOM && !is_plainly_undefined(diagnostic) &&
            !follows_from_undefined(arena, &echoes, diagnostic))
            joined[diagnostic - diagnostics->at] = rule_on(&hearing, &groups, diagnostic);
    vec_each (diagnostic, diagnostics) {
        const Diagnostic *origin =
            is_plainly_undefined(diagnostic) ? origin_of(arena, &echoes, diagnostic) : NULL;
        Group *group = origin ? joined[origin - diagnostics->at] : NULL;
        if (group) {
            group->finding.severity = SEVERITY_ERROR;
            add_symbol(arena, group, diagnostic->subject, diagnostic);
        }
    }
    Findings findings = {0};
    vec_each (entry, &groups.entries) {
        vec_push(arena, &findings, ((const Group *)entry->value)->finding);
        vec_last(&findings)->certainty = evidence->certainty;
    }
    return findings;
}
