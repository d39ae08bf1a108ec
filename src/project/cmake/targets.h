/* Which CMake target a file belongs to, and where the CMakeLists.txt files speak of it. */
#pragma once

#include "project/cmake/syntax.h"

typedef struct {
    const char *name;
    const char *binary_dir;
    const char *rules; /* what the generator wrote for it */
    BuildFile *lists;  /* the CMakeLists.txt of its folder */
} CmakeTarget;

/* The one that makes the object, library or program at PATH, or compiles that source; or NULL. */
const CmakeTarget *cmake_target_for(Project *project, const char *path);
bool cmake_target_compiles(const Project *project, const CmakeTarget *target, const char *source);
bool cmake_target_is_archive(const CmakeTarget *target);

/* Whether the argument of COMMAND at INDEX is the name of TARGET, perhaps through a variable. */
bool cmake_names_target(const CmakeTarget *target, const CmakeCommand *command, size_t index);
/* Its add_library() or add_executable(), or the call of a function that wraps one; or NULL. */
const CmakeCommand *cmake_definition(const CmakeTarget *target);

/* An argument that names a source. */
typedef struct {
    const CmakeCommand *command; /* NULL if there is none */
    const BuildWord *word;
    const char *prefix; /* "${CMAKE_CURRENT_SOURCE_DIR}/" or "" */
    const char *base;   /* the folder that the rest is relative to */
    const char *source; /* the file, relative to the top of the tree */
} CmakeListing;

/* Where SOURCE is listed, for any target and under any condition. */
CmakeListing cmake_listing_of(Project *project, const char *source);
/* Where TARGET is given USER, which may be NULL; or else a source that lies close to NEAR. */
CmakeListing cmake_listing_for(Project *project, const CmakeTarget *target, const char *user,
                               const char *near);
