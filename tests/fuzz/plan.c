/* What `make -n --trace` prints, down to the inputs of each link. */
#include "harness.h"

#include "checks/predict/link_line.h"
#include "project/make/trace.h"

static void read_link(Arena *arena, const Link *link)
{
    Strings words = {0};
    vec_each (word, &link->command)
        vec_push(arena, &words, word->text);
    LinkLine line = {0};
    link_line_add(arena, &line, link->dir, &words);
    touch(link->output);
    vec_each (input, &line.inputs)
        touch(input->path ? input->path : input->name);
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
