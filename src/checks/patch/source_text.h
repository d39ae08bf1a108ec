/* A C, C++ or CUDA source as it is written, with nothing expanded, for those who edit it. */
#pragma once

#include "project/build_file.h"
#include "source/lexer.h"

/* Where a token stands. The counts are those before it. */
typedef struct {
    uint32_t branch; /* of the conditional directives around it; 0 is the whole file */
    uint32_t braces, parentheses;
    bool is_in_directive;
} Nesting;

typedef struct {
    Arena *arena;
    const BuildFile *file;
    Tokens tokens;
    TokenPlaces places;
    VEC(Nesting) nestings;
    VEC(uint32_t) outer_branches; /* for each branch, the one around it */
} SourceText;

typedef VEC(const Token *) TokenList;

SourceText source_text_read(const BuildFile *file);

const Token *source_end(const SourceText *source);
Nesting source_nesting(const SourceText *source, const Token *token);
/* RANGE must not be empty. */
Extent source_extent(const SourceText *source, TokenRange range);
/* Whether TOKEN is compiled whenever OTHER is. */
bool source_is_active_with(const SourceText *source, const Token *token, const Token *other);

/* The fewest whole lines around RANGE that leave no parenthesis open. A #define counts as one. */
TokenRange source_lines_around(const SourceText *source, TokenRange range);
/* The offset just after the line that TOKEN ends, or just after TOKEN if a comment goes on there.
 */
size_t source_line_end(const SourceText *source, const Token *token);

/*
 * The token before which a definition or an #include can stand, so that it is outside all
 * declarations and is seen by all of USES. That is after the other #include lines if possible.
 */
const Token *source_place_for_definition(const SourceText *source, const TokenList *uses);
/* Adds the edit that puts the lines of TEXT before that token, and above its comments. */
void source_insert_before(const SourceText *source, const Token *token, const char *text, Fix *fix);

/* One level of the file's indentation: a tab, or some spaces. */
const char *source_indentation(const SourceText *source);
