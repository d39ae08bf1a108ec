/* From symbols that nothing resolves to their causes and fixes. One diagnosis serves all commands.
 */
#pragma once

#include "binary/binary.h"
#include "core/engine.h"
#include "diagnose/spelling.h"
#include "report/report.h"

typedef enum { STORAGE_EXTERNAL, STORAGE_INLINE, STORAGE_STATIC } Storage;

/* A definition in the text of a source that is built, of which the binaries show no trace. */
typedef struct {
    const char *place; /* "file:line" */
    Storage storage;
    const char *stripped_library; /* that the source went into; or NULL */
} BuiltDefinition;

/* A need that has no offer in its scope. */
typedef struct {
    const char *name;      /* raw; from a log, as the log spells it */
    const char *version;   /* the version node asked for, or NULL */
    const char *file;      /* the source or binary that holds the reference, or NULL */
    unsigned line;         /* 0 if unknown */
    const char *component; /* or NULL */
    /* One of the project's own sources that defines it and is not built or not linked, or NULL. */
    const char *unbuilt_source;
    const BuiltDefinition *built; /* or NULL */
} UnresolvedSymbol;

typedef VEC(UnresolvedSymbol) UnresolvedSymbols;
typedef VEC(const Binary *) Binaries;

/* What a fix points at. A declaration or a definition may lie in a header. */
typedef enum {
    SITE_FILE, /* the source to compile again, with no line */
    SITE_USE,
    SITE_DECLARATION,
    SITE_DEFINING_FILE,
    SITE_DEFINITION,
} Site;

/* What the rules may look at. With no binaries at all, as from a log, they go by the names. */
typedef struct {
    const Context *context;
    Engine *engine;
    Binaries in_scope; /* what the link or the process has */
    Binaries at_hand;  /* libraries and objects that exist, and that it does not have */
    Certainty certainty;
    Stage fails_at;

    /* The rest is optional. */
    Strings linked;          /* the NAME of each library that a log shows on the link line */
    Strings defined_in_text; /* more names that a misspelled one may have meant */
    /* That SITE of NAME in the source of the binary at PATH, as "file" or "file:line"; or NULL. */
    const char *(*locate)(void *data, const char *path, const Spelling *name, Site site);
    void *locate_data;
} Evidence;

/* One cause, and the unresolved symbols that it explains. */
typedef struct {
    Finding finding; /* complete; callers adjust it to their setting, then report_add() it */
    UnresolvedSymbols undefs;
    const Binary *provider; /* the binary that has what is needed, or NULL */
    const char *library;    /* the NAME of a -lNAME that would mend it, or NULL */
    bool is_tentative; /* it rests on a likeness, which an exact definition elsewhere overrules */
} Diagnosis;

typedef VEC(Diagnosis) Diagnoses;

/*
 * UnresolvedSymbols of one component with the same cause and reason share a diagnosis, each name
 * once. Its file is that of the first. A call makes one pass over the names of all the binaries.
 */
Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs);
