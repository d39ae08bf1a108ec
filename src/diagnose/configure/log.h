/* What a configure step has tried and how it ended, as far as its log or its output shows. */
#pragma once

#include "diagnose/configure/features.h"
#include "project/configure_line.h"

typedef struct {
    const char *question; /* as it was printed; "" for a test that was not announced */
    const char *answer;   /* or "" */
    const char *command;  /* the last one that failed; or "" */
    const char *output;   /* of that command; or "" */
    const char *warnings; /* what configure itself said before the next test; or "" */
    bool has_failed;
} ConfigureTest;

/* A result that says whether a feature is in the build. */
typedef struct {
    const Feature *feature;
    const char *name; /* HAVE_CUDA, or "CUDA support" */
    bool is_on;
    bool is_indirect; /* it only shows that one of the feature's libraries was found */
} FeatureSwitch;

typedef struct {
    size_t start, end;
} LogRange;

typedef struct {
    ConfigureKind kind; /* CONFIGURE_UNKNOWN if the text shows no configure step */
    const char *path;   /* as a report names the log; or NULL */
    Strings arguments;
    Strings ignored_options; /* those that it said it does not know */
    bool has_components;     /* it is that of Open MPI, PMIx or PRRTE */
    VEC(ConfigureTest) tests;
    VEC(FeatureSwitch) switches;
    const char *error;      /* the words with which it stopped, in lines; or NULL */
    const char *error_file; /* the build file that CMake or Meson blames; or NULL */
    unsigned error_line;
    size_t tests_before_error; /* a pasted log may go on with another run */
    bool has_finished;
    bool has_test_output; /* it is a log file, and not what the step printed */
    LogRange test_range, error_range;
    LogRange finished_range; /* from the first test to the first sign that the step has passed */
} ConfigureLog;

static inline bool log_range_has(LogRange range, size_t offset)
{
    return offset >= range.start && offset < range.end;
}
