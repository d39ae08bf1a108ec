#include "package/relations/rpm.h"

#include "package/relations/comparison.h"

#include <ctype.h>

enum { MAX_NESTING_DEPTH = 16, MAX_CLAUSES = 64 };

/* The kinds of segment in a version, in sort order. */
typedef enum { SEGMENT_TILDE, SEGMENT_END, SEGMENT_CARET, SEGMENT_LETTERS, SEGMENT_DIGITS } Segment;

/* Advances *TEXT past any separators, and returns the kind of the segment there. */
static Segment next_segment(const char **text)
{
    while (**text && !isalnum((unsigned char)**text) && !strchr("~^", **text))
        ++*text;
    const unsigned char byte = (unsigned char)**text;
    if (isalnum(byte))
        return isdigit(byte) ? SEGMENT_DIGITS : SEGMENT_LETTERS;
    return byte == '~' ? SEGMENT_TILDE : byte == '^' ? SEGMENT_CARET : SEGMENT_END;
}

static int compare_letters(const char **a, const char **b)
{
    while (isalpha((unsigned char)**a) && **a == **b)
        ++*a, ++*b;
    return (isalpha((unsigned char)**a) ? **a : 0) - (isalpha((unsigned char)**b) ? **b : 0);
}

static int compare_part(const char *a, const char *b)
{
    for (int order = 0;;) {
        const Segment first = next_segment(&a), second = next_segment(&b);
        if (first != second || first == SEGMENT_END)
            return (int)first - (int)second;
        if (first < SEGMENT_LETTERS)
            a++, b++;
        else
            order = first == SEGMENT_DIGITS ? compare_digits(&a, &b) : compare_letters(&a, &b);
        if (order)
            return order;
    }
}

int rpm_version_compare(Arena *arena, const char *a, const char *b)
{
    VersionParts first = version_parts(arena, a), second = version_parts(arena, b);
    int order = compare_digits(&first.epoch, &second.epoch);
    order = order ? order : compare_part(first.upstream, second.upstream);
    return order || !*first.revision || !*second.revision
               ? order
               : compare_part(first.revision, second.revision);
}

/* A version without a release matches every release of that version. */
bool rpm_version_matches(Arena *arena, const char *version, const char *versions)
{
    const Strings comparisons = str_split(arena, versions, ",");
    vec_each (comparison, &comparisons) {
        const char *wanted = after_operator(*comparison);
        const int order = rpm_version_compare(arena, version, wanted);
        if (!operator_accepts(*comparison, order) &&
            (order || strchr(version, '-') || !strchr(wanted, '-')))
            return false;
    }
    return true;
}

/* Boolean dependencies are converted to conjunctive normal form: a Relation for each clause. */

/* Reads a word. A name may contain balanced parentheses, as libc.so.6()(64bit) does. */
static const char *take_word(Arena *arena, const char **text)
{
    const char *start = *text + strspn(*text, " "), *end = start;
    for (int depth = 0; *end && *end != ' ' && (*end != ')' || depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    *text = end + strspn(end, " ");
    return str_slice(arena, start, (size_t)(end - start));
}

static Requirement take_requirement(Arena *arena, const char **text)
{
    const char *name = take_word(arena, text);
    if (!strspn(*text, "<>="))
        return (Requirement){name, "", .text = name};
    const char *operation = take_word(arena, text);
    const char *versions = str_format(arena, "%s %s", operation, take_word(arena, text));
    return (Requirement){name, versions, .text = str_format(arena, "%s %s", name, versions)};
}

static void append(Arena *arena, Relations *relations, const Relations *more)
{
    vec_each (relation, more)
        vec_push(arena, relations, *relation);
}

static Relations either(Arena *arena, const Relations *left, const Relations *right)
{
    Relations product = {0};
    vec_each (first, left)
        vec_each (second, right) {
            if (product.len == MAX_CLAUSES)
                return product;
            Relation both = *first;
            both.kind = first->kind == RELATION_OPTIONAL ? first->kind : second->kind;
            vec_move(arena, &both.alternatives);
            vec_each (alternative, &second->alternatives)
                vec_push(arena, &both.alternatives, *alternative);
            vec_push(arena, &product, both);
        }
    return product;
}

/* Applies "with". "a >= 1 with a < 2" is a version range, and any other use is treated as "and". */
static void narrow(Arena *arena, Relations *left, const Relations *right)
{
    Requirement *first = vec_last(left)->alternatives.at;
    const Requirement *second = right->at[0].alternatives.at;
    if (right->len > 1 || vec_last(left)->alternatives.len > 1 ||
        right->at[0].alternatives.len > 1 || !str_eq(first->name, second->name)) {
        append(arena, left, right);
        return;
    }
    first->versions = str_format(arena, "%s,%s", first->versions, second->versions);
    first->text = str_format(arena, "%s with %s", first->text, second->text);
}

/* Returns at least one relation. An expression with "if" or "unless" is treated as optional. */
static Relations take_expression(Arena *arena, const char **text, RelationKind kind, unsigned depth)
{
    Relations result = {0};
    *text += strspn(*text, " ");
    if (**text != '(' || depth == MAX_NESTING_DEPTH) {
        vec_push(arena, &result, relation_of(arena, kind, take_requirement(arena, text)));
        return result;
    }
    ++*text;
    result = take_expression(arena, text, kind, depth + 1);
    bool is_conditional = false;
    for (size_t count = 0; **text && **text != ')' && count < MAX_CLAUSES; count++) {
        const char *operation = take_word(arena, text);
        const Relations operand = take_expression(arena, text, kind, depth + 1);
        is_conditional = str_among(operation, "if unless");
        if (str_among(operation, "or else"))
            result = either(arena, &result, &operand);
        else if (str_eq(operation, "and"))
            append(arena, &result, &operand);
        else if (str_eq(operation, "with"))
            narrow(arena, &result, &operand);
    }
    *text += strspn(*text, ")") > 0;
    *text += strspn(*text, " ");
    vec_each (relation, &result)
        relation->kind = is_conditional ? RELATION_OPTIONAL : relation->kind;
    return result;
}

void rpm_read_relation(Arena *arena, const char *text, RelationKind kind, Relations *relations)
{
    /* A boolean conflict depends on other packages, and rpmlib() names a feature of rpm itself. */
    if ((*text == '(' && kind == RELATION_CONFLICTS) || str_starts(text, "rpmlib("))
        return;
    const Relations read = take_expression(arena, &text, kind, 0);
    append(arena, relations, &read);
}
