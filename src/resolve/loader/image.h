/*
 * The files of one process, in the order in which the loader would search them for a symbol.
 *
 * Loading is breadth first. A name that a loaded file answers to is not searched for. Otherwise the
 * search tries the RPATH of the file that needs it, and of each file on the way up to the program;
 * then LD_LIBRARY_PATH, the file's own RUNPATH, the cache and the default folders. A file with a
 * RUNPATH uses no RPATH, though it passes on those from above. A filter's library goes before it.
 */
#pragma once

#include "resolve/loader/loader.h"

typedef struct {
    Module *module;
    const char *path;        /* as it was opened, which decides its $ORIGIN */
    SearchDir found_in;      /* zeroed if no search found it */
    const SearchDirs *rpath; /* every RPATH that it hands down; or NULL */
    const SearchDirs *runpath;
    bool has_dependencies_loaded;
} ImageMember;

typedef enum {
    MISSING_ABSENT,
    MISSING_FOREIGN,    /* there is one, for another processor */
    MISSING_UNUSABLE,   /* the search ended at a file that is no shared library */
    MISSING_UNREADABLE, /* or at one that we cannot read */
    MISSING_NO_DLOPEN,  /* or at one that may not be loaded by dlopen() */
    MISSING_TOKEN,      /* a set-id program's loader refuses the token in its name */
} MissingKind;

/* A library that is needed and not loaded. */
typedef struct {
    MissingKind kind;
    const char *name; /* as the needer spells it */
    Module *needer;
    const char *needer_path; /* as in ImageMember */
    const Module *culprit;   /* the file that was skipped, or where the search ended */
    TriedPlaces trail;
} MissingLibrary;

struct Image {
    Module *subject;   /* the program, library or plugin that was loaded */
    const char *path;  /* by this name */
    const Image *host; /* that opened it, or NULL */
    SearchRules rules;
    const SearchDirs *program_rpath; /* which serves plugins too; or NULL */
    VEC(ImageMember) members;
    size_t first_own;            /* the members before this one are the host's */
    VEC(MissingLibrary) missing; /* not the host's */
    Map by_name;                 /* every name that an own member answers to, to its Module */
    bool calls_dlopen;
};

/*
 * SUBJECT as a program, or as if a program without libraries or run path had opened it as PATH.
 * For a program PATH does not matter: its $ORIGIN is the folder of the real file.
 */
Image *image_load(Loader *loader, Module *subject, const char *path);
/* HOST after it has opened PLUGIN, as PATH, with dlopen(). */
Image *image_open(Loader *loader, const Image *host, Module *plugin, const char *path);

/* The member that answers to a DT_NEEDED name, or NULL. */
Module *image_find(const Image *image, const char *name);
/* The same for one of the subject's own dependencies, whose name may have tokens. */
Module *image_dependency(const Loader *loader, const Image *image, const char *name);
const ImageMember *image_member(const Image *image, const Module *module);
bool image_has(const Image *image, const Module *module);
/* The file that the process starts from: the host, if there is one. */
Module *image_program(const Image *image);

/* Such as "RUNPATH of libx.so". */
const char *search_dir_source(Arena *arena, const SearchDir *dir);
/* Such as "searched /opt/lib (RUNPATH of libx.so)", for each place once. */
Strings trail_describe(Root *root, const TriedPlaces *trail);
