/* The parsed log or output of a configure step: its tests, its results and how it ended. */
#pragma once

#include "diagnose/configure/features.h"
#include "project/configure_line.h"

typedef struct {
    const char *question; /* "checking for cuda.h"; "" for a test that printed none */
    const char *answer;   /* or "" */
    const char *command;  /* the last command that failed, or "" */
    const char *output;   /* the output of that command, or "" */
    const char *warnings; /* configure's own warnings before the next test, or "" */
    bool has_failed;
} ConfigureTest;

/* A result that says whether a feature is in the build. */
typedef struct {
    const Feature *feature;
    const char *name; /* HAVE_CUDA, or "CUDA support" */
    bool is_on;
    bool is_indirect; /* it only shows that one of the feature's libraries was found */
} FeatureSwitch;

/* A range of byte offsets in the text. */
typedef struct {
    size_t start, end;
} LogRange;

typedef struct {
    ConfigureKind kind; /* CONFIGURE_UNKNOWN if the text shows no configure step */
    const char *path;   /* the name of the log in reports, or NULL */
    Strings arguments;
    Strings ignored_options; /* the options that the step reported as unknown */
    bool has_components;     /* the project is Open MPI, PMIx or PRRTE */
    VEC(ConfigureTest) tests;
    VEC(FeatureSwitch) switches;
    const char *error;      /* the error that stopped the step, in lines; or NULL */
    const char *error_file; /* the build file that CMake or Meson names in the error, or NULL */
    unsigned error_line;
    size_t tests_before_error; /* a pasted log may continue with another run */
    bool has_finished;
    bool has_test_output; /* the text is a log file, and not the step's terminal output */
    LogRange test_range, error_range;
    LogRange finished_range; /* from the first test to the first sign of success */
} ConfigureLog;

static inline bool log_range_has(LogRange range, size_t offset)
{
    return offset >= range.start && offset < range.end;
}
