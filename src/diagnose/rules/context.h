/* Helpers for the rules: queries about a fault and its evidence, and common phrases and fixes. */
#pragma once

#include "diagnose/rules/rule.h"

RuleContext rule_context_of(Arena *arena, const Evidence *evidence);

/* Returns whether DEFINITION has exactly the name of the unresolved symbol. */
bool is_exact(const Fault *fault, const Definition *definition);
/* Returns whether a definition with a similar name could be the one that was meant. */
bool is_candidate(const Definition *definition);
/*
 * Rules that match similar names skip libc and libm: these define almost every short name, and
 * their headers never get the linkage wrong.
 */
bool is_in_c_library(const Definition *definition);
/* Returns the first usable definition of the exact name that is, or is not, IN_SCOPE; or NULL. */
const Definition *exact_definition(const Fault *fault, bool in_scope);
/* Returns a definition that differs only in the ABI of the C++ standard library, or NULL. */
const Definition *definition_with_other_abi(Arena *arena, const Fault *fault);

/* Returns the object or library in scope that contains the reference, or NULL. */
const Binary *referrer_binary(const RuleContext *context, const Fault *fault);
/*
 * Returns the object or library in scope that a message calls FILE, or NULL. FILE may be NULL, and
 * may lack its directory.
 */
const Binary *object_named(const RuleContext *context, const char *file);
/* Returns whether the reference is in a shared library, judging by its file name. */
bool is_used_by_library(const Fault *fault);
/* Returns whether the reference is in a shared library, and DEFINITION is not exported. */
bool is_hidden_from_referrer(const RuleContext *context, const Fault *fault,
                             const Definition *definition);
/* Returns whether VERSION is a version node of glibc or libstdc++. */
bool is_system_version(const char *version);
/* Returns whether BINARY, which may be NULL, has a symbol that matches one of the PATTERNS. */
bool binary_mentions(const Binary *binary, const char *patterns);

/*
 * Returns where SITE is in the source of the binary at PATH, or NULL. NAME may be NULL for
 * SITE_FILE.
 */
const char *site_in(const RuleContext *context, const char *path, const SymbolName *name,
                    Site site);
/*
 * The next four return names for use in sentences, and never NULL. This one names the file that
 * contains the reference.
 */
const char *referrer_name(const Fault *fault);
/* Names the target that is linked from that file, or else the file itself. */
const char *target_name(const Fault *fault);
/* These name the SITE in the source of the reference, and in the source of a definition. */
const char *referrer_source(const RuleContext *context, const Fault *fault, Site site);
const char *definer_source(const RuleContext *context, const Definition *definition, Site site);

/* Returns the headline for a compile error. */
const char *will_not_compile(Arena *arena, const Fault *fault);

/* Returns a fix with this TEXT that points at PLACE, which is "file" or "file:line". */
Fix fix_in_source(Arena *arena, const char *place, const char *text);
/* Returns a FIX_LINK_LIBRARY. If the fault occurs at run time, it targets the failing file. */
Fix fix_by_linking(const Fault *fault, const char *name, Strings words);

/* Returns the conclusion that the library WORD has the symbol, but comes before the reference. */
Conclusion library_out_of_order(const RuleContext *context, const Fault *fault, const char *word);

#define LOCAL_STUBS_ADVICE                                                                         \
    "compile with nvcc -static-global-template-stub=false, or launch each kernel template from the file that instantiates it"
