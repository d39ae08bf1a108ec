/* What a check knows about a link that failed on this machine: its inputs and its search paths. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"

typedef VEC(const Binary *) Binaries;

/* An input that is built for another machine than the link. */
typedef struct {
    const char *word; /* the -lNAME or path on the command line */
    const Binary *binary;
    bool was_skipped; /* the linker skipped it, and found another file */
} ForeignInput;

typedef struct {
    Machine machine; /* the target of the link */
    const char *output;
    const char *sysroot; /* or NULL */
    Map words;           /* the set of inputs on the command line: "a.o", "-lm" */
    Strings search_dirs; /* the directories for -l, in order */
    bool is_lld;
    bool is_static;            /* the whole link is static */
    Strings static_words;      /* each -lNAME for which only an archive will do */
    VEC(ForeignInput) foreign; /* only inputs that are on the command line */

    /* Returns this machine's libraries whose file names match a shell pattern, best first. */
    Binaries (*find_libraries)(void *data, const char *patterns);
    /*
     * Returns the file that the linker uses for SONAME, a DT_NEEDED entry of USER; or NULL. Sets
     * *VIA to the search path that led to the file.
     */
    const char *(*find_needed)(void *data, const Binary *user, const char *soname,
                               const char **via);
    void *data;
} LinkEvidence;

/* Returns whether the output is named like a shared library, even if it is linked as a program. */
bool link_is_named_like_library(const LinkEvidence *link);
/* Returns whether only an archive can satisfy WORD, which is a -lNAME. */
bool link_wants_archive(const LinkEvidence *link, const char *word);
/* Returns the file that -lNAME would find in DIRS, whatever its machine; or NULL. */
const char *link_would_find(Arena *arena, const LinkEvidence *link, const Strings *dirs,
                            const char *name);
/* Returns this machine's shared libraries that have SONAME and suit the link, best first. */
Binaries link_libraries_with_soname(Arena *arena, const LinkEvidence *link, const char *soname);

/*
 * Returns patterns for libNAME.so, libNAME.so.N, libNAME.a, libNAME_static.a and the Windows forms.
 */
const char *library_file_patterns(Arena *arena, const char *name);
/* Returns whether a link for MACHINE can use BINARY. An empty archive suits every machine. */
bool binary_suits_machine(const Binary *binary, Machine machine);
