/* Files with edits made to them, and the unified diff that makes those. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *text; /* with its line break */
    size_t origin;    /* its number in the user's file; 0 if it is new */
} PatchedLine;

typedef VEC(PatchedLine) PatchedLines;

typedef struct {
    const char *path; /* from the top of the source tree */
    PatchedLines before, after;
} PatchedFile;

typedef VEC(PatchedFile) Patch;

/*
 * PATCH, which stays as it is, and then EDITS. Their offsets are those of the files as PATCH leaves
 * them. Equal edits count once, and one that overlaps an earlier one is left out.
 */
Patch patch_with(Project *project, const Patch *patch, TextEdits edits);

/* A copy of PROJECT that reads its files as PATCH leaves them. */
Project *patch_applied_to(const Project *project, const Patch *patch);
/* The number that LINE of the patched file at PATH has in the user's; 0 if the patch wrote it. */
size_t patch_origin(const Patch *patch, const char *path, size_t line);

FileEdits patch_files(Arena *arena, const Patch *patch);
/* For `patch -p1` at the top of the source tree. */
const char *patch_diff(Arena *arena, const Patch *patch);
