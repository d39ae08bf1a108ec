/* The planned compiles, run on demand: in parallel, with the tree's own flags, in the mirror. */
#pragma once

#include "binary/binary.h"
#include "project/make.h"
#include "source/sources.h"

#include <stdatomic.h>

typedef enum {
    EFFORT_NONE,
    EFFORT_QUICK, /* not optimised: it shows what a unit defines, but may show needs too many */
    EFFORT_EXACT,
} Effort;

typedef struct {
    const Compile *compile;
    const char *path; /* of its source, as the user knows it */
    Source *source;   /* NULL until a generated source exists */
    Effort wanted, done;
    size_t batch;         /* the last one that it was compiled in */
    const Binary *object; /* NULL until it is compiled */
    const char *failure;  /* why it does not compile */
    bool is_excused;      /* a finding of its own says why */
} Unit;

typedef VEC(Unit *) UnitList;

typedef struct {
    Make *make;
    Sources *sources;
    UnitList all;  /* in the order of the plan */
    Map by_source; /* from a Source's path to a UnitList */
    size_t batch_count;
    atomic_uint compiled, timed_out;
} Units;

Units *units_create(Make *make, Sources *sources);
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

bool unit_has_flag(const Unit *unit, const char *patterns);
