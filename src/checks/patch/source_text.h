/* A C, C++ or CUDA source as tokens, without preprocessing, for code that edits it. */
#pragma once

#include "project/build_file.h"
#include "source/lexer.h"

/* The nesting just before a token. */
typedef struct {
    uint32_t branch; /* the number of the innermost #if branch; 0 if there is none */
    uint32_t braces, parentheses;
    bool is_in_directive;
} Nesting;

typedef struct {
    Arena *arena;
    const BuildFile *file;
    Tokens tokens;
    TokenPlaces places;
    VEC(Nesting) nestings;
    VEC(uint32_t) outer_branches; /* for each branch, the number of the enclosing branch */
} SourceText;

typedef VEC(const Token *) TokenList;

SourceText source_text_read(const BuildFile *file);

const Token *source_end(const SourceText *source);
Nesting source_nesting(const SourceText *source, const Token *token);
/* RANGE must not be empty. */
Extent source_extent(const SourceText *source, TokenRange range);
/* Returns true if TOKEN is compiled whenever OTHER is. */
bool source_is_active_with(const SourceText *source, const Token *token, const Token *other);

/* Extends RANGE to whole lines with balanced parentheses. A continued #define is one line. */
TokenRange source_lines_around(const SourceText *source, TokenRange range);
/* Returns the offset after TOKEN's line, or after TOKEN if a multi-line comment follows. */
size_t source_line_end(const SourceText *source, const Token *token);

/*
 * Returns the token before which to insert a definition or an #include, so that it is outside all
 * declarations and visible to all USES. A place after the existing #include lines is preferred.
 */
const Token *source_place_for_definition(const SourceText *source, const TokenList *uses);
/* Adds an edit to FIX that inserts the lines of TEXT before TOKEN, above any comment on it. */
void source_insert_before(const SourceText *source, const Token *token, const char *text, Fix *fix);

/* Returns one level of the file's indentation: a tab or some spaces. */
const char *source_indentation(const SourceText *source);
