#include "command/options.h"

typedef enum { SPELLED_OUT, ABBREVIATED } NameForm;

/* Matches REST, the part of a word after the option's name, against the forms of its value. */
static OptionMatch match_ending(const OptionSpec *spec, const char *rest)
{
    const unsigned forms = spec->forms;
    if (!*rest && (!forms || forms & (VALUE_SEPARATE | VALUE_OPTIONAL)))
        return (OptionMatch){spec, NULL, forms & VALUE_SEPARATE};
    if (*rest == '=' && forms & VALUE_EQUALS)
        return (OptionMatch){spec, rest + 1, false};
    return *rest && forms & VALUE_JOINED ? (OptionMatch){spec, rest, false} : (OptionMatch){0};
}

static OptionMatch match_row(const OptionSpec *spec, const char *word, NameForm form)
{
    for (const char *name = spec->names; name; name = strchr(name, ' ')) {
        name += *name == ' ';
        size_t same = 0;
        while (name[same] && name[same] != ' ' && name[same] == word[same])
            same++;
        const bool fits = form == SPELLED_OUT ? !name[same] || name[same] == ' '
                                              : !word[same] || word[same] == '=';
        const OptionMatch match = fits ? match_ending(spec, word + same) : (OptionMatch){0};
        if (match.spec)
            return match;
    }
    return (OptionMatch){0};
}

static OptionMatch match_table(const OptionSpec *table, const char *word, NameForm form)
{
    OptionMatch match = {0};
    for (const OptionSpec *spec = table; spec->names && !match.spec; spec++)
        match = match_row(spec, word, form);
    return match;
}

/*
 * A long option takes one dash or two, and GNU ld accepts abbreviations. It rejects ambiguous ones,
 * so the first match will do. With one dash, -l, -L, -m and -o take precedence: -omagic names the
 * output "magic".
 */
static OptionMatch match_linker(const char *word)
{
    const bool has_two_dashes = word[1] == '-';
    const char *name = word + has_two_dashes;
    OptionMatch match = {0};
    if (name[1] && name[2] &&
        (has_two_dashes || !strchr("lLmo", name[1]) || str_eq(name, "-mllvm"))) {
        match = match_table(linker_long_options, name, SPELLED_OUT);
        if (!match.spec && name[2] != '=')
            match = match_table(linker_long_options, name, ABBREVIATED);
    }
    return match.spec || has_two_dashes ? match
                                        : match_table(linker_short_options, word, SPELLED_OUT);
}

OptionMatch option_match(Tool tool, const char *word)
{
    switch (tool) {
    case TOOL_LINKER:
        return match_linker(word);
    case TOOL_NVCC:
        return match_table(nvcc_options, word, SPELLED_OUT);
    case TOOL_LIBTOOL:
        return match_table(libtool_options, word, SPELLED_OUT);
    case TOOL_ARCHIVER:
        return match_table(archiver_options, word, SPELLED_OUT);
    default:
        return match_table(compiler_options, word, SPELLED_OUT);
    }
}
