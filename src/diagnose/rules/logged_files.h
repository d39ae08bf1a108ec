/* The files of a link that a log shows, indexed once for all of its symbols. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *path;
    const char *stem; /* its name up to the first dot */
    Language language;
    const char *library;       /* the NAME of a library */
    const KnownLibrary *known; /* that library */
    size_t last;               /* where on the link line it stands last */
} LoggedFile;

typedef VEC(LoggedFile) LoggedFiles;

struct LoggedFileIndex {
    LoggedFiles inputs, left_out;
    LoggedFiles sources[LANGUAGE_ASSEMBLY + 1];
    Map positions; /* of each object by its name, and each library by its -lNAME */
    size_t last_object;
    bool compares_names;
};

const LoggedFileIndex *logged_files_index(Arena *arena, const LoggedLink *link,
                                          size_t symbol_count);

/* Where on the link line the reference comes in: at its archive, else at the last object. */
size_t caller_position(const RuleContext *context, const Fault *fault);
/* The word for the symbol's known library, if the link has it only before the reference; or NULL.
 */
const char *known_library_too_early(const RuleContext *context, const Fault *fault);
/* WORDS stand before the caller, which is at POSITION. */
Conclusion logged_too_early(const RuleContext *context, const Strings *words, size_t position,
                            const char *why);
