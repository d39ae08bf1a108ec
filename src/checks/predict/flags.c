/*
 * Decides which configure flags are safe to recommend.
 *
 * Scripts paste the output of --format=flags into a configure command without review. So a flag is
 * put there only if:
 *
 * 1. the fault is proved, or the source file that would fix it exists;
 * 2. the fault is not confined to tests or examples;
 * 3. the flag disables nothing that the user explicitly requested;
 * 4. no other flag fixes a fault in that feature while keeping the feature; and
 * 5. this tree's configure script supports the option.
 *
 * A flag that breaks rule 1, 3 or 4 may still be listed as an alternative fix, for a person to
 * choose.
 */
#include "checks/predict/flags.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/predict/features.h"
#include "diagnose/configure_args.h"

typedef struct {
    Arena *arena;
    const Prediction *prediction;
    Features features;
    ConfigureAdvice advice;
} FlagAdvisor;

/* A flag that disables the part of the tree that contains a fault. */
typedef struct {
    Finding *finding;
    const char *part, *flag;
    const char *objection; /* why the flag is not safe for scripts, or NULL */
} PartFlag;

static const Fix *fix_of_kind(const Finding *finding, FixKind kind)
{
    vec_each (fix, &finding->fixes)
        if (fix->kind == kind)
            return fix;
    return NULL;
}

static bool is_certain(const Finding *finding)
{
    return finding->certainty == CERTAINTY_PROVED ||
           (finding->cause == CAUSE_MISSING_OBJECT && fix_of_kind(finding, FIX_ADD_SOURCE));
}

static bool is_in_tests_alone(FlagAdvisor *self, const Finding *finding)
{
    vec_each (file, &finding->other_files)
        if (!features_is_test(&self->features, *file))
            return false;
    return finding->file && features_is_test(&self->features, finding->file);
}

static bool has_option(const FlagAdvisor *self, const Finding *finding, const char *flag)
{
    const char *path = path_join(self->arena, self->prediction->tree->source_dir,
                                 finding->file && *finding->file != '/' ? finding->file : "");
    return configure_options_find(self->arena, prediction_options(self->prediction), flag, path);
}

/* Accepts the finding's own flag, which keeps the feature, if it is safe. Returns true if so. */
static bool take_proposed_flag(FlagAdvisor *self, const Finding *finding)
{
    const Fix *fix = fix_of_kind(finding, FIX_CONFIGURE_WITH);
    if (!fix || !finding->file || fix->is_alternative || fix->words.len != 1 ||
        !is_certain(finding) || is_in_tests_alone(self, finding) ||
        !has_option(self, finding, fix->words.at[0]))
        return false;
    const char *flag = fix->words.at[0], *name = configure_option_name(self->arena, flag);
    if (overrides_choice(self->arena, &self->advice.configure_args, flag))
        return false;
    vec_each (earlier, &self->advice.flags)
        if (str_eq(configure_option_name(self->arena, *earlier), name))
            return true;
    vec_push(self->arena, &self->advice.flags, flag);
    return true;
}

/* Returns the reason why disabling PART is not a safe fix for FINDING, or NULL. */
static const char *objection(const FlagAdvisor *self, const Finding *finding, const char *part)
{
    Arena *arena = self->arena;
    const char *name = known_project_feature(self->advice.project, part);
    const char *request = configure_request(arena, &self->advice.configure_args, name, part);
    if (request)
        return str_format(arena, "you asked for it with %s", shell_quote(arena, request));
    if (self->advice.flags.len && str_eq(name, "cuda"))
        return str_format(arena, "%s keeps CUDA", self->advice.flags.at[0]);
    return is_certain(finding) ? NULL : "the fault is not proved";
}

/* Finds the PART that contains FINDING and the FLAG that disables it. Returns false on failure. */
static bool find_part_flag(FlagAdvisor *self, const Finding *finding, const char **part,
                           const char **flag)
{
    *part = finding->component;
    *flag = *part ? advice_flag_without(self->arena, &self->advice, *part) : NULL;
    if (!*part && finding->file && !known_project_is_mca(self->advice.project))
        *flag = features_flag_without(&self->features, finding->file, part);
    return *flag && has_option(self, finding, *flag) && !is_in_tests_alone(self, finding);
}

static void apply_part_flag(FlagAdvisor *self, const PartFlag *choice)
{
    Arena *arena = self->arena;
    ConfigureAdvice *advice = &self->advice;
    if (map_has(&advice->kept, choice->part))
        return;
    if (choice->objection) {
        fixes_add(arena, &choice->finding->fixes,
                  (Fix){FIX_CONFIGURE_WITH, true, .words = strings_of(arena, choice->flag),
                        .text = str_format(arena, "or configure with %s, though %s",
                                           shell_quote(arena, choice->flag), choice->objection)});
        return;
    }
    vec_push(arena, &advice->parts, choice->part);
    if (!choice->finding->component) {
        map_put(arena, &advice->switches, choice->part, str_copy(arena, choice->flag));
        map_add(arena, &advice->fixed_files, choice->finding->file);
    }
}

void advise_flags(const Prediction *prediction, const BuildFacts *facts)
{
    Arena *arena = prediction->arena;
    Report *report = prediction->check->report;
    FlagAdvisor self = {
        arena, prediction, {.prediction = prediction}, .advice = prediction->tree->advice};
    VEC(PartFlag) switches = {0};
    vec_each (finding, &report->findings) {
        if ((*finding)->severity != SEVERITY_ERROR || (*finding)->fails_at == STAGE_CONFIGURE)
            continue;
        PartFlag choice = {.finding = *finding};
        if (take_proposed_flag(&self, *finding))
            map_add(arena, &self.advice.fixed_files, (*finding)->file);
        else if (find_part_flag(&self, *finding, &choice.part, &choice.flag))
            vec_push(arena, &switches, choice);
    }
    Strings parts = {0};
    vec_each (choice, &switches) {
        choice->objection = objection(&self, choice->finding, choice->part);
        vec_push(arena, &parts, choice->part);
    }
    keep_needed_parts(prediction, facts, &parts, &self.advice);
    vec_each (choice, &switches)
        apply_part_flag(&self, choice);
    advise(report, &self.advice);
}
