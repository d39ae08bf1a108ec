/*
 * The text of C++ says little about overloads, members and templates, and its units take long to
 * compile. So only some of the names that it leaves open are worth a compile.
 */
#pragma once

#include "checks/predict/scope.h"

/* REFERENCE is one that only the text has. */
bool is_worth_a_compile(const LinkGraph *graph, Arena *arena, const OpenReference *reference);
