#include "project/architecture_list.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

typedef struct {
    Extent digits;
    unsigned long number;
    bool is_bare; /* not in sm_N or compute_N */
} ListedArchitecture;

typedef VEC(ListedArchitecture) ListedArchitectures;

bool fix_replaces_architecture(const Fix *fix)
{
    return fix->kind == FIX_REPLACE_INPUT && fix->words.len == 1 &&
           name_matches(fix->name, "sm_[0-9]* compute_[0-9]*");
}

static unsigned long number_of(const char *architecture)
{
    return strtoul(architecture + strcspn(architecture, DIGITS), NULL, 10);
}

static bool follows(const BuildFile *file, size_t offset, const char *text)
{
    return offset >= strlen(text) && str_starts(file->text + offset - strlen(text), text);
}

static ListedArchitectures listed_in(const BuildFile *file, Extent statement)
{
    const char *text = build_file_slice(file, statement);
    const bool takes_numbers = strcasestr(text, "arch") || name_matches(text, "*SM* *COMPUTE*");
    ListedArchitectures listed = {0};
    for (size_t at = statement.start + 1; at < statement.end; at++) {
        if (file->text[at] == '#')
            at += strcspn(file->text + at, "\n") - 1;
        const size_t length = strspn(file->text + at, DIGITS);
        if (!length)
            continue;
        const bool is_named = follows(file, at, "sm_") || follows(file, at, "compute_");
        const bool is_bare = takes_numbers && strchr(" \t\n;\"'=", file->text[at - 1]) &&
                             strchr(" \t\r\n;\"')-af", file->text[at + length]);
        if ((is_named || is_bare) && length > 1)
            vec_push(file->arena, &listed,
                     (ListedArchitecture){{at, at + length}, number_of(file->text + at), is_bare});
        at += length - 1;
    }
    return listed;
}

/* The whole item, and what parts it from the next. Empty if it cannot simply be left out. */
static Extent item_of(const BuildFile *file, const ListedArchitecture *listed)
{
    static const char *const options[] = {"-gencode arch=compute_", "-gencode=arch=compute_"};
    Extent item = listed->digits;
    array_each (option, options)
        if (follows(file, listed->digits.start, *option) &&
            isspace((unsigned char)file->text[item.start - strlen(*option) - 1]))
            item.start -= strlen(*option);
    const char *end = file->text + item.end;
    end += strcspn(end, " \t\r\n;\"')\\");
    const size_t gap = strspn(end, " \t\r\n;");
    const size_t continued = end[gap] == '\\' ? gap + 1 + strspn(end + gap + 1, " \t\r\n") : gap;
    const bool has_next = gap && (isdigit((unsigned char)end[continued]) || end[continued] == '-');
    if (!has_next || (!listed->is_bare && item.start == listed->digits.start) ||
        memchr(file->text + item.start, '[', (size_t)(end - file->text) - item.start))
        return (Extent){0};
    return (Extent){item.start, (size_t)(end - file->text) + continued};
}

void edit_architectures(Fix *fix, const BuildFile *file, Extent statement)
{
    Arena *arena = file->arena;
    const unsigned long refused = number_of(fix->name), advised = number_of(fix->words.at[0]);
    const ListedArchitectures listed = listed_in(file, statement);
    unsigned long newest = 0;
    vec_each (each, &listed)
        newest = each->number > newest ? each->number : newest;
    const bool is_first = !fix->edits.len;
    size_t edited_up_to = 0;
    vec_each (each, &listed) {
        /* nvcc stops at the first that it refuses, and has none between that and the advised. */
        if (each->digits.start < edited_up_to ||
            (each->number != refused && (each->number < refused || each->number >= advised)))
            continue;
        const Extent item = each->number < newest ? item_of(file, each) : (Extent){0};
        edit_replace(fix, file, item.end ? item : each->digits,
                     item.end ? "" : str_format(arena, "%lu", advised));
        edited_up_to = item.end ? item.end : each->digits.end;
    }
    if (!is_first || !fix->edits.len)
        return;
    fix->text = newest >= advised && !*fix->edits.at[0].text
                    ? str_format(arena, "take %lu out of the architectures in %s", refused,
                                 fix_place(arena, fix))
                    : str_format(arena, "replace %lu with %lu, or with your own GPU's, in %s",
                                 refused, advised, fix_place(arena, fix));
}
