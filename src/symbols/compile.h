/* Produces the object of one translation unit in place of the build's own compile command. */
#pragma once

#include "symbols/cache.h"
#include "symbols/front_end.h"
#include "symbols/reduce.h"
#include "symbols/sensitivity.h"
#include "symbols/units.h"

/* The number of compiles that used one reduction, and how many of those had to be repeated. */
typedef struct {
    atomic_uint all, wasted;
} ReductionTries;

typedef struct {
    Units *units;
    ObjectCache *cache;
    FrontEnd *front_end;
    /*
     * Returns the level at which to compile UNIT. If it returns LEVEL_STAND_IN and the front end
     * then refuses the unit, it is called again with MAY_PARSE false. Must be thread-safe.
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
    SHORTCUT_DECLINED,  /* run the original command; its children may take shortcuts */
    SHORTCUT_FAILED,    /* run the original command without shortcuts, to get its errors */
    SHORTCUT_TIMED_OUT, /* the original command would time out too */
    SHORTCUT_DONE,
} ShortcutResult;

typedef struct {
    ShortcutResult result;
    Unit *unit;         /* NULL if the shortcut was declined */
    bool may_be_copied; /* Libtool's static object may be a copy of this one */
} CompileResult;

/* Returns true if LINE compiles one source in a way that unit_compile() supports. */
bool is_single_compile(const CommandLine *line);
/* Returns true if LINE is a supported compile of several sources, each to its own object. */
bool is_batch_compile(const CommandLine *line);
/* Returns true if LINE is a supported command that compiles and links in one step. */
bool is_compile_and_link(const CommandLine *line);

/*
 * Produces the output of ARGV, which starts with the compiler or a launcher such as ccache. TARGET
 * is the file that make knows the output by, such as Libtool's .lo file; NULL means the object
 * itself. ERROR is set if the result is SHORTCUT_TIMED_OUT.
 */
CompileResult unit_compile(UnitCompiler *compiler, const ExecContext *exec, Strings argv,
                           const char *target, Error *error);
/* Calls unit_compile() for each source of a batch compile, and stops at the first failure. */
ShortcutResult units_compile_each(UnitCompiler *compiler, const ExecContext *exec,
                                  const CommandLine *line, Error *error);
