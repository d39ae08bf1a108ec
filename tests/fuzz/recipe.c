/* Automake's recipes, and the messages of make and ninja. Both readers get the same input. */
#include "harness.h"

#include "runner/shortcuts/automake_recipe.h"
#include "runner/tool_messages.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    AutomakeRecipe recipe;
    if (automake_recipe_read(arena, text, ".", &recipe)) {
        touch_all(&recipe.command);
        touch(recipe.dependencies);
    }
    const ToolMessage message = tool_message_read(arena, text);
    touch(message.text);
    touch(message.file);
    touch(message.target);
    touch(message.missing);
}
