/* Where a person would look for what a link lacks. */
#pragma once

#include "checks/link/inputs.h"
#include "project/files.h"
#include "project/project.h"
#include "system/mpi.h"

typedef struct {
    const Check *check;
    BinaryCache *cache;
    ProjectFiles files;
    Project *project;       /* the one that is built in the current folder, or NULL */
    Strings installed_dirs; /* of the line, the toolkits, the MPIs and the environment */
    Strings system_dirs;
    VEC(Mpi) mpis;
    Map located; /* what sources_locate() has answered */
} LinkSearch;

/* PROJECT is NULL unless the caller knows it. */
LinkSearch *search_create(const InputReader *reader, const CommandLine *line,
                          const LinkInputs *inputs, Project *project, Strings more_dirs);

/* Only the project: for a compile, which needs no libraries. */
LinkSearch *search_create_for_compile(const Check *check, Project *project);

/* The file at PATH, or NULL. A script such as libm.so stands for the first library that it names.
 */
const Binary *search_binary(const LinkSearch *search, const char *path);

/* Every library whose file name matches one of the shell PATTERNS, best first, whatever its
 * machine. */
Binaries search_libraries_matching(LinkSearch *search, const char *patterns);
/* The same for libNAME.so, libNAME.so.N, libNAME.a, libNAME_static.a and their Windows forms. */
Binaries search_libraries_named(LinkSearch *search, const char *name);

/* The project's own libraries, then its objects. */
Binaries search_project_binaries(LinkSearch *search);
/* Every other library that -l could name. This reads hundreds of files. */
Binaries search_installed_binaries(LinkSearch *search, bool is_static);
