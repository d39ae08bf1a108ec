#include "cli/options.h"

#include "cli/suggest.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

const Option common_options[] = {
    {"format", "FORM", "text, json, sarif, flags (for configure) or patch"},
    {"save-json", "FILE", "also write the JSON report to FILE"},
    {"save-result", "FILE", "also write the result to FILE, as one word"},
    {"backend", "WHERE", "match symbols on: auto, cpu or gpu"},
    {"jobs", "N", "run N jobs at once (default: all processors)"},
    {"timeout", "SECONDS", "time limit for each program run (default: 300)"},
    {"color", "WHEN", "auto, always or never"},
    {"verbose", NULL, "show commands run, places searched, and full findings"},
    {"help", NULL, "show this text"},
    {0},
};

typedef VEC(struct option) LongOptions;

enum { OPERAND = 1, LONG_OPTION = 2 }; /* what getopt_long() returns */

static void add_long_options(Arena *arena, LongOptions *table, const Option *options)
{
    for (const Option *option = options; option && option->name; option++)
        vec_push(arena, table,
                 (struct option){option->name, option->value ? required_argument : no_argument,
                                 NULL, LONG_OPTION + (int)table->len});
}

static bool reject(Arena *arena, const LongOptions *table, const char *word, Error *error)
{
    const char *typed = str_slice(arena, word, strcspn(word, "="));
    Strings known = {0};
    vec_each (option, table)
        if (option->name)
            vec_push(arena, &known, str_format(arena, "--%s", option->name));
    if (strings_contain(&known, typed))
        return fail(error, "%s %s", typed, strchr(word, '=') ? "takes no value" : "needs a value");
    return fail(error, "unknown option %s%s", typed, suggestion(arena, typed, &known));
}

static bool check_operands(const Command *command, const Strings *operands, Error *error)
{
    if (operands->len > command->max_operands)
        return fail(error, "unexpected argument %s; usage: cuda-probe %s %s",
                    operands->at[command->max_operands], command->name, command->synopsis);
    return operands->len >= command->min_operands ||
           fail(error, "too few arguments; usage: cuda-probe %s %s", command->name,
                command->synopsis);
}

bool options_parse(Arena *arena, const Command *command, int argc, char **argv,
                   Invocation *invocation, Error *error)
{
    LongOptions table = {0};
    add_long_options(arena, &table, command->options);
    add_long_options(arena, &table, common_options);
    vec_push(arena, &table, (struct option){0});
    optind = 0;
    /* "-" keeps the words in order, so that optind ends up just past any "--". */
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", table.at, NULL)) != -1;
         at = optind) {
        if (code == '?' || code == ':')
            return reject(arena, &table, argv[at], error);
        if (code == OPERAND)
            vec_push(arena, &invocation->operands, optarg);
        else
            vec_push(arena, &invocation->settings,
                     (Setting){code == 'h' ? "help" : table.at[code - LONG_OPTION].name,
                               optarg ? optarg : ""});
    }
    Strings *rest = command->keeps_after_dashes ? &invocation->after_dashes : &invocation->operands;
    while (optind < argc)
        vec_push(arena, rest, argv[optind++]);
    return option_given(invocation, "help") ||
           check_operands(command, &invocation->operands, error);
}

bool option_given(const Invocation *invocation, const char *name)
{
    return option_value(invocation, name) != NULL;
}

const char *option_value(const Invocation *invocation, const char *name)
{
    const char *value = NULL;
    vec_each (setting, &invocation->settings)
        if (str_eq(setting->name, name))
            value = setting->value;
    return value;
}

Strings option_values(Arena *arena, const Invocation *invocation, const char *name)
{
    Strings values = {0};
    vec_each (setting, &invocation->settings)
        if (str_eq(setting->name, name))
            vec_push(arena, &values, setting->value);
    return values;
}

Strings option_list(Arena *arena, const Invocation *invocation, const char *name)
{
    const Strings values = option_values(arena, invocation, name);
    return str_split(arena, strings_join(arena, &values, ","), ", ");
}

bool option_choice(Arena *arena, const Invocation *invocation, const char *name,
                   const char *choices, size_t *index, Error *error)
{
    const char *value = option_value(invocation, name);
    const Strings known = str_split(arena, choices, " ");
    for (*index = 0; *index < known.len; ++*index)
        if (!value || str_eq(value, known.at[*index]))
            return true;
    return fail(error, "--%s takes %s, not '%s'%s", name, strings_join(arena, &known, ", "), value,
                suggestion(arena, value, &known));
}

bool option_number(const Invocation *invocation, const char *name, unsigned max, unsigned *number,
                   Error *error)
{
    const char *value = option_value(invocation, name);
    if (!value)
        return true;
    char *end;
    const unsigned long parsed = strtoul(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || parsed < 1 || parsed > max)
        return fail(error, "--%s takes a number from 1 to %u, not '%s'", name, max, value);
    *number = (unsigned)parsed;
    return true;
}
