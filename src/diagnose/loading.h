/*
 * Diagnoses the faults that the model of the dynamic loader finds, except unbound symbols, which go
 * through diagnose(). Each diagnose_*() function returns a finished finding about the file that has
 * the dependency.
 */
#pragma once

#include "report/report.h"
#include "resolve/loader/binder.h"

/* The context that a check supplies for a load fault. `when` and `component` may be NULL. */
typedef struct {
    Loader *loader;
    const Image *image;
    const char *message, *when, *component;
} LoadContext;

typedef struct {
    const MissingLibrary *missing;
    const Module *copy;                /* a suitable copy among the user's files, or NULL */
    const char *other_release;         /* the same library under another soname; or NULL */
    bool is_loaded_by_unknown_program; /* the program that loads the file is not among the files
                                          checked */
} LibraryEvidence;

Finding diagnose_missing_library(const LoadContext *setting, const LibraryEvidence *evidence);
/* LACKS lists all the versions that any file needs and that the same library lacks. */
Finding diagnose_missing_version(const LoadContext *setting, const MissingVersion *missing,
                                 const Strings *lacks);
Finding diagnose_misbinding(const LoadContext *setting, const Misbinding *misbinding);

/* Returns a sentence that says how the loader found LIBRARY, which is a member of IMAGE. */
const char *how_loaded(Arena *arena, const Image *image, const Module *library);

/* Returns whether MISSING is a GPU driver library, which a machine without a GPU normally lacks. */
bool is_absent_driver(const MissingLibrary *missing);
/* Returns how many libraries the members of IMAGE lack, not counting the GPU driver's. */
size_t count_missing_libraries(const Image *image);
/* Removes the unbound symbols that a missing GPU driver library would define. */
void remove_driver_symbols(Arena *arena, BoundImage *bound);
