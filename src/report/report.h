/*
 * The result of a command. A check adds findings to a Report. A finding is one problem, with its
 * cause, its evidence and its fixes. What the check tried but failed to examine is listed as
 * unchecked, so that an incomplete run cannot pass for a clean one.
 *
 * Once the check has returned, cli/run.c completes the report:
 * 1. report_sort() orders the findings, so that the output does not depend on thread timing.
 * 2. merge.c combines the findings that one change would fix.
 * 3. identity.c gives each finding an id that is stable between runs.
 * 4. baseline.c turns the findings that an earlier report already had into notes.
 * 5. A function of print.h prints the report as text, JSON, SARIF, configure flags or a patch.
 *
 * Checks only produce this data, so that each output format is implemented once for all commands.
 */
#pragma once

#include "base/str.h"
#include "report/cause.h"
#include "report/fix.h"

#include <jansson.h>

enum { REPORT_SCHEMA = 1 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef enum {
    CERTAINTY_PROVED, /* from a real tool, or a model of one on real binaries */
    CERTAINTY_LIKELY, /* from sources, a log, or a guess such as a host */
} Certainty;

/* The stage at which a problem causes a failure, earliest first. */
typedef enum { STAGE_NONE, STAGE_CONFIGURE, STAGE_BUILD, STAGE_LOAD, STAGE_CALL } Stage;

typedef enum {
    EXIT_CLEAN = 0,
    EXIT_FOUND_ERRORS = 1,
    EXIT_UNUSABLE = 2,   /* wrong usage, or a named input that cannot be read */
    EXIT_INCOMPLETE = 3, /* no error was found, but something is unchecked */
} ExitStatus;

typedef struct {
    const char *name;     /* mangled, and without a version */
    const char *readable; /* the demangled name, or NULL if the name is not mangled */
    const char *file;     /* the file that uses the symbol, or NULL */
    unsigned line;        /* 0 if unknown */
} Reference;

typedef VEC(Reference) References;

/* One problem. Each string is one line without a full stop, and only `message` is required. */
typedef struct {
    Severity severity;
    Cause cause;
    Certainty certainty;
    Stage fails_at;
    const char *component;
    const char *file; /* the file that has the problem */
    unsigned line;
    bool is_in_baseline;
    bool is_minor; /* unless it is an error, a text report shows only its headline and fixes */
    bool is_from_compiler; /* the compiler reported it as an error in `file` */
    const char *source;    /* the absolute path of `file` or of its source, if looked up */
    /*
     * Set on a note that would be an error, except that this missing library may explain it. The
     * note becomes an error if a baseline accepts that the library is missing.
     */
    const char *masked_by;
    const char *message;   /* the headline: "component pml-bfo will not link" */
    References references; /* the symbols concerned, each listed once */
    Strings other_files;   /* other files with the same problem */
    References repeats;    /* further uses of symbols that are in `references` */
    const char *why;
    const char *when; /* the step that fails: "linking ompi_info against libmpi.so" */
    Strings details;  /* further evidence, such as the places searched */
    Fixes fixes;
    const char *root_cause;       /* a key shared by findings that one change fixes; see merge.h */
    Strings affected;             /* other steps that fail for the same reason: "linking app" */
    const char *references_label; /* replaces the label "needs" in a text report */
    const char *id;               /* set by identity_assign() */
    const char *why_unpatched;    /* why the patch, if there is one, does not fix it */
} Finding;

typedef VEC(Finding) Findings;

typedef struct {
    const char *what, *why;
} Unchecked;

/* A row of the table at the top of a text report. */
typedef struct {
    const char *label, *text;
    bool is_detail; /* shown only with --verbose */
} Fact;

/* A Report is not thread-safe. Its strings are not copied, and must live as long as its arena. */
typedef struct {
    Arena *arena;
    Strings roots;     /* the command's operands, normalized; ids are relative to them */
    Strings file_dirs; /* other directories that relative file names may start from */
    VEC(Fact) facts;
    VEC(Finding *) findings;
    VEC(Unchecked) unchecked;
    const char *coverage; /* one sentence: what was checked */
    Strings configure_flags;
    const char *remedy_lead, *remedy; /* a title and a line to paste, which end a text report */
    VEC(Fact) remedy_reasons;         /* each argument added to `remedy`, with its reason */
    Strings passed;       /* the sources that predict compiled, and the files that it linked */
    const char *patch;    /* a unified diff, if one was asked for */
    bool patch_fixes_all; /* predict finds no error once the patch is applied */
    json_t *extra;        /* additional top-level members of the JSON report */
} Report;

Report *report_create(Arena *arena);

/*
 * Returns a deep copy, in ARENA, of the findings, `unchecked`, `coverage`, `configure_flags`,
 * `passed` and `extra`. The other members are left empty.
 */
Report *report_copy(Arena *arena, const Report *report);

/* Adds a shallow copy of FINDING, and returns the copy so that the caller can complete it. */
Finding *report_add(Report *report, const Finding *finding);
/*
 * Records that an attempt to check WHAT failed, which makes the run incomplete. WHY is copied. For
 * something that can never be checked, add a note instead.
 */
void report_unchecked(Report *report, const char *what, const char *why);
/* Appends the facts, findings and unchecked items of PART to WHOLE. */
void report_take_findings(Report *whole, const Report *part);
/* Sorts the findings by severity (errors first), and then by file, line, cause and message. */
void report_sort(Report *report);

size_t report_count(const Report *report, Severity severity);
ExitStatus report_exit_status(const Report *report);

/* Returns TEXT as a JSON string, with invalid UTF-8 escaped. NULL becomes JSON's null. */
json_t *report_json_text(const Report *report, const char *text);
json_t *report_json_texts(const Report *report, const Strings *texts);

/* Returns the name to show: demangled, if it is a C++ name. */
const char *reference_name(const Reference *reference);
const char *severity_name(Severity severity);
