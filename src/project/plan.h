/* What a build would do: its compiles, its links, and the other files that it would make. */
#pragma once

#include "base/map.h"
#include "command/command_line.h"
#include "project/recipe.h"

/*
 * All paths are absolute, and free of "." and "..". A step is a place in the order that a serial
 * build goes in, counted from 1.
 */

typedef struct {
    const char *dir;
    const char *source;
    Strings command; /* as shell words, less the source, the output and Libtool's own options */
    bool is_pic, is_nvcc;
    size_t number; /* its place in Plan.compiles */
} Compile;

typedef struct {
    const char *dir;
    const char *output;
    const char *libtool;               /* the script, or NULL */
    RecipeCommand launcher;            /* the words before the next: variables, a shell, Libtool */
    RecipeCommand command;             /* from the compiler or the archiver on */
    VEC(const Compile *) own_compiles; /* of sources that the command names */
    bool is_archiver;
    size_t step;
} Link;

typedef struct {
    const char *dir, *name; /* where to run the build tool, and what to ask it for */
    const char *path;
    Buffer recipe;
    const char *reason; /* a line that names its prerequisites; may be "" */
    size_t step;
    bool is_recursive; /* it runs the build tool again, whose steps are in the plan too */
} Goal;

typedef VEC(const Goal *) Goals;

typedef struct {
    VEC(const Compile *) compiles;
    VEC(const Link *) links;        /* by step */
    VEC(const Link *) device_links; /* nvcc -dlink; the output of each is a goal too */
    Map compile_of, link_of;        /* by output */
    Map goals;                      /* by path: the targets that are made in some other way */
    Map symlinks;                   /* from each to the path that it points at */
    Goals without_rule;             /* what a makefile needs and cannot make itself */
    const Goal *preparation;        /* all that comes before the compiles, if that is known */
    Map first_steps;                /* from each path that is made, to a size_t */
    size_t step_count;
} Plan;

/* All the words of LINK, read as a command. */
CommandLine link_command_line(Arena *arena, const Link *link);
/* The same, as a shell is to be given them. */
Strings link_shell_words(Arena *arena, const Link *link);

/* Records that the present step makes PATH. */
void plan_add_output(Arena *arena, Plan *plan, const char *path);
/* Makes what is planned at or below TARGET known through the symlink at PATH too. */
void plan_add_symlink(Arena *arena, Plan *plan, const char *path, const char *target);
/* The first step that makes PATH, or 0. */
size_t plan_step_of(const Plan *plan, const char *path);

/*
 * Adds what the shell LINE of GOAL's recipe does: its compiles, links and symlinks. If it makes
 * GOAL in some other way, it adds GOAL.
 */
void plan_add_recipe_line(Arena *arena, Plan *plan, Goal *goal, const char *line);
