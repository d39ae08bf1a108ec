/*
 * Finds the exported symbols and version nodes that each library has lost. The names of all
 * libraries go to the matching engine in one batch, so that the work is spread evenly however much
 * the libraries differ in size.
 */
#include "checks/diff/upgrade.h"

#include "base/pool.h"
#include "core/bulk.h"

enum { NAMES_PER_TASK = 1 << 14 };

/* One task of listing names: a range of one binary's symbols, and its range in the output array. */
typedef struct {
    const Binary *holder;
    size_t begin, end;
    uint32_t owner;
    size_t first, count;
} SymbolRun;

typedef struct {
    VEC(SymbolRun) runs;
    Name *names; /* the output array; NULL during the first pass, which only counts */
} NameListing;

static bool is_interface(const Binary *holder, const Symbol *symbol)
{
    /* Hidden symbols in a static library can still be linked into a program. */
    if (holder->kind == BINARY_OBJECT)
        return symbol_is_extern_definition(symbol);
    return symbol_is_export(symbol);
}

/* Whether SYMBOL is the one that the linker creates for each version node. */
static bool names_a_version(const Symbol *symbol)
{
    return !symbol->is_function && !symbol->size && str_compare(symbol->name, symbol->version) == 0;
}

/*
 * Whether NAME comes from the linker or from the C library's start-up files. Some linkers export
 * these.
 */
static bool is_made_by_linker(const char *name)
{
    return name[0] == '_' && name[1] != 'Z' &&
           name_matches(
               name, "_init _fini _etext _edata _end __end__ __bss_start __bss_start__ __bss_end__ "
                     "_bss_end__ __data_start __exidx_start __exidx_end _fbss _fdata _ftext _gp "
                     "_DYNAMIC _GLOBAL_OFFSET_TABLE_ _PROCEDURE_LINKAGE_TABLE_ __TMC_END__ "
                     "__dso_handle __gmon_start__ __start_* __stop_*");
}

static void list_run(void *data, size_t index)
{
    const NameListing *listing = data;
    SymbolRun *run = &listing->runs.at[index];
    size_t count = 0;
    for (size_t i = run->begin; i < run->end; i++) {
        const Symbol *symbol = &run->holder->symbols.at[i];
        if (listing->names &&
            i + FETCH_AHEAD < run->end) /* the names lie in another order than the symbols */
            bulk_prefetch_string(symbol[FETCH_AHEAD].name);
        if (!is_interface(run->holder, symbol) || names_a_version(symbol))
            continue;
        if (listing->names)
            listing->names[run->first + count] = name_of(symbol->name, run->owner);
        count++;
    }
    run->count = count;
}

static void add_runs(Arena *arena, NameListing *listing, const Binary *holder, size_t owner)
{
    for (size_t begin = 0; begin < holder->symbols.len; begin += NAMES_PER_TASK) {
        const size_t left = holder->symbols.len - begin;
        vec_push(arena, &listing->runs,
                 (SymbolRun){holder, begin, begin + (left < NAMES_PER_TASK ? left : NAMES_PER_TASK),
                             (uint32_t)owner, 0, 0});
    }
    vec_each (member, &holder->members)
        add_runs(arena, listing, member, owner);
}

static Names list_names(const Check *check, NameListing *listing)
{
    size_t total = 0;
    pool_run(check->context->jobs, listing->runs.len, list_run, listing);
    vec_each (run, &listing->runs) {
        run->first = total;
        total += run->count;
    }
    listing->names = bulk_array(check->arena, Name, total);
    pool_run(check->context->jobs, listing->runs.len, list_run, listing);
    return (Names){listing->names, total, total};
}

static const char *why_unreadable(const Binary *binary)
{
    vec_each (member, &binary->members)
        if (member->opaque)
            return member->opaque;
    return NULL;
}

/*
 * Whether the symbols of both libraries can be read. Unreadable ones must not count as removed, so
 * the file is reported as unchecked.
 */
static bool is_comparable(const Check *check, const LibraryPair *pair)
{
    const InstalledFile *files[] = {pair->old, pair->new};
    array_each (file, files) {
        const char *reason = *file ? why_unreadable((*file)->binary) : NULL;
        if (reason) {
            report_unchecked(check->report, (*file)->shown, reason);
            return false;
        }
    }
    return true;
}

/* Returns the exports of the old libraries, each tagged with the index of its pair. */
static Names old_exports(const Upgrade *upgrade)
{
    NameListing listing = {0};
    for (size_t i = 0; i < upgrade->pairs.len; i++)
        if (is_comparable(upgrade->check, &upgrade->pairs.at[i]))
            add_runs(upgrade->check->arena, &listing, upgrade->pairs.at[i].old->binary, i);
    return list_names(upgrade->check, &listing);
}

static Names new_exports(const Upgrade *upgrade)
{
    NameListing listing = {0};
    const InstalledFiles *libraries = &upgrade->new.libraries;
    for (size_t i = 0; i < libraries->len; i++)
        if (libraries->at[i]->binary)
            add_runs(upgrade->check->arena, &listing, libraries->at[i]->binary, i);
    return list_names(upgrade->check, &listing);
}

static bool files_contain(const InstalledFiles *files, const InstalledFile *file)
{
    vec_each (other, files)
        if (*other == file)
            return true;
    return false;
}

/* Returns the libraries of the new release that LIBRARY loads, including itself. */
static InstalledFiles loaded_with(const Upgrade *upgrade, InstalledFile *library)
{
    InstalledFiles loaded = {0};
    vec_push(upgrade->check->arena, &loaded, library);
    for (size_t i = 0; i < loaded.len; i++) {
        const Binary *binary = loaded.at[i]->binary;
        vec_each (name, &binary->needed) {
            InstalledFile *needed = file_named(&upgrade->new.by_name, *name, binary);
            if (needed && needed->binary && !files_contain(&loaded, needed))
                vec_push(upgrade->check->arena, &loaded, needed);
        }
    }
    return loaded;
}

/*
 * Returns two scopes for the pair at index P: scope 2P is its new library, and scope 2P + 1 adds
 * all the libraries that the new one loads.
 */
static Scopes scopes_of_pairs(const Upgrade *upgrade)
{
    Arena *arena = upgrade->check->arena;
    const InstalledFiles *libraries = &upgrade->new.libraries;
    Scopes scopes = {0};
    Map places = {0};
    vec_each (library, libraries)
        map_put(arena, &places, (*library)->real, library);
    vec_each (pair, &upgrade->pairs) {
        InstalledFile **own = pair->new ? map_get(&places, pair->new->real) : NULL;
        const InstalledFiles loaded = own ? loaded_with(upgrade, *own) : (InstalledFiles){0};
        uint32_t *owners = arena_array(arena, uint32_t, loaded.len);
        for (size_t i = 0; i < loaded.len; i++)
            owners[i] =
                (uint32_t)((InstalledFile **)map_get(&places, loaded.at[i]->real) - libraries->at);
        scopes_add(arena, &scopes, owners, own ? 1 : 0);
        scopes_add(arena, &scopes, owners, loaded.len);
    }
    return scopes;
}

/*
 * Returns the new LIBRARY if it can replace the pair's old one, and otherwise NULL. A static
 * library cannot replace a shared one, nor the reverse.
 */
static const InstalledFile *moved_to(const Upgrade *upgrade, const LibraryPair *pair,
                                     uint32_t library)
{
    const InstalledFile *owner = upgrade->new.libraries.at[library];
    return owner->binary->kind == pair->old->binary->kind && owner != pair->foreign ? owner : NULL;
}

/*
 * Gives equal names in both releases the same number: the index of the first old export with that
 * name. This way the new exports are matched only once.
 */
typedef struct {
    Names old;
    /* The number of each export; NO_MATCH for a name that is added. */
    const uint32_t *of_old, *of_new;
    /* The first new export with each number; NULL if the name is removed. */
    const Name **first_export;
    size_t added, removed;
} Numbering;

static Numbering number_names(const Upgrade *upgrade, Names old)
{
    const Check *check = upgrade->check;
    const Names *new = &upgrade->new_exports;
    Numbering numbers = {.old = old,
                         .first_export = bulk_array(check->arena, const Name *, old.len)};
    numbers.of_old = engine_match(check->engine, check->arena, &old, &old, NULL);
    numbers.of_new = engine_match(check->engine, check->arena, new, &old, NULL);
    for (size_t i = new->len; i-- > 0;)
        if (numbers.of_new[i] == NO_MATCH)
            numbers.added++;
        else
            numbers.first_export[numbers.of_new[i]] = &new->at[i];
    for (size_t i = 0; i < old.len; i++)
        numbers.removed += numbers.of_old[i] == i && !numbers.first_export[i];
    return numbers;
}

/*
 * The indexes of the old exports whose name first occurs in a new library other than their pair's.
 */
typedef VEC(size_t) MovedNames;

/* Returns all new exports that have one of the MOVED names. */
static Names new_exports_named(const Upgrade *upgrade, const Numbering *numbers,
                               const MovedNames *moved)
{
    Arena *arena = upgrade->check->arena;
    bool *is_wanted = arena_array(arena, bool, numbers->old.len);
    vec_each (place, moved)
        is_wanted[numbers->of_old[*place]] = true;
    Names same_name = {arena_array(arena, Name, moved->len), 0, moved->len};
    for (size_t i = 0; i < upgrade->new_exports.len; i++)
        if (numbers->of_new[i] != NO_MATCH && is_wanted[numbers->of_new[i]])
            vec_push(arena, &same_name, upgrade->new_exports.at[i]);
    return same_name;
}

/*
 * Classifies each MOVED name. It may be in its own library after all, in a library that its library
 * loads, or only in another library, which counts as a removal.
 */
static void place_moved(Upgrade *upgrade, const Numbering *numbers, const MovedNames *moved)
{
    Arena *arena = upgrade->check->arena;
    const Scopes scopes = scopes_of_pairs(upgrade);
    const Names definitions = new_exports_named(upgrade, numbers, moved);
    Names references = {0};
    vec_each (place, moved) {
        const Name name = numbers->old.at[*place];
        for (uint32_t scope = 0; scope < 2; scope++)
            vec_push(arena, &references, (Name){name.text, name.length, 2 * name.tag + scope});
    }
    const uint32_t *found =
        engine_match(upgrade->check->engine, arena, &references, &definitions, &scopes);
    for (size_t i = 0; i < moved->len; i++) {
        const Name *name = &numbers->old.at[moved->at[i]];
        const uint32_t own = found[2 * i], loaded = found[2 * i + 1];
        if (own != NO_MATCH)
            continue;
        LibraryPair *pair = &upgrade->pairs.at[name->tag];
        const uint32_t destination = loaded == NO_MATCH
                                         ? numbers->first_export[numbers->of_old[moved->at[i]]]->tag
                                         : definitions.at[loaded].tag;
        vec_push(arena, loaded == NO_MATCH ? &pair->removals : &pair->moved_to_dependencies,
                 (Removal){.name = name->text,
                           .kinds = NAME_HOST,
                           .moved_to = moved_to(upgrade, pair, destination)});
    }
}

static void find_removed(Upgrade *upgrade, const Numbering *numbers)
{
    Arena *arena = upgrade->check->arena;
    MovedNames moved = {0};
    for (size_t i = 0; i < numbers->old.len; i++) {
        const Name *name = &numbers->old.at[i], *export = numbers->first_export[numbers->of_old[i]];
        LibraryPair *pair = &upgrade->pairs.at[name->tag];
        if ((export && upgrade->new.libraries.at[export->tag] == pair->new) ||
            is_made_by_linker(name->text))
            continue;
        if (export)
            vec_push(arena, &moved, i);
        else
            vec_push(arena, &pair->removals, (Removal){.name = name->text, .kinds = NAME_HOST});
    }
    if (moved.len)
        place_moved(upgrade, numbers, &moved);
}

static void find_added(Upgrade *upgrade, const Numbering *numbers)
{
    Names *added = &upgrade->added_host;
    *added = (Names){bulk_array(upgrade->check->arena, Name, numbers->added), 0, numbers->added};
    for (size_t i = 0; i < upgrade->new_exports.len; i++)
        if (numbers->of_new[i] == NO_MATCH)
            added->at[added->len++] = upgrade->new_exports.at[i];
}

static void find_lost_versions(Arena *arena, LibraryPair *pair)
{
    Map kept = {0};
    vec_each (version, &pair->new->binary->versions)
        map_add(arena, &kept, *version);
    vec_each (version, &pair->old->binary->versions)
        if (map_add(arena, &kept, *version))
            vec_push(arena, &pair->lost_versions, *version);
}

void host_names_compare(Upgrade *upgrade)
{
    const Names old = old_exports(upgrade);
    upgrade->new_exports = new_exports(upgrade);
    const Numbering numbers = number_names(upgrade, old);
    engine_expect_nearest(upgrade->check->engine, numbers.removed, numbers.added);
    find_removed(upgrade, &numbers);
    find_added(upgrade, &numbers);
    vec_each (pair, &upgrade->pairs)
        if (pair->new)
            find_lost_versions(upgrade->check->arena, pair);
}
