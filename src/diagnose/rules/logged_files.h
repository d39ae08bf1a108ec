/* An index of the files of a link that a log shows, built once for all of its symbols. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *path;
    const char *stem; /* the file name up to its first dot */
    Language language;
    const char *library;       /* the NAME of a library, or NULL */
    const KnownLibrary *known; /* that library, if it is known */
    size_t last;               /* the position of its last occurrence on the link line */
} LoggedFile;

struct LoggedFileIndex {
    VEC(LoggedFile) inputs, left_out;
    VEC(LoggedFile) sources[LANGUAGE_ASSEMBLY + 1];
    Map positions; /* an object's file name, or -lNAME -> its last position */
    size_t last_object;
    /* False if there are too many symbols and files to compare their names. */
    bool compares_names;
};

const LoggedFileIndex *logged_files_index(Arena *arena, const LoggedLink *link,
                                          size_t symbol_count);

/*
 * Returns the position of the referring object or archive on the link line. If it is not there,
 * returns the position of the last object, or 0 for an archive.
 */
size_t caller_position(const RuleContext *context, const Fault *fault);
/*
 * Returns the link input for the symbol's known library if it comes only before the reference, and
 * NULL otherwise.
 */
const char *known_library_too_early(const RuleContext *context, const Fault *fault);
/* Returns the conclusion that the libraries WORDS must move after the caller at POSITION. */
Conclusion logged_too_early(const RuleContext *context, const Strings *words, size_t position,
                            const char *why);
