#include "package/relations/debian.h"

#include "package/relations/comparison.h"

#include <ctype.h>
#include <limits.h>

/* A tilde sorts before the end of the text, and letters sort before all other characters. */
static int weight_of(char character)
{
    const unsigned char byte = (unsigned char)character;
    if (byte == '~')
        return -1;
    if (!byte || isdigit(byte))
        return 0;
    return isalpha(byte) ? byte : byte + UCHAR_MAX;
}

static int compare_part(const char *a, const char *b)
{
    int order = 0;
    while (!order && (*a || *b)) {
        order = weight_of(*a) - weight_of(*b);
        if (!order && weight_of(*a))
            a++, b++;
        else if (!order)
            order = compare_digits(&a, &b);
    }
    return order;
}

int debian_version_compare(Arena *arena, const char *a, const char *b)
{
    const VersionParts first = version_parts(arena, a), second = version_parts(arena, b);
    int order = compare_part(first.epoch, second.epoch);
    order = order ? order : compare_part(first.upstream, second.upstream);
    return order ? order : compare_part(first.revision, second.revision);
}

/* A single < or > is the obsolete spelling of <= or >=, and no operator at all means =. */
bool debian_version_matches(Arena *arena, const char *version, const char *versions)
{
    const int order = debian_version_compare(arena, version, after_operator(versions));
    return order ? operator_accepts(versions, order)
                 : !str_starts(versions, "<<") && !str_starts(versions, ">>");
}

static Requirement read_requirement(Arena *arena, const char *text)
{
    const char *versions = strchr(text, '(');
    return (Requirement){
        str_slice(arena, text, strcspn(text, " \t(:[<")),
        versions ? str_trim(arena, str_slice(arena, versions + 1, strcspn(versions + 1, ")"))) : "",
        .text = text};
}

void debian_read_relations(Arena *arena, const char *field, RelationKind kind, Relations *relations)
{
    const Strings groups = str_split(arena, field, ",");
    vec_each (group, &groups) {
        const Strings alternatives = str_split(arena, *group, "|");
        Relation relation = {.kind = kind};
        vec_each (alternative, &alternatives) {
            const char *text = str_trim(arena, *alternative);
            if (*text)
                vec_push(arena, &relation.alternatives, read_requirement(arena, text));
        }
        if (relation.alternatives.len)
            vec_push(arena, relations, relation);
    }
}
