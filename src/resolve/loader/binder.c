#include "resolve/loader/binder.h"

#include "core/bulk.h"

#define NO_MODULE UINT32_MAX

enum { OLDEST_VERSION = 2 }; /* indexes 0 and 1 mean "unversioned" */
enum { FILTER_BITS = 19 };

typedef struct {
    ModuleSymbols definitions; /* sorted by module id */
    bool has_thread_local;     /* one of the definitions is thread-local */
} WantedName;

typedef struct {
    const Symbol *symbol;
    const WantedName *wanted;
    uint32_t last_provider; /* a module id, tried first: the next process probably has it too */
    bool may_misbind;       /* thread-local, or the target of a copy relocation */
} Import;

/* The binder's state for one module. */
typedef struct {
    VEC(Import) imports;
    bool is_expected;
    size_t last_binding; /* equals Binder.bindings if the module is in the image being bound */
} ModuleImports;

struct Binder {
    Arena *arena;
    Engine *engine;
    const Modules *modules;
    Map wanted;
    uint8_t *filter; /* a Bloom filter of the wanted names, with one bit for each GNU hash */
    VEC(ModuleImports) slots;
    size_t joined_names, joined_modules;
    size_t bindings;
};

Binder *binder_create(Loader *loader, Engine *engine)
{
    Arena *arena = loader->arena;
    Binder *binder = arena_new(arena, Binder);
    *binder = (Binder){.arena = arena,
                       .engine = engine,
                       .modules = &loader->modules,
                       .filter = arena_array(arena, uint8_t, (1 << FILTER_BITS) / 8)};
    return binder;
}

static void make_slots(Binder *binder)
{
    while (binder->slots.len < binder->modules->len)
        vec_push(binder->arena, &binder->slots, (ModuleImports){0});
}

/* The target of a copy relocation looks like a definition, but the library must define it too. */
bool symbol_is_import(Arena *arena, Module *module, const Symbol *symbol)
{
    return symbol_is_strong_reference(symbol) ||
           (module->is_runnable && symbol_is_extern_definition(symbol) && !symbol->is_function &&
            module_use(arena, module, symbol) == USE_COPY);
}

static uint32_t filter_bit(uint32_t hash)
{
    return hash * 0x9e3779b1U >> (32 - FILTER_BITS);
}

static const WantedName *want(Binder *binder, const char *name)
{
    const size_t known = binder->wanted.entries.len;
    const WantedName *wanted = map_obtain(binder->arena, &binder->wanted, name, WantedName);
    if (binder->wanted.entries.len > known) {
        const uint32_t place = filter_bit(loader_hash(name));
        binder->filter[place / 8] |= (uint8_t)(1U << place % 8);
    }
    return wanted;
}

/* Most exports are never imported. The filter rejects them without reading their names. */
static bool may_be_wanted(const Binder *binder, const Binary *binary, const Symbol *symbol)
{
    const uint32_t hash = binary_recorded_hash(binary, symbol), place = filter_bit(hash);
    return symbol_is_export(symbol) && (!hash || binder->filter[place / 8] >> place % 8 & 1);
}

void binder_expect_name(Binder *binder, const char *name)
{
    want(binder, name);
}

void binder_expect_module(Binder *binder, Module *module)
{
    make_slots(binder);
    Arena *arena = binder->arena;
    ModuleImports *slot = &binder->slots.at[module->id];
    if (slot->is_expected)
        return;
    slot->is_expected = true;
    size_t count = 0;
    vec_each (symbol, &module->binary->symbols)
        count += symbol_is_import(arena, module, symbol);
    vec_reserve(arena, &slot->imports, count);
    vec_each (symbol, &module->binary->symbols)
        if (symbol_is_import(arena, module, symbol))
            vec_push(arena, &slot->imports,
                     (Import){symbol, want(binder, symbol->name), NO_MODULE,
                              symbol->is_thread_local || symbol->is_defined});
}

/* Returns whether a member is to be bound. The subject is, even if its host had loaded it. */
static bool is_own(const Image *image, size_t index)
{
    return index >= image->first_own || image->members.at[index].module == image->subject;
}

void binder_expect(Binder *binder, const Image *image)
{
    for (size_t i = 0; i < image->members.len; i++)
        if (is_own(image, i))
            binder_expect_module(binder, image->members.at[i].module);
}

/* Returns the names of the exports that pass the filter, and sets *SYMBOLS to their symbols. */
static Names exports_of(const Binder *binder, Arena *arena, Module *const *modules, size_t count,
                        ModuleSymbol **symbols)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += module_is_loadable(modules[i]) ? modules[i]->binary->symbols.len : 0;
    Names exports = {bulk_array(arena, Name, most), 0, most};
    *symbols = bulk_array(arena, ModuleSymbol, most);
    for (size_t i = 0; i < count; i++)
        if (module_is_loadable(modules[i]))
            vec_each (symbol, &modules[i]->binary->symbols)
                if (may_be_wanted(binder, modules[i]->binary, symbol)) {
                    (*symbols)[exports.len] = (ModuleSymbol){modules[i], symbol};
                    exports.at[exports.len++] = name_of(symbol->name, 0);
                }
    return exports;
}

/*
 * Joins the exports of COUNT modules with the wanted names from FIRST_NAME on. The hash table is
 * built from the wanted names, because they are far fewer and so stay in the CPU's cache.
 */
static void join(Binder *binder, Module *const *modules, size_t count, size_t first_name)
{
    const MapEntry *entries = binder->wanted.entries.at;
    if (!count || first_name == binder->wanted.entries.len)
        return;
    Arena *scratch = arena_create();
    Names names = {0};
    vec_reserve(scratch, &names, binder->wanted.entries.len - first_name);
    for (size_t i = first_name; i < binder->wanted.entries.len; i++)
        names.at[names.len++] = (Name){entries[i].key, entries[i].length, 0};
    ModuleSymbol *symbols;
    const Names exports = exports_of(binder, scratch, modules, count, &symbols);
    const uint32_t *match = engine_match(binder->engine, scratch, &exports, &names, NULL);
    for (size_t i = 0; i < exports.len; i++) {
        if (match[i] == NO_MATCH)
            continue;
        WantedName *wanted = entries[first_name + match[i]].value;
        vec_push(binder->arena, &wanted->definitions, symbols[i]);
        wanted->has_thread_local |= symbols[i].symbol->is_thread_local;
    }
    arena_destroy(scratch);
}

/* Joins the names and the modules that were added since the last call. */
static void join_new(Binder *binder)
{
    const Modules *all = binder->modules;
    if (!all->len)
        return;
    join(binder, all->at, binder->joined_modules, binder->joined_names);
    join(binder, all->at + binder->joined_modules, all->len - binder->joined_modules, 0);
    binder->joined_modules = all->len;
    binder->joined_names = binder->wanted.entries.len;
    make_slots(binder);
}

const ModuleSymbols *binder_definitions(Binder *binder, const char *name)
{
    const WantedName *wanted = want(binder, name);
    join_new(binder);
    return &wanted->definitions;
}

/* Returns whether the versions match, by the rules of check_match() in glibc's dl-lookup.c. */
static bool accepts(const Symbol *reference, const Symbol *definition)
{
    if (definition == reference)
        return false;
    if (!reference->version) /* an unversioned reference also accepts the oldest version */
        return !definition->is_old_version || definition->version_index == OLDEST_VERSION;
    return !definition->version || str_eq(definition->version, reference->version);
}

static bool is_member(const Binder *binder, uint32_t id)
{
    return id != NO_MODULE && binder->slots.at[id].last_binding == binder->bindings;
}

/* Returns the index of the first definition whose module id is at least ID. */
static size_t first_definition_from(const ModuleSymbols *definitions, uint32_t id)
{
    size_t low = 0, high = definitions->len;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (definitions->at[middle].module->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * Returns the first of DEFINITIONS in the image's lookup order that REFERENCE accepts, or NULL. A
 * null REFERENCE accepts any version.
 */
static const ModuleSymbol *search_members(const Image *image, const Symbol *reference,
                                          const ModuleSymbols *definitions)
{
    vec_each (member, &image->members)
        for (size_t i = first_definition_from(definitions, member->module->id);
             i < definitions->len && definitions->at[i].module == member->module; i++)
            if (!reference || accepts(reference, definitions->at[i].symbol))
                return &definitions->at[i];
    return NULL;
}

const ModuleSymbol *binder_definition_in(Binder *binder, const Image *image, const char *name)
{
    return search_members(image, NULL, binder_definitions(binder, name));
}

const ModuleSymbol *binder_lookup(Binder *binder, const Image *image, const Symbol *reference)
{
    return search_members(image, reference, binder_definitions(binder, reference->name));
}

bool symbol_misbinds(const Symbol *reference, const Symbol *definition)
{
    return reference->is_thread_local != definition->is_thread_local ||
           (reference->is_defined && definition->size > reference->size);
}

/*
 * Returns the id of any member that satisfies REFERENCE, or NO_MODULE. Finding the first such
 * member costs more, and rarely matters.
 */
static uint32_t find_provider(const Binder *binder, const Image *image, const Symbol *reference,
                              const ModuleSymbols *definitions)
{
    /* Iterate over the shorter list. A store of many prefixes has many copies of each library. */
    if (definitions->len > image->members.len) {
        const ModuleSymbol *definition = search_members(image, reference, definitions);
        return definition ? definition->module->id : NO_MODULE;
    }
    vec_each (definition, definitions)
        if (is_member(binder, definition->module->id) && accepts(reference, definition->symbol))
            return definition->module->id;
    return NO_MODULE;
}

static void bind_symbols(const Binder *binder, Module *module, BoundImage *bound)
{
    Arena *arena = binder->arena;
    vec_each (import, &binder->slots.at[module->id].imports) {
        const ModuleSymbol reference = {module, import->symbol};
        const ModuleSymbols *definitions = &import->wanted->definitions;
        if (!is_member(binder, import->last_provider))
            import->last_provider =
                find_provider(binder, bound->image, import->symbol, definitions);
        if (import->last_provider == NO_MODULE) {
            if (import->symbol->binding != BINDING_WEAK &&
                module_use(arena, module, import->symbol) != USE_NEVER)
                vec_push(arena, &bound->unbound, reference);
        } else if (import->may_misbind || import->wanted->has_thread_local) {
            const ModuleSymbol *first = search_members(bound->image, import->symbol, definitions);
            if (symbol_misbinds(import->symbol, first->symbol) &&
                module_use(arena, module, import->symbol) != USE_NEVER)
                vec_push(arena, &bound->misbound, (Misbinding){reference, *first});
        }
    }
}

/* Like search_members(), but scans the symbols, because weak references are not in the join. */
static const Module *first_definer(const Image *image, const Symbol *reference)
{
    vec_each (member, &image->members)
        vec_each (symbol, &member->module->binary->symbols)
            if (symbol_is_export(symbol) && str_eq(symbol->name, reference->name) &&
                accepts(reference, symbol))
                return member->module;
    return NULL;
}

/*
 * Returns whether a missing version stops the load. The loader only warns if the library defines no
 * versions. But if the library has no version table at all, an assertion in the loader fails as
 * soon as a versioned reference binds to it.
 */
static bool is_fatal(Arena *arena, const Image *image, Module *needer,
                     const MissingVersion *missing)
{
    const Binary *provider = missing->provider->binary;
    if (provider->versions.len || provider->version_needs.len)
        return provider->versions.len > 0 && !missing->need->is_weak;
    vec_each (symbol, &needer->binary->symbols)
        if (symbol->version_index == missing->need->index &&
            module_use(arena, needer, symbol) != USE_NEVER &&
            first_definer(image, symbol) == missing->provider)
            return true;
    return false;
}

/* The loader looks for the file of a version need among the loaded files, by its literal name. */
static void check_versions(Arena *arena, Module *module, BoundImage *bound)
{
    const Image *image = bound->image;
    vec_each (need, &module->binary->version_needs) {
        const MissingVersion missing = {module, image_find(image, need->library), need};
        if (!missing.provider) {
            if (!image->missing.len &&
                (strchr(need->library, '$') || (!image->host && image->subject->is_runnable)))
                vec_push(arena, &bound->versions, missing);
        } else if (!strings_contain(&missing.provider->binary->versions, need->version)) {
            if (is_fatal(arena, image, module, &missing))
                vec_push(arena, &bound->versions, missing);
            else if (!need->is_weak)
                vec_push(arena, &bound->unversioned, missing);
        }
    }
}

static BoundImage bind_members(Binder *binder, const Image *image, bool subject_only)
{
    join_new(binder);
    binder->bindings++;
    vec_each (member, &image->members)
        binder->slots.at[member->module->id].last_binding = binder->bindings;
    BoundImage bound = {.image = image};
    for (size_t i = 0; i < image->members.len; i++) {
        Module *module = image->members.at[i].module;
        if (subject_only ? module == image->subject : is_own(image, i)) {
            bind_symbols(binder, module, &bound);
            check_versions(binder->arena, module, &bound);
        }
    }
    return bound;
}

BoundImage binder_bind(Binder *binder, const Image *image)
{
    binder_expect(binder, image);
    return bind_members(binder, image, false);
}

BoundImage binder_bind_subject(Binder *binder, const Image *image)
{
    binder_expect_module(binder, image->subject);
    return bind_members(binder, image, true);
}
