/*
 * What the parts of the preprocessor share, and call in each other. They are mutually recursive, as
 * the language is: a directive expands macros, and the arguments of a macro may hold directives.
 */
#pragma once

#include "base/region.h"
#include "source/preprocessor/unit.h"

/* Tokens that are read before the rest of the file. */
typedef struct {
    TokenRange rest;
    Atom macro; /* which is not expanded again meanwhile. ATOM_NONE: reading ends with this frame */
} Frame;

#define NO_NEXT_DIR SIZE_MAX

typedef struct {
    const SourceFile *file;
    const Part *next, *end;
    uint16_t number;     /* in Preprocessed.files */
    size_t next_dir;     /* where its #include_next starts to search, or NO_NEXT_DIR */
    uint32_t line_shift; /* what #line adds */
    uint8_t outer_conditions;
    size_t first_conditional; /* of its own, among those that are open */
    bool has_own_name;        /* from #line */
    Atom name;                /* the string that __FILE__ gives; ATOM_NONE until that is needed */
} OpenFile;

/* The folders in which headers are sought. */
typedef struct {
    VEC(Folder *) folders;
    Strings names;
    size_t first_angled, first_system;
    Folder *working_dir;
} SearchPath;

typedef struct {
    Atom name;
    const Macro *macro;
} SavedMacro;

/* A word that an unknown macro was given, or is called, at some place in the result. */
typedef struct {
    Atom word;
    uint32_t position;
} MacroWord;

/* What is known of a name, with Unknowns. */
typedef struct {
    bool has_directive : 1; /* a #define or #undef of it has been read, under these conditions: */
    bool has_assumption : 1, depends_on_cuda : 1;
    Assumption assumption : 2;
    uint8_t conditions;
} MacroInfo;

/* The passage that is being read for the first time in this way. */
typedef struct {
    bool is_on; /* it is turned off when the passage does what cannot be repeated */
    FilePosition start;
    size_t first_token, work;
    bool has_file_name;
    long braces;
} ChunkRecording;

typedef struct {
    MacroState state;
    bool is_plain; /* all that matters is that it is no macro */
} MacroLookup;

struct Preprocessor {
    /* These are kept from unit to unit. */
    Arena *persistent;
    const Macro **macros; /* by atom, like the next */
    bool *is_expanding;
    MacroInfo *macro_info;
    VEC(OpenConditional) conditionals;
    VEC(MacroWord) macro_words;
    uint32_t *marks, recording_number; /* by atom: the last recording that has met it */
    VEC(MacroLookup) lookups;
    VEC(Atom) changed;
    size_t atom_capacity;
    VEC(Atom) defined; /* those that have had a macro */
    VEC(Frame) frames;
    Tokens stack; /* on which lists of tokens are built, each above the one that waits for it */
    Region expansions;
    Buffer spelling;
    Preprocessed result;

    Arena *arena;
    const UnitInput *input;
    const Dialect *dialect;
    SearchPath search;
    OpenFile open_files[INCLUDE_DEPTH_LIMIT], *current;
    TokenRange text; /* what is left of the present stretch between two directives */
    VEC(const Header *) read_once;
    VEC(SavedMacro) pushed_macros;
    ChunkRecording recording;
    bool is_between_chunks;
    long braces;           /* with Unknowns: those that are open, */
    size_t counted_tokens; /* after this many tokens of the result */
    unsigned counter, nesting;
    uint8_t conditions;    /* the TOKEN_CONDITIONS of the present place */
    uint8_t pending_flags; /* for the next token, from a macro that has expanded to nothing */
    bool is_in_arguments, is_in_condition, has_stopped;
};

/* Notes why the result cannot be trusted. Nothing more is read. */
void preprocessor_stop(Preprocessor *pp, const Token *at, const char *reason);
/* The same, except with Unknowns: what is read then is no single configuration, and need not
 * compile. */
void preprocessor_fail(Preprocessor *pp, const Token *at, const char *reason);
/* Counts tokens toward the limit. False once that is reached. */
bool preprocessor_count(Preprocessor *pp, size_t count);
/* Call it after making an atom, or reading a file. */
void preprocessor_grow_tables(Preprocessor *pp);
void preprocessor_define(Preprocessor *pp, Atom name, const Macro *macro);
Token preprocessor_make_token(Preprocessor *pp, const Token *site, TokenKind kind, const char *text,
                              size_t length);

Token preprocessor_string_token(Preprocessor *pp, const Token *site, const char *contents);
/* Returns a string literal for PATH, after applying the -fmacro-prefix-map options. */
Token preprocessor_path_token(Preprocessor *pp, const Token *site, const char *path);
/* Returns the string literal that __FILE__ expands to. */
Atom preprocessor_file_name(Preprocessor *pp);

static inline IncludedFile *current_file(const Preprocessor *pp)
{
    return &pp->result.files.at[pp->current->number];
}

/* A token of the present file, with its place. */
static inline Token placed_token(const Preprocessor *pp, const Token *token)
{
    return (Token){token->atom, token->line + pp->current->line_shift, pp->current->number,
                   token->kind, token->flags | pp->conditions};
}

static inline MacroState macro_state(const Preprocessor *pp, Atom name)
{
    const MacroInfo known = pp->macro_info[name];
    return (MacroState){pp->macros[name], name, known.has_directive,
                        known.has_directive ? known.conditions : 0};
}

/* While one is recorded. IS_TESTED: an #if asks whether it is defined, which may be unknown. */
void preprocessor_record_lookup(Preprocessor *pp, Atom name, bool is_tested);

static inline const Macro *macro_named(Preprocessor *pp, Atom name, bool is_tested)
{
    if (pp->recording.is_on)
        preprocessor_record_lookup(pp, name, is_tested);
    return pp->macros[name];
}
