/* Links the text's symbols along the targets of the Makefile.am files. */
#pragma once

#include "checks/predict/text_plan.h"

typedef struct {
    const TextUnit *unit;
    const TextNeed *need;
    const TextTarget *target; /* the unit's own */
    const TextTarget
        *linked;             /* what is linked or loaded without the name: it, or one that has it */
    const TextOffer *unlike; /* the definition, if only its linkage keeps it from the need */
} TextUndefined;

typedef struct {
    VEC(TextUndefined) undefined; /* each name once for a unit */
    size_t name_count;
} TextLink;

/* Only the names that IS_OWN takes for the tree's own are looked for. */
TextLink text_link(const TextPlan *plan, bool (*is_own)(void *data, const TextNeed *need),
                   void *data);
