/* What a check knows of a failed link: the files that it had, and those that it could have. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"

typedef VEC(const Binary *) Binaries;

typedef struct {
    const char *word; /* the -lNAME or path that the command has for it */
    const Binary *binary;
    bool was_passed_over; /* the search went on, and found another */
} ForeignInput;

typedef struct {
    Machine machine; /* that the link is for */
    const char *output;
    const char *sysroot; /* or NULL */
    Map words;           /* each input of the command's own: "a.o", "-lm" */
    Strings search_dirs; /* for -l, in order */
    bool is_lld;
    bool is_static;            /* as a whole */
    Strings static_words;      /* each -lNAME for which only an archive will do */
    VEC(ForeignInput) foreign; /* the command's own inputs that are built for another machine */

    /* This machine's libraries whose file names match one of the shell PATTERNS, best first. */
    Binaries (*find_libraries)(void *data, const char *patterns);
    /* The file that the linker takes for the SONAME that USER needs, or NULL; *VIA says why. */
    const char *(*find_needed)(void *data, const Binary *user, const char *soname,
                               const char **via);
    void *data;
} LinkEvidence;

/* Whether its output has the name of a shared library, whatever it is linked as. */
bool link_is_named_like_library(const LinkEvidence *link);
/* Whether only an archive will do for WORD, which is a -lNAME. */
bool link_wants_archive(const LinkEvidence *link, const char *word);
/* The file that -lNAME would give this link in DIRS, whatever it was built for; or NULL. */
const char *link_would_find(Arena *arena, const LinkEvidence *link, const Strings *dirs,
                            const char *name);
/* The shared libraries of this machine that have SONAME and suit the link, best first. */
Binaries link_libraries_with_soname(Arena *arena, const LinkEvidence *link, const char *soname);

/* The patterns of libNAME.so, libNAME.so.N, libNAME.a, libNAME_static.a and their Windows forms. */
const char *library_file_patterns(Arena *arena, const char *name);
/* Whether a link for MACHINE can use BINARY. An empty archive suits any. */
bool binary_fits(const Binary *binary, Machine machine);
