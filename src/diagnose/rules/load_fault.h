/* The details of a fault that the model of the dynamic loader has found. */
#pragma once

#include "diagnose/rules/rule.h"
#include "resolve/loader/binder.h"

/* Which members are set depends on the kind of the fault. */
struct LoadFault {
    Loader *loader;
    const Image *image;
    const MissingLibrary *library; /* for DIAGNOSTIC_NO_NEEDED, like the next two */
    const Module *copy;            /* a suitable copy among the user's files, or NULL */
    const char *other_release;     /* the same library under another soname; or NULL */
    const MissingVersion *version; /* for DIAGNOSTIC_NO_VERSION, like the next two */
    const Strings *lacks;          /* all the needed versions that the library lacks */
    const char *how_loaded;        /* a sentence on how the loader found that library */
    const Misbinding *misbinding;  /* for DIAGNOSTIC_THREAD_LOCAL and DIAGNOSTIC_COPY_TOO_SMALL */
};
