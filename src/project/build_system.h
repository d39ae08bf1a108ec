/*
 * The interface to one build system. It is private to src/project.
 *
 * To add a build system:
 * 1. Create NAME/system.c, define a BuildSystem in it, and declare that at the end of this header.
 *    ninja/system.c is a complete minimal example. meson/ shows the optional members too.
 * 2. Add it to `systems` in project.c. The order there matters.
 * 3. Add the new files to local.mk. Include tree.h, not project.h, which would make a cycle.
 *
 * With the required members, `build` and `predict` work on its trees, because they trace the real
 * build tool and need no model of the build. Fixes are then given in general terms, such as "link
 * with -lm". Add target_of() and place_fix() to point at the user's build files and to let `patch`
 * edit them. By convention these are in NAME/fixes.c, with a parser in NAME/syntax.c.
 *
 * If the system has a configure step that --configure should run, add a ConfigureKind to
 * configure_line.h, a reader for its options to options.c, and a reader for its log to
 * diagnose/configure. If its build files have new names, add them to BUILD_FILES in flag_search.c.
 * If it builds in a separate directory, add its top file to GENERATOR_INPUTS in project.c.
 *
 * Allocate from project->context->arena.
 */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

struct BuildSystem {
    /* These members are required. */

    const char *build_file;    /* the name of its build files, for messages: "meson.build" */
    const char *build_command; /* what a user types in the build directory, for messages: "ninja" */

    /*
     * Whether DIR is the top of one of its source or build trees. DIR is usually an absolute path.
     * This is called for many directories, so it should only look at a few files.
     */
    bool (*is_top)(Arena *arena, const char *dir);
    /*
     * Sets source_dir and build_dir, both absolute and free of symlinks, for a DIR that is_top()
     * has accepted. Leaves build_dir NULL if the tree is not configured yet. A generator that
     * records its directories should call project_set_folders(). On failure, ERROR should say what
     * to run.
     */
    bool (*open)(Project *project, const char *dir, Error *error);

    /*
     * Sets ARGV to the build tool and its option to keep going after errors. The caller appends -jN
     * and the user's targets, and runs it in build_dir. Returns false if the tree cannot be built
     * as it is. A generator can delegate to make_command() or ninja_command().
     */
    bool (*command)(Project *project, Strings *argv, Error *error);

    /* The rest may be NULL. Paths that are passed in have been through project_relative(). */

    /* Returns the configured value of the option -DNAME, or "" or NULL if it is not set. */
    const char *(*setting)(const Project *project, const char *name);
    /* Returns the file and line that list SOURCE, under any condition, or a zeroed FixTarget. */
    FixTarget (*target_of)(Project *project, const char *source);
    /*
     * Expresses FIX (report/fix.h) as a change to the build files. USER is the source, object or
     * library that needs the fix, and OUTPUT is the file that is linked. Either may be NULL.
     * fix->path may be absolute, so pass it through project_relative().
     *
     * Find the target that the fix belongs to, and read its file with build_file_read(). Add edits
     * with the edit_ functions in build_file.h, which also set fix->target. If fix_edits_flags(),
     * pass each statement that may hold flags to edit_flags() instead. Then set fix->text to a
     * sentence such as "add x to y in FILE:LINE".
     *
     * Leave FIX unchanged if its kind is not supported or its place is not found. Keep what has
     * been read of the targets in project->cache.
     */
    void (*place_fix)(Project *project, const char *user, const char *output, Fix *fix);
};

extern const BuildSystem automake_system, cmake_system, make_system, meson_system, ninja_system;
