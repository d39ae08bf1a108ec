/*
 * Binds the references of an image as the loader would: each to the first member that defines the
 * name at a version that fits. The core joins the names of all modules once, which leaves each
 * process only the question of which of a name's definers it has.
 */
#pragma once

#include "core/engine.h"
#include "resolve/loader/image.h"

typedef struct {
    Module *module;
    const Symbol *symbol;
} Occurrence;

typedef VEC(Occurrence) Occurrences;

typedef struct {
    const Module *needer;
    const Module *provider; /* NULL: no member goes by the name that the need has */
    const VersionNeed *need;
} MissingVersion;

typedef VEC(MissingVersion) MissingVersions;

/* The loader binds these, and the code then reads or writes the wrong bytes. */
typedef struct {
    Occurrence reference, definition;
} Misbinding;

/* What an image's own members still lack. */
typedef struct {
    const Image *image;
    Occurrences unbound;
    VEC(Misbinding) misbound;
    MissingVersions versions;
    MissingVersions unversioned; /* the library defines none at all: the loader only warns */
} BoundImage;

typedef struct Binder Binder;

Binder *binder_create(Loader *loader, Engine *engine);

/* Each announces what will be asked for. Doing so for much at once saves passes over all names. */
void binder_expect(Binder *binder, const Image *image);
void binder_expect_module(Binder *binder, Module *module);
void binder_expect_name(Binder *binder, const char *name);

BoundImage binder_bind(Binder *binder, const Image *image);
/* The same for the references of its subject alone. */
BoundImage binder_bind_subject(Binder *binder, const Image *image);
/* The definition that REFERENCE gets in IMAGE, or NULL. */
const Occurrence *binder_lookup(Binder *binder, const Image *image, const Symbol *reference);

/* Every definition of NAME, in all modules that the loader has met. */
const Occurrences *binder_definitions(Binder *binder, const char *name);
/* The first in IMAGE, at whichever version; or NULL. */
const Occurrence *binder_definition_in(Binder *binder, const Image *image, const char *name);

/* Whether MODULE looks SYMBOL up. It must find it, unless that is a weak copy of a variable. */
bool symbol_is_import(Arena *arena, Module *module, const Symbol *symbol);
/* Whether only one of the two is thread-local, or a variable has outgrown a program's copy of it.
 */
bool symbol_misbinds(const Symbol *reference, const Symbol *definition);
