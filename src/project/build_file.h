/* A file that people edit to change the build, and edits that keep to its style. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

typedef struct {
    Arena *arena;
    const char *path; /* from the top of the source tree */
    const char *text; /* byte for byte, since edits go by offsets; "" if it cannot be read */
    void *syntax;     /* what its parser has made of it */
} BuildFile;

typedef struct {
    size_t start, end;
} Extent;

typedef struct {
    const char *text; /* without quotes */
    Extent extent;    /* with them */
} BuildWord;

typedef VEC(BuildWord) BuildWords;

/* Each is read once. */
BuildFile *build_file_read(Project *project, const char *path);
/* Those called NAME in DIR and in each folder above it, up to the top of the source tree. */
Strings build_files_above(const Project *project, const char *dir, const char *name);

/* Where the text starts, after any byte-order mark. */
size_t build_file_start(const BuildFile *file);
unsigned build_file_line(const BuildFile *file, size_t offset);
size_t build_file_line_start(const BuildFile *file, size_t offset);
FixTarget build_file_target(const BuildFile *file, size_t offset);
const char *build_file_slice(const BuildFile *file, Extent extent);

/*
 * Each of these adds an edit to FIX, and the first makes its place the target of FIX. A line break
 * in TEXT is written "\n", whatever the file has.
 */
void edit_replace(Fix *fix, const BuildFile *file, Extent extent, const char *text);
void edit_insert(Fix *fix, const BuildFile *file, size_t offset, const char *text);
/*
 * Puts TEXT after ITEM in a list: behind SEPARATOR and a blank, or on a line of its own if ITEM has
 * one. The line before it then ends in SEPARATOR and CONTINUATION.
 */
void edit_add_item(Fix *fix, const BuildFile *file, Extent item, const char *separator,
                   const char *continuation, const char *text);
/* Puts the lines of TEXT below STATEMENT, or above it, and indents them as it is. */
void edit_add_below(Fix *fix, const BuildFile *file, Extent statement, const char *text);
void edit_add_above(Fix *fix, const BuildFile *file, Extent statement, const char *text);

/* "src/CMakeLists.txt:12": the target of FIX. */
const char *fix_place(Arena *arena, const Fix *fix);
