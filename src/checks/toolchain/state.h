/*
 * The state that the steps of `toolchain` share: the chosen tools, and what has been learned about
 * them. The steps of one round run in parallel, so each writes only its own members, and reads only
 * those that earlier rounds have written.
 */
#pragma once

#include "binary/binary.h"
#include "checks/check.h"
#include "checks/toolchain/request.h"
#include "command/command_line.h"
#include "system/mpi.h"
#include "system/toolkit.h"

#include <pthread.h>

typedef struct {
    Strings cppflags, ldflags, libs;
} CudaFlags;

/* A layer is a communication library that an MPI loads below itself. */
typedef enum {
    LAYER_UCX,
    LAYER_UCC,
    LAYER_LIBFABRIC,
    LAYER_GDRCOPY,
    LAYER_NCCL,
    LAYER_COUNT,
} LayerKind;

typedef struct {
    const char *path;         /* NULL if this MPI does not use the library */
    const char *release;      /* or NULL */
    bool has_cuda;            /* it was built with CUDA support */
    const char *cuda_release; /* such as "12"; NULL if it calls only the driver, or does not say */
    const char *why_no_cuda;  /* why that support is absent or would not work; or NULL */
    const char *why_unused;   /* the setting that keeps it from being loaded; or NULL */
} Layer;

typedef struct {
    Layer mpi; /* the MPI itself; only the members about CUDA are set */
    Layer layers[LAYER_COUNT];
} Stack;

static inline bool layer_is_loaded(const Layer *layer)
{
    return layer->path && !layer->why_unused;
}

typedef struct {
    Arena *arena;
    const Context *context;
    const ToolchainRequest *request;
    Engine *engine;
    pthread_mutex_t engine_lock;
    const char *dir; /* the scratch directory for the probes */

    Strings cc;
    Machine machine; /* what cc builds for; FORMAT_NONE if we cannot read its output */

    const Toolkit *toolkit; /* or NULL */
    Toolkits others;
    CudaFlags cuda;
    bool runtime_links;
    Strings driver_libs;
    unsigned gpu_sm; /* the architecture of the usable GPU, or 0 */

    const char *nvcc; /* or NULL */
    Strings nvccflags;
    Strings kernel_libs;

    struct {
        Mpi wrapper;
        const Binary *library; /* NULL if the wrapper does not show where it is */
        Strings environment;
        const char *name;     /* "Open MPI 4.1.4"; NULL unless a program links against it */
        const char *declared; /* "yes" or "no", if its headers say whether it is CUDA-aware */
    } mpi;
    Stack stack;
} Toolchain;

/*
 * A step fills in its own report. It sets the report's coverage to what it has linked, such as "the
 * driver API".
 */
typedef void ToolchainStep(Toolchain *tools, Report *report);

ToolchainStep choose_compiler, choose_toolkit;                       /* choice.c */
ToolchainStep list_toolkits;                                         /* toolkit_list.c */
ToolchainStep check_runtime, check_static_runtime, check_driver_api; /* runtime.c */
ToolchainStep check_gpu;                                             /* gpu.c */
ToolchainStep check_kernel;                                          /* kernel.c */
ToolchainStep check_mpi;                                             /* mpi_link.c */
ToolchainStep check_stack;                                           /* stack.c */
ToolchainStep check_mpi_with_cuda;                                   /* mpi_cuda.c */
ToolchainStep check_opencl;                                          /* opencl.c */

/* variables.c */
CudaFlags cuda_flags(const Toolchain *tools);
/* Adds -LDIR and a run path for DIR, unless the compiler and the loader search it anyway. */
void add_library_dir(const Toolchain *tools, Strings *flags, const char *dir);
Strings static_runtime_libs(Arena *arena);
/* Returns the words of an environment variable such as CFLAGS. */
Strings environment_words(Arena *arena, const char *variable);
/* Parses FLAGS as DRIVER would. */
CommandLine flags_parse(Arena *arena, const char *driver, const Strings *flags);
/* Returns the words of FLAGS without the options that have this ID. */
Strings flags_without(Arena *arena, const CommandLine *flags, OptionId id);
void report_variables(const Toolchain *tools, Report *report);

/* findings.c */
void add_fact(Report *report, const char *label, const char *format, ...) PRINTF_LIKE(3);
Finding *add_finding(Report *report, Severity severity, Cause cause, Stage stage,
                     const char *message, const char *why, const char *fix);
/* Adds an error if the missing part is required, and otherwise a note without the FIX. */
Finding *add_not_installed(Report *report, bool is_required, const char *message, const char *why,
                           const char *fix);
/*
 * Returns the severity of a fault in a part that the user may never use: a warning unless it is
 * required.
 */
Severity severity_if(bool is_required);
