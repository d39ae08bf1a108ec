/* The rules that give an unresolved symbol its cause, and the words that they share. Private to
 * this folder.
 */
#pragma once

#include "diagnose/definitions.h"
#include "diagnose/libraries.h"

/* In a verdict's texts: becomes "it", "both" or "them", once the number of names is known. */
#define THEM "\x01"

/* What holds for all the unresolved symbols of one call. */
typedef struct {
    Arena *arena;
    const Evidence *evidence;
    bool has_binaries;
    Strings linked; /* the NAME of every library in scope */
    /* Known libraries whose long-standing names are left over, and that are thus wholly absent. */
    Strings absent;
    bool all_use_new_abi; /* every unresolved symbol mentions libstdc++'s C++11 ABI */
    const Binary *mpi;    /* the MPI library in scope, or NULL */
} Inquiry;

/* Needs with the same cause and `why` share a finding, which gathers their details and fixes. */
typedef struct {
    Cause cause;
    const char *why, *detail;
    const char *fix, *other_fix;
    const Binary *provider;
    const char *library;
    bool is_tentative;
} Verdict;

/* Each gives a verdict, or one without a `why` if it does not apply. */
typedef Verdict Rule(const Inquiry *inquiry, const Need *need);

/* rules_absent.c: the definition exists, and the link does not reach it. */
Rule rule_unbuilt_source, rule_device_link, rule_library_order, rule_at_hand, rule_known_library;
/* rules_release.c: the definition belongs to another release or another toolchain. */
Rule rule_version_node, rule_other_mpi, rule_other_cxx_library, rule_api_change,
    rule_other_entry_point, rule_foreign_runtime, rule_retired;
/* rules_hidden.c: the definition is in the link, but out of sight. */
Rule rule_hidden, rule_hidden_and_stripped, rule_built_definition;
/* rules_spelling.c and rules_fortran.c: the definition is there, under another name. */
Rule rule_cxx_abi, rule_signature, rule_c_linkage, rule_other_scope, rule_by_look,
    rule_fortran_name;

/* rules_last.c: gives each of NEEDS that has none a verdict, with the nearest defined name. */
void judge_the_rest(const Inquiry *inquiry, const Needs *needs, Verdict *verdicts);

#define NO_VERDICT ((Verdict){0})

/* Whether it has the very name that is needed. */
bool is_exact(const Need *need, const Definition *definition);
/* Whether a definition under a similar name may be the one that was meant. */
bool is_candidate(const Definition *definition);
/* It has a function of almost any short name, and its headers never get the linkage wrong. */
bool is_in_c_library(const Definition *definition);
/* The first usable definition of the very name, in scope or at hand; or NULL. */
const Definition *exact_definition(const Need *need, bool in_scope);
const KnownLibrary *need_library(const Need *need);

/* The object or library in scope that holds the reference, or NULL. */
const Binary *referrer(const Inquiry *inquiry, const Need *need);
bool is_used_by_library(const Need *need);
bool binary_mentions(const Binary *binary, const char *patterns);

/* For messages: the file that holds the reference, and the sources of the two sides. */
const char *user_name(const Need *need);
const char *user_source(const Inquiry *inquiry, const Need *need, Site site);
const char *definer_source(const Inquiry *inquiry, const Definition *definition, Site site);
/* "add WORDS to the link line", or its equivalent for a file that fails when it is loaded. */
const char *fix_by_linking(const Inquiry *inquiry, const Need *need, const char *words);
