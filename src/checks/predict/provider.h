/* Where in the tree the definition is that an open reference lacks. */
#pragma once

#include "checks/predict/scope.h"
#include "diagnose/diagnose.h"

/* Its state is PROVIDER_UNKNOWN if there is none, or if it is in scope and of no use. */
Provider provider_of(const LinkGraph *graph, const OpenReference *reference);
/* A static or inline one in its scope, of which the optimiser may leave no trace; or NULL. */
const BuiltDefinition *local_definition(const LinkGraph *graph, const OpenReference *reference);

/* A host that opens plugins with RTLD_GLOBAL lets each use the libraries of those before it. */
bool may_come_from_sibling(const LinkGraph *graph, const Provider *provider);
