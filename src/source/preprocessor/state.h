/* The state of the preprocessor, and the basic operations on it. */
#pragma once

#include "base/region.h"
#include "source/preprocessor/unit.h"

/* Tokens that are read before the rest of the file, such as the expansion of a macro. */
typedef struct {
    TokenRange rest;
    Atom macro; /* disabled while the frame is read; ATOM_NONE if reading stops at its end */
} Frame;

#define NO_NEXT_DIR SIZE_MAX

typedef struct {
    const SourceFile *file;
    const Part *next, *end;
    uint16_t number;     /* the index in Preprocessed.files */
    size_t next_dir;     /* where its #include_next starts to search, or NO_NEXT_DIR */
    uint32_t line_shift; /* the offset that #line adds to line numbers */
    uint8_t outer_conditions;
    size_t first_conditional; /* the index of the file's first entry in pp->conditionals */
    bool has_own_name;        /* #line has set the name */
    Atom name;                /* the value of __FILE__, or ATOM_NONE until it is first needed */
} OpenFile;

/* The directories that are searched for headers, in order. */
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

/* The name or an argument of an unknown macro, with the position of the call in the result. */
typedef struct {
    Atom word;
    uint32_t position;
} MacroWord;

/* What unconfigured mode knows about a name. */
typedef struct {
    bool has_directive : 1; /* a #define or #undef has been read, under CONDITIONS */
    bool has_assumption : 1, depends_on_cuda : 1;
    Assumption assumption : 2;
    uint8_t conditions;
} MacroInfo;

/* The chunk that is being recorded. */
typedef struct {
    bool is_on; /* cleared when the chunk does something that cannot be replayed */
    FilePosition start;
    size_t first_token, work;
    bool has_file_name;
    long braces;
} ChunkRecording;

typedef struct {
    MacroState state;
    bool is_plain; /* the chunk depends only on the name not being a macro */
} MacroLookup;

struct Preprocessor {
    /* The fields before `arena` are kept from one unit to the next. */
    Arena *persistent;
    const Macro **macros; /* indexed by atom, as are the next two */
    bool *is_expanding;
    MacroInfo *macro_info;
    VEC(OpenConditional) conditionals;
    VEC(MacroWord) macro_words;
    uint32_t *marks, recording_number; /* by atom; see preprocessor_record_lookup() */
    VEC(MacroLookup) lookups;
    VEC(Atom) changed;
    size_t atom_capacity;
    VEC(Atom) defined; /* the names to clear before the next unit */
    VEC(Frame) frames;
    Tokens stack; /* scratch space, in which nested expansions build their token lists */
    Region expansions;
    Buffer spelling;
    Preprocessed result;

    Arena *arena;
    const UnitInput *input;
    const Dialect *dialect;
    SearchPath search;
    OpenFile open_files[INCLUDE_DEPTH_LIMIT], *current;
    TokenRange text; /* the unread tokens of the current PART_TEXT */
    VEC(const Header *) read_once;
    VEC(SavedMacro) pushed_macros;
    ChunkRecording recording;
    bool is_between_chunks;
    long braces;           /* in unconfigured mode, the depth of braces */
    size_t counted_tokens; /* the number of result tokens that `braces` accounts for */
    unsigned counter, nesting;
    uint8_t conditions;    /* the TOKEN_CONDITIONS at the current position */
    uint8_t pending_flags; /* flags that the next token inherits from a macro call */
    bool is_in_arguments, is_in_condition, has_stopped;
};

/* Stops preprocessing, and records REASON as the unit's failure. */
void preprocessor_stop(Preprocessor *pp, const Token *at, const char *reason);
/*
 * Like preprocessor_stop(), but does nothing in unconfigured mode. That mode mixes the branches of
 * several configurations, so its text need not compile.
 */
void preprocessor_fail(Preprocessor *pp, const Token *at, const char *reason);
/* Counts tokens toward the limit. Returns false once preprocessing has stopped. */
bool preprocessor_count(Preprocessor *pp, size_t count);
/* Grows the tables that are indexed by atom. Call this after creating atoms or reading a file. */
void preprocessor_grow_tables(Preprocessor *pp);
/* Defines the macro NAME, or undefines it if MACRO is NULL. */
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

/* Returns a copy of TOKEN with the current file, line offset and conditions. */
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

/*
 * Logs that the chunk being recorded depends on NAME. IS_TESTED means that a condition tests the
 * name, so the chunk also depends on whether the name is known to be undefined.
 */
void preprocessor_record_lookup(Preprocessor *pp, Atom name, bool is_tested);

/* Returns the macro NAME or NULL, and logs the lookup if a chunk is being recorded. */
static inline const Macro *macro_named(Preprocessor *pp, Atom name, bool is_tested)
{
    if (pp->recording.is_on)
        preprocessor_record_lookup(pp, name, is_tested);
    return pp->macros[name];
}
