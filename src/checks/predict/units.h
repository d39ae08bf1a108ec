/* The planned compiles, run on demand: in parallel, with the tree's own flags, in the mirror. */
#pragma once

#include "binary/binary.h"
#include "project/build.h"
#include "source/sources.h"

#include <stdatomic.h>

typedef enum {
    EFFORT_NONE,
    EFFORT_QUICK, /* not optimised, or for one GPU: it may show needs too many */
    EFFORT_EXACT,
    EFFORT_PLANNED, /* with link-time optimisation too, which only the linker can read */
} Effort;

typedef struct {
    const Compile *compile;
    const char *path; /* of its source, as the user knows it */
    Source *source;   /* NULL until a generated source exists */
    Language language;
    Effort wanted, done;
    size_t batch;            /* the last one that it was compiled in */
    const Binary *object;    /* NULL until it is compiled */
    const char *object_file; /* what a link would take */
    const char *failure;     /* why it does not compile */
    const char *messages;    /* all that the compiler then said, if it refused the source */
    bool is_excused;         /* a finding of its own says why */
} Unit;

typedef VEC(Unit *) UnitList;

typedef struct {
    PlannedBuild *build;
    Sources *sources;
    UnitList all;  /* in the order of the plan */
    Map by_source; /* from a Source's path to a UnitList */
    size_t batch_count;
    atomic_uint compiled, timed_out;
} Units;

Units *units_create(PlannedBuild *build, Sources *sources);
/* The units that compile SOURCE itself. */
UnitList units_of_source(const Units *units, const Source *source);
/* The units that compile SOURCE, or a file that includes it. */
UnitList units_reaching(const Units *units, Source *source);

/* Asks for UNIT to be compiled. False if there is nothing more to be had from that. */
bool unit_request(Unit *unit, Effort effort);
/* Compiles all that were asked for, generating the sources and headers that they need. */
void units_compile(Units *units);
/* Generates the missing sources of these units, and reads their text. */
void units_generate(Units *units, const UnitList *list);

/* Roughly how long it takes to compile, where a C file takes 1. */
unsigned unit_cost(const Unit *unit);
/* Whether its device code is left open for a device link. */
bool unit_is_separable(const Unit *unit);
bool unit_has_flag(const Unit *unit, const char *patterns);
