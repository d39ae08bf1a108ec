/*
 * The input and the output of the diagnosis: what a check knows about a failure, and the diagnoses
 * that it gets back.
 */
#pragma once

#include "binary/binary.h"
#include "core/engine.h"
#include "diagnose/link_evidence.h"
#include "diagnose/logged_link.h"
#include "diagnose/messages/diagnostic.h"
#include "diagnose/symbol_name.h"
#include "report/report.h"
#include "system/toolkit.h"

typedef enum { STORAGE_EXTERNAL, STORAGE_INLINE, STORAGE_STATIC } Storage;

/* A definition that appears in the text of a compiled source, but in none of the binaries. */
typedef struct {
    const char *place; /* "file:line" */
    Storage storage;
    /* the stripped library that the source was linked into, or NULL */
    const char *stripped_library;
} BuiltDefinition;

/*
 * Why a definition that the check has located is not linked. The comments give the meaning of
 * Provider.path and, after a semicolon, of Provider.other.
 */
typedef enum {
    PROVIDER_UNKNOWN,
    PROVIDER_UNLINKED_SOURCE, /* a source that is not built, or not linked */
    PROVIDER_UNLISTED_SOURCE, /* a source; the kind of build file that omits it: "Makefile.am" */
    PROVIDER_DISABLED_SOURCE, /* a source; the build file that has it under a false condition */
    PROVIDER_EXCLUDED_SOURCE, /* a source; its component, which is on the user's no-build list */
    PROVIDER_COMPILED_OUT,    /* a compiled source in which an #if excludes the definition */
    PROVIDER_OTHER_TARGET,    /* a source; the program or plugin that it is built for, or NULL */
    PROVIDER_IN_C,            /* a source that gives it C linkage, while the caller is C++ */
    PROVIDER_IN_CXX,          /* a source that gives it C++ linkage, while the caller is C */
    PROVIDER_DECLARED_ONLY,   /* no path: the project declares the name but never defines it */
    PROVIDER_DROPPED,         /* a library whose earlier version had it; the new name, or NULL */
} ProviderState;

/* Where the definition is. Paths are shown as they are, so a project's are relative to its top. */
typedef struct {
    ProviderState state;
    const char *path, *other;
} Provider;

/* A reference that nothing in scope defines. Every member but the name is optional. */
typedef struct {
    const char *name;    /* mangled, unless it comes from a log that shows it demangled */
    const char *version; /* the symbol version that the reference requires */
    const char *file;    /* the source or binary that contains the reference */
    unsigned line;
    /* The place of the use in a source, if FILE is a binary. The finding then points there. */
    const char *use_file;
    unsigned use_line;
    const char *object, *source; /* FILE's object and its source, if a log shows them */
    const char *component;
    const char *target; /* the file being linked or loaded; a finding never spans two targets */
    Stage fails_at;     /* overrides Evidence.fails_at; a finding gets the earliest */
    bool is_hidden;     /* a hidden reference, which no shared library can satisfy */
    Provider provider;
    const BuiltDefinition *built;
    const void *origin; /* the check's own record of the symbol, for its callbacks */
} UnresolvedSymbol;

typedef VEC(UnresolvedSymbol) UnresolvedSymbols;

/* One cause, and the unresolved symbols or the messages that it explains. */
typedef struct {
    Finding finding; /* ready to be added to a report */
    UnresolvedSymbols undefs;
    const Diagnostic *diagnostic; /* the first message that it explains, or NULL */
    const Binary *provider;       /* the binary that has the definition, or NULL */
    const char *library;          /* the NAME of a -lNAME that is missing or wrong, or NULL */
    bool is_tentative; /* based on a similar name; an exact definition elsewhere takes precedence */
} Diagnosis;

typedef VEC(Diagnosis) Diagnoses;

/* Changes that a check makes to a finding. A member that is zero changes nothing. */
typedef struct {
    const char *message; /* the headline, which says what will fail */
    const char *when;
    Strings details;      /* further details, such as the directories that were searched */
    const char *hint;     /* advice on running the check itself, shown after the fixes */
    bool is_unproved;     /* lowers the confidence to likely */
    bool may_be_harmless; /* lowers an error to a warning */
} FindingOverrides;

/* The place in a source that a fix refers to. A declaration or definition may be in a header. */
typedef enum {
    SITE_FILE, /* the source to recompile, without a line number */
    SITE_USE,
    SITE_DECLARATION,
    SITE_DEFINING_FILE,
    SITE_DEFINITION,
} Site;

/*
 * Everything that a check knows, for the rules to use. The less there is, the more general the
 * diagnosis: without any binaries, as for a log, the rules go by the names alone.
 */
typedef struct {
    const Context *context;
    Engine *engine;
    Binaries in_scope;     /* the binaries that are part of the link or the process */
    Binaries out_of_scope; /* libraries and objects that exist, but are not part of it */
    Certainty certainty;   /* CERTAINTY_PROVED also means that the fault occurred on this machine */
    Stage fails_at;

    /* The rest is optional. */
    const LinkEvidence *link; /* the failed link, if it ran on this machine */
    Strings linked;           /* the NAME of each library that a log shows on the link line */
    const LoggedLink *logged; /* everything else that a log shows of the link */
    Strings defined_in_text;  /* names defined in sources, as candidates for a misspelled name */
    /* no tool has run; each message is an error that the build would stop with */
    bool is_predicted;
    const char *build_command;       /* the command that starts the build */
    const Toolkit *toolkit;          /* the toolkit that the user named, which is searched first */
    const char *cuda_release;        /* the version of the toolkit in use: "13.0" */
    Strings gpu_architectures;       /* the architectures that the nvcc in use supports */
    Strings requested_architectures; /* the architectures on the failed command line */
    Strings configure_args;        /* the tree's configure arguments, which may name directories */
    const char *architecture_flag; /* a configure flag that selects only supported architectures */

    /*
     * Returns where the SITE of NAME is in the source of the binary at PATH, as "file" or
     * "file:line". Returns NULL if that is not known.
     */
    const char *(*locate)(void *data, const char *path, const SymbolName *name, Site site);
    void *locate_data;

    /*
     * Adapts FIX to the project's build files: sets its target, and may change its name, value and
     * words. UNDEF is NULL if the fix is for a message.
     */
    void (*place_fix)(void *data, const UnresolvedSymbol *undef, Fix *fix);
    /* Called once for each finished diagnosis. */
    FindingOverrides (*describe)(void *data, const Diagnosis *diagnosis);
    void *data; /* passed to place_fix and describe */
} Evidence;
