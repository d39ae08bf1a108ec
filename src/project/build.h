/*
 * A project's build, planned and never run whole. It lives in a mirror of the tree, where the few
 * files that must really exist are made on demand. Paths are those of the mirror.
 */
#pragma once

#include "base/process.h"
#include "project/mirror.h"
#include "project/plan.h"
#include "project/project.h"
#include "project/rules/rules.h"

typedef struct {
    const Context *context;
    Project *project;
    Mirror *mirror;
    Plan *plan;
    const char *failure;      /* why the plan is incomplete, or NULL */
    const RuleGraph *rules;   /* that the plan was made from, unless make was asked for it */
    int64_t commands_changed; /* when those were last generated, as path_modified() counts */

    /* What has changed since the build files were generated, or NULL. The mirror has new ones... */
    const char *changed_file;
    const char *why_stale;      /* ...unless this says why not. Then the plan may be empty. */
    const char *update_command; /* that generates them anew in the user's folder */

    Map attempts; /* from the path of each goal that was asked for, to why it failed, or NULL */
} PlannedBuild;

/* PROJECT must be configured. NULL if there is no room to work in, or no build tool to ask. */
PlannedBuild *build_plan(Project *project, Error *error);

/* For a BuildSystem: sets the mirror, with the project's edits, and without the files LEFT_OUT. */
bool build_mirror(PlannedBuild *build, MirrorEdit *edit, const Map *left_out, Error *error);
/* For a BuildSystem: has PROCESS write the build files anew. If it fails, BUILD is stale. */
bool build_regenerate(PlannedBuild *build, const Process *process);

/* The goal that would provide the missing file at PATH, if it has not been tried yet; or NULL. */
const Goal *build_pending_goal(const PlannedBuild *build, const char *path);
/* The same for a file called NAME that is no target, but a by-product that some recipe may make. */
const Goal *build_goal_naming(const PlannedBuild *build, const char *name);
/* Runs the recipes of GOALS. What they fail to make stays missing. */
void build_generate(PlannedBuild *build, const Goals *goals);
/*
 * Runs the recipes before STEP that may make the file at PATH in passing, as a script that builds a
 * bundled library does. True if it exists afterwards.
 */
bool build_provide(PlannedBuild *build, const char *path, size_t step);
/* The same for the -lNAME of LINK, in those of its -L folders that are in the tree. */
bool build_provide_library(PlannedBuild *build, const Link *link, const char *name);
/* Why the file at PATH is missing. */
const char *build_why_missing(const PlannedBuild *build, const char *path);

/* Runs PROCESS in the mirror; again, if it failed only for wanting to write outside the tree. */
bool build_run(PlannedBuild *build, Arena *arena, const Process *process, Outcome *outcome,
               Error *error);

/* Has a shell run LINE in DIR, as the build tool would. TITLE names it in messages. */
Process build_shell(const PlannedBuild *build, Arena *arena, const char *title, const char *dir,
                    const char *line);
