/* The places in one file that CUDA's headers would refuse, whether or not they are compiled. */
#pragma once

#include "source/api.h"
#include "source/sources.h"

typedef struct {
    const char *name; /* as api_history() takes it: "NAME", "TYPE.FIELD" or "FUNCTION()" */
    Source *source;
    unsigned line;
    Branch *branch;
    const char *word;  /* which the tree may give a meaning of its own */
    const char *macro; /* whose definition holds the place; or NULL */
    Truth truth;       /* never TRUTH_NO */
    /* Only an #if that cannot be decided stands before it, and has no other way to do the job. */
    bool is_optional_feature;
    bool is_for_c; /* C++ has an overload or a default that fits */
} ApiFault;

typedef VEC(ApiFault) ApiFaults;

typedef struct {
    Sources *sources;
    Api *api;
    const char *release;
    Map shared_variables; /* from the variables and fields that headers declare to their types */
} ApiScope;

/* Whether SOURCE may use CUDA's API at all; a quick test. */
bool may_use_cuda(const Source *source);

/* Headers should come before the sources that include them. */
ApiFaults api_faults_in(ApiScope *scope, Source *source);
