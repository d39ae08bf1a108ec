/* The translation units of a build, and a record of how the object of each was produced. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"
#include "command/tool.h"

#include <pthread.h>

/* How closely a unit's object matches the real one, from the cheapest to the most faithful. */
typedef enum {
    LEVEL_PLACEHOLDER, /* not read at all; it gets an empty object */
    LEVEL_PREPROCESS,  /* only preprocessed; it gets an empty object */
    LEVEL_STAND_IN,    /* checked by the front end; it gets a stand-in */
    LEVEL_REDUCED,     /* compiled with every safe reduction */
    LEVEL_EXACT,       /* compiled with the original options, except for debug information */
    LEVEL_ORIGINAL,    /* the build's own command runs unchanged */
} CompileLevel;

typedef enum {
    ORIGIN_NONE,   /* it has only a placeholder, so it is unchecked */
    ORIGIN_REUSED, /* the build found its object up to date */
    ORIGIN_CACHE,
    ORIGIN_FRONT_END,
    ORIGIN_COMPILER,
} Origin;

/* The ways in which an object may differ from the one that the real build would produce. */
enum {
    REDUCED_DEBUG = 1 << 0,
    REDUCED_OPTIMIZATION = 1 << 1,
    REDUCED_ARCHITECTURES = 1 << 2,
    REDUCED_TO_PIC = 1 << 3, /* Libtool's static object is a copy of its shared one */
    REDUCED_TO_STAND_IN = 1 << 4,
    /* The reductions that can change which symbols an object defines and references. */
    REDUCED_SYMBOLS = REDUCED_OPTIMIZATION | REDUCED_ARCHITECTURES | REDUCED_TO_STAND_IN,
};

typedef struct {
    const char *target;     /* the file that make knows: the object, or Libtool's .lo */
    const char *source;     /* absolute, like the other paths; NULL for a reused object */
    const char *object;     /* NULL if it is compiled and linked in one step */
    size_t number;          /* its index in Units.all */
    CompileLevel min_level; /* raised when a cheaper object proves insufficient */
    CompileLevel level;     /* of its last compile */
    Origin origin;
    unsigned reductions;
    const char *architectures; /* the original ones if it has relocatable device code, else NULL */
    bool is_current;           /* its object was made or reused in the current view */
    bool has_failed;
    bool is_suspect;       /* the front end refused its source text */
    const Binary *symbols; /* see unit_symbols() */
} Unit;

typedef VEC(Unit *) UnitList;

/* While a build runs, the lock must be held to read or change a unit. */
typedef struct {
    Arena *arena;
    pthread_mutex_t lock;
    Map by_key;
    UnitList all;
    bool has_placeholder;
    _Atomic unsigned failures_in_a_row; /* consecutive failed compiles */
} Units;

Units *units_create(Arena *arena);
/* Call this on entering a new view, which has none of the objects. Each min_level is kept. */
void units_forget_objects(Units *units);

/* Returns the unit with this TARGET and SOURCE, creating it if necessary. */
Unit *units_obtain(Units *units, const char *target, const char *source);
/* Copies the object, level, origin, reductions, architectures and failure of RESULT to UNIT. */
void units_record(Units *units, Unit *unit, const Unit *result);
void units_add_reduction(Units *units, Unit *unit, unsigned reduction);
/* Adds the object at TARGET, which the build found up to date. */
void units_add_reused(Units *units, const char *target);

/* Returns the units that have an object in the current view. */
UnitList units_current(Units *units);
/* Returns true if the current view has ever had a placeholder, even one that was later replaced. */
bool units_have_placeholder(Units *units);

/* Returns the symbol table of the unit's object, or NULL if there is none or it is unreadable. */
const Binary *unit_symbols(Units *units, Unit *unit);
