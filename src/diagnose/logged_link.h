/* What a log shows about a link whose files are not available, and what its file names imply. */
#pragma once

#include "command/tool.h"
#include "diagnose/advice.h"

/* A zeroed value means that the log shows nothing. */
typedef struct {
    bool has_command;
    Strings inputs;          /* files and -lNAME words, in the order that the linker reads them */
    bool ignores_order;      /* because of nvcc, --start-group or the kind of linker */
    Strings sources;         /* the sources of the inputs; the object, if only its name is known */
    Strings left_out;        /* sources that were compiled, but never linked */
    Strings prebuilt;        /* input objects that no command in the log produced */
    size_t command_count;    /* in the whole log */
    const char *cuda_source; /* a name for a CUDA source that the log mentions, or NULL */
    Strings loaded;          /* the libraries that ldd output in the log lists */
    bool is_msvc;
    bool has_conda_linker;                /* conda's linker, which has its own glibc */
    bool has_msvc_objects;                /* MSVC's objects, in a link by another toolchain */
    bool has_local_stubs;                 /* nvcc gave kernel template instances internal linkage */
    const ConfigureAdvice *configuration; /* holds Open MPI's no-build list; may be NULL */
} LoggedLink;

/* Returns the last component of PATH, which may use slashes or backslashes. */
const char *file_name_in_log(const char *path);
/* Returns the language of a source, or of an object that is named after its source: a.cu.o. */
Language language_of_file(const char *path);
/* Returns the library NAME of a link input, or NULL. For every MPI library, it returns "mpi". */
const char *input_library(Arena *arena, const char *input);
