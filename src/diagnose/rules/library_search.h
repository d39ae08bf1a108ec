/* Looks for the library that a link has asked for and not got. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *usable;  /* the best one that this link can take, or NULL */
    const Binary *unfit; /* else one that it cannot, or NULL */
} FoundLibraries;

/* WORD is a -lNAME or a path. Without the link's files, only the usual folders are searched. */
FoundLibraries search_for_library(const RuleContext *context, const char *word);

/* The NAME that was meant by -llibNAME.so or -lNAME.a; NULL if WRITTEN has no such mistake. */
const char *library_name_meant(Arena *arena, const char *written);

/* Makes WORD give the library at PATH: by naming its folder, if that is enough. */
Fix fix_by_redirecting(const RuleContext *context, const char *word, const char *path);

/* Where a library of NVIDIA's usually is, as a shell word; NULL for any other. */
const char *usual_folder(const KnownLibrary *known);
