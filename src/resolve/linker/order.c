#include "resolve/linker/order.h"

#include "resolve/linker/table.h"

/* Whether the input that has given DEFINER is read again for USER, or USER brings it along. */
static bool is_still_offered(const SymbolTable *table, const LoadedFile *definer,
                             const LoadedFile *user)
{
    const LinkInput *end = table->job->inputs.at + table->job->inputs.len;
    if (definer->input->group && definer->input->group == user->input->group)
        return true;
    for (const LinkInput *input = user->input; input < end; input++)
        if (input->file == definer->input->file)
            return true;
    return is_shared_library(user->file) && is_shared_library(definer->file) &&
           map_has(&table->wanted, link_file_soname(definer->file));
}

LinkFiles linker_order_relies_on(Linker *linker, Arena *arena, const LinkJob *job)
{
    SymbolTable table = {linker, arena, .job = job};
    table_load(&table);
    Map on_demand = {0}, listed = {0}; /* by path */
    LinkFiles files = {0};
    vec_each (user, &table.loaded) {
        for (size_t i = 0;
             user->input && on_demand.entries.len && i < user->file->binary->symbols.len; i++) {
            const Symbol *symbol = &user->file->binary->symbols.at[i];
            const LinkFile *file =
                symbol_is_need(symbol) ? table_state(&table, user->file, symbol)->definer : NULL;
            const LoadedFile *taken = file ? map_get(&on_demand, file->path) : NULL;
            if (!taken || is_still_offered(&table, taken, user))
                continue;
            for (; taken && map_add(arena, &listed, taken->asker->path);
                 taken = map_get(&on_demand, taken->asker->path))
                vec_push(arena, &files, taken->asker);
        }
        if (user->asker && table_minds_order(&table))
            map_put(arena, &on_demand, user->file->path, user);
    }
    return files;
}
