/* Looks a word up in a tool's table of options. */
#pragma once

#include "command/option_tables.h"
#include "command/tool.h"

typedef struct {
    const OptionSpec *spec; /* NULL if TOOL has no such option */
    const char *value;      /* points into the word, or is NULL if the word has no value */
    bool needs_value;       /* the next word is its value */
} OptionMatch;

/* Returns how TOOL interprets WORD, which starts with a dash. */
OptionMatch option_match(Tool tool, const char *word);
