/* Compiles and links just enough of a tree to know which of its references stay open. */
#pragma once

#include "checks/predict/scope.h"

/*
 * Those that real code has, and that no unit is left to define. With TRUSTS_NOTHING, every unit is
 * compiled and every link tried.
 */
OpenReferences settle(LinkGraph *graph, bool trusts_nothing);
