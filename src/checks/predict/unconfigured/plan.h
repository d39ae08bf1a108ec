/* The units and targets that make will build, as far as that is known before configure. */
#pragma once

#include "checks/predict/unconfigured/unit_reader.h"

typedef struct PlannedTarget PlannedTarget;
typedef VEC(PlannedTarget *) PlannedTargets;

typedef struct {
    Source *source;
    UnitSummary summary;
    PlannedTargets targets; /* empty if only a custom rule names it, so it may go anywhere */
    bool is_surely_built;   /* a plain `make` is certain to build it */
    bool is_conditional;    /* it depends on CUDA, or on which directories configure chooses */
    bool is_optional;       /* it is only in optional targets, or in uninstalled ones for tests */
} PlannedUnit;

struct PlannedTarget {
    const AutomakeTarget *automake;
    uint32_t number;
    VEC(PlannedUnit *) units;
    PlannedTargets libraries, dependents; /* the targets that it links, and those that link it */
    /* an archive that no Makefile.am links, so configure must add it */
    bool is_linked_by_configure;
    bool is_chosen;           /* its directory is only in a SUBDIRS that configure fills in */
    bool may_be_skipped;      /* configure may omit that directory, or a parent of it */
    bool has_open_link;       /* configure substitutes some of its link inputs or flags */
    bool has_unknown_library; /* it links a file built by a custom rule or another make */
    bool has_generated_source;
};

typedef struct {
    const Prediction *prediction;
    bool has_cuda; /* the configure arguments do not disable CUDA */
    PlannedTargets targets;
    VEC(PlannedUnit *) units;
    PlannedUnit **unit_of; /* by source number; NULL for a source that is not compiled */
    const UnparsedNames *unparsed;
} BuildPlan;

/* Returns true unless the configure arguments disable CUDA. */
bool plan_has_cuda(const Prediction *prediction);

/* Builds the plan and reads every unit. Unless TOOLKIT is NULL, also checks the uses of its API. */
BuildPlan plan_read(const Prediction *prediction, const Toolkit *toolkit);

/* Returns true if SOURCE is compiled, or is included by a file that is compiled. */
bool plan_builds(const BuildPlan *plan, const Source *source);
