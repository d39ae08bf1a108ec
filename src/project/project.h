/* A source tree, the build folder that belongs to it, and the build system that they use. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

typedef struct {
    const char *path; /* from the top of the source tree */
    const char *text; /* all of it */
} FileEdit;

typedef VEC(FileEdit) FileEdits;

/* Writes them below SOURCE_DIR. Only for a thread that is in a private view. */
bool file_edits_write(Arena *arena, const char *source_dir, const FileEdits *edits, Error *error);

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
