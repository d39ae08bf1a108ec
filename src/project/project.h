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

typedef struct {
    const Context *context;
    const BuildSystem *system;
    const char *source_dir; /* absolute and free of symlinks, like the next */
    const char *build_dir;  /* NULL until it is configured; may be the source folder */
    Strings configure_args; /* those that it was configured with */
    /* What the build files call those two folders, or NULL: a symlink, or where they once were. */
    const char *recorded_source_dir, *recorded_build_dir;
    Strings build_args; /* the caller's to set: targets, and variables for make */
    FileEdits edits;    /* the caller's to set: the build is planned as if they were made */
    void *cache;        /* the build system's own: what it has read of the build files */
    Map build_files;    /* by path: see build_file_read() */
    Map headers;        /* from base names to Strings of paths, once a fix has needed them */
    void *targets;      /* what the placing of fixes has read of the build folder */
} Project;

/* Whether DIR is the top of a source or build tree. */
bool project_is_at(Arena *arena, const char *dir);
/*
 * The project whose top is DIR, or whose only build folder is in it. Otherwise NULL, and ERROR says
 * what DIR is instead.
 */
Project *project_open(const Context *context, const char *dir, Error *error);
/* The project that is built in DIR or a folder above it, or NULL. */
Project *project_around(const Context *context, const char *dir);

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
