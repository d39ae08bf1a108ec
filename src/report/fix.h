/*
 * What to do about a finding, as data. The sentence in a report, the command that `link` tries next
 * and a patch to a build file are all made from it.
 */
#pragma once

#include "base/str.h"

/* Beside each kind: the members of Fix that it uses. */
typedef enum {
    FIX_IN_WORDS,         /* text: a change that a person must decide on */
    FIX_ADD_SOURCE,       /* path */
    FIX_ADD_OBJECT,       /* path */
    FIX_LINK_LIBRARY,     /* name, as in -lNAME; path, if the file is known; words */
    FIX_MOVE_LIBRARY,     /* name, as the link has it; path; value: the file that it must follow */
    FIX_REPLACE_INPUT,    /* name: an input or flag; words to take its place, or none; path;
                             value, for a GPU architecture: all that the command has */
    FIX_ADD_LINK_FLAG,    /* words */
    FIX_ADD_SEARCH_DIR,   /* path; words; name: the library that it should give */
    FIX_ADD_RUN_PATH,     /* path; words */
    FIX_ADD_DEVICE_LINK,  /* none */
    FIX_BUILD_FIRST,      /* path: an input that must be made before the target */
    FIX_COMPILE_WITH,     /* path of the source, if known; words; name of a header that they find */
    FIX_SET_PROPERTY,     /* name; value */
    FIX_CONFIGURE_WITH,   /* words */
    FIX_DECLARE_EXTERN_C, /* name of a function; the target is a file that knows it */
    FIX_PORT_SOURCE,    /* name, as the tables of API changes have it; the target is a use of it */
    FIX_ADD_INCLUDE,    /* name that is undeclared; value: its header; the target is a use of it */
    FIX_RAISE_STANDARD, /* value: that of C++, such as "17" */
    FIX_INSTALL,        /* name; value: the release, if it matters */
    FIX_USE_TOOLKIT,    /* path of one that is installed; value: its release */
} FixKind;

/* What a fix changes. Members are NULL or 0 where that is not known; all of them mean "the link".
 */
typedef struct {
    const char *name;     /* "libmpi.so" */
    const char *file;     /* one that people edit, from the top of the source tree */
    unsigned line;        /* in that file */
    const char *variable; /* "libmpi_la_LIBADD", "target_link_libraries(app)" */
    const char
        *entry; /* what goes in, as that file spells it: "CUDA::cufft", "$(top_builddir)/x.la" */
} FixTarget;

/* LENGTH bytes at OFFSET give way to TEXT. */
typedef struct {
    const char *file; /* from the top of the source tree */
    size_t offset, length;
    const char *text;
} TextEdit;

typedef VEC(TextEdit) TextEdits;

/* A text that is the same for equal lists of edits. */
const char *text_edits_key(Arena *arena, const TextEdits *edits);

typedef struct {
    FixKind kind;
    bool is_alternative; /* to an earlier fix, so it is shown and never applied */
    bool is_for_output;  /* the link names the object that needs it, so that object's own target
                            cannot pass it on */
    const char *name, *value, *path;
    Strings words; /* as arguments of a command */
    FixTarget target;
    TextEdits edits;  /* that carry it out, where a project knows how */
    const char *text; /* one line without a full stop; fixes_add() writes it, if it is NULL */
} Fix;

typedef VEC(Fix) Fixes;

/* Adds FIX, unless it is empty or one that reads the same is there already. */
void fixes_add(Arena *arena, Fixes *fixes, Fix fix);
/* The same for a FIX_IN_WORDS. */
void fixes_add_words(Arena *arena, Fixes *fixes, const char *text);
/* A list of the arguments, each a FIX_IN_WORDS. */
#define fixes_in_words(arena, ...) fixes_from_words((arena), strings_of((arena), __VA_ARGS__))
Fixes fixes_from_words(Arena *arena, Strings texts);

/* Its text if it has one, else a sentence made of its other members. */
const char *fix_text(Arena *arena, const Fix *fix);
/* The same fix, with all of its strings in ARENA. */
Fix fix_copy(Arena *arena, const Fix *fix);
/* Whether it belongs to the target that is linked, whichever target has compiled its user. */
bool fix_is_for_link(const Fix *fix);
