/* The stages of an audit. audit.c calls them, and describes their order. */
#pragma once

#include "checks/audit/state.h"

/* tree.c: each of these gives the audit files, and the next makes the loader that will see them. */
bool tree_add_paths(Audit *audit, Error *error);
bool tree_add_installation(Audit *audit, Installation *installation, Error *error);
void tree_finish(Audit *audit);
/* Whether the tree has only files that packages could be installed beside. */
bool tree_takes_packages(const Audit *audit);
/* An image for each of them on its own; several, if its names give it different libraries. */
Images tree_load_each(Audit *audit);

/* processors.c: reports files for the wrong processor, and returns those that can be loaded. */
Images processors_check(Audit *audit, const Images *images);

/* hosts.c: tries each image in the scope of its host. */
HostedImages hosts_choose(Audit *audit, const Images *subjects, const Images *named);

/* missing_libraries.c, missing_versions.c and missing_symbols.c */
void libraries_check(Audit *audit, const HostedImage *hosted);
void versions_check(Audit *audit, const HostedImages *hosted_images);
void symbols_check(Audit *audit, const HostedImages *hosted_images);

/* runtimes.c: what is particular to CUDA and MPI libraries. */
void runtimes_expect(const Audit *audit);
void runtimes_check(Audit *audit, const HostedImages *hosted_images);

/* stubs.c */
void stubs_check(Audit *audit, const HostedImages *hosted_images);

/* gpus.c: reads --gpu-arch. The other finds this machine's, if there is no option and need be. */
bool gpus_choose(Audit *audit, Error *error);
void gpus_detect(Audit *audit);
/* "sm_80, sm_90" */
const char *gpus_name(Arena *arena, const TargetGpus *gpus, const char *separator);

/* device_code.c: checks each file against the run's GPUs, if it has any. */
void device_code_check(Audit *audit);

/* platform.c: lists what each package asks of a machine, and holds a wheel to its tag. */
void platform_check(Audit *audit);
