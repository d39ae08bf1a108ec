/* What a log shows of a link whose files are not at hand, and what the names in a log tell. */
#pragma once

#include "command/tool.h"
#include "diagnose/advice.h"

/* A zeroed one shows nothing. */
typedef struct {
    bool has_command;
    Strings inputs;       /* its files and -lNAME words, in the order that the linker takes them */
    bool ignores_order;   /* nvcc, a group or the kind of linker sees to that */
    Strings sources;      /* that went into it; objects, where only their names tell */
    Strings left_out;     /* sources that were compiled, and went into nothing */
    Strings prebuilt;     /* objects on its line that no command in view made */
    size_t command_count; /* in the whole log */
    const char *cuda_source; /* what to call one that the log speaks of, or NULL */
    Strings loaded;          /* the libraries that ldd shows in it */
    bool is_msvc;
    bool has_conda_linker;       /* which brings its own glibc */
    bool has_msvc_objects;       /* in a link by another toolchain */
    bool has_local_stubs;        /* nvcc kept kernel templates to their own file */
    const Advice *configuration; /* with Open MPI's no-build list; or NULL */
} LoggedLink;

/* The last part of a path, whichever way its slashes lean. */
const char *file_name_in_log(const char *path);
/* Of a source, or of an object that is named after one, as CMake's a.cu.o is. */
Language language_of_file(const char *path);
/* The NAME of a library among a command's inputs, or NULL. That of every MPI is "mpi". */
const char *input_library(Arena *arena, const char *input);
