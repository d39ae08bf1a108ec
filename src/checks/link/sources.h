/* Finds a name in the project's sources, so that a fix can say which line to change. */
#pragma once

#include "checks/link/search.h"
#include "source/lookup.h"

/* Whether PATH has the form of an object that CMake or Meson has named. */
bool is_generated_object(const char *path);
/* Returns the source that the object or archive member at PATH was compiled from, or NULL. */
const char *source_of_object(const LinkSearch *search, const char *path);

/* Finds the SITE of NAME in SOURCE, or in the project's headers that it includes. */
SourcePlace source_find(const LinkSearch *search, const char *source, const SymbolName *name,
                        Site site);

/* Calls lookup_definitions() for symbol names. */
SourcePlace *sources_defining(const LinkSearch *search, const Strings *sources,
                              const SymbolName *names, size_t count, bool is_for_linking);

/* Implements Evidence.locate. DATA is a LinkSearch. */
const char *sources_locate(void *data, const char *path, const SymbolName *name, Site site);

/*
 * search_sources.c: sets `provider` or `built` for each symbol that one of the project's sources
 * defines.
 */
void search_sources(const LinkSearch *search, const LinkInputs *inputs, UnresolvedSymbols *undefs);
