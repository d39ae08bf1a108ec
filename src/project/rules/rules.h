/* The rules in the files that CMake, Meson and their like generate: what is made from what, and
 * how. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* Paths are absolute, and free of "." and "..". */
typedef struct {
    Strings outputs;    /* at least one */
    Strings inputs;     /* one that changes makes the outputs stale */
    Strings order_only; /* these merely come first */
    Strings commands;   /* each for a shell of its own; a rule that only groups others has none */
    const char *response_file, *response_text; /* to be written before they run; or NULL */
} Rule;

typedef VEC(const Rule *) Rules;

typedef struct {
    const char *dir;    /* where commands run */
    Map rule_of;        /* by each output */
    Strings goals;      /* what the build is to make */
    Rule configuration; /* makes the files that these rules were read from; may have no outputs */
} RuleGraph;

/* The path that NAME means in a rule. */
const char *rules_path(Arena *arena, const RuleGraph *graph, const char *name);

/* The rules that GOALS take, each after those that it depends on. */
Rules rules_in_order(Arena *arena, const RuleGraph *graph, const Strings *goals);
/* The same, less those whose outputs exist, and links that come first only for order's sake. */
Rules rules_needed_for(Arena *arena, const RuleGraph *graph, const Strings *goals);

bool rule_takes_objects(const Rule *rule);
/* An input of RULE that is gone or newer than one of its outputs, or an output that is gone; or
 * NULL. */
const char *rule_changed_file(const Rule *rule);
