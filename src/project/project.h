/* A source tree, the build folder that belongs to it, and the build system that they use. */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "report/fix.h"

typedef struct BuildSystem BuildSystem;

typedef struct {
    const char *path; /* from the top of the source tree */
    const char *text; /* all of it */
} FileEdit;

typedef VEC(FileEdit) FileEdits;

/* Writes them below SOURCE_DIR. Only for a thread that is in a private view. */
bool file_edits_write(Arena *arena, const char *source_dir, const FileEdits *edits, Error *error);

typedef struct {
    const Context *context;
    const BuildSystem *system; /* NULL from project_of_sources() */
    const char *source_dir;    /* absolute and free of symlinks, like the next */
    const char *build_dir;     /* NULL until it is configured; may be the source folder */
    Strings configure_args;    /* those that it was configured with */
    const char *configuration; /* the one that is built, where the folder has several; or NULL */
    const char *recorded_build_dir; /* what the files of CMake or Meson call that folder */
    Strings build_args;             /* the caller's to set: targets, and variables for make */
    void *cache;     /* the build system's own: what it has read of the build files */
    Map build_files; /* by path: see build_file_read() */
    Map headers;     /* from base names to Strings of paths, once a fix has needed them */
    void *targets;   /* what the placing of fixes has read of the build folder */
} Project;

/* Whether DIR is the top of a source or build tree. */
bool project_is_at(Arena *arena, const char *dir);
/*
 * The project whose top is DIR, or whose only build folder is in it. Otherwise NULL, and ERROR says
 * what DIR is instead.
 */
Project *project_open(const Context *context, const char *dir, Error *error);
/* Only the files of a tree that has no build folder yet, to read and to edit. NULL without DIR. */
Project *project_of_sources(const Context *context, const char *dir);
/* The project that is built in DIR or a folder above it, or NULL. */
Project *project_around(const Context *context, const char *dir);

/* What builds a configured project in its build folder, and keeps going after errors. */
bool project_build_command(Project *project, unsigned jobs, Strings *argv, Error *error);
/* The value of the setting that CMake or Meson takes as -DNAME, or NULL. */
const char *project_setting(const Project *project, const char *name);
/* What its user types there: "make". */
const char *project_usual_command(const Project *project);

/* The source folder and the build folder, or just one if it holds the other. */
Strings project_roots(const Project *project);
/* PATH as reports show it: from the top of the tree, if it is inside. */
const char *project_relative(const Project *project, const char *path);
bool project_uses_automake(const Project *project);
/* What its build files are called: "Makefile.am". */
const char *project_build_file(const Project *project);

/*
 * Paths below are the user's: absolute, or as project_relative() gives them.
 */

/* Where a build file lists SOURCE, under whatever condition. Its file is NULL if none does. */
FixTarget project_target_of(Project *project, const char *source);

/*
 * Sets the target of FIX, with the entry that the build file would have for it. USER is the
 * source that needs the fix, and OUTPUT what is linked from it; either may be NULL.
 */
void project_place_fix(Project *project, const char *user, const char *output, Fix *fix);
