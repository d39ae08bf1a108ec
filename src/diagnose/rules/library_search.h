/* Searches this machine for a library that the linker did not find. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *usable;     /* the best library that this link can use, or NULL */
    const Binary *unusable; /* if there is none, a library that it cannot use, or NULL */
} FoundLibraries;

/* WORD is a -lNAME or a path. Without Evidence.link, only the usual directories are searched. */
FoundLibraries search_for_library(const RuleContext *context, const char *word);

/* Returns the NAME that was meant by -llibNAME.so or -lNAME.a, or NULL if WRITTEN is correct. */
const char *library_name_meant(Arena *arena, const char *written);

/* Returns a fix that makes WORD refer to the library at PATH, with -L if that is enough. */
Fix fix_by_redirecting(const RuleContext *context, const char *word, const char *path);

/* Returns the usual directory of an NVIDIA library in shell syntax, or NULL for any other. */
const char *usual_folder(const KnownLibrary *known);
