/*
 * The planned build as the linker's model sees it. Every file that the plan makes is provided to
 * it: an object for each unit, the archives, Libtool's descriptions, and the targets.
 */
#pragma once

#include "checks/predict/prediction.h"
#include "checks/predict/units.h"
#include "resolve/linker/symbols.h"

typedef struct LinkTarget LinkTarget;
typedef VEC(LinkTarget *) LinkTargets;

/* A unit's object. Until it is compiled, its file has the symbols that the text promises. */
typedef struct {
    Unit *unit;
    LinkFile *file;
    const Link *link;     /* the first that names it, or NULL */
    LinkTargets targets;  /* that it can end up in */
    Symbols expected;     /* by the text, or assumed since */
    Strings unsure_needs; /* those that stand under a condition which the text leaves open */
    bool has_read_text;
    bool needs_device_code; /* by the text, of another unit */
    bool is_selected;       /* by --only, or for lack of it */
    Effort shown;           /* how the object that its file shows was compiled */
    size_t revision;        /* grows whenever its file changes */
} PlannedObject;

typedef VEC(PlannedObject *) PlannedObjects;

/* One link or archiver command of the plan. It owns the files that it makes. */
typedef struct {
    const Link *link;
    CommandLine line;
    LinkOptions options;
    LinkTarget *target;              /* NULL if it makes only an archive */
    LinkFile *archive, *description; /* either may be NULL */
    Strings dependencies;            /* the dependency_libs of that description */
    Strings missing_members; /* objects that the archive is to have, and that no unit makes */
    bool is_filled;
} LinkStep;

typedef enum { TRIAL_NONE, TRIAL_ACCEPTED, TRIAL_REFUSED, TRIAL_FAILED } TrialResult;

/* What the real linker said. */
typedef struct {
    TrialResult result;
    size_t revision; /* of the target when it was tried */
    Diagnostics diagnostics;
    const char *reason;   /* why it was refused, or could not be tried */
    const Binary *output; /* if it was accepted, and that can be read */
} LinkTrial;

/* A file that the linker really writes: a program, a shared library or a plugin. */
struct LinkTarget {
    LinkStep *step;
    TargetKind kind;
    uint32_t number; /* its place in LinkGraph.targets */
    LinkJob *job;
    LinkFile *output;
    PlannedObjects objects;    /* with those of its archives, whether it takes them or not */
    LinkTargets direct;        /* the tree's own shared libraries on its line */
    LinkTargets prerequisites; /* those, and the modules that Libtool is to preload */
    size_t job_count;          /* how often its job has been worked out */

    /* As of the latest resolve_targets(). */
    Resolution resolution;
    size_t revision; /* grows whenever an input changes */
    LinkTrial trial;
    size_t disk_revision; /* of its output in the mirror, real or a stand-in; 0 if none is there */
};

/* An `nvcc -dlink` of the plan. */
typedef struct {
    const Link *link;
    LinkFiles inputs;
    PlannedObjects objects; /* with those of its archives */
    LinkFile *output;
    const char *object_file; /* what it wrote, or NULL */
    LinkTrial trial;
} DeviceLink;

typedef struct {
    const Context *context;
    const Prediction *prediction;
    PlannedBuild *build;
    Units *units;
    Linker *linker;
    PlannedObject *objects; /* by the unit's number */
    VEC(LinkStep *) steps;
    Map device_links; /* by output */
    LinkTargets targets;
    LinkTargets in_order;     /* each after the libraries that it links */
    const char *cuda_release; /* of the toolkit that the units use, if that has been looked for */
    Map refutations;          /* objects.c's record of the needs that a compile did not bear out */
} LinkGraph;

LinkGraph *graph_build(const Prediction *prediction, Units *units);

/* Has the build make what TARGET's link lacks, and takes that in. False if nothing appeared. */
bool graph_make_missing_inputs(LinkGraph *graph, LinkTarget *target);

/* Each is NULL for a file that is no such thing. */
PlannedObject *object_of_file(const LinkFile *file);
LinkStep *step_of_file(const LinkFile *file);
LinkTarget *target_of_file(const LinkFile *file);

/* TARGET, and every shared library of the tree that its line leads to. */
LinkTargets target_closure(Arena *arena, LinkTarget *target);
bool targets_contain(const LinkTargets *targets, const LinkTarget *target);
/* As the user knows it: libmpi.so for libmpi.la. */
const char *target_name(const LinkTarget *target);

/* What the real linker said of TARGET as it is now. */
static inline TrialResult target_trial(const LinkTarget *target)
{
    return target->trial.revision == target->revision ? target->trial.result : TRIAL_NONE;
}

/* Whether one of its objects is selected. */
bool target_is_selected(const LinkTarget *target);

/* A path of the mirror as reports show it. */
const char *graph_shown_path(const LinkGraph *graph, const char *path);
