/* The tree given to predict: its directories, and how it is or will be configured. */
#pragma once

#include "diagnose/advice.h"
#include "diagnose/diagnose.h"
#include "project/options.h"
#include "project/project.h"

typedef struct {
    Project *project;
    const char *source_dir;    /* absolute, as is build_dir */
    const char *build_dir;     /* NULL before configure; may be the source directory */
    ConfigureOptions *options; /* empty until prediction_options() has read them */
    ConfigureAdvice advice;    /* advice.project is NULL unless the project is a known one */
    bool has_failed_configure; /* configure failed with these arguments, and that is reported */
} Tree;

bool tree_open(const Context *context, const char *dir, const Strings *configure_args, Tree *tree,
               Error *error);

/* Returns PATH relative to the top of the tree if it is inside, as reports show it. */
const char *tree_relative(const Tree *tree, const char *path);
/* Returns the reason why SOURCE is not built. LISTED_IN is a build file that lists it, or NULL. */
Provider tree_provider(const Tree *tree, const char *source, const char *listed_in);
/* Returns the optional part that contains PATH, such as an MCA component, or NULL. */
const char *tree_part_of(const Tree *tree, const char *path);
