/* The symbol table of one link. Every input goes through it, in the order of the command. */
#pragma once

#include "resolve/linker/state.h"

/* An object, archive member or shared library that takes part. */
typedef struct {
    LinkFile *file;
    const LinkFile *archive; /* that it was taken from, or NULL */
    bool is_indirect;        /* a library that is not on the line, and that another needs */
    const LinkInput *input;  /* at which it was loaded; NULL if it is indirect */
    LinkFile *requester; /* whose reference has taken a member, or a library as needed; or NULL */
} LoadedFile;

typedef struct {
    Linker *linker;
    Arena *arena;
    const LinkJob *job;
    VEC(LoadedFile) loaded;
    Map extracted;      /* the paths of the members that are loaded */
    Map sonames;        /* of the shared libraries that are, each with its LinkFile */
    Map needed_sonames; /* what those name in DT_NEEDED */
} SymbolTable;

/* Loads the job's inputs, and then the libraries that those need if its linker would. */
void table_load(SymbolTable *table);

/* What is known of the name of SYMBOL, which is one of FILE's. --wrap applies. */
NameState *table_state(const SymbolTable *table, const LinkFile *file, const Symbol *symbol);

/* What DT_NEEDED will call it. */
const char *link_file_soname(const LinkFile *library);

static inline bool table_is_order_sensitive(const SymbolTable *table)
{
    return table->job->kind == LINKER_BFD || table->job->kind == LINKER_GOLD;
}

static inline bool is_shared_library(const LinkFile *file)
{
    return file->binary->kind == BINARY_SHARED;
}

static inline bool is_defined_by_object(const NameState *state)
{
    return state->definition && !is_shared_library(state->definer);
}
