/* What a command found. Checks fill a report in; the printers beside this file show it. */
#pragma once

#include "base/str.h"
#include "report/cause.h"
#include "report/fix.h"

#include <jansson.h>

enum { REPORT_SCHEMA = 1 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef enum {
    CERTAINTY_PROVED, /* from object code, or a real tool's answer */
    CERTAINTY_LIKELY, /* from text alone */
} Certainty;

/* When a fault strikes, earliest first. */
typedef enum { STAGE_NONE, STAGE_CONFIGURE, STAGE_BUILD, STAGE_LOAD, STAGE_CALL } Stage;

typedef enum {
    EXIT_CLEAN = 0,
    EXIT_FOUND_ERRORS = 1,
    EXIT_UNUSABLE = 2, /* wrong usage, or a named input that cannot be read */
    EXIT_INCOMPLETE = 3,
} ExitStatus;

typedef struct {
    const char *name;     /* raw, without a version */
    const char *readable; /* demangled; NULL if the name reads as it is */
    const char *file;     /* where it is used; may be NULL */
    unsigned line;        /* 0 if unknown */
} Reference;

typedef VEC(Reference) References;

/* Every text is one line without a full stop, and all but the message may be NULL. */
typedef struct {
    Severity severity;
    Cause cause;
    Certainty certainty;
    Stage fails_at;
    const char *component;
    const char *file; /* the one that holds the bad reference */
    unsigned line;
    bool is_in_baseline;
    bool is_from_compiler; /* which has refused FILE */
    const char *source; /* absolute: FILE, or what it was compiled from; NULL if not looked for */
    /* Of a note: the missing library that hides an error, until a baseline has that library. */
    const char *masked_by;
    const char *message;   /* the headline: "component pml-bfo will not link" */
    References references; /* one for each name */
    Strings other_files;   /* those that have the same fault */
    References repeats;    /* their uses of names that are in REFERENCES already */
    const char *why;
    const char *when; /* what goes on at that stage: "linking ompi_info against libmpi.so" */
    Strings details;  /* further evidence, such as the places searched */
    Fixes fixes;
    const char *root; /* what findings of one cause have in common if one change mends them all */
    Strings affected; /* the other steps that fail for it: "linking app" */
    const char *references_label; /* in a text report, if "needs" would be wrong */
    const char *id;               /* given when the report is complete */
    const char *why_unpatched;    /* if a patch was made, and does not fix it */
} Finding;

typedef VEC(Finding) Findings;

typedef struct {
    const char *what, *why;
} Unchecked;

/* A row of the table that opens a text report. */
typedef struct {
    const char *label, *text;
} Fact;

/* Not for sharing between threads. Its texts are borrowed, and must live as long as its arena. */
typedef struct {
    Arena *arena;
    Strings roots; /* the folders and packages that were named, normalized; ids leave them out */
    Strings file_dirs; /* where relative file names start, if not in the current folder */
    VEC(Fact) facts;
    VEC(Finding *) findings;
    VEC(Unchecked) unchecked;
    const char *coverage; /* one sentence: what was checked */
    Strings configure_flags;
    const char *remedy_lead, *remedy; /* the last two lines of a text report: a thing to paste */
    VEC(Fact) remedy_reasons;         /* for each part of that thing, why it is there */
    Strings passed;    /* the sources that a prediction has compiled, and the files it has linked */
    const char *patch; /* a unified diff, if one was asked for */
    bool patch_mends_all; /* with it, the prediction is clean */
    json_t *extra;        /* the command's own JSON members */
} Report;

Report *report_create(Arena *arena);

/* The findings, unchecked things, coverage, flags and JSON members, with all their texts in ARENA.
 */
Report *report_copy(Arena *arena, const Report *report);

/* Adds a copy of FINDING, and returns it to be filled in further. */
Finding *report_add(Report *report, const Finding *finding);
/* A check that was tried and failed. What is out of reach by nature is a note instead. */
void report_unchecked(Report *report, const char *what, const char *why);
/* Adds the facts, findings and unchecked things of PART. */
void report_take_findings(Report *whole, const Report *part);
/* Errors first, then by file, line, cause and message, whichever order they were found in. */
void report_sort(Report *report);

size_t report_count(const Report *report, Severity severity);
ExitStatus report_exit_status(const Report *report);

/* TEXT as a JSON string whatever bytes it holds, or null. */
json_t *report_json_text(const Report *report, const char *text);
json_t *report_json_texts(const Report *report, const Strings *texts);

/* Demangled, if it is a C++ name. */
const char *reference_name(const Reference *reference);
const char *severity_name(Severity severity);
