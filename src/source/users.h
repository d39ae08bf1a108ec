/* Which files use a name, and where. */
#pragma once

#include "source/sources.h"

typedef struct {
    Source *source;
    Use use;
} UseSite;

typedef VEC(UseSite) UseSites;

/* Whether USE is under a CUDA conditional, in a CUDA-only source, or a call of a CUDA library. */
bool is_cuda_use(const Source *source, const Use *use);

/* Every use of any of NAMES in code, in the order of the files. */
UseSites uses_of(const Sources *sources, const Strings *names);

/*
 * The compilable files whose objects may refer to NAME because of CUDA: those that use it so, and
 * those that use a macro or inline function which does.
 */
SourceList cuda_users_of(const Sources *sources, const char *name);

/* The compilable files that use a macro or inline function of HEADER, however indirectly. */
SourceList users_through(const Sources *sources, Source *header, const char *carrier);

/* The use of NAME that best explains why USER's object refers to it; its source may be NULL. */
UseSite use_site_for(const Sources *sources, Source *user, const char *name);

/* The former names, until their callers have moved. */
#define Sighting UseSite
#define Sightings UseSites
#define sightings_of uses_of
#define sighting_for use_site_for
