/*
 * A build file, such as a CMakeLists.txt or Makefile.am, and edits that keep its layout. An edit is
 * only recorded in a Fix. Nothing here writes to a file.
 */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

typedef struct {
    Arena *arena;
    const char *path; /* relative to the top of the source tree */
    const char *text; /* unmodified, since edits use offsets; "" if it cannot be read */
    void *syntax;     /* cached by the parser of its language */
} BuildFile;

typedef struct {
    size_t start, end;
} Extent;

typedef struct {
    const char *text; /* without quotes */
    Extent extent;    /* including the quotes */
} BuildWord;

typedef VEC(BuildWord) BuildWords;

/* Returns the file at PATH, which is read only once. Never returns NULL. */
BuildFile *build_file_read(Project *project, const char *path);
/*
 * Returns the files called NAME in DIR and in its ancestors within the source tree, nearest first.
 */
Strings build_files_above(const Project *project, const char *dir, const char *name);

/* Returns the offset at which the text starts, after any byte-order mark. */
size_t build_file_start(const BuildFile *file);
unsigned build_file_line(const BuildFile *file, size_t offset);
size_t build_file_line_start(const BuildFile *file, size_t offset);
/* Returns a FixTarget with the file and line of OFFSET. */
FixTarget build_file_target(const BuildFile *file, size_t offset);
const char *build_file_slice(const BuildFile *file, Extent extent);

/*
 * Each edit_ function adds an edit to FIX. The first edit also sets the file and line of FIX's
 * target. Line breaks in TEXT are written "\n", and become CRLF if the file uses that.
 */
void edit_replace(Fix *fix, const BuildFile *file, Extent extent, const char *text);
void edit_insert(Fix *fix, const BuildFile *file, size_t offset, const char *text);
/*
 * Inserts TEXT after ITEM in a list, following SEPARATOR and a blank. If ITEM is on a line of its
 * own, TEXT gets its own line too, and ITEM's line then ends in SEPARATOR and CONTINUATION.
 */
void edit_add_item(Fix *fix, const BuildFile *file, Extent item, const char *separator,
                   const char *continuation, const char *text);
/* These insert the lines of TEXT below or above STATEMENT, with the same indentation. */
void edit_add_below(Fix *fix, const BuildFile *file, Extent statement, const char *text);
void edit_add_above(Fix *fix, const BuildFile *file, Extent statement, const char *text);

/* Returns the target of FIX in the form "src/CMakeLists.txt:12". */
const char *fix_place(Arena *arena, const Fix *fix);
