/* The units of a build: how each has been compiled, and where its symbol table came from. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"
#include "command/tool.h"

#include <pthread.h>

typedef enum {
    LEVEL_PLACEHOLDER, /* an empty object takes its place */
    LEVEL_PREPROCESS,  /* the same, once the unit has been preprocessed */
    LEVEL_STAND_IN,    /* the front end has found it clean, and a stand-in takes its place */
    LEVEL_REDUCED,     /* compiled as cheaply as can be */
    LEVEL_EXACT,       /* compiled as planned, but for debug information */
    LEVEL_ORIGINAL,    /* the build's own command runs */
} CompileLevel;

typedef enum {
    ORIGIN_NONE,   /* it has a placeholder and no symbol table, and so is unchecked */
    ORIGIN_REUSED, /* the build found its object up to date */
    ORIGIN_CACHE,
    ORIGIN_FRONT_END,
    ORIGIN_COMPILER,
} Origin;

/* The ways in which an object may differ from the planned one. */
enum {
    REDUCED_DEBUG = 1 << 0,
    REDUCED_OPTIMIZATION = 1 << 1,
    REDUCED_ARCHITECTURES = 1 << 2,
    REDUCED_TO_PIC = 1 << 3, /* Libtool's static object is a copy of its shared one */
    REDUCED_TO_STAND_IN = 1 << 4,
    /* Those that can change what an object needs and defines. */
    REDUCED_SYMBOLS = REDUCED_OPTIMIZATION | REDUCED_ARCHITECTURES | REDUCED_TO_STAND_IN,
};

typedef struct {
    const char *target;     /* the file that make knows: the object, or Libtool's .lo */
    const char *source;     /* absolute, like the others; NULL for a reused object */
    const char *object;     /* NULL if it is compiled and linked in one step */
    size_t number;          /* its place in Units.all */
    CompileLevel min_level; /* raised when a cheaper object has not been good enough */
    CompileLevel level;     /* with which it was last compiled */
    Origin origin;
    unsigned reductions;
    const char *architectures; /* as planned, if it has relocatable device code; else NULL */
    bool is_current;           /* its object was made in the present view, or reused there */
    bool has_failed;
    bool is_suspect;       /* the front end has refused it for its text */
    const Binary *symbols; /* see unit_symbols() */
} Unit;

typedef VEC(Unit *) UnitList;

/* While a build runs, its units are read and changed under the lock. */
typedef struct {
    Arena *arena;
    pthread_mutex_t lock;
    Map by_key;
    UnitList all;
    bool has_placeholder;
    _Atomic unsigned failures_in_a_row; /* of the compiler */
} Units;

Units *units_create(Arena *arena);
/* Forgets the objects, which a new view does not have, and keeps the efforts that were needed. */
void units_forget_objects(Units *units);

Unit *units_obtain(Units *units, const char *target, const char *source);
/* Gives UNIT the object, effort, origin, reductions, architectures and failure of RESULT. */
void units_record(Units *units, Unit *unit, const Unit *result);
void units_add_reduction(Units *units, Unit *unit, unsigned reduction);
/* Adds the object at TARGET, which the build found up to date. */
void units_add_reused(Units *units, const char *target);

/* Those of the present view. */
UnitList units_current(Units *units);
/* Whether the present view has had one, even if it has been replaced since. */
bool units_have_placeholder(Units *units);

/* The symbol table of its object. NULL if it has none, or one that cannot be read. */
const Binary *unit_symbols(Units *units, Unit *unit);
