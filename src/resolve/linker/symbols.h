/* Symbol resolution: which members and libraries a link takes, and what is then left undefined. */
#pragma once

#include "resolve/linker/linker.h"

/* An object, archive member or shared library that takes part. */
typedef struct {
    LinkFile *file;
    const LinkFile *archive;   /* that it was taken from, or NULL */
    const LinkFile *wanted_by; /* whose reference took it from there, or NULL */
    bool is_needed;            /* a shared library that the output will name in DT_NEEDED */
    bool is_indirect;          /* one that is not on the line, and that another needs */
} LoadedFile;

typedef struct {
    const char *name; /* after --wrap */
    LinkFile *referrer;
    /* A library that has it and is not on the line, or an object whose definition stays local. */
    const LinkFile *unusable_definer;
    bool is_hidden; /* the reference is, so no shared library can satisfy it */
    bool is_fatal;  /* otherwise it is left to the loader */
} UndefinedSymbol;

typedef struct {
    const char *name;
    LinkFile *first, *second;
} DuplicateSymbol;

typedef struct {
    VEC(LoadedFile) loaded;
    VEC(UndefinedSymbol) undefined; /* once for each file that refers to it */
    VEC(DuplicateSymbol) duplicates;
    Strings absent_libraries; /* the sonames in DT_NEEDED that it looked for in vain */
    const char *unmodelled;   /* as in LinkJob, but also by what the inputs hold */
    bool is_refused;
} Resolution;

/*
 * The result lives in ARENA. Unless OUTPUT is NULL, the provided file there becomes what the link
 * makes, with its dynamic symbols and needed libraries, for as long as ARENA lives.
 */
Resolution linker_resolve(Linker *linker, Arena *arena, const LinkJob *job, LinkFile *output);
