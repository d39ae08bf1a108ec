/* What make will compile and link, as far as that can be told before configure. */
#pragma once

#include "checks/predict/unconfigured/unit_reader.h"

typedef struct PlannedTarget PlannedTarget;
typedef VEC(PlannedTarget *) PlannedTargets;

typedef struct {
    Source *source;
    UnitSummary summary;
    PlannedTargets targets; /* none if only a rule names it, so that it may go anywhere */
    bool is_surely_built;   /* by plain `make` */
    bool is_conditional;    /* on CUDA, or on configure's choice of folders */
    bool is_optional;       /* only its targets' being optional or in a test folder keeps it out */
} PlannedUnit;

struct PlannedTarget {
    const AutomakeTarget *automake;
    uint32_t number;
    VEC(PlannedUnit *) units;
    PlannedTargets libraries, dependents; /* those that it names, and those that name it */
    bool is_linked_by_configure;          /* an archive that is put where no Makefile.am says */
    bool is_chosen;                       /* only configure names its folder */
    bool may_be_skipped;                  /* and may leave that, or one above it, out */
    bool has_open_link;                   /* configure adds to what it links */
    bool has_unknown_library; /* it links a file of the tree that a rule or another make builds */
    bool has_generated_source;
};

typedef struct {
    const Prediction *prediction;
    bool has_cuda; /* the arguments do not turn it off */
    PlannedTargets targets;
    VEC(PlannedUnit *) units;
    PlannedUnit **unit_of; /* by the number of a source; NULL for one that is not compiled */
    const UnparsedNames *unparsed;
} BuildPlan;

/* Whether the arguments of configure leave CUDA on. */
bool plan_has_cuda(const Prediction *prediction);

/* With a TOOLKIT, which may be NULL, the units are also checked against its headers. */
BuildPlan plan_read(const Prediction *prediction, const Toolkit *toolkit);

/* Whether SOURCE is compiled, or included by a file that is. */
bool plan_builds(const BuildPlan *plan, const Source *source);
