/*
 * The causes of what the loader's model finds, other than unbound symbols. Each function gives a
 * finished finding about the file that has the need.
 */
#pragma once

#include "report/report.h"
#include "resolve/loader/binder.h"

/* What a check has to say of any such fault. All but the message may be NULL. */
typedef struct {
    Loader *loader;
    const Image *image;
    const char *message, *when, *component;
} LoadSetting;

typedef struct {
    const MissingLibrary *missing;
    const Module *copy;        /* a file of the user's that would do; or NULL */
    const char *other_release; /* the same library under another soname; or NULL */
    bool is_user_unseen;       /* a program that is not in view loads the needer */
} LibraryEvidence;

Finding diagnose_missing_library(const LoadSetting *setting, const LibraryEvidence *evidence);
/* LACKS has all the versions that anything misses in that library. */
Finding diagnose_missing_version(const LoadSetting *setting, const MissingVersion *missing,
                                 const Strings *lacks);
Finding diagnose_misbinding(const LoadSetting *setting, const Misbinding *misbinding);

/* "the loader takes PATH, by way of ...", of a member of IMAGE. */
const char *how_loaded(Arena *arena, const Image *image, const Module *library);

/* Whether it is the GPU driver's, and absent as it should be on a machine without a GPU. */
bool is_absent_driver(const MissingLibrary *missing);
/* How many libraries the image's own members lack, the driver's aside. */
size_t count_missing_libraries(const Image *image);
/* Removes the unbound names that an absent driver library would define. */
void excuse_driver_symbols(Arena *arena, BoundImage *bound);
