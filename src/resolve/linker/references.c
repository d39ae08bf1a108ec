#include "resolve/linker/references.h"

#include "resolve/linker/table.h"

typedef struct {
    SymbolTable table;
    Map on_demand; /* from a path to its LoadedFile, for the files so far with a requester */
    Map listed;
    LinkFiles files;
} RequesterSearch;

static void start_search(RequesterSearch *search, Linker *linker, Arena *arena, const LinkJob *job)
{
    *search = (RequesterSearch){.table = {linker, arena, .job = job}};
    table_load(&search->table);
}

/* Adds FILE to the result, then the file whose reference pulled FILE in, and so on. */
static void add_with_requesters(RequesterSearch *search, LinkFile *file)
{
    while (file && map_add(search->table.arena, &search->listed, file->path)) {
        const LoadedFile *loaded = map_get(&search->on_demand, file->path);
        vec_push(search->table.arena, &search->files, file);
        file = loaded ? loaded->requester : NULL;
    }
}

/*
 * Returns whether USER would get DEFINER even if nothing earlier had pulled it in: because the
 * linker scans DEFINER's input again, or because DEFINER is in a loaded library's DT_NEEDED.
 */
static bool is_still_available(const SymbolTable *table, const LoadedFile *definer,
                               const LoadedFile *user)
{
    const LinkInput *end = table->job->inputs.at + table->job->inputs.len;
    if (!table_is_order_sensitive(table) ||
        (definer->input->group && definer->input->group == user->input->group))
        return true;
    for (const LinkInput *input = user->input; input < end; input++)
        if (input->file == definer->input->file)
            return true;
    return is_shared_library(user->file) && is_shared_library(definer->file) &&
           map_has(&table->needed_sonames, link_file_soname(definer->file));
}

static void check_reference(RequesterSearch *search, const LoadedFile *user, const Symbol *symbol)
{
    const NameState *state = table_state(&search->table, user->file, symbol);
    if (!state->definition)
        return;
    const LoadedFile *extracted = map_get(&search->on_demand, state->definer->path);
    if (extracted && !is_still_available(&search->table, extracted, user))
        add_with_requesters(search, extracted->requester);
    if (state->definition->visibility == VISIBILITY_PROTECTED && is_shared_library(state->definer))
        add_with_requesters(search, user->file);
}

LinkFiles linker_success_depends_on(Linker *linker, Arena *arena, const LinkJob *job,
                                    const Map *needed_elsewhere)
{
    RequesterSearch search;
    start_search(&search, linker, arena, job);
    vec_each (loaded, &search.table.loaded) {
        const bool is_member_on_demand = loaded->archive && loaded->requester;
        for (size_t i = 0; loaded->input && i < loaded->file->binary->symbols.len; i++) {
            const Symbol *symbol = &loaded->file->binary->symbols.at[i];
            if (symbol_is_strong_reference(symbol))
                check_reference(&search, loaded, symbol);
            else if (is_member_on_demand && symbol_is_export(symbol) &&
                     map_has(needed_elsewhere, symbol->name))
                add_with_requesters(&search, loaded->requester);
        }
        if (loaded->requester)
            map_put(arena, &search.on_demand, loaded->file->path, loaded);
    }
    return search.files;
}

/* A shared library's definitions do not count, because they cannot make the link fail. */
static bool mentions_any(const LinkFile *file, const Map *names)
{
    vec_each (symbol, &file->binary->symbols)
        if (symbol->binding != BINDING_LOCAL && !(symbol->is_defined && is_shared_library(file)) &&
            map_has(names, symbol->name))
            return true;
    return false;
}

LinkFiles linker_failure_depends_on(Linker *linker, Arena *arena, const LinkJob *job,
                                    const Map *names)
{
    RequesterSearch search;
    start_search(&search, linker, arena, job);
    vec_each (loaded, &search.table.loaded) {
        if (!loaded->requester)
            continue;
        map_put(arena, &search.on_demand, loaded->file->path, loaded);
        if (mentions_any(loaded->file, names))
            add_with_requesters(&search, loaded->requester);
    }
    return search.files;
}
