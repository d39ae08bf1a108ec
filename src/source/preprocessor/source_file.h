/*
 * A file made ready for preprocessing: its tokens, divided into directives and the text between
 * them. That depends on no macro, so one copy serves every unit and thread.
 */
#pragma once

#include "source/dialect.h"
#include "source/preprocessor/chunk.h"

enum { SOURCE_FILE_LIMIT_MIB = 32 };

typedef enum {
    PART_TEXT,
    PART_DEFINE,
    PART_UNDEF,
    PART_INCLUDE,
    PART_INCLUDE_NEXT,
    PART_IF,
    PART_IFDEF,
    PART_IFNDEF,
    PART_ELIF, /* from here to PART_ENDIF, each ends a branch */
    PART_ELIFDEF,
    PART_ELIFNDEF,
    PART_ELSE,
    PART_ENDIF,
    PART_LINE,
    PART_PRAGMA,
    PART_ERROR,
    PART_IGNORED, /* #warning, #ident, or # alone */
    PART_INVALID, /* which is a fault only if it is not skipped */
} PartKind;

typedef struct {
    Atom name;           /* the macro that it defines, undefines or tests */
    uint32_t first, end; /* its tokens; of a directive, those after its name */
    uint8_t kind;
    int16_t
        balance; /* of one that starts a branch: the brackets that it opens, less those it closes */
    union {
        const Macro *macro;   /* of PART_DEFINE */
        uint32_t next_branch; /* of one that starts a branch: the part that ends it */
    };
} Part;

struct SourceFile {
    const Token *tokens;
    size_t token_count;
    VEC(Part) parts;
    _Atomic(HeaderChunk *) *chunks; /* by the part that they start at; NULL if it is not shared */
    const char *problem;            /* why no unit that reads it can be trusted; or NULL */
    Atom guard;                     /* the macro of an #ifndef around all of it; or ATOM_NONE */
    bool mentions_pic;              /* PIC, __PIC__ or the like */
};

/* A NUL must follow the LENGTH bytes at TEXT, which are not needed afterwards. IS_SHARED: it
 * outlasts all units. */
SourceFile *source_file_read(Arena *arena, const char *text, size_t length, unsigned lexer_mode,
                             bool is_shared);

static inline bool part_ends_chunk(const Part *part)
{
    return part->kind == PART_INCLUDE || part->kind == PART_INCLUDE_NEXT ||
           part->kind == PART_PRAGMA || part->kind == PART_LINE;
}

static inline TokenRange part_tokens(const SourceFile *file, const Part *part)
{
    return (TokenRange){file->tokens + part->first, file->tokens + part->end};
}
