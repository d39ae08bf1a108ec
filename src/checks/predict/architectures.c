#include "checks/predict/architectures.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/predict/architecture_flag.h"
#include "checks/predict/evidence.h"
#include "diagnose/libraries.h"
#include "system/nvcc.h"

/* Every sm_NN, compute_NN and lto_NN in the options that choose architectures. */
static Strings planned_architectures(Arena *arena, const Strings *words)
{
    Strings names = {0};
    for (size_t i = 1; i < words->len; i++) {
        static const char options[] =
            "-arch* --gpu-architecture* -code* --gpu-code* -gencode* --generate-code*";
        if (!name_matches(words->at[i], options) && !name_matches(words->at[i - 1], options))
            continue;
        const Strings pieces = str_split(arena, words->at[i], "=,[]\"'\\ ");
        vec_each (piece, &pieces)
            if (name_matches(*piece, "sm_[0-9]* compute_[0-9]* lto_[0-9]*"))
                strings_add_once(arena, &names, *piece);
    }
    return names;
}

/* Empty if that nvcc cannot say; compiling will then tell. */
static const Strings *accepted_by(const Prediction *prediction, Map *answers,
                                  const Compile *compile)
{
    const char *nvcc = shell_split(prediction->arena, compile->command.at[0]).at[0];
    if (strchr(nvcc, '/'))
        nvcc = path_join(prediction->arena, compile->dir, nvcc);
    Strings *accepted = map_get(answers, nvcc);
    if (accepted)
        return accepted;
    accepted = map_obtain(prediction->arena, answers, nvcc, Strings);
    Error ignored;
    nvcc_architectures(prediction->check->context, nvcc, accepted, &ignored);
    return accepted;
}

/* The tree's own that nvcc still takes, or else the nearest to the first that it does not. */
static Strings numbers_to_keep(Arena *arena, const Unit *unit, const Strings *accepted)
{
    const Strings planned = planned_architectures(arena, &unit->compile->command);
    Strings numbers = {0};
    vec_each (name, &planned)
        if (nvcc_accepts(accepted, *name))
            strings_add_once(arena, &numbers, strchr(*name, '_') + 1);
    return numbers.len || !planned.len
               ? numbers
               : strings_of(arena, strchr(nvcc_nearest(accepted, planned.at[0]), '_') + 1);
}

typedef struct {
    Project *project;
    const char *source;
} FixPlace;

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    (void)undef;
    const FixPlace *place = data;
    project_place_fix(place->project, place->source, NULL, fix);
}

static void report_rejected(const Prediction *prediction, const Unit *unit, const Strings *rejected,
                            const Strings *accepted)
{
    Arena *arena = prediction->arena;
    const Tree *tree = prediction->tree;
    Diagnostic diagnostic = {DIAGNOSTIC_GPU_UNSUPPORTED, STAGE_BUILD, rejected->at[0],
                             .file = project_relative(tree->project, unit->path),
                             .component = tree_part_of(arena, tree, unit->path)};
    Evidence evidence = evidence_of_plan(prediction);
    evidence.gpu_architectures = *accepted;
    const Strings numbers = numbers_to_keep(arena, unit, accepted);
    evidence.architecture_flag = architecture_flag(prediction, unit->path, &numbers);
    evidence.place_fix = place_fix;
    evidence.data = &(FixPlace){tree->project, unit->path};
    const Diagnoses diagnoses = diagnose_messages(&evidence, &(Diagnostics){&diagnostic, 1, 1});
    Finding *finding = report_add(prediction->check->report, &diagnoses.at[0].finding);
    finding->when = str_format(arena, "compiling %s", path_base(unit->path));
    if (rejected->len > 1)
        vec_push(arena, &finding->details,
                 str_format(arena, "the tree asks for %s", strings_join(arena, rejected, " ")));
}

void check_architectures(const Prediction *prediction, Units *units)
{
    Arena *arena = prediction->arena;
    Map answers = {0}, reported = {0};
    vec_each (each, &units->all) {
        Unit *unit = *each;
        const Strings planned = unit->compile->is_nvcc
                                    ? planned_architectures(arena, &unit->compile->command)
                                    : (Strings){0};
        const Strings *accepted =
            planned.len ? accepted_by(prediction, &answers, unit->compile) : &planned;
        Strings rejected = {0};
        vec_each (name, &planned)
            if (accepted->len && !nvcc_accepts(accepted, *name))
                vec_push(arena, &rejected, *name);
        if (!rejected.len)
            continue;
        unit->failure = "nvcc rejects its architectures";
        unit->is_excused = true;
        const char *part = tree_part_of(arena, prediction->tree, unit->path);
        if (map_add(
                arena, &reported,
                str_format(arena, "%s %s", part ? part : "", strings_join(arena, &rejected, " "))))
            report_rejected(prediction, unit, &rejected, accepted);
    }
}
