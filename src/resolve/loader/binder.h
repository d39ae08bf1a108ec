/*
 * Binds the undefined symbols of an image as the dynamic loader would: each to the first member
 * that defines the name with an acceptable version.
 *
 * The processes of a tree share most of their libraries, so names are not looked up for each
 * process. The binder collects the imported names of all modules, and joins them with all exports
 * in one pass of the core. That gives each name a list of its definitions. Binding a process then
 * only has to check whether one of the defining modules is a member.
 */
#pragma once

#include "core/engine.h"
#include "resolve/loader/image.h"

/* A reference or a definition, and the module that has it. */
typedef struct {
    Module *module;
    const Symbol *symbol;
} ModuleSymbol;

typedef VEC(ModuleSymbol) ModuleSymbols;

typedef struct {
    const Module *needer;
    const Module *provider; /* NULL if no member has the file name in NEED */
    const VersionNeed *need;
} MissingVersion;

typedef VEC(MissingVersion) MissingVersions;

/* A pair that the loader binds, although the code will then access the wrong memory. */
typedef struct {
    ModuleSymbol reference, definition;
} Misbinding;

/* The faults that binding found in an image's own members. */
typedef struct {
    const Image *image;
    ModuleSymbols unbound;
    VEC(Misbinding) misbound;
    MissingVersions versions;
    MissingVersions unversioned; /* missing versions for which the loader only warns */
} BoundImage;

typedef struct Binder Binder;

Binder *binder_create(Loader *loader, Engine *engine);

/*
 * These declare the names that will be looked up later. They are optional, but declaring many names
 * at once saves passes over all exports.
 */
void binder_expect(Binder *binder, const Image *image);
void binder_expect_module(Binder *binder, Module *module);
void binder_expect_name(Binder *binder, const char *name);

BoundImage binder_bind(Binder *binder, const Image *image);
/* Like binder_bind(), but binds only the references of the image's subject. */
BoundImage binder_bind_subject(Binder *binder, const Image *image);
/* Returns the definition that REFERENCE binds to in IMAGE, or NULL. */
const ModuleSymbol *binder_lookup(Binder *binder, const Image *image, const Symbol *reference);

/* Returns every definition of NAME in the modules that the loader has opened. */
const ModuleSymbols *binder_definitions(Binder *binder, const char *name);
/* Returns the first definition of NAME in IMAGE, whatever its version, or NULL. */
const ModuleSymbol *binder_definition_in(Binder *binder, const Image *image, const char *name);

/*
 * Returns whether the loader looks up SYMBOL for MODULE. The lookup must succeed, unless SYMBOL is
 * weak and the target of a copy relocation.
 */
bool symbol_is_import(Arena *arena, Module *module, const Symbol *symbol);
/*
 * Returns whether only one of the two is thread-local, or the definition is larger than the space
 * that the program's copy relocation reserves.
 */
bool symbol_misbinds(const Symbol *reference, const Symbol *definition);
