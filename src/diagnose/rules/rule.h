/*
 * The interface of the diagnosis rules. Private to src/diagnose.
 *
 * A rule is a function that examines one Fault. It returns a Conclusion, which gives the cause and
 * the fixes, or NO_CONCLUSION if it does not apply. Each file of rules ends in a table with one row
 * for each rule:
 *
 *     RULE(kind, function, basis, conditions)
 *     RULE_FOR(kind, subjects, function, basis, conditions)
 *
 *   kind        the DiagnosticKind of the faults that it examines, without DIAGNOSTIC_
 *   subjects    space-separated shell patterns, one of which Fault.subject must match
 *   basis       the Basis of its conclusion, without BASIS_
 *   conditions  flags such as WITH_LOG | WHEN_BUILDING, all of which must hold; or ALWAYS
 *
 * If several rules apply, the one with the strongest basis wins, so the order of rows and files
 * does not matter. Two rules with the same basis must never apply to the same fault. A build with
 * -DCHECK_RULES stops if they do.
 *
 * To add a rule, write a function that is named after what it detects, and add its row to the table
 * of the file for its topic. A new file must also be listed in tables.h and local.mk. For example:
 *
 *     static Conclusion rule_missing_profiler(const RuleContext *context, const Fault *fault)
 *     {
 *         if (exact_definition(fault, true))
 *             return NO_CONCLUSION;
 *         return (Conclusion){
 *             CAUSE_MISSING_LIBRARY,
 *             .why = str_format(context->arena, "the profiler defines %s", fault->them),
 *             .fix.text = "link with -lprof"};
 *     }
 *
 *     RULE_FOR(UNDEFINED, "prof_*", rule_missing_profiler, RESERVED_NAME, WHEN_BUILDING),
 *
 * A rule may run more than once for a fault, so its result must not depend on that. It allocates in
 * context->arena. context.h has the common helpers. A message whose cause and fix are always the
 * same needs no rule, only a row in one of the tables of messages/known_failures.h.
 */
#pragma once

#include "base/map.h"
#include "diagnose/evidence.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

/* A definition whose name is the same as that of an unresolved symbol, or similar to it. */
typedef struct {
    SymbolName name;
    const Symbol *symbol;
    const Binary *binary; /* the object, archive or library, as the Evidence lists it */
    const Binary *object; /* the archive member that has the definition, or else BINARY */
    bool is_in_scope;     /* BINARY is part of the link or the process */
    bool is_usable;       /* neither local, nor hidden inside a shared library */
} Definition;

typedef VEC(Definition) Definitions;

typedef struct LoadFault LoadFault;

/* One thing that went wrong: an unresolved symbol, a tool's message, or a failure to load. */
typedef struct {
    DiagnosticKind kind; /* DIAGNOSTIC_UNDEFINED for every unresolved symbol */
    Stage fails_at;
    const char *subject; /* see DiagnosticKind; an unresolved symbol is demangled */
    const char *file;    /* where the finding points; this and the next two may be NULL or 0 */
    unsigned line;
    const char *component;

    /*
     * Exactly one of these is set: `undef` for DIAGNOSTIC_UNDEFINED, `load` if WITH_LOADER holds,
     * and `diagnostic` otherwise.
     */
    const UnresolvedSymbol *undef;
    const Diagnostic *diagnostic;
    const LoadFault *load;

    /* These are set only with `undef`. */
    SymbolName name;
    const KnownLibrary *library; /* the library that the name seems to belong to, or NULL */
    const ApiHistory *history;   /* the versions that have the name, or NULL */
    /*
     * The definitions with the same identifier, ignoring case, trailing underscores and suffixes
     * such as _v2. Those in scope come first. Libraries that are out of scope contribute only exact
     * matches.
     */
    const Definitions *similar;
    const char *nearest; /* a defined name with almost the same spelling, or NULL */

    /*
     * A finding may cover several symbols. A sentence refers to them with these words, rather than
     * by name, so that it is the same for all of them and they are grouped.
     */
    const char *them;  /* "it", "both" or "them" */
    const char *names; /* like `them`, but the symbol's name if there is only one */
} Fault;

typedef VEC(Fault) Faults;

/*
 * The result of a rule. Only `cause` and `why` are required, and `message` if the fault is a tool's
 * message. Texts are single lines without a full stop.
 *
 * Faults share one finding if their conclusions have the same `key`. The default key is `why` for a
 * symbol, and `message` for a tool's message. The finding takes its headline and reason from the
 * first fault, and collects the details and fixes of all.
 */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading */
    Cause cause;
    const char *message; /* the headline; for a symbol, NULL gives a standard one */
    const char *why;     /* the reason; NULL means that the rule does not apply */
    const char *detail;  /* a line of supporting evidence */
    Strings more_details;
    const char *key;
    Fix fix, other_fix; /* the second is shown as an alternative */
    /* A fix by a configure flag. If it is set, it comes first and `fix` becomes an alternative. */
    Fix configure_fix;
    const char *root;   /* findings with the same root are merged later; see Finding */
    const char *symbol; /* for a message, the symbol to list in the finding */
    const char *file;   /* replaces Fault.file, if the binaries identify the file better */
    Severity severity;  /* an error by default */
    /* These three are passed on to the check; see Diagnosis. */
    const Binary *provider;
    const char *library;
    bool is_tentative;
    bool is_default;       /* no reason was found, so look for a misspelled name */
    bool is_from_text;     /* based on source text, so the finding is only likely */
    bool is_about_library; /* `fix` changes which library is used, and not the referring file */
    bool is_about_machine; /* the fault is this machine's, so the finding names no component */
    bool suits_installed;  /* the fixes need no source, so installed.c leaves them unchanged */
    /*
     * The CUDA versions that avoid the fault: at least `cuda_from`, and less than `cuda_before`. If
     * either is set and such a toolkit is installed, a fix suggests it.
     */
    const char *cuda_from, *cuda_before;
} Conclusion;

#define NO_CONCLUSION ((Conclusion){0})

/* The evidence that a conclusion rests on, from the strongest to the weakest. */
typedef enum {
    BASIS_REFERENCE,       /* the reference or file is of a kind that can never be resolved */
    BASIS_BUILD,           /* the check has seen the whole build, or has modelled the loader */
    BASIS_RESERVED_NAME,   /* only one tool or product generates such a name */
    BASIS_RELEASES,        /* the tables of history.h say which versions have the name */
    BASIS_PACKAGE,         /* the referring file came from a vendor or a package */
    BASIS_VERSION,         /* the symbol's version node */
    BASIS_LINKED_FILE,     /* a file that is part of the link or the process */
    BASIS_OTHER_FILE,      /* a file that exists, but is not used */
    BASIS_ABI_VARIANT,     /* a definition whose name differs only in what a compiler adds */
    BASIS_SAME_NAME,       /* a definition with other parameters, or another language's spelling */
    BASIS_EARLIER_RELEASE, /* the check has seen an earlier version that had the name */
    BASIS_OTHER_SCOPE,     /* a definition in another namespace or class */
    BASIS_SOURCE_TEXT,     /* a definition in the text of a source */
    BASIS_NAME,            /* what the name or the message implies by itself */
    BASIS_HEURISTIC,       /* the most common cause for such a name */
    BASIS_OMITTED_SOURCE,  /* a log shows a source that is compiled, but not linked */
    BASIS_LINK_ORDER,      /* a log shows an unknown library before the reference */
    BASIS_LANGUAGES,       /* a log shows sources in two languages */
    BASIS_DEFAULT,         /* no evidence: the general advice for this kind of fault */
} Basis;

/* The conditions under which a rule runs. The rule may rely on them without checking. */
enum {
    ALWAYS = 0,
    WITH_BINARIES = 1 << 0, /* Evidence.in_scope is not empty */
    WITHOUT_BINARIES = 1 << 1,
    WITH_LINK = 1 << 2,     /* Evidence.link is set */
    WITH_LOG = 1 << 3,      /* Evidence.logged is set */
    WITH_LOADER = 1 << 4,   /* Fault.load is set */
    WITH_MESSAGE = 1 << 5,  /* Fault.diagnostic is set */
    WHEN_BUILDING = 1 << 6, /* the fault occurs while configuring or building */
    WHEN_RUNNING = 1 << 7,  /* it occurs at load time, or in a call */
    IN_COMPONENT = 1 << 8,  /* Fault.component is set */
    OUTSIDE_COMPONENTS = 1 << 9,
    /* These hold only for unresolved symbols. */
    OF_KNOWN_LIBRARY = 1 << 10, /* Fault.library is set */
    OF_UNKNOWN_LIBRARY = 1 << 11,
    HAS_VERSION = 1 << 12,     /* the reference has a version node */
    USED_BY_LIBRARY = 1 << 13, /* the reference is in a shared library */
};

typedef struct RuleContext RuleContext;
typedef Conclusion RuleFunction(const RuleContext *context, const Fault *fault);

typedef struct {
    DiagnosticKind kind;
    RuleFunction *conclude;
    Basis basis;
    unsigned conditions;
    const char *subjects; /* NULL matches every subject */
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

/* Caches that are filled in when a rule first needs them. */
typedef struct LocalMachine LocalMachine;
typedef struct {
    bool is_read;
    Binaries cubins, cubins_out_of_scope; /* one for each object with relocatable device code */
    Map owners; /* path of a cubin out of scope -> its object or archive */
} DeviceCode;

typedef struct LoggedFileIndex LoggedFileIndex;

/* What is common to all the faults that are diagnosed together. */
struct RuleContext {
    Arena *arena; /* freed when the diagnosis returns */
    const Evidence *evidence;
    bool has_binaries;
    Binaries objects;  /* the binaries in scope, with each archive replaced by its members */
    Map by_path;       /* path -> binary, for those and for the archives */
    Strings linked;    /* the NAME of every library in scope */
    const Binary *mpi; /* the MPI library in scope, or NULL */
    LocalMachine *local;
    DeviceCode *device_code;
    /*
     * Runs all rules on a fault that a rule has derived from its own. It is NULL except for
     * messages. Only device.c uses it.
     */
    RuleFunction *run_all_rules;
    const Diagnostics *diagnostics; /* all the messages, if the faults are messages */

    /* The rest is set only for unresolved symbols. */
    Strings unlinked; /* known libraries of which even long-standing names are unresolved */
    /*
     * Both map the NAME of a library to an ApiHistory pointer: that of its newest unresolved name,
     * and that of an unresolved name that it has removed.
     */
    Map newest_needed, outdated;
    bool has_stale_device_link; /* a device link refers to code that no object has */
    bool all_use_new_abi;       /* every unresolved symbol mentions libstdc++'s C++11 ABI */
    const LoggedFileIndex *logged_files; /* NULL without a log */
};
