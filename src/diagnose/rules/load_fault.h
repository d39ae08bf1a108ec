/* What the loader's model knows of a fault. */
#pragma once

#include "diagnose/rules/rule.h"
#include "resolve/loader/binder.h"

/* Beside each member: the kind of fault that has it. */
struct LoadFault {
    Loader *loader;
    const Image *image;
    const MissingLibrary *library; /* DIAGNOSTIC_NO_NEEDED, like the next two */
    const Module *copy;            /* a file of the user's that would do; or NULL */
    const char *other_release;     /* the same library under another soname; or NULL */
    const MissingVersion *version; /* DIAGNOSTIC_NO_VERSION, like the next two */
    const Strings *lacks;          /* all the versions that anything misses in that library */
    const char *how_loaded;        /* why the loader has taken that copy of it */
    const Misbinding *misbinding;  /* DIAGNOSTIC_THREAD_LOCAL and DIAGNOSTIC_COPY_TOO_SMALL */
};
