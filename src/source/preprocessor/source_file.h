/*
 * A file that is ready for preprocessing. Its tokens are divided into parts, and each part is one
 * directive or the text between two directives. None of this depends on any macro, so one copy
 * serves every unit and thread.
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
    PART_INVALID, /* an error, unless it is in a skipped branch */
} PartKind;

typedef struct {
    Atom name;           /* the macro that it defines, undefines or tests */
    uint32_t first, end; /* its tokens, without the "#" and the name of a directive */
    uint8_t kind;
    int16_t balance; /* for the start of a branch: brackets opened minus brackets closed */
    union {
        const Macro *macro;   /* for PART_DEFINE */
        uint32_t next_branch; /* for the start of a branch: the index of the part that ends it */
    };
} Part;

struct SourceFile {
    const Token *tokens;
    size_t token_count;
    VEC(Part) parts;
    _Atomic(HeaderChunk *) *chunks; /* lists of recordings, by first part; NULL unless shared */
    const char *problem;            /* why a compiler may read the file differently, or NULL */
    Atom guard;        /* the macro of an #ifndef around the whole file, or ATOM_NONE */
    bool mentions_pic; /* PIC, __PIC__ or the like */
};

/*
 * Reads the LENGTH bytes at TEXT, which a NUL must follow. The result does not point into TEXT.
 * IS_SHARED says that the result outlives all units, so that its chunks can be recorded.
 */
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
