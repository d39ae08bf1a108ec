/* What many rules ask about a fault and its evidence. */
#pragma once

#include "diagnose/rules/rule.h"

RuleContext rule_context_of(Arena *arena, const Evidence *evidence);

/* Whether it has the very name that is needed. */
bool is_exact(const Fault *fault, const Definition *definition);
/* Whether a definition under a similar name may be the one that was meant. */
bool is_candidate(const Definition *definition);
/* It has a function of almost any short name, and its headers never get the linkage wrong. */
bool is_in_c_library(const Definition *definition);
/* The first usable definition of the very name, in scope or at hand; or NULL. */
const Definition *exact_definition(const Fault *fault, bool in_scope);
/* One that differs only in the ABI of the C++ library that it was built for; or NULL. */
const Definition *definition_with_other_abi(Arena *arena, const Fault *fault);

/* The object or library in scope that holds the reference, or NULL. */
const Binary *referrer(const RuleContext *context, const Fault *fault);
/* The same for a FILE that a message names, perhaps without its folder. */
const Binary *holder_called(const RuleContext *context, const char *file);
bool is_used_by_library(const Fault *fault);
/* Whether a shared library needs it, and it is defined for the program alone. */
bool is_hidden_from_user(const RuleContext *context, const Fault *fault,
                         const Definition *definition);
/* Whether it is a version node of glibc or libstdc++. */
bool is_system_version(const char *version);
bool binary_mentions(const Binary *binary, const char *patterns);

/* That SITE in the source of the binary at PATH, or NULL. NAME may be NULL for SITE_FILE. */
const char *site_in(const RuleContext *context, const char *path, const Spelling *name, Site site);
/* For texts: the file that holds the reference, and the sources of the two sides. */
const char *user_name(const Fault *fault);
/* What is linked from that file, or else the file itself. */
const char *target_name(const Fault *fault);
const char *user_source(const RuleContext *context, const Fault *fault, Site site);
const char *definer_source(const RuleContext *context, const Definition *definition, Site site);

/* The headline for an error of a compiler. */
const char *will_not_compile(Arena *arena, const Fault *fault);

/* A fix in words for the source at PLACE, as those give it. */
Fix fix_in_source(Arena *arena, const char *place, const char *text);
/* A FIX_LINK_LIBRARY for the link, or for the file itself if that fails when it is loaded. */
Fix fix_by_linking(const Fault *fault, const char *name, Strings words);

/* The library that the link has as WORD defines the name, and comes too early. */
Conclusion library_out_of_order(const RuleContext *context, const Fault *fault, const char *word);

#define LOCAL_STUBS_ADVICE                                                                         \
    "compile with nvcc -static-global-template-stub=false, or launch each kernel template from the file that instantiates it"
