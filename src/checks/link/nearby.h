/* Where a person would look for what a link lacks. */
#pragma once

#include "checks/link/inputs.h"
#include "project/files.h"
#include "project/project.h"
#include "system/mpi.h"

typedef struct {
    const Check *check;
    BinaryCache *cache;
    ProjectFiles project;
    Project *build;         /* the one that is built in the current folder, or NULL */
    Strings installed_dirs; /* of the line, the toolkits, the MPIs and the environment */
    Strings system_dirs;
    VEC(Mpi) mpis;
    Map located; /* what sources_locate() has answered */
} Nearby;

/* PROJECT is NULL unless the caller knows it. */
Nearby *nearby_create(const InputReader *reader, const CommandLine *line, const LinkInputs *inputs,
                      Project *project, Strings more_dirs);

/* Only the project: for a compile, which needs no libraries. */
Nearby *nearby_create_for_compile(const Check *check, Project *project);

/* The file at PATH, or NULL. A script such as libm.so stands for the first library that it names.
 */
const Binary *nearby_binary(const Nearby *nearby, const char *path);

/* Every library whose file name matches one of the shell PATTERNS, best first, whatever its
 * machine. */
Binaries nearby_libraries_matching(Nearby *nearby, const char *patterns);
/* The same for libNAME.so, libNAME.so.N, libNAME.a, libNAME_static.a and their Windows forms. */
Binaries nearby_libraries_named(Nearby *nearby, const char *name);

/* The project's own libraries, then its objects. */
Binaries nearby_project_binaries(Nearby *nearby);
/* Every other library that -l could name. This reads hundreds of files. */
Binaries nearby_installed_binaries(Nearby *nearby, bool is_static);
