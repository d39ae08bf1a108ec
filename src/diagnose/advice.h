/* The one thing to paste that gets a build past its broken parts. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"
#include "diagnose/projects.h"
#include "report/report.h"

typedef struct {
    const KnownProject *project;
    Strings parts;            /* broken, and needed by nothing else */
    Map kept;                 /* from each broken part that must stay, to why */
    Map switches;             /* from each part that the project's table lacks, to its flag */
    Strings flags;            /* that fix a fault, and leave nothing out */
    Map fixed_files;          /* those whose faults are gone with the last two */
    Strings configure_args;   /* the user's own */
    const char *default_list; /* as known_project_default_list() gives it */
    /* A platform file that sets enable_mca_no_build, which then overrides the command line. */
    const char *platform_file, *platform_list;
} Advice;

/* ompi_info and its kin carry configure's command line. Gives FILE's no-build flag, if any. */
Strings advice_recorded_arguments(Arena *arena, const Binary *file);

/* Whether the user's own no-build list leaves this MCA component out already. */
bool advice_excludes(Arena *arena, const Advice *advice, const char *part);

/* The flag that leaves out PART of a known project alone, or NULL. */
const char *advice_flag_without(Arena *arena, const Advice *advice, const char *part);

void advice_keep(Arena *arena, Advice *advice, const char *part, const char *why);

/* Sets the report's configure flags and its closing lines. Call it once the findings are in. */
void advise(Report *report, const Advice *advice);
