/* The state that is passed to every command. */
#pragma once

#include "base/context.h"
#include "core/engine.h"
#include "report/report.h"

typedef struct {
    Arena *arena; /* the same as context->arena */
    const Context *context;
    Engine *engine;
    Report *report;
} Check;
