/*
 * Matches each undefined symbol with the nearest link command that has the referring file as an
 * input.
 */
#include "checks/explain/links.h"

#include "base/map.h"

/* Each link gets its own findings. Beyond this many links they would only repeat one another. */
enum { MAX_LINKS = 8 };

typedef VEC(const LoggedCommand *) LinkCommands; /* in the log's order */

typedef struct {
    Arena *arena;
    LinkCommands all;
    LinkCommands open_ended; /* the links with a wildcard among their inputs */
    Map by_input;            /* from input_key() to the LinkCommands with that input */
} LinkIndex;

static LinkIndex index_links(Arena *arena, const LoggedCommands *commands)
{
    LinkIndex index = {.arena = arena};
    vec_each (command, commands) {
        if (command->action != ACTION_LINK)
            continue;
        vec_push(arena, &index.all, command);
        vec_each (input, &command->inputs) {
            LinkCommands *links =
                strchr(*input, '*')
                    ? &index.open_ended
                    : map_obtain(arena, &index.by_input, input_key(arena, *input), LinkCommands);
            vec_push(arena, links, command);
        }
    }
    return index;
}

/*
 * Returns the last link before OFFSET, or else the first link, since people also paste a command
 * after its messages. Returns NULL if LINKS is empty.
 */
static const LoggedCommand *nearest(const LinkCommands *links, size_t offset)
{
    size_t low = 0;
    for (size_t high = links->len; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (links->at[middle]->offset < offset)
            low = middle;
        else
            high = middle;
    }
    return links->len ? links->at[low] : NULL;
}

static const LoggedCommand *link_of(const LinkIndex *index, const Diagnostic *diagnostic)
{
    Arena *arena = index->arena;
    const char *holder = diagnostic_referrer(diagnostic);
    if (diagnostic->stage > STAGE_BUILD)
        return NULL;
    if (!holder)
        return nearest(&index->all, diagnostic->offset);
    const bool is_temporary =
        name_matches(file_name_in_log(holder), "cc??????.* tmpxft_* *-??????.o");
    const char *file = is_temporary ? diagnostic->file : holder;
    const char *source = source_of_nvcc_temporary(arena, file);
    file = source ? source : str_slice(arena, file, strcspn(file, "("));
    const LinkCommands *naming = map_get(&index->by_input, input_key(arena, file));
    if (naming)
        return nearest(naming, diagnostic->offset);
    /* A link that does not name the object belongs to another program, unless it has a wildcard. */
    const bool is_named = !is_temporary && name_matches(file, "*.o *.obj");
    return nearest(is_named ? &index->open_ended : &index->all, diagnostic->offset);
}

static FailedLink *entry_for(Arena *arena, FailedLinks *failed, const LoggedCommand *command)
{
    vec_each (link, failed)
        if (link->command == command)
            return link;
    if (command && failed->len >= MAX_LINKS)
        return entry_for(arena, failed, NULL);
    vec_push(arena, failed, (FailedLink){.command = command});
    return vec_last(failed);
}

FailedLinks failed_links(Arena *arena, const LoggedCommands *commands,
                         const UnresolvedSymbols *undefs)
{
    const LinkIndex index = index_links(arena, commands);
    FailedLinks failed = {0};
    vec_each (undef, undefs) {
        FailedLink *link = entry_for(arena, &failed, link_of(&index, undef->origin));
        vec_push(arena, &link->undefs, *undef);
    }
    return failed;
}
