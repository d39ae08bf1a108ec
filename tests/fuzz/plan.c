/* What `make -n --trace` prints, down to the inputs of each link. */
#include "harness.h"

#include "command/link_options.h"
#include "project/make/trace.h"

static void read_link(Arena *arena, const Link *link)
{
    const CommandLine line = link_command_line(arena, link);
    const LinkOptions options = link_options_of(arena, &line);
    touch(link->output);
    vec_each (input, &options.inputs)
        touch(input->name);
}

void fuzz(Arena *arena, Bytes input)
{
    const Plan *plan = plan_of_trace(arena, "/nonexistent", input_text(arena, input));
    vec_each (compile, &plan->compiles) {
        touch((*compile)->source);
        touch_all(&(*compile)->command);
    }
    vec_each (link, &plan->links)
        read_link(arena, *link);
    vec_each (entry, &plan->goals.entries)
        touch(((const Goal *)entry->value)->recipe.at);
}
