/*
 * Finds the CMake target that a file belongs to, and the commands that define it and list its
 * sources.
 */
#pragma once

#include "project/cmake/syntax.h"

typedef struct {
    const char *name;
    const char *binary_dir;
    const char *rules; /* the rules that the generator wrote for it */
    BuildFile *lists;  /* the CMakeLists.txt of its directory */
} CmakeTarget;

/*
 * Returns the target that makes the object, library or program at PATH, or that compiles the source
 * at PATH. Returns NULL if there is none.
 */
const CmakeTarget *cmake_target_for(Project *project, const char *path);
bool cmake_target_compiles(const Project *project, const CmakeTarget *target, const char *source);
bool cmake_target_is_archive(const CmakeTarget *target);

/* Whether the argument of COMMAND at INDEX is the name of TARGET, perhaps through a variable. */
bool cmake_names_target(const CmakeTarget *target, const CmakeCommand *command, size_t index);
/*
 * Returns the target's add_library() or add_executable(), or the call of a function that wraps one.
 * Returns NULL if it is not found.
 */
const CmakeCommand *cmake_definition(const CmakeTarget *target);

/* An argument that names a source. */
typedef struct {
    const CmakeCommand *command; /* NULL if no such argument was found */
    const BuildWord *word;
    const char *prefix; /* "${CMAKE_CURRENT_SOURCE_DIR}/" or "" */
    const char *base;   /* the directory that the rest of the argument is relative to */
    const char *source; /* the file, relative to the top of the tree */
} CmakeListing;

/* Returns where SOURCE is listed, for any target and under any condition. */
CmakeListing cmake_listing_of(Project *project, const char *source);
/*
 * Returns the best place to add the source NEAR to TARGET: where TARGET lists USER, which may be
 * NULL, or else where it lists a similar source.
 */
CmakeListing cmake_listing_for(Project *project, const CmakeTarget *target, const char *user,
                               const char *near);
