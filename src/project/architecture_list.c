/*
 * Finds the architecture numbers in a statement of a build file, and replaces or removes those that
 * nvcc rejects. The statement is scanned as plain text, so this works for every build system.
 */
#include "project/architecture_list.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

typedef struct {
    Extent digits;
    unsigned long number;
    bool is_bare; /* a plain number, not part of sm_N or compute_N */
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

/*
 * Returns the architectures that STATEMENT lists. A plain number counts only if the statement's
 * text suggests that it is about architectures.
 */
static ListedArchitectures listed_in(const BuildFile *file, Extent statement)
{
    const char *text = build_file_slice(file, statement);
    const bool takes_numbers =
        strcasestr(text, "arch") || name_matches(text, "*SM* *COMPUTE* *_sm=* *_sms=*");
    ListedArchitectures listed = {0};
    for (size_t at = statement.start; at < statement.end; at++) {
        if (file->text[at] == '#')
            at += strcspn(file->text + at, "\n") - 1;
        const size_t length = strspn(file->text + at, DIGITS);
        if (!length || !at)
            continue;
        const bool is_named = follows(file, at, "sm_") || follows(file, at, "compute_");
        const bool is_bare = takes_numbers && strchr(" \t\n;\"'=", file->text[at - 1]) &&
                             strchr(" \t\r\n;\"')-af", file->text[at + length]);
        if ((is_named || is_bare) && (length == 2 || length == 3))
            vec_push(file->arena, &listed,
                     (ListedArchitecture){{at, at + length}, number_of(file->text + at), is_bare});
        at += length - 1;
    }
    return listed;
}

/*
 * Returns the list item that contains LISTED: a plain number or a whole -gencode option. Returns an
 * empty extent if LISTED is part of anything else.
 */
static Extent item_of(const BuildFile *file, const ListedArchitecture *listed)
{
    static const char *const options[] = {"-gencode arch=compute_", "-gencode=arch=compute_"};
    Extent item = listed->digits;
    array_each (option, options)
        if (follows(file, listed->digits.start, *option) &&
            strchr(" \t\n\"=", file->text[item.start - strlen(*option) - 1]))
            item.start -= strlen(*option);
    item.end += strcspn(file->text + item.end, " \t\r\n;\"')\\");
    const bool has_list = memchr(file->text + item.start, '[', item.end - item.start);
    return (listed->is_bare || item.start != listed->digits.start) &&
                   (!has_list || file->text[item.end - 1] == ']')
               ? item
               : (Extent){0};
}

/*
 * Returns the text to delete in order to remove ITEM from STATEMENT, including its separator.
 * Returns an empty extent if ITEM cannot be removed safely.
 */
static Extent removal_of(const BuildFile *file, Extent statement, Extent item)
{
    const char *end = file->text + item.end;
    const size_t gap = strspn(end, " \t;");
    const size_t continued =
        end[gap] == '\\' ? gap + 1 + strspn(end + gap + 1, " \t\r\n") : strspn(end, " \t\r\n;");
    if (continued && item.end + continued < statement.end &&
        (isdigit((unsigned char)end[continued]) || end[continued] == '-'))
        return (Extent){item.start, item.end + continued};
    /* A line such as "FLAGS += -gencode ..." is deleted entirely, with its comment. */
    const size_t line = build_file_line_start(file, item.start);
    const char *head = str_trim(file->arena, build_file_slice(file, (Extent){line, item.start}));
    if (str_ends(head, "+=") && strchr("#\r\n", end[gap]) && end[strcspn(end, "\n")])
        return (Extent){line, item.end + strcspn(end, "\n") + 1};
    return (Extent){0};
}

typedef VEC(unsigned long) Numbers;

static bool has_number(const Numbers *numbers, unsigned long wanted)
{
    vec_each (number, numbers)
        if (*number == wanted)
            return true;
    return false;
}

/*
 * Returns the architectures of the failed command, or the LISTED ones if FIX does not record them.
 */
static Numbers requested_by(Arena *arena, const Fix *fix, const ListedArchitectures *listed)
{
    Numbers numbers = {0};
    const Strings names = str_split(arena, fix->value ? fix->value : "", " ");
    vec_each (name, &names)
        vec_push(arena, &numbers, number_of(*name));
    for (size_t i = 0; !names.len && i < listed->len; i++)
        vec_push(arena, &numbers, listed->at[i].number);
    return numbers;
}

size_t architectures_in_common(const Fix *fix, const BuildFile *file, Extent statement)
{
    const ListedArchitectures listed = listed_in(file, statement);
    const Numbers requested = requested_by(file->arena, fix, &listed);
    Numbers common = {0};
    vec_each (each, &listed) {
        if (!has_number(&requested, each->number))
            return 0;
        if (!has_number(&common, each->number))
            vec_push(file->arena, &common, each->number);
    }
    return common.len;
}

/*
 * Whether nvcc rejects the architecture NUMBER. It reports only the first one that it rejects, but
 * it supports none between that one and the advised one.
 */
static bool is_rejected(const Fix *fix, unsigned long number)
{
    const unsigned long rejected = number_of(fix->name);
    return number == rejected || (number > rejected && number < number_of(fix->words.at[0]));
}

void edit_architectures(Fix *fix, const BuildFile *file, Extent statement)
{
    Arena *arena = file->arena;
    if (!architectures_in_common(fix, file, statement))
        return;
    const unsigned long advised = number_of(fix->words.at[0]);
    const ListedArchitectures listed = listed_in(file, statement);
    const Numbers requested = requested_by(arena, fix, &listed);
    /*
     * The advised architecture stands for the rejected ones, since its GPU could run their code. So
     * the newest rejected one is replaced with it, and the others are removed. If the newest has
     * only PTX, the newest one with machine code is replaced too.
     */
    unsigned long replaced = 0, with_machine_code = 0;
    vec_each (number, &requested) {
        if (!is_rejected(fix, *number) || has_number(&requested, advised))
            continue;
        replaced = *number > replaced ? *number : replaced;
        if (*number > with_machine_code && fix->value &&
            str_among(str_format(arena, "sm_%lu", *number), fix->value))
            with_machine_code = *number;
    }
    const bool is_first = !fix->edits.len;
    size_t edited_up_to = 0;
    vec_each (each, &listed) {
        if (each->digits.start < edited_up_to || !is_rejected(fix, each->number))
            continue;
        const Extent item = each->number == replaced || each->number == with_machine_code
                                ? (Extent){0}
                                : item_of(file, each);
        const Extent removal = item.end ? removal_of(file, statement, item) : item;
        edit_replace(fix, file, removal.end ? removal : each->digits,
                     removal.end ? "" : str_format(arena, "%lu", advised));
        edited_up_to = removal.end ? removal.end : each->digits.end;
    }
    if (!is_first || !fix->edits.len)
        return;
    const unsigned long rejected = number_of(fix->name);
    const char *numbers = replaced > rejected ? str_format(arena, "%lu to %lu", rejected, replaced)
                                              : str_format(arena, "%lu", rejected);
    fix->text = replaced ? str_format(arena, "replace %s with %lu, or with your own GPU's, in %s",
                                      numbers, advised, fix_place(arena, fix))
                         : str_format(arena, "take %s out of the architectures in %s", numbers,
                                      fix_place(arena, fix));
}
