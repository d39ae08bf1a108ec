/* The stages of an audit, by source file. audit.c calls them, and describes their order. */
#pragma once

#include "checks/audit/state.h"

/* tree.c: the first two add files to the audit, and tree_finish() then creates the loader. */
bool tree_add_paths(Audit *audit, Error *error);
bool tree_add_installation(Audit *audit, Installation *installation, Error *error);
void tree_finish(Audit *audit);
/* Returns whether packages can be installed into the same tree as the files added so far. */
bool tree_takes_packages(const Audit *audit);
/* Loads each file alone. A file gets several images if its names give it different $ORIGINs. */
Images tree_load_each(Audit *audit);

/* processors.c: reports the files for the wrong architecture, and returns the other images. */
Images processors_check(Audit *audit, const Images *images);

/* hosts.c: binds each of SUBJECTS, in its host if it has one. NAMED are from --host-program. */
HostedImages hosts_choose(Audit *audit, const Images *subjects, const Images *named);

/* missing_libraries.c, missing_versions.c and missing_symbols.c */
void libraries_check(Audit *audit, const HostedImage *hosted);
void versions_check(Audit *audit, const HostedImages *hosted_images);
void symbols_check(Audit *audit, const HostedImages *hosted_images);

/* runtimes.c: runtimes_expect() tells the binder in advance which name the check looks up. */
void runtimes_expect(const Audit *audit);
void runtimes_check(Audit *audit, const HostedImages *hosted_images);

/* stubs.c */
void stubs_check(Audit *audit, const HostedImages *hosted_images);

/* gpus.c: gpus_choose() parses --gpu-arch. Without that option, gpus_detect() finds local GPUs. */
bool gpus_choose(Audit *audit, Error *error);
void gpus_detect(Audit *audit);
/* Returns a list such as "sm_80, sm_90". */
const char *gpus_name(Arena *arena, const TargetGpus *gpus, const char *separator);

/* device_code.c: checks each file's device code against the target GPUs, if there are any. */
void device_code_check(Audit *audit);

/* platform.c: lists what each package needs from the system, and checks its tags. */
void platform_check(Audit *audit);
/* After the last tree: adds those needs to the text report, in one line if there are many. */
void platform_report_needs(const Audit *audit);
