/*
 * The link graph. An image is a file that the linker really writes: a program, a shared library or
 * a plugin. Convenience libraries and archives dissolve into the images that use them.
 */
#pragma once

#include "checks/predict/exports.h"
#include "checks/predict/outside.h"
#include "checks/predict/units.h"

typedef enum { IMAGE_PROGRAM, IMAGE_LIBRARY, IMAGE_PLUGIN } ImageKind;

typedef struct {
    Unit *unit;
    const Link *link; /* the one that names its object */
    bool is_lazy;     /* in an archive, and so linked only if something needs it */
} Member;

/* A -lNAME and what became of it. */
typedef struct {
    const char *name;
    const Link *link;       /* the one that names it */
    const Library *library; /* NULL if it was not found */
    const Library *skipped; /* one for another processor, or NULL */
    Strings dirs;           /* where it was looked for */
    bool is_implied;        /* the compiler adds it, not the tree */
} Request;

typedef struct Image Image;
typedef VEC(Image *) Images;

struct Image {
    const Link *link;
    LinkLine line; /* with the folders and run paths of what dissolved into it */
    ExportFilter filter;
    ImageKind kind;
    uint32_t number; /* its place in Graph.images */
    Machine machine;
    bool links_indirect; /* its Libtool repeats the libraries of its libraries on the line */

    VEC(Member) members;
    Images direct;       /* the tree's own shared libraries on its line */
    Libraries libraries; /* those from outside */
    VEC(Request) requests;
    Strings unknown;     /* inputs that are neither planned as we know it, nor there */
    const char *failure; /* why its libraries cannot be known, or NULL */
};

typedef struct {
    const Context *context;
    Units *units;
    Outside *outside;
    Images images;
    Images *images_of_unit; /* by the unit's number */
} Graph;

Graph *graph_build(Units *units);

/* Has make provide IMAGE's unknown inputs, and reads them. False if none appeared. */
bool graph_make_unknown_inputs(Graph *graph, Image *image);

/* IMAGE, and every shared library of the tree that is loaded with it. */
Images image_closure(Arena *arena, Image *image);
bool images_contain(const Images *images, const Image *image);
/* As the user knows it: libmpi.so for libmpi.la. */
const char *image_name(Arena *arena, const Image *image);
