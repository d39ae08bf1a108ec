#include "checks/predict/api_check.h"

#include "checks/predict/prediction.h"

#include "base/path.h"

#include <stdlib.h>

/* An #include of one of the toolkit's headers. */
typedef struct {
    const Source *source;
    const Include *include;
    ApiHeader *header;
} ApiInclusion;

struct ApiCheck {
    ApiScope scope;
    ApiHeader *implied; /* by nvcc, in every .cu file */
    VEC(ApiInclusion) inclusions;
    Map faults; /* from a unit's path to the ApiFaults of all files that it may read */
    const Source *unit;
    const Assumptions *assumptions; /* the caller's */
};

static void read_headers(ApiCheck *check)
{
    Sources *sources = check->scope.sources;
    Map headers = {0};
    vec_each (source, &sources->all) {
        if (!check->implied && str_ends((*source)->path, ".cu"))
            check->implied = api_include(check->scope.api, "cuda_runtime.h");
        vec_each (include, &(*source)->outline.includes) {
            const char *path = included_header(include);
            /* The toolkit may share its folder with the C library. */
            if (!strchr("cdnv", *path) ||
                !name_matches(path, "cu* nv* nccl* npp* driver_* device_* vector_*"))
                continue;
            if (!map_has(&headers, path))
                map_put(sources->arena, &headers, path, api_include(check->scope.api, path));
            ApiHeader *header = map_get(&headers, path);
            if (header)
                vec_push(sources->arena, &check->inclusions,
                         (ApiInclusion){*source, include, header});
        }
    }
}

static void read_source(ApiCheck *check, Source *source)
{
    Sources *sources = check->scope.sources;
    const ApiFaults faults = api_faults_in(&check->scope, source);
    const SourceList readers = faults.len ? sources_including(sources, source) : (SourceList){0};
    vec_each (reader, &readers) {
        ApiFaults *all = map_obtain(sources->arena, &check->faults, (*reader)->path, ApiFaults);
        vec_each (fault, &faults)
            vec_push(sources->arena, all, *fault);
    }
}

ApiCheck *api_check_create(Sources *sources, const Strings *include_dirs, const char *cuda_release)
{
    ApiCheck *check = arena_new(sources->arena, ApiCheck);
    check->scope =
        (ApiScope){sources, api_open(sources->arena, include_dirs), .release = cuda_release};
    read_headers(check);
    for (int pass = 0; pass < 2 && (check->implied || check->inclusions.len); pass++)
        vec_each (source, &sources->all)
            if ((*source)->is_header == !pass && is_c_family((*source)->path) &&
                may_use_cuda(*source))
                read_source(check, *source);
    return check;
}

static MacroValue assume_toolkit(void *data, const Token *name)
{
    const ApiCheck *check = data;
    if (token_among(name, "__CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__") &&
        str_ends(check->unit->path, ".cu")) {
        char *minor;
        const long major = strtol(check->scope.release, &minor, 10);
        return (MacroValue){TRUTH_YES,
                            {true, token_is(name, "__CUDACC_VER_MAJOR__") || !*minor
                                       ? major
                                       : strtol(minor + 1, NULL, 10)}};
    }
    const MacroValue value = api_macro(check->scope.api, name);
    return value.is_defined == TRUTH_MAYBE && check->assumptions->assume
               ? check->assumptions->assume(check->assumptions->data, name)
               : value;
}

/* False if the unit includes none of the toolkit's headers. */
static bool include_headers(const ApiCheck *check, View *view)
{
    bool has_header = check->implied && str_ends(view->unit->path, ".cu");
    if (has_header)
        api_add_to_unit(check->scope.api, check->implied);
    vec_each (inclusion, &check->inclusions) {
        if (view_sees(view, inclusion->source) && view_takes(view, inclusion->include->branch)) {
            api_add_to_unit(check->scope.api, inclusion->header);
            has_header = true;
        }
    }
    return has_header;
}

/* Trees define what a release lacks, and map CUDA's names to those of other GPUs. */
static Truth has_own_meaning(View *view, const char *word)
{
    Truth truth = TRUTH_NO;
    meaning_each (meaning, view->sources, word) {
        const Truth its = view->has_computed_include && meaning->source->is_header
                              ? TRUTH_MAYBE
                              : view_has(view, meaning);
        truth = its > truth ? its : truth;
    }
    return truth;
}

static Truth is_expanded(View *view, const char *macro)
{
    vec_each (use, &view->unit->outline.uses) {
        const Entity *carrier = outline_carrier(&view->unit->outline, use);
        if (str_eq(use->name, macro) && !(carrier && carrier->kind == ENTITY_MACRO) &&
            view_takes(view, use->branch) == TRUTH_YES)
            return TRUTH_YES;
    }
    return TRUTH_MAYBE;
}

/* Given that its branch is taken. */
static Truth is_met(View *view, const ApiFault *fault)
{
    if (fault->is_for_c && view->is_cxx)
        return TRUTH_NO;
    Truth truth = truth_and(fault->truth, view_sees(view, fault->source));
    if (truth)
        truth = truth_and(truth, TRUTH_YES - has_own_meaning(view, fault->word));
    return truth && fault->macro ? truth_and(truth, is_expanded(view, fault->macro)) : truth;
}

/* Whether an undecided conditional chooses between the fault and other code. */
static bool has_alternative(View *view, const ApiFault *fault)
{
    Branch *branch = fault->branch;
    while (branch && !branch->earlier && view_takes(view, branch) == TRUTH_MAYBE) {
        vec_each (change, &fault->source->outline.branch_changes)
            if (change->branch && change->branch->earlier == branch)
                return true;
        branch = branch->outer;
    }
    return view_takes(view, branch) == TRUTH_MAYBE;
}

ApiFaults api_check_unit(ApiCheck *check, Source *unit, const Assumptions *assumptions)
{
    Sources *sources = check->scope.sources;
    const ApiFaults *candidates = map_get(&check->faults, unit->path);
    ApiFaults faults = {0};
    if (!candidates)
        return faults;
    check->unit = unit;
    check->assumptions = assumptions;
    const Assumptions with_toolkit = {assumptions->flags, assumptions->is_configured,
                                      assume_toolkit, check};
    Arena *scratch = arena_create();
    api_start_unit(check->scope.api);
    /* The first view tells which of the headers are included, and the second has their macros. */
    View view = view_open(scratch, sources, unit, &with_toolkit);
    const Truth has_header = include_headers(check, &view) ? TRUTH_YES : TRUTH_MAYBE;
    view = view_open(scratch, sources, unit, &with_toolkit);
    vec_each (candidate, candidates) {
        ApiFault fault = *candidate;
        const Truth if_taken = truth_and(has_header, is_met(&view, candidate));
        fault.truth = if_taken ? truth_and(if_taken, view_takes(&view, fault.branch)) : TRUTH_NO;
        fault.is_optional_feature = if_taken == TRUTH_YES && fault.truth == TRUTH_MAYBE &&
                                    !has_alternative(&view, candidate);
        if (fault.truth)
            vec_push(sources->arena, &faults, fault);
    }
    arena_destroy(scratch);
    return faults;
}
