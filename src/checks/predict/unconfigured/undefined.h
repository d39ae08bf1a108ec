/* The names that, before configure, some unit needs and no unit that is built defines. */
#pragma once

#include "checks/predict/unconfigured/plan.h"

typedef struct {
    const TextUnit *unit;
    const TextUse *need;
    const TextTarget *target; /* the unit's own */
    const TextUnit *unlike;   /* that defines it, if only its linkage keeps it from the need */
} TextUndefined;

typedef struct {
    VEC(TextUndefined) undefined; /* each name once for a unit */
    size_t name_count;
} TextMissing;

/* Only the names that IS_OWN takes for the tree's own are looked for. */
TextMissing text_missing(const TextPlan *plan, bool (*is_own)(void *data, const TextUse *need),
                         void *data);
