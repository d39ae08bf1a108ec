/*
 * A fix is a structured description of a change that resolves a finding. The sentence in the
 * report, the next command that `link` tries and the patch to a build file are all generated from
 * it.
 */
#pragma once

#include "base/str.h"

/* The comment on each kind lists the members of Fix that it uses. */
typedef enum {
    FIX_MANUAL,       /* text: a change that a person must decide on */
    FIX_ADD_SOURCE,   /* path */
    FIX_ADD_OBJECT,   /* path */
    FIX_LINK_LIBRARY, /* name, as in -lNAME; path, if the file is known; words */
    FIX_MOVE_LIBRARY, /* name, as written in the link; path; value: the file to put it after */
    /*
     * name: an input or flag; words: its replacement, if any; path; value: for a GPU architecture,
     * all those that the command has
     */
    FIX_REPLACE_INPUT,
    FIX_ADD_LINK_FLAG,    /* words */
    FIX_ADD_SEARCH_DIR,   /* path; words; name: the library to be found there */
    FIX_ADD_RUN_PATH,     /* path; words */
    FIX_ADD_DEVICE_LINK,  /* none */
    FIX_BUILD_FIRST,      /* path: an input that must be made before the target */
    FIX_COMPILE_WITH,     /* path: the source, if known; words; name: a header that they find */
    FIX_SET_PROPERTY,     /* name; value */
    FIX_CONFIGURE_WITH,   /* words */
    FIX_DECLARE_EXTERN_C, /* name: a function; target: a file that declares or uses it */
    FIX_PORT_SOURCE,      /* name, as in the table of API changes; target: a use of it */
    FIX_ADD_INCLUDE,      /* name: an undeclared identifier; value: its header; target: a use */
    FIX_RAISE_STANDARD,   /* value: the C++ standard, such as "17" */
    FIX_INSTALL,          /* name; value: the version, if it matters */
    FIX_USE_TOOLKIT,      /* path: an installed toolkit; value: its version */
} FixKind;

/* What a fix changes. Unknown members are NULL or 0. An empty FixTarget means "the link". */
typedef struct {
    const char *name;     /* the build target, such as "libmpi.so" */
    const char *file;     /* the file to edit, relative to the top of the source tree */
    unsigned line;        /* in that file */
    const char *variable; /* "libmpi_la_LIBADD", "target_link_libraries(app)" */
    const char *entry;    /* what to add, in that file's syntax, such as "CUDA::cufft" */
} FixTarget;

/* Replaces the LENGTH bytes at OFFSET with TEXT. */
typedef struct {
    const char *file; /* relative to the top of the source tree */
    size_t offset, length;
    const char *text;
} TextEdit;

typedef VEC(TextEdit) TextEdits;

/* Returns a string that is equal for equal lists of edits, for use as a map key. */
const char *text_edits_key(Arena *arena, const TextEdits *edits);

typedef struct {
    FixKind kind;
    bool is_alternative; /* an alternative to an earlier fix: shown, but never applied */
    /*
     * The object that needs the fix is a direct input of the link, so the fix belongs to the linked
     * target and not to the target that compiled the object.
     */
    bool is_for_output;
    const char *name, *value, *path;
    Strings words; /* command-line arguments */
    FixTarget target;
    TextEdits edits;  /* the edits that apply the fix, if they are known */
    const char *text; /* one line without a full stop; if NULL, fixes_add() generates it */
} Fix;

typedef VEC(Fix) Fixes;

/* Adds FIX, unless it is an empty FIX_MANUAL, repeats an earlier text, or the list is full. */
void fixes_add(Arena *arena, Fixes *fixes, Fix fix);
/* Adds a FIX_MANUAL with this TEXT, which may be NULL. */
void fixes_add_manual(Arena *arena, Fixes *fixes, const char *text);
/* Returns a list with one FIX_MANUAL for each string argument. */
#define manual_fixes(arena, ...) manual_fixes_from((arena), strings_of((arena), __VA_ARGS__))
Fixes manual_fixes_from(Arena *arena, Strings texts);

/* Returns the text of FIX, or else a sentence that is generated from its other members. */
const char *fix_text(Arena *arena, const Fix *fix);
/* Returns a deep copy of FIX in ARENA. */
Fix fix_copy(Arena *arena, const Fix *fix);
/* Returns whether FIX applies to the linked target, and not to the one that compiled the object. */
bool fix_is_for_link(const Fix *fix);
