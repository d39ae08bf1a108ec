/*
 * Opens a project, which is a source tree with its build directory, and queries its build system.
 */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

typedef struct {
    const char *path; /* relative to the top of the source tree */
    const char *text; /* the file's whole new text */
} FileEdit;

typedef VEC(FileEdit) FileEdits;

/* Writes the files below SOURCE_DIR. Call this only from a thread that is in a private view. */
bool file_edits_write(Arena *arena, const char *source_dir, const FileEdits *edits, Error *error);

/* Whether DIR is the top of a source or build tree. */
bool project_is_at(Arena *arena, const char *dir);
/*
 * Opens the project whose top is DIR. If DIR is a source tree with exactly one build directory
 * inside it, opens that. Otherwise returns NULL, and ERROR says what DIR is instead.
 */
Project *project_open(const Context *context, const char *dir, Error *error);
/*
 * Returns a project without a build system, whose files can only be read and edited. Returns NULL
 * if DIR does not exist.
 */
Project *project_of_sources(const Context *context, const char *dir);
/* Returns the configured project that is built in DIR or an ancestor of it, or NULL. */
Project *project_around(const Context *context, const char *dir);

/*
 * Sets ARGV to the command that builds a configured project and keeps going after errors. It is to
 * be run in the build directory.
 */
bool project_build_command(Project *project, unsigned jobs, Strings *argv, Error *error);
/*
 * Returns the value of the setting that CMake or Meson takes as -DNAME. Returns "" or NULL if it is
 * not set.
 */
const char *project_setting(const Project *project, const char *name);
/* Returns the command that a user types in the build directory, such as "make". */
const char *project_usual_command(const Project *project);

/* Returns the name of the project's build files, such as "Makefile.am". */
const char *project_build_file(const Project *project);

/* The paths below are absolute, or in the form that project_relative() returns. */

/*
 * Returns where a build file lists SOURCE, under any condition. The result's file is NULL if none
 * does.
 */
FixTarget project_target_of(Project *project, const char *source);

/*
 * Sets the target of FIX, and adds the edits that carry it out if the build system can. USER is the
 * file that needs the fix, and OUTPUT is what is linked from it. Either may be NULL.
 */
void project_place_fix(Project *project, const char *user, const char *output, Fix *fix);
