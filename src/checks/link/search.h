/* The places to search for what a link lacks: the project's files and the installed libraries. */
#pragma once

#include "checks/link/inputs.h"
#include "project/files.h"
#include "project/project.h"
#include "system/mpi.h"

typedef struct {
    const Check *check;
    BinaryCache *cache;
    ProjectFiles files;
    Project *project;       /* the project that is built in the current directory, or NULL */
    Strings installed_dirs; /* from the command, the CUDA toolkits and the MPIs */
    Strings system_dirs;
    VEC(Mpi) mpis;
    Map located; /* the cached results of sources_locate() */
} LinkSearch;

/*
 * If PROJECT is NULL, it is looked for around the current directory. MORE_DIRS are further library
 * directories.
 */
LinkSearch *search_create(const InputReader *reader, const CommandLine *line,
                          const LinkInputs *inputs, Project *project, Strings more_dirs);

/* Sets only the project, since a compile needs no libraries. */
LinkSearch *search_create_for_compile(const Check *check, Project *project);

/*
 * Returns the binary at PATH, or NULL. For a linker script such as libm.so, returns the first
 * library that it names.
 */
const Binary *search_binary(const LinkSearch *search, const char *path);

/*
 * Returns every library, of any architecture, whose file name matches one of the shell PATTERNS,
 * best first.
 */
Binaries search_libraries_matching(LinkSearch *search, const char *patterns);
/*
 * Returns every libNAME.so, libNAME.so.N, libNAME.a and libNAME_static.a, and their Windows forms.
 */
Binaries search_libraries_named(LinkSearch *search, const char *name);

/* Returns the project's own libraries, followed by its objects. */
Binaries search_project_binaries(LinkSearch *search);
/* Returns every installed library that -l could name. This reads hundreds of files. */
Binaries search_installed_binaries(LinkSearch *search, bool is_static);
