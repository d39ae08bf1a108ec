#include "package/relations/pep508.h"

#include "package/relations/comparison.h"
#include "package/relations/pep440.h"

#include <ctype.h>

enum { MAX_NESTING_DEPTH = 32 };

const char *pep508_name(Arena *arena, const char *name)
{
    char *key = str_copy(arena, name), *end = key;
    for (; *name; name++) {
        if (!strchr("-_.", *name))
            *end++ = (char)tolower((unsigned char)*name);
        else if (end == key || end[-1] != '-')
            *end++ = '-';
    }
    *end = '\0';
    return key;
}

/*
 * TEXT is NAME [EXTRAS] SPECIFIERS ; MARKER or NAME [EXTRAS] @ URL ; MARKER. A URL may have a ";".
 */
Relation pep508_read_relation(Arena *arena, const char *text)
{
    const char *url = memchr(text, '@', strcspn(text, ";"));
    const char *after_url = url ? url + 1 + strspn(url + 1, " \t") : text;
    const char *end = strchrnul(url ? after_url + strcspn(after_url, " \t") : text, ';');
    const Strings pieces =
        str_split(arena, str_slice(arena, text, (size_t)((url ? url : end) - text)), " \t()");
    const char *whole = strings_join(arena, &pieces, ""), *rest = whole + strcspn(whole, "[<>=!~");
    Requirement requirement = {pep508_name(arena, str_slice(arena, whole, (size_t)(rest - whole))),
                               rest, .text = whole};
    if (*rest == '[') {
        const size_t length = strcspn(rest, "]");
        requirement.extras =
            str_split(arena, pep508_name(arena, str_slice(arena, rest, length)), "[,");
        requirement.versions = rest + length + (rest[length] == ']');
    }
    Relation relation = relation_of(arena, RELATION_REQUIRES, requirement);
    relation.marker = *end ? str_trim(arena, end + 1) : NULL;
    return relation;
}

/* Markers */

typedef struct {
    Arena *arena;
    const MarkerEnvironment *environment;
    const char *text;
} MarkerReader;

static bool take(MarkerReader *reader, const char *word)
{
    const char *rest = str_after(reader->text + strspn(reader->text, " \t"), word);
    reader->text = rest ? rest : reader->text;
    return rest != NULL;
}

/* Returns a marker variable's value, or NULL if unknown. Assumes Python's latest patch release. */
static const char *value_of(const MarkerReader *reader, const char *variable)
{
    const MarkerEnvironment *environment = reader->environment;
    const char *version = str_format(reader->arena, "3.%u", environment->python_minor);
    const struct {
        const char *names, *value;
    } variables[] = {
        {"extra", environment->extra},
        {"platform_machine platform.machine", environment->machine},
        {"python_version", version},
        {"python_full_version implementation_version", str_format(reader->arena, "%s.99", version)},
        {"os_name os.name", "posix"},
        {"sys_platform sys.platform", "linux"},
        {"platform_system", "Linux"},
        {"implementation_name", environment->is_pypy ? "pypy" : "cpython"},
        {"platform_python_implementation platform.python_implementation python_implementation",
         environment->is_pypy ? "PyPy" : "CPython"},
    };
    array_each (row, variables)
        if (str_among(variable, row->names))
            return row->value;
    return NULL;
}

/*
 * Reads a string or a variable, and returns its value. For a variable, sets *VARIABLE to its name.
 */
static const char *take_value(MarkerReader *reader, const char **variable)
{
    const char *quote = take(reader, "'") ? "'" : take(reader, "\"") ? "\"" : NULL;
    reader->text += quote ? 0 : strspn(reader->text, " \t");
    const size_t length =
        quote ? strcspn(reader->text, quote) : strspn(reader->text, "abcdefghijklmnopqrstuvwxyz_.");
    const char *word = str_slice(reader->arena, reader->text, length);
    reader->text += length + (quote && reader->text[length]);
    *variable = quote ? *variable : word;
    return quote ? word : value_of(reader, word);
}

static bool take_comparison(MarkerReader *reader)
{
    Arena *arena = reader->arena;
    const char *variable = "", *left = take_value(reader, &variable);
    const bool is_negated = take(reader, "not"), is_search = take(reader, "in");
    reader->text += strspn(reader->text, " \t");
    const char *operation = str_slice(arena, reader->text, strspn(reader->text, "<>=!~"));
    reader->text += strlen(operation);
    const char *right = take_value(reader, &variable);
    if (!left || !right)
        return true;
    if (str_eq(variable, "extra"))
        left = pep508_name(arena, left), right = pep508_name(arena, right);
    if (is_search)
        return (strstr(right, left) != NULL) != is_negated;
    if (str_ends(variable, "_version") &&
        pep440_is_version(arena, str_replace(arena, right, ".*", "")))
        return pep440_matches(arena, left, str_format(arena, "%s%s", operation, right));
    return operator_accepts(operation, strcmp(left, right));
}

static bool take_expression(MarkerReader *reader, unsigned depth)
{
    for (bool any = false, all = true;;) {
        if (depth < MAX_NESTING_DEPTH && take(reader, "(")) {
            all &= take_expression(reader, depth + 1);
            take(reader, ")");
        } else {
            all &= take_comparison(reader);
        }
        if (take(reader, "or"))
            any |= all, all = true;
        else if (!take(reader, "and"))
            return any || all;
    }
}

bool pep508_marker_holds(Arena *arena, const char *marker, const MarkerEnvironment *environment)
{
    return take_expression(&(MarkerReader){arena, environment, marker}, 0);
}
