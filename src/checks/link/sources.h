/* Finds a name in the project's sources, so that a fix can say which line to change. */
#pragma once

#include "checks/link/search.h"
#include "source/lookup.h"

/* Whether CMake or Meson has named this object. */
bool is_generated_object(const char *path);
/* The source that the object, or archive member, at PATH was compiled from; or NULL. */
const char *source_of_object(const LinkSearch *search, const char *path);

/* That SITE of NAME in SOURCE, or in the project's headers that it includes. */
SourcePlace source_find(const LinkSearch *search, const char *source, const Spelling *name,
                        Site site);

/* As lookup_definitions(). */
SourcePlace *sources_defining(const LinkSearch *search, const Strings *sources,
                              const Spelling *names, size_t count, bool is_for_linking);

/* As Evidence.locate, with a Nearby for DATA. */
const char *sources_locate(void *data, const char *path, const Spelling *name, Site site);

/* Sets `provider` or `built`, where one of the project's sources has a definition. */
void search_sources(const LinkSearch *search, const LinkInputs *inputs, UnresolvedSymbols *undefs);
