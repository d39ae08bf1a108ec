/*
 * What takes a removed name's place: the name itself in another library, what the table of known
 * changes says, the nearest name that is new in this release, or its own entry point without _v2.
 */
#include "checks/diff/upgrade.h"

#include "base/pool.h"
#include "diagnose/history.h"
#include "diagnose/opposites.h"
#include "diagnose/spelling.h"

/* Names to look up, each on behalf of a removal. */
typedef struct {
    Names names;
    VEC(Removal *) askers;
} Questions;

static void ask(Arena *arena, Questions *questions, Removal *removal, Name name)
{
    vec_push(arena, &questions->names, name);
    vec_push(arena, &questions->askers, removal);
}

static void answer_exactly(const Upgrade *upgrade, const Questions *questions)
{
    const Check *check = upgrade->check;
    const Names *exports = &upgrade->new_exports;
    /* The few questions make the table, which then stays in the cache. */
    const uint32_t *asked =
        engine_match(check->engine, check->arena, exports, &questions->names, NULL);
    Map present = {0};
    for (size_t i = 0; i < exports->len; i++)
        if (asked[i] != NO_MATCH)
            map_add(check->arena, &present, exports->at[i].text);
    for (size_t i = 0; i < questions->askers.len; i++) {
        const Name *name = &questions->names.at[i];
        const MapEntry *entry = map_find(&present, name->text, name->length);
        if (entry)
            questions->askers.at[i]->successor = entry->key;
    }
}

/* Returns those whose nearest name is their opposite, which is added to OPPOSITES. */
static Questions answer_unless_opposite(const Check *check, const Questions *questions,
                                        const Names *among, Map *opposites)
{
    const uint32_t *found = engine_nearest(check->engine, check->arena, &questions->names, among);
    Questions unanswered = {0};
    for (size_t i = 0; i < questions->askers.len; i++) {
        Removal *removal = questions->askers.at[i];
        if (found[i] == NO_MATCH || removal->successor)
            continue;
        const char *nearest = among->at[found[i]].text;
        if (names_are_opposite(removal->name, nearest)) {
            ask(check->arena, &unanswered, removal, questions->names.at[i]);
            map_add(check->arena, opposites, nearest);
        } else {
            removal->successor = nearest;
        }
    }
    return unanswered;
}

/* Those that have met their opposites are asked once more, among the other names. */
static void answer_nearly(const Upgrade *upgrade, const Questions *questions, const Names *added)
{
    const Check *check = upgrade->check;
    Map opposites = {0};
    const Questions again = answer_unless_opposite(check, questions, added, &opposites);
    if (!again.askers.len)
        return;
    Names others = {0};
    vec_each (name, added)
        if (!map_find(&opposites, name->text, name->length))
            vec_push(check->arena, &others, *name);
    if (others.len)
        answer_unless_opposite(check, &again, &others, &opposites);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Removal *)a)->name, ((const Removal *)b)->name);
}

/* A name recurs for each of its versions, each unit that defines it, and each of its kinds. */
static void merge_repeats(Removals *removals)
{
    size_t kept = 0;
    vec_sort(removals, by_name);
    vec_each (removal, removals) {
        Removal *last = kept ? &removals->at[kept - 1] : NULL;
        if (last && str_eq(last->name, removal->name)) {
            last->kinds |= removal->kinds;
            last->new_home = last->new_home ? last->new_home : removal->new_home;
        } else {
            removals->at[kept++] = *removal;
        }
    }
    removals->len = kept;
}

/* The table has only C names, and trying its patterns on a million C++ ones would take seconds. */
static bool is_in_table(const Removal *removal)
{
    return removal->kinds & NAME_HOST && !str_starts(removal->name, "_Z") &&
           (api_was_removed(api_history(removal->name)) || api_change(removal->name));
}

static void prepare_pair(void *pairs, size_t index)
{
    LibraryPair *pair = (LibraryPair *)pairs + index;
    merge_repeats(&pair->removals);
    merge_repeats(&pair->handed_down);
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
    Questions exact, host, device;
} SuccessorQueries;

static void ask_about(Arena *arena, SuccessorQueries *queries, Removal *removal)
{
    const Name name = name_of(removal->name, 0);
    if (removal->new_home) {
        removal->successor = removal->name;
    } else if (removal->is_in_table) {
        const char *successor = api_successor(arena, removal->name);
        if (successor)
            ask(arena, &queries->exact, removal, name_of(successor, 0));
    } else {
        if (removal->kinds & NAME_HOST)
            ask(arena, &queries->host, removal, name);
        if (removal->kinds != NAME_HOST)
            ask(arena, &queries->device, removal, name);
    }
}

void successors_find(Upgrade *upgrade)
{
    Arena *arena = upgrade->check->arena;
    SuccessorQueries queries = {0};
    pool_run(upgrade->check->context->jobs, upgrade->pairs.len, prepare_pair, upgrade->pairs.at);
    vec_each (pair, &upgrade->pairs)
        vec_each (removal, &pair->removals)
            ask_about(arena, &queries, removal);
    answer_nearly(upgrade, &queries.host, &upgrade->added_host);
    answer_nearly(upgrade, &queries.device, &upgrade->added_device);
    for (size_t i = 0; i < queries.host.names.len; i++) {
        const Name name = queries.host.names.at[i];
        const uint32_t plain = (uint32_t)unversioned_length(name.text, name.length);
        if (plain < name.length && !queries.host.askers.at[i]->successor)
            ask(arena, &queries.exact, queries.host.askers.at[i], (Name){name.text, plain, 0});
    }
    if (queries.exact.names.len)
        answer_exactly(upgrade, &queries.exact);
}
