/*
 * Finds the successor of each removed name. In order of preference, that is:
 * 1. the same name in another library;
 * 2. the name that the table of known API changes gives;
 * 3. the most similar name that the release has added;
 * 4. the name without its version suffix, such as _v2.
 */
#include "checks/diff/upgrade.h"

#include "base/pool.h"
#include "diagnose/antonyms.h"
#include "diagnose/history.h"
#include "diagnose/symbol_name.h"

/* A batch of names to look up, each for the removal at the same index. */
typedef struct {
    Names names;
    VEC(Removal *) removals;
} NameQueries;

static void add_query(Arena *arena, NameQueries *queries, Removal *removal, Name name)
{
    vec_push(arena, &queries->names, name);
    vec_push(arena, &queries->removals, removal);
}

/* Sets each successor to the queried name, if the new release exports it. */
static void match_exactly(const Upgrade *upgrade, const NameQueries *queries)
{
    const Check *check = upgrade->check;
    const Names *exports = &upgrade->new_exports;
    /*
     * The engine makes its hash table from the few queries, so the table stays in the CPU's cache.
     */
    const uint32_t *asked =
        engine_match(check->engine, check->arena, exports, &queries->names, NULL);
    Map present = {0};
    for (size_t i = 0; i < exports->len; i++)
        if (asked[i] != NO_MATCH)
            map_add(check->arena, &present, exports->at[i].text);
    for (size_t i = 0; i < queries->removals.len; i++) {
        const Name *name = &queries->names.at[i];
        const MapEntry *entry = map_find(&present, name->text, name->length);
        if (entry)
            queries->removals.at[i]->successor = entry->key;
    }
}

/*
 * Sets each successor to the nearest name in AMONG, unless that is an antonym of the removed name.
 * Returns the queries for which it was, and adds those names to ANTONYMS.
 */
static NameQueries match_unless_antonym(const Check *check, const NameQueries *queries,
                                        const Names *among, Map *antonyms)
{
    const uint32_t *found = engine_nearest(check->engine, check->arena, &queries->names, among);
    NameQueries unmatched = {0};
    for (size_t i = 0; i < queries->removals.len; i++) {
        Removal *removal = queries->removals.at[i];
        if (found[i] == NO_MATCH || removal->successor)
            continue;
        const char *nearest = among->at[found[i]].text;
        if (names_are_opposite(removal->name, nearest)) {
            add_query(check->arena, &unmatched, removal, queries->names.at[i]);
            map_add(check->arena, antonyms, nearest);
        } else {
            removal->successor = nearest;
        }
    }
    return unmatched;
}

/*
 * Finds the nearest ADDED name for each query. A query whose nearest name is an antonym is tried
 * once more, without the antonyms.
 */
static void match_nearest(const Upgrade *upgrade, const NameQueries *queries, const Names *added)
{
    const Check *check = upgrade->check;
    Map antonyms = {0};
    const NameQueries again = match_unless_antonym(check, queries, added, &antonyms);
    if (!again.removals.len)
        return;
    Names others = {0};
    vec_each (name, added)
        if (!map_find(&antonyms, name->text, name->length))
            vec_push(check->arena, &others, *name);
    if (others.len)
        match_unless_antonym(check, &again, &others, &antonyms);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Removal *)a)->name, ((const Removal *)b)->name);
}

/*
 * Sorts REMOVALS and merges those with the same name. A name occurs once for each version, each
 * unit that defines it, and each RemovedKind.
 */
static void merge_repeats(Removals *removals)
{
    size_t kept = 0;
    vec_sort(removals, by_name);
    vec_each (removal, removals) {
        Removal *last = kept ? &removals->at[kept - 1] : NULL;
        if (last && str_eq(last->name, removal->name)) {
            last->kinds |= removal->kinds;
            last->moved_to = last->moved_to ? last->moved_to : removal->moved_to;
        } else {
            removals->at[kept++] = *removal;
        }
    }
    removals->len = kept;
}

/*
 * Whether the tables of API changes list the name. They have only C names, and matching their
 * patterns against a million C++ names would take seconds.
 */
static bool is_in_table(const Removal *removal)
{
    return removal->kinds & NAME_HOST && !str_starts(removal->name, "_Z") &&
           (api_was_removed(api_history(removal->name)) || api_change(removal->name));
}

static void prepare_pair(void *pairs, size_t index)
{
    LibraryPair *pair = (LibraryPair *)pairs + index;
    merge_repeats(&pair->removals);
    merge_repeats(&pair->moved_to_dependencies);
    vec_each (removal, &pair->removals)
        removal->is_in_table = is_in_table(removal);
}

void successors_expect(const Upgrade *upgrade)
{
    size_t host = 0, device = 0;
    vec_each (pair, &upgrade->pairs)
        vec_each (removal, &pair->removals)
            ++*(removal->kinds & NAME_HOST ? &host : &device);
    engine_expect_nearest(upgrade->check->engine, host, upgrade->added_host.len);
    engine_expect_nearest(upgrade->check->engine, device, upgrade->added_device.len);
}

typedef struct {
    NameQueries exact, host, device;
} SuccessorQueries;

static void add_queries_for(Arena *arena, SuccessorQueries *all, Removal *removal)
{
    const Name name = name_of(removal->name, 0);
    if (removal->moved_to) {
        removal->successor = removal->name;
    } else if (removal->is_in_table) {
        const char *successor = api_successor(arena, removal->name);
        if (successor)
            add_query(arena, &all->exact, removal, name_of(successor, 0));
    } else {
        if (removal->kinds & NAME_HOST)
            add_query(arena, &all->host, removal, name);
        if (removal->kinds != NAME_HOST)
            add_query(arena, &all->device, removal, name);
    }
}

void successors_find(Upgrade *upgrade)
{
    Arena *arena = upgrade->check->arena;
    SuccessorQueries all = {0};
    pool_run(upgrade->check->context->jobs, upgrade->pairs.len, prepare_pair, upgrade->pairs.at);
    vec_each (pair, &upgrade->pairs)
        vec_each (removal, &pair->removals)
            add_queries_for(arena, &all, removal);
    match_nearest(upgrade, &all.host, &upgrade->added_host);
    match_nearest(upgrade, &all.device, &upgrade->added_device);
    for (size_t i = 0; i < all.host.names.len; i++) {
        const Name name = all.host.names.at[i];
        const uint32_t plain = (uint32_t)unversioned_length(name.text, name.length);
        if (plain < name.length && !all.host.removals.at[i]->successor)
            add_query(arena, &all.exact, all.host.removals.at[i], (Name){name.text, plain, 0});
    }
    if (all.exact.names.len)
        match_exactly(upgrade, &all.exact);
}
