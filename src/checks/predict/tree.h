/* The folder that predict was given: where its sources are, and how it is or will be configured. */
#pragma once

#include "diagnose/advice.h"
#include "diagnose/diagnose.h"
#include "project/options.h"
#include "project/project.h"

typedef struct {
    Project *project;
    const char *source_dir;    /* absolute, like the next */
    const char *build_dir;     /* NULL until it is configured; may be the source folder */
    ConfigureOptions *options; /* empty until prediction_options() has read them */
    Advice advice;             /* its project is NULL if we know no flags for it */
    bool has_failed_configure; /* with these arguments, which has been reported */
} Tree;

bool tree_open(const Context *context, const char *dir, const Strings *configure_args, Tree *tree,
               Error *error);

/* PATH as reports show it: from the top of the tree, if it is inside. */
const char *tree_relative(const Tree *tree, const char *path);
/* Why SOURCE is not built. LISTED_IN is a build file that is known to list it, or NULL. */
Provider tree_provider(const Tree *tree, const char *source, const char *listed_in);
/* The optional part that PATH belongs to, such as an MCA component; or NULL. */
const char *tree_part_of(const Tree *tree, const char *path);
