/*
 * Makes the object of one unit in place of the build's own compile: from the cache, or else as a
 * stand-in from the front end, or else with the real compiler and cheaper options.
 */
#pragma once

#include "symbols/cache.h"
#include "symbols/front_end.h"
#include "symbols/reduce.h"
#include "symbols/sensitivity.h"
#include "symbols/units.h"

/* How many compiles had one reduction, and how many of them had to be done again. */
typedef struct {
    atomic_uint all, wasted;
} ReductionTries;

typedef struct {
    Units *units;
    ObjectCache *cache;
    FrontEnd *front_end;
    /*
     * How much is to be done for the unit that LINE compiles. If that is LEVEL_STAND_IN and the
     * front end declines, it is asked again without MAY_PARSE. Any thread may call it.
     */
    CompileLevel (*choose_level)(void *data, const Unit *unit, const CommandLine *line,
                                 bool may_parse);
    void *data;
    Strings roots;              /* the top directories of the project */
    Memo probes, sensitivities; /* for reduce_command() and files_sensitivity() */
    ReductionTries without_optimization, for_one_architecture;
    bool makes_no_stand_ins;
} UnitCompiler;

typedef enum {
    SHORTCUT_DECLINED,  /* the build's own command must run, and may meet a shortcut further on */
    SHORTCUT_FAILED,    /* the build's own command must run as planned, to say why */
    SHORTCUT_TIMED_OUT, /* it has run out of time, and so would that command */
    SHORTCUT_DONE,
} ShortcutResult;

typedef struct {
    ShortcutResult result;
    Unit *unit;         /* unless it was declined */
    bool may_be_copied; /* Libtool's static object may be a copy of this one */
} CompileResult;

/* Whether LINE is the kind of command that unit_compile() takes on. */
bool is_single_compile(const CommandLine *line);
/* The same for several sources, each to its own object. */
bool is_batch_compile(const CommandLine *line);
/* Whether it compiles sources and links them in one step, in a way that is understood too. */
bool is_compile_and_link(const CommandLine *line);

/* ARGV starts with the compiler or a launcher. TARGET is Libtool's .lo file, or NULL. */
CompileResult unit_compile(UnitCompiler *compiler, const CommandSetting *exec, Strings argv,
                           const char *target, Error *error);
/* For a batch: one source after the other, until one is not done. */
ShortcutResult units_compile_each(UnitCompiler *compiler, const CommandSetting *exec,
                                  const CommandLine *line, Error *error);
