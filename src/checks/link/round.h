/* One failed link: what the linker said, what we make of it, and the command to try next. */
#pragma once

#include "checks/link/nearby.h"
#include "diagnose/verdict.h"

typedef struct {
    Arena *arena;
    const Check *check;
    const Line *line;
    const Inputs *inputs;
    Nearby *nearby;
    Strings *moved; /* the libraries that earlier rounds moved to the end of the line */

    Diagnostics diagnostics; /* those that no examiner has accounted for yet */

    Findings findings;
    Line next;
    bool is_mended;      /* `next` differs */
    bool has_rearranged; /* if `next` has libraries out of order, that is our doing */
    bool is_guess;       /* if `next` fails, what it says is no fault of the user's */
} Round;

/* The examiners, in the order of their turns. These take the diagnostics that they account for. */
void examine_libraries(Round *round);   /* not found, or for another processor */
void examine_needed(Round *round);      /* a shared library's own libraries, not found */
void examine_device_code(Round *round); /* what the device linker lacks */
void examine_symbols(Round *round);     /* what the host linker lacks */
/* These come after round_add_verdicts(), and add what the inputs show to its findings. */
void examine_architectures(Round *round);
void examine_compiles(Round *round);
void examine_duplicates(Round *round);

/* Sets unbuilt_source or built, where one of the project's sources has a definition. */
void search_sources(const Round *round, UnresolvedSymbols *undefs);

/* Each changes the next command, where that can help. */
void mend_flags(Round *round);
void mend_symbols(Round *round, Diagnosis *diagnosis);
void mend_by_device_link(Round *round);

/* Removes the diagnostics of this kind, and returns them. */
Diagnostics round_take(Round *round, DiagnosticKind kind);
/* Adds an error that strikes at build time, and returns it to be filled in further. */
Finding *round_add(Round *round, Finding finding, const char *fix);
/* Adds the errors that the remaining diagnostics show by themselves. */
void round_add_verdicts(Round *round);
/* For diagnose() and verdicts(). The binaries are left to the caller. */
Evidence round_evidence(Round *round);

/* Those of CANDIDATES that the link could use, does not have, and does not make. */
void round_add_at_hand(const Round *round, Binaries candidates, Binaries *at_hand);
/* The fewest words that put LIBRARY, or an object, on the line. */
Strings round_words_for(const Round *round, const Binary *library);

/* Changes to the next command. */
void mend_append(Round *round, Strings words);
/* Adds an object or a source before the libraries, which it may need. */
void mend_add_object(Round *round, const char *path);
/* False if the user's own words do not have WORD. */
bool mend_replace(Round *round, const char *word, Strings words);
