/* The symbol table of one link, which is built by loading the inputs in command-line order. */
#pragma once

#include "resolve/linker/state.h"

/* An object, archive member or shared library that the link has loaded. */
typedef struct {
    LinkFile *file;
    const LinkFile *archive; /* the archive that it was extracted from, or NULL */
    bool is_indirect;        /* loaded only because another library's DT_NEEDED names it */
    const LinkInput *input;  /* the input at which it was loaded; NULL if it is indirect */
    LinkFile *requester; /* the file whose reference pulled in this member or library; or NULL */
} LoadedFile;

typedef struct {
    Linker *linker;
    Arena *arena;
    const LinkJob *job;
    VEC(LoadedFile) loaded;
    Map extracted;      /* the paths of the archive members that are loaded */
    Map sonames;        /* from the soname of each loaded shared library to its LinkFile */
    Map needed_sonames; /* the DT_NEEDED names of the loaded libraries */
} SymbolTable;

/* Loads the job's inputs, and then their DT_NEEDED libraries if the job's linker would. */
void table_load(SymbolTable *table);

/* Returns the entry for SYMBOL, which belongs to FILE. References are redirected by --wrap. */
NameState *table_state(const SymbolTable *table, const LinkFile *file, const Symbol *symbol);

/* Returns the name that DT_NEEDED will record for LIBRARY. */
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
