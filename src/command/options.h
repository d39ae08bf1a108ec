/* The options of each tool, as tables: how each is spelled, and what it means to us. */
#pragma once

#include "command/option_tables.h"
#include "command/tool.h"

typedef struct {
    const OptionSpec *spec; /* NULL if TOOL has no such option */
    const char *value;      /* within the word; NULL if there is none there */
    bool needs_value;       /* the next word is its value */
} OptionMatch;

/* What TOOL makes of WORD, which starts with a dash. */
OptionMatch option_match(Tool tool, const char *word);
