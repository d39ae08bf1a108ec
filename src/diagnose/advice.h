/*
 * The closing advice of a report: the configure flags that get a build past its errors, either by
 * fixing them or by leaving out the broken parts. A part is an optional piece of a project, such as
 * an MCA component or a libfabric provider; see projects.h.
 */
#pragma once

#include "base/map.h"
#include "binary/binary.h"
#include "diagnose/projects.h"
#include "report/report.h"

typedef struct {
    const KnownProject *project;
    Strings parts;            /* the broken parts that can be left out */
    Map kept;                 /* each broken part that is required -> a sentence that says why */
    Map switches;             /* each part that the table in projects.c lacks -> its flag */
    Strings flags;            /* flags that fix a fault without leaving anything out */
    Map fixed_files;          /* the set of files whose faults `switches` and `flags` remove */
    Strings configure_args;   /* the arguments that the user gave to configure */
    const char *default_list; /* see known_project_default_list() */
    /*
     * An Open MPI platform file that sets enable_mca_no_build, and the value that it sets. That
     * value overrides the command line.
     */
    const char *platform_file, *platform_list;
} ConfigureAdvice;

/*
 * Returns the --enable-mca-no-build flag that FILE was configured with, or an empty list. Programs
 * such as ompi_info embed configure's command line.
 */
Strings advice_recorded_arguments(Arena *arena, const Binary *file);

/* Returns whether the user's no-build list already names the MCA component PART. */
bool advice_excludes(Arena *arena, const ConfigureAdvice *advice, const char *part);

/* Returns the configure flag that leaves out just PART, or NULL if none is known. */
const char *advice_flag_without(Arena *arena, const ConfigureAdvice *advice, const char *part);

/* Records that PART cannot be left out, for the reason WHY. */
void advice_mark_required(Arena *arena, ConfigureAdvice *advice, const char *part, const char *why);

/* Sets the report's configure flags and closing lines. Call it after adding all findings. */
void advise(Report *report, const ConfigureAdvice *advice);
