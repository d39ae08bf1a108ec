/*
 * The Project type and its two directories. The build systems include this header. Everything else
 * includes project.h, which opens a project and dispatches to its build system.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"

typedef struct BuildSystem BuildSystem;

typedef struct {
    const Context *context;
    const BuildSystem *system;      /* NULL if it was made by project_of_sources() */
    const char *source_dir;         /* absolute and free of symlinks, as is build_dir */
    const char *build_dir;          /* NULL if the tree is not configured; may equal source_dir */
    Strings configure_args;         /* the arguments that an Autoconf script was run with */
    const char *configuration;      /* the one that a multi-config generator builds, or NULL */
    const char *recorded_build_dir; /* the build directory according to CMake's or Meson's files */
    Strings build_args;             /* set by the caller: targets, and variables for make */
    void *cache;     /* private to the build system: the targets or rules that it has read */
    Map build_files; /* from a path to its BuildFile; see build_file_read() */
    Map headers;     /* from a base name to Strings of paths; filled by declare_extern_c() */
} Project;

/* Returns the source and build directories, or only the outer one if it contains the other. */
Strings project_roots(const Project *project);
/*
 * Returns PATH as reports show it: relative to the source or build directory, or unchanged if it is
 * in neither. PATH may be NULL.
 */
const char *project_relative(const Project *project, const char *path);

/*
 * For the open() of a generator, after it has set build_dir: stores the SOURCE and BUILD
 * directories that the generated files record. Returns false if SOURCE does not exist.
 */
bool project_set_folders(Project *project, const char *source, const char *build, Error *error);
/* Whether build_dir differs from the recorded build directory. If so, sets ERROR. */
bool project_has_moved(const Project *project, Error *error);
