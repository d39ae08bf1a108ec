/*
 * A rule looks at one unresolved symbol or one message, and draws a conclusion or passes. Private
 * to src/diagnose.
 */
#pragma once

#include "base/map.h"
#include "diagnose/libraries.h"
#include "diagnose/rules/definitions.h"

/* In a conclusion's texts: becomes "it", "both" or "them", once the number of names is known. */
#define THEM "\x01"
/* Likewise: the name if there is only one, else "them". */
#define NAMES "\x03"
/* In its detail: starts another. */
#define NEXT_DETAIL "\x02"

/* Both are read when a rule first asks. */
typedef struct LocalLibraries LocalLibraries;
typedef struct DeviceCode DeviceCode;

typedef struct LoggedFileIndex LoggedFileIndex;

/* What holds for all the symbols or messages of one call. */
typedef struct {
    Arena *arena; /* for the call alone */
    const Evidence *evidence;
    bool has_binaries;
    Binaries holders;  /* those in scope, with each archive's members in its place */
    Map by_path;       /* the same, and the archives */
    Strings linked;    /* the NAME of every library in scope */
    const Binary *mpi; /* the MPI library in scope, or NULL */
    LocalLibraries *local;
    DeviceCode *device_code;

    /* Known libraries whose long-standing names are unresolved, and that are thus wholly absent. */
    Strings absent;
    /* By the NAME of a library, the ApiHistory of its newest unresolved name, and of a removed one.
     */
    Map newest_needed, outdated;
    bool has_stale_device_link; /* a device link refers to code that no object has */
    bool all_use_new_abi;       /* every unresolved symbol mentions libstdc++'s C++11 ABI */
    const LoggedFileIndex *logged_files; /* NULL without a log */
    const Diagnostics *diagnostics;
} Premises;

/* Like conclusions share a finding, which gathers their details and fixes. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading */
    Cause cause;
    const char *message; /* the headline; for symbols, one is made if this is NULL */
    const char *why;     /* NULL if the rule does not apply */
    const char *detail;
    const char *key;    /* what like conclusions have in common, if not the message or the why */
    Fix fix, other_fix; /* the second is an alternative to the first */
    const char *symbol; /* of a message, to list in the finding */
    const char *file;   /* with the reference, where the binaries tell it better than the message */
    Severity severity;
    const Binary *provider;
    const char *library;
    bool is_tentative;
    bool is_from_text; /* of a source, so that it is only likely */
    bool
        is_about_library; /* its first fix changes which library is used, and not the user's file */
    bool suits_installed; /* both of its fixes can be followed without the user's source */
    /* Only a toolkit from the first of these releases up to the second will do. Either may be NULL.
     */
    const char *cuda_from, *cuda_before;
} Conclusion;

#define NO_CONCLUSION ((Conclusion){0})

typedef Conclusion SymbolRule(const Premises *premises, const Need *need);
typedef Conclusion MessageRule(const Premises *premises, const Diagnostic *diagnostic);

/* provider.c: the check knows where the definition is, or was. */
SymbolRule rule_provider, rule_dropped;
/* absent.c: the definition exists, and the link does not reach it. */
SymbolRule rule_device_link, rule_library_order, rule_at_hand, rule_known_library;
/* release.c: the definition belongs to another release or another toolchain. */
SymbolRule rule_version_node, rule_other_mpi, rule_other_cxx_library, rule_other_entry_point,
    rule_foreign_runtime, rule_retired;
/* api.c: the tables say which releases have the name. */
SymbolRule rule_api_change;
MessageRule rule_for_undeclared, rule_for_arguments;
/* installed.c: the file that needs it came in a package. */
SymbolRule rule_vendor_library, rule_pytorch_extension, rule_other_python,
    rule_older_system_library;
/* PATH may be NULL. */
bool is_installed(const Premises *premises, const char *path);
/* CONCLUSION, with fixes that need no source if its user is such a file. */
Conclusion for_installed_user(const Premises *premises, const Need *need, Conclusion conclusion);
/* hidden.c: the definition is in the link, but out of sight. */
SymbolRule rule_hidden_reference, rule_hidden, rule_hidden_and_stripped, rule_built_definition;
/* spelling.c and fortran.c: the definition is there, under another name. */
SymbolRule rule_cxx_abi, rule_architecture_namespace, rule_signature, rule_c_linkage,
    rule_other_scope, rule_by_look, rule_fortran_name;
/* names.c: there is nothing to go by but the name and its user. */
SymbolRule rule_mixed_open_mpi, rule_old_string_abi, rule_local_kernel_stub, rule_older_library,
    rule_own_component;
/* In a component that the log's own configure line leaves out, that is the reason for any fault. */
Conclusion unless_excluded(const Premises *premises, const char *component, Conclusion conclusion);
#define LOCAL_STUBS_ADVICE                                                                         \
    "compile with nvcc -static-global-template-stub=false, or launch each kernel template from the file that instantiates it"
/* logged.c: a log shows the commands. */
SymbolRule rule_logged_library, rule_logged_commands;
const LoggedFileIndex *logged_files_index(Arena *arena, const LoggedLink *link,
                                          size_t symbol_count);
/* fallback.c: gives each of NEEDS that has none a conclusion, with the nearest defined name. */
void conclude_the_rest(const Premises *premises, const Needs *needs, Conclusion *conclusions);

/* search.c: a file was not found, or is the wrong one. */
MessageRule rule_for_no_library, rule_for_no_input, rule_for_no_needed, rule_for_no_version,
    rule_for_skipped, rule_for_wrong_machine, rule_for_dso_missing, rule_for_two_releases,
    rule_for_no_component, rule_for_no_index;
/* code.c and duplicate.c: the objects were compiled in a way that cannot link. */
MessageRule rule_for_hidden, rule_for_not_pic, rule_for_overflow, rule_for_host_lto,
    rule_for_msvc_setting, rule_for_thread_local, rule_for_foreign, rule_for_duplicate;
/* device.c: the device link fails. */
MessageRule rule_for_undefined_device, rule_for_gpu_mismatch, rule_for_device_release,
    rule_for_no_device_input;
DeviceCode *device_code_create(Arena *arena);
/* flags.c and tool.c: a tool refuses its flags, its compiler, its GPU or a source. */
MessageRule rule_for_bad_flag, rule_for_bad_host_flag, rule_for_bad_input, rule_for_gpu_unsupported,
    rule_for_host_compiler, rule_for_system_header, rule_for_no_program, rule_for_compile_error,
    rule_for_known_failure;
/* cmake.c */
MessageRule rule_for_not_found_by_cmake;

/* Whether this undefined symbol is one that the MISSING library would have defined. */
bool follows_from_missing(Arena *arena, const Diagnostic *undefined, const Diagnostic *missing);

/* premises.c: what many rules ask. */
Premises premises_of(Arena *arena, const Evidence *evidence);

/* Whether it has the very name that is needed. */
bool is_exact(const Need *need, const Definition *definition);
/* Whether a definition under a similar name may be the one that was meant. */
bool is_candidate(const Definition *definition);
/* It has a function of almost any short name, and its headers never get the linkage wrong. */
bool is_in_c_library(const Definition *definition);
/* The first usable definition of the very name, in scope or at hand; or NULL. */
const Definition *exact_definition(const Need *need, bool in_scope);

/* The object or library in scope that holds the reference, or NULL. */
const Binary *referrer(const Premises *premises, const Need *need);
/* The same for a FILE that a message names, perhaps without its folder. */
const Binary *holder_called(const Premises *premises, const char *file);
bool is_used_by_library(const Need *need);
bool binary_mentions(const Binary *binary, const char *patterns);

/* That SITE in the source of the binary at PATH, or NULL. NAME may be NULL for SITE_FILE. */
const char *site_in(const Premises *premises, const char *path, const Spelling *name, Site site);
/* For texts: the file that holds the reference, and the sources of the two sides. */
const char *user_name(const Need *need);
const char *user_source(const Premises *premises, const Need *need, Site site);
const char *definer_source(const Premises *premises, const Definition *definition, Site site);

/* A fix in words for the source at PLACE, as those give it. */
Fix fix_in_source(Arena *arena, const char *place, const char *text);
/* A FIX_LINK_LIBRARY for the link, or for the file itself if that fails when it is loaded. */
Fix fix_by_linking(const Need *need, const char *name, Strings words);

/* local.c: the libraries of this machine's toolkits and system folders. */
LocalLibraries *local_libraries_create(Arena *arena, const Evidence *evidence);
/* The file that -lNAME would give there, or NULL. */
const char *local_library(LocalLibraries *local, const char *name);
/* A libNAME.so.N, or NULL. */
const char *local_release(LocalLibraries *local, const char *name);
/* The newest installed toolkit that has what CONCLUSION needs, or NULL. */
const Toolkit *local_toolkit_for(LocalLibraries *local, const Conclusion *conclusion);
/* Whether what is absent here was absent where the tool ran. */
bool local_is_conclusive(const LocalLibraries *local);
