/*
 * The one interface of the diagnosis. A rule looks at a fault, and draws a conclusion or declines.
 *
 * Each file of this folder ends in a table of its rules. A row names the kind of fault that the
 * rule is for, the conditions under which it is asked, and the basis that its answer rests on. The
 * answer with the strongest basis wins, so the order of the rows does not matter. Two rules with
 * the same basis must not both answer; a build with -DCHECK_RULES stops if they do.
 *
 * Private to src/diagnose.
 */
#pragma once

#include "base/map.h"
#include "diagnose/diagnose.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

/* A definition that may be the one that an unresolved symbol means. */
typedef struct {
    Spelling name;
    const Symbol *symbol;
    const Binary *binary; /* as the evidence lists it */
    const Binary *holder; /* the same, or its member */
    bool is_in_scope;
    bool is_usable; /* neither local, nor hidden inside a shared library */
} Definition;

typedef VEC(Definition) Definitions;

typedef struct LoadFault LoadFault;

/* One thing that has gone wrong: an unresolved symbol, a tool's message, or a failure to load. */
typedef struct {
    DiagnosticKind kind;
    Stage fails_at;
    const char *subject; /* as Diagnostic has it; a symbol is demangled */
    const char *file;    /* where the finding points; this and the next two may be NULL or 0 */
    unsigned line;
    const char *component;

    /* One of these three is set. */
    const UnresolvedSymbol *undef;
    const Diagnostic *diagnostic;
    const LoadFault *load;

    /* With `undef` only. */
    Spelling name;
    const KnownLibrary *library; /* whose API the name looks like, or NULL */
    const ApiHistory *history;   /* or NULL */
    /*
     * Those in scope first. They have the same identifier, but for letter case, trailing
     * underscores and an entry point's version. Libraries at hand give only exact matches.
     */
    const Definitions *alike;
    const char *nearest; /* a defined name that is spelled almost the same, or NULL */

    /* How a sentence refers to all the symbols of the finding that this fault is part of. */
    const char *them;  /* "it", "both" or "them" */
    const char *names; /* the name if there is only one, else "them" */
} Fault;

typedef VEC(Fault) Faults;

/* Like conclusions share a finding, which gathers their details and fixes. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading */
    Cause cause;
    const char *message; /* the headline; for symbols, one is made if this is NULL */
    const char *why;     /* NULL if the rule does not apply */
    const char *detail;
    Strings more_details;
    const char *key;    /* what like conclusions have in common, if not the message or the why */
    Fix fix, other_fix; /* the second is an alternative to the first */
    Fix configure_fix;  /* one that needs no edit, and so comes before those; they are then
                           alternatives */
    const char *root;   /* see Finding */
    const char *symbol; /* of a message, to list in the finding */
    const char *file;   /* with the reference, where the binaries tell it better than the message */
    Severity severity;
    const Binary *provider;
    const char *library;
    bool is_tentative;     /* see Diagnosis */
    bool is_default;       /* no rule has found a reason */
    bool is_from_text;     /* of a source, so that it is only likely */
    bool is_about_library; /* its first fix changes which library is used, not the user's file */
    bool is_about_machine; /* and so not about the component whose build has met it */
    bool suits_installed;  /* both of its fixes can be followed without the user's source */
    /* Only a toolkit from the first of these releases up to the second will do. Either may be NULL.
     */
    const char *cuda_from, *cuda_before;
} Conclusion;

#define NO_CONCLUSION ((Conclusion){0})

/* What an answer rests on, from the strongest to the weakest. */
typedef enum {
    BASIS_REFERENCE,       /* the reference is of a kind that no library can satisfy */
    BASIS_BUILD,           /* the check has seen the whole build, or has modelled the loader */
    BASIS_RESERVED_NAME,   /* only one tool or product makes such a name */
    BASIS_RELEASES,        /* the tables say which releases have the name */
    BASIS_PACKAGE,         /* others have built the file that needs it */
    BASIS_VERSION,         /* the symbol's version node */
    BASIS_LINKED_FILE,     /* a file of the link or the process */
    BASIS_OTHER_FILE,      /* a file that exists, and is not used */
    BASIS_ABI_VARIANT,     /* a definition whose name differs only in what a compiler adds */
    BASIS_SAME_NAME,       /* one with other parameters, or another language's spelling */
    BASIS_EARLIER_RELEASE, /* the check has seen a release that had the name */
    BASIS_OTHER_SCOPE,     /* a definition in another namespace or class */
    BASIS_SOURCE_TEXT,     /* a definition in the text of a source */
    BASIS_NAME,            /* what the name or the message says by itself */
    BASIS_LIKELIHOOD,      /* what such a name most often means */
    BASIS_OMITTED_SOURCE,  /* a log shows a source that is compiled, and not linked */
    BASIS_LINK_ORDER,      /* or an unknown library before the reference */
    BASIS_LANGUAGES,       /* or sources in two languages */
    BASIS_DEFAULT,
} Basis;

/* What a rule may require of a fault and its evidence. */
enum {
    ALWAYS = 0,
    WITH_BINARIES = 1 << 0, /* the files of the link or the process have been read */
    WITHOUT_BINARIES = 1 << 1,
    WITH_LINK = 1 << 2, /* see Evidence.link */
    WITH_LOG = 1 << 3,
    WITH_LOADER = 1 << 4, /* the fault comes from the loader's model */
    WITH_MESSAGE = 1 << 5,
    WHEN_BUILDING = 1 << 6, /* or configuring */
    WHEN_RUNNING = 1 << 7,
    IN_COMPONENT = 1 << 8,
    OUTSIDE_COMPONENTS = 1 << 9,
    /* These are for symbols. */
    OF_KNOWN_LIBRARY = 1 << 10,
    OF_UNKNOWN_LIBRARY = 1 << 11,
    HAS_VERSION = 1 << 12,
    USED_BY_LIBRARY = 1 << 13, /* a shared one */
};

typedef struct RuleContext RuleContext;
typedef Conclusion RuleFunction(const RuleContext *context, const Fault *fault);

typedef struct {
    DiagnosticKind kind;
    RuleFunction *conclude;
    Basis basis;
    unsigned conditions;  /* all of which must hold */
    const char *subjects; /* shell patterns, of which the fault's must match one; or NULL */
    const char *name;
} Rule;

typedef struct {
    const Rule *at;
    size_t len;
} RuleTable;

/* clang-format off */
#define RULE_FOR(kind, subjects, function, basis, conditions) \
    {DIAGNOSTIC_##kind, function, BASIS_##basis, conditions, subjects, #function}
#define RULE(kind, function, basis, conditions) RULE_FOR(kind, NULL, function, basis, conditions)
#define RULE_TABLE(array) {array, COUNT_OF(array)}
/* clang-format on */

/* These are read when a rule first asks. */
typedef struct LocalMachine LocalMachine;
typedef struct {
    bool is_read;
    Binaries cubins, cubins_at_hand; /* one for each object that has relocatable code */
    Map owners;                      /* the path of one at hand -> the object or archive */
} DeviceCode;

typedef struct LoggedFileIndex LoggedFileIndex;

/* What holds for all the faults of one call. */
struct RuleContext {
    Arena *arena; /* for the call alone */
    const Evidence *evidence;
    bool has_binaries;
    Binaries holders;  /* those in scope, with each archive's members in its place */
    Map by_path;       /* the same, and the archives */
    Strings linked;    /* the NAME of every library in scope */
    const Binary *mpi; /* the MPI library in scope, or NULL */
    LocalMachine *local;
    DeviceCode *device_code;
    RuleFunction *ask_all_rules;    /* about another fault, which a rule has derived from its own */
    const Diagnostics *diagnostics; /* all the messages, if the faults are messages */

    /* The rest is for symbols. */
    Strings absent; /* known libraries whose long-standing names are unresolved */
    /* By the NAME of a library, the ApiHistory of its newest unresolved name, and of a removed one.
     */
    Map newest_needed, outdated;
    bool has_stale_device_link; /* a device link refers to code that no object has */
    bool all_use_new_abi;       /* every unresolved symbol mentions libstdc++'s C++11 ABI */
    const LoggedFileIndex *logged_files; /* NULL without a log */
};
