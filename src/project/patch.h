/* Edited copies of a tree's files, and the unified diff that produces them. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *text; /* with its line break */
    size_t origin;    /* its line number in the original file; 0 if it is new */
} PatchedLine;

typedef VEC(PatchedLine) PatchedLines;

typedef struct {
    const char *path; /* relative to the top of the source tree */
    PatchedLines before, after;
} PatchedFile;

typedef VEC(PatchedFile) Patch;

/*
 * Returns a new patch that consists of PATCH followed by EDITS. Their offsets refer to the files as
 * PATCH leaves them. An edit that repeats or overlaps an earlier one is dropped.
 */
Patch patch_with(Project *project, const Patch *patch, TextEdits edits);

/* Returns a copy of PROJECT whose build files read as PATCH leaves them. */
Project *patch_applied_to(const Project *project, const Patch *patch);
/*
 * Maps LINE of the patched file at PATH to its line in the original. Returns 0 if the patch wrote
 * the line.
 */
size_t patch_origin(const Patch *patch, const char *path, size_t line);

FileEdits patch_files(Arena *arena, const Patch *patch);
/* Returns the diff, for `patch -p1` at the top of the source tree. */
const char *patch_diff(Arena *arena, const Patch *patch);
