/* What a link command asks for, whether Libtool, the compiler or the linker is the one addressed.
 */
#pragma once

#include "base/context.h"
#include "project/plan.h"

typedef struct {
    const char *path; /* absolute; NULL for a -lNAME */
    const char *name; /* the NAME, or NULL */
    bool is_whole;    /* under --whole-archive */
    bool is_static;   /* under -Bstatic */
} LinkInput;

typedef struct {
    Strings driver; /* the compiler, and its options that add libraries */
    VEC(LinkInput) inputs;
    Strings dirs;            /* -L */
    Strings run_paths;       /* -R and the linker's -rpath */
    Strings link_paths;      /* -rpath-link */
    Strings defined;         /* by --defsym and --wrap */
    const char *install_dir; /* Libtool's -rpath; a library without one is never linked by itself */
    const char *export_regex, *export_list, *version_script;
    bool is_shared, is_module, is_static;
    bool exports_symbols, forbids_undefined, allows_undefined, binds_now, drops_unused;
    bool allows_duplicates;
} LinkLine;

LinkLine link_line_of(const Context *context, const Link *link);
/* Adds WORDS, whose paths are relative to DIR, as a compiler would take them. */
void link_line_add(Arena *arena, LinkLine *line, const char *dir, const Strings *words);

/* What LINE's driver adds by itself: start files, runtimes, an MPI wrapper's libraries. */
bool link_line_of_driver(const Context *context, const Strings *driver, const char *dir,
                         LinkLine *implied, Error *error);
