/*
 * An image is the list of the files in one process, in the dynamic loader's symbol lookup order.
 * Its subject is the file that was loaded, and its members are all files in the process.
 *
 * Dependencies are loaded breadth first. A name that matches a loaded file is not searched for.
 * Otherwise the search tries the RPATH of the file that needs the library, and of each file in the
 * chain that loaded that one; then LD_LIBRARY_PATH, the file's own RUNPATH, the cache and the
 * default directories. A file with a RUNPATH uses no RPATH, but passes the inherited ones on to its
 * dependencies. A filtee is placed before its filter library.
 */
#pragma once

#include "resolve/loader/loader.h"

typedef struct {
    Module *module;
    const char *path;        /* the path by which it was opened, which determines $ORIGIN */
    SearchDir found_in;      /* zeroed if it was not found by a search */
    const SearchDirs *rpath; /* its own and its inherited RPATH directories; or NULL */
    const SearchDirs *runpath;
    bool has_dependencies_loaded;
} ImageMember;

typedef enum {
    MISSING_ABSENT,
    MISSING_FOREIGN,    /* only a file for another architecture was found */
    MISSING_UNUSABLE,   /* the search ended at a file that is not a shared library */
    MISSING_UNREADABLE, /* the search ended at a file that we cannot read */
    MISSING_NO_DLOPEN,  /* the library is linked with -z nodlopen */
    MISSING_TOKEN,      /* the name has a token, which a set-id program may not use */
} MissingKind;

/* A library that is needed but could not be loaded. */
typedef struct {
    MissingKind kind;
    const char *name; /* as written in DT_NEEDED */
    Module *needer;
    const char *needer_path; /* the needer's ImageMember.path */
    const Module *rejected;  /* the file that was skipped or ended the search; or NULL */
    TriedPlaces tried;
} MissingLibrary;

struct Image {
    Module *subject;   /* the program, library or plugin that was loaded */
    const char *path;  /* the path by which the subject was loaded */
    const Image *host; /* the process that opened the subject with dlopen(), or NULL */
    SearchRules rules;
    const SearchDirs *program_rpath; /* it also applies to plugins; or NULL */
    VEC(ImageMember) members;
    size_t first_own;            /* the members before this index belong to the host */
    VEC(MissingLibrary) missing; /* excludes the host's missing libraries */
    Map by_name; /* from each name of a member that is not the host's to its Module */
    bool calls_dlopen;
};

/*
 * Loads SUBJECT. A library is loaded as if a program with no libraries and no run path had opened
 * it as PATH. For a program PATH is ignored, because its $ORIGIN comes from its real path.
 */
Image *image_load(Loader *loader, Module *subject, const char *path);
/* Returns a new image: HOST after it has called dlopen() on PLUGIN by the name PATH. */
Image *image_open(Loader *loader, const Image *host, Module *plugin, const char *path);

/* Returns the member that matches the DT_NEEDED entry NAME, or NULL. */
Module *image_find(const Image *image, const char *name);
/* Like image_find(), for a DT_NEEDED entry of the subject that may contain tokens. */
Module *image_dependency(const Loader *loader, const Image *image, const char *name);
const ImageMember *image_member(const Image *image, const Module *module);
bool image_has(const Image *image, const Module *module);
/* Returns the subject of the outermost host, or the image's own subject if it has no host. */
Module *image_program(const Image *image);

/* Describes where a search directory comes from, as in "RUNPATH of libx.so". */
const char *search_dir_source(Arena *arena, const SearchDir *dir);
/* Describes each place once, as in "searched /opt/lib (RUNPATH of libx.so)". */
Strings tried_places_describe(Root *root, const TriedPlaces *tried);
