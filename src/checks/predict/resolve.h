/* Matches needs with offers along the link graph, as far as they are known so far. */
#pragma once

#include "checks/predict/scope.h"
#include "checks/predict/survey.h"

/* A name that an image needs, or may need. */
typedef struct {
    const char *name;
    Image *image;
    const Member *member; /* whose object needs it; NULL if only the text suggests so */
    const Scope *scope;   /* once it is a gap: the one that lacks it */
} Want;

typedef VEC(Want) Wants;

typedef struct {
    const Survey *survey;
    Graph *graph;
    bool trusts_text; /* a definition that is plain in the text counts without being compiled */
    const Scope **link_scopes; /* by image, as far as they were needed */
    ScopeList *user_scopes;
} Resolver;

Resolver resolver_create(const Survey *survey, Graph *graph, bool trusts_text);

/* The wants that nothing offers. */
Wants resolve(Resolver *resolver, const Wants *wants);

/* Whether a C compiler and a C++ compiler would give NAME the same symbol. */
bool has_c_linkage(const Sources *sources, const char *name);
