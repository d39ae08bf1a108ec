/*
 * From unresolved symbols and the messages of tools to their causes and fixes. One set of rules
 * serves every command: a check says what it knows in the Evidence, and reports what comes back.
 */
#pragma once

#include "binary/binary.h"
#include "core/engine.h"
#include "diagnose/diagnostic.h"
#include "diagnose/link_evidence.h"
#include "diagnose/logged_link.h"
#include "diagnose/spelling.h"
#include "report/report.h"
#include "system/toolkit.h"

typedef enum { STORAGE_EXTERNAL, STORAGE_INLINE, STORAGE_STATIC } Storage;

/* A definition in the text of a source that is built, of which the binaries show no trace. */
typedef struct {
    const char *place; /* "file:line" */
    Storage storage;
    const char *stripped_library; /* that the source went into; or NULL */
} BuiltDefinition;

/* Why a definition that a check knows of is out of reach. Beside each: `path`, then `other`. */
typedef enum {
    PROVIDER_UNKNOWN,
    PROVIDER_UNLINKED_SOURCE,  /* a source that is not built, or not linked */
    PROVIDER_UNLISTED_SOURCE,  /* a source; the kind of build file that omits it: "Makefile.am" */
    PROVIDER_DISABLED_SOURCE,  /* a source; the build file that has it under a false condition */
    PROVIDER_EXCLUDED_SOURCE,  /* a source; its component, which the user's no-build list names */
    PROVIDER_COMPILED_OUT,     /* a source that is built, in which an #if drops the definition */
    PROVIDER_UNLINKED_LIBRARY, /* a shared library that the project builds */
    PROVIDER_INDIRECT_LIBRARY, /* the same, which Libtool does not pass on from another library */
    PROVIDER_UNLINKED_ARCHIVE, /* a static or convenience library that the project builds */
    PROVIDER_OTHER_TARGET,     /* a source; the program or plugin that it goes into, or NULL */
    PROVIDER_IN_C,             /* a source that gives it C linkage, while the caller is C++ */
    PROVIDER_IN_CXX,           /* the other way round */
    PROVIDER_DECLARED_ONLY,    /* none: the project declares the name, and defines it nowhere */
    PROVIDER_DROPPED,          /* a library whose earlier release had it; its successor, or NULL */
} ProviderState;

/* Paths are as a report should show them: in a project, from the top of its tree. */
typedef struct {
    ProviderState state;
    const char *path, *other;
} Provider;

/* A need that has no offer in its scope. All but the name is optional. */
typedef struct {
    const char *name;    /* raw; from a log, as the log spells it */
    const char *version; /* the version node asked for */
    const char *file;    /* the source or binary that holds the reference */
    unsigned line;
    /* Where a source uses it, if FILE is a binary and that is known. Findings then point there. */
    const char *use_file;
    unsigned use_line;
    const char *object, *source; /* the two forms of that file, as far as a log shows them */
    const char *component;
    const char *target; /* what is linked or loaded; those of two targets never share a finding */
    Stage fails_at;     /* if it differs from the evidence's; a finding takes the earliest */
    bool is_hidden;     /* the reference is, so no shared library can satisfy it */
    Provider provider;
    const char *unbuilt_source;
    const BuiltDefinition *built;
    const void *origin; /* the check's own record of it */
} UnresolvedSymbol;

typedef VEC(UnresolvedSymbol) UnresolvedSymbols;

/* One cause, and the unresolved symbols or the messages that it explains. */
typedef struct {
    Finding finding; /* finished */
    UnresolvedSymbols undefs;
    const Diagnostic *diagnostic; /* the first, if it explains messages */
    const Binary *provider;       /* the binary that has what is needed, or NULL */
    const char *library;          /* the NAME of a -lNAME that is lacking or wrong, or NULL */
    bool is_tentative; /* it rests on a likeness, which an exact definition elsewhere overrules */
} Diagnosis;

typedef VEC(Diagnosis) Diagnoses;

/* What only a check can say of a diagnosis. A member that is left out changes nothing. */
typedef struct {
    const char *message; /* the headline: what will fail */
    const char *when;
    Strings details;      /* more that the check has seen, such as the places searched */
    const char *hint;     /* on how to run the check itself; it follows the fixes */
    bool is_unproved;     /* the finding is only likely */
    bool may_be_harmless; /* it is a warning */
} FindingOverrides;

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
    Binaries in_scope;   /* what the link or the process has */
    Binaries at_hand;    /* libraries and objects that exist, and that it does not have */
    Certainty certainty; /* CERTAINTY_PROVED also says that the fault is on this machine */
    Stage fails_at;

    /* The rest is optional. */
    const LinkEvidence *link; /* of a link that has failed here */
    Strings linked;           /* the NAME of each library that a log shows on the link line */
    const LoggedLink *logged; /* all else that it shows of the link */
    Strings defined_in_text;  /* more names that a misspelled one may have meant */
    bool is_predicted; /* no tool has run: each message is one that the planned build will die of */
    const char *build_command; /* that starts it, or NULL */
    const Toolkit *toolkit;    /* that the user has named, which is searched before any other */
    const char *cuda_release;  /* of the toolkit in use: "13.0" */
    Strings gpu_architectures; /* those that the nvcc in question builds for */
    Strings requested_architectures; /* those that its command asks for */
    Strings configure_args;          /* of the tree, which may name folders */
    const char *architecture_flag;   /* with which the project's configure picks only those */

    /* That SITE of NAME in the source of the binary at PATH, as "file" or "file:line"; or NULL. */
    const char *(*locate)(void *data, const char *path, const Spelling *name, Site site);
    void *locate_data;

    /*
     * Says where in the build FIX belongs and how it is spelled there: sets its target, and may
     * respell its name, value and words. UNDEF is NULL for the fix of a message.
     */
    void (*place_fix)(void *data, const UnresolvedSymbol *undef, Fix *fix);
    FindingOverrides (*describe)(void *data, const Diagnosis *diagnosis);
    void *data; /* for those two */
} Evidence;

/*
 * Symbols of one target and component with the same cause and reason share a diagnosis, each name
 * once. Its file is that of the first. A call makes one pass over the names of all the binaries,
 * and leaves only its result in the context's arena.
 */
Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs);

/*
 * The same for all messages but those of unresolved_symbols_in(). A library that was not found is
 * looked for in the CUDA toolkit and the system's folders; nothing is run.
 */
Diagnoses diagnose_messages(const Evidence *evidence, const Diagnostics *diagnostics);

/*
 * The symbols that the host linker or the loader misses, unless another message accounts for them.
 * The origin of each is its Diagnostic.
 */
UnresolvedSymbols unresolved_symbols_in(Arena *arena, const Diagnostics *diagnostics);
