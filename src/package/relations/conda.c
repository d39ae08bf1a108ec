/*
 * A conda version is a list of components separated by dots. A component is a list of runs of
 * digits or letters, with a 0 in front if it starts with a letter. A missing run counts as 0, and
 * letters sort before numbers, so 1.1a1 comes before 1.1.
 */
#include "package/relations/conda.h"

#include "package/relations/comparison.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdint.h>

enum { MAX_NESTING_DEPTH = 16 };

typedef VEC(Strings) Components;

typedef struct {
    Components release; /* the epoch comes first */
    Components local;
} CondaVersion;

static Strings runs_of(Arena *arena, const char *component)
{
    Strings runs = isdigit((unsigned char)*component) ? (Strings){0} : strings_of(arena, "0");
    for (size_t length; *component; component += length) {
        length = (isdigit((unsigned char)*component) ? strspn : strcspn)(component, "0123456789");
        vec_push(arena, &runs, str_slice(arena, component, length));
    }
    return runs;
}

/* An underscore separates like a dot, except at the end: OpenSSL's 1.1_ comes before 1.1a. */
static void add_components(Arena *arena, const char *text, Components *components)
{
    Strings texts = str_split(arena, text, "._-");
    if (texts.len && str_ends(text, "_"))
        *vec_last(&texts) = str_format(arena, "%s_", *vec_last(&texts));
    vec_each (component, &texts)
        vec_push(arena, components, runs_of(arena, *component));
}

static CondaVersion parse(Arena *arena, const char *text)
{
    CondaVersion version = {0};
    char *local = str_lower(arena, text);
    const char *epoch = strchr(local, '!') ? strsep(&local, "!") : "0";
    add_components(arena, epoch, &version.release);
    add_components(arena, strsep(&local, "+"), &version.release);
    add_components(arena, local ? local : "", &version.local);
    return version;
}

static int rank_of(const char *run)
{
    return str_eq(run, "dev") ? 0 : str_eq(run, "post") ? 3 : isdigit((unsigned char)*run) ? 2 : 1;
}

static int compare_runs(const char *a, const char *b)
{
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    return isdigit((unsigned char)*a) ? compare_digits(&a, &b) : strcmp(a, b);
}

static const char *run_at(const Components *components, size_t component, size_t run)
{
    return component < components->len && run < components->at[component].len
               ? components->at[component].at[run]
               : "0";
}

/* Compares the first COUNT components. */
static int compare_components(const Components *a, const Components *b, size_t count)
{
    for (size_t i = 0; i < count && (i < a->len || i < b->len); i++)
        for (size_t run = 0;
             (i < a->len && run < a->at[i].len) || (i < b->len && run < b->at[i].len); run++) {
            const int order = compare_runs(run_at(a, i, run), run_at(b, i, run));
            if (order)
                return order;
        }
    return 0;
}

static int compare(const CondaVersion *a, const CondaVersion *b)
{
    const int order = compare_components(&a->release, &b->release, SIZE_MAX);
    return order ? order : compare_components(&a->local, &b->local, SIZE_MAX);
}

int conda_version_compare(Arena *arena, const char *a, const char *b)
{
    const CondaVersion first = parse(arena, a), second = parse(arena, b);
    return compare(&first, &second);
}

static bool starts_with(const CondaVersion *version, const CondaVersion *start)
{
    const Components *own = start->local.len ? &version->local : &version->release;
    const Components *wanted = start->local.len ? &start->local : &start->release;
    if (!wanted->len ||
        (start->local.len && compare_components(&version->release, &start->release, SIZE_MAX)))
        return !wanted->len;
    const size_t last = wanted->len - 1, last_run = wanted->at[last].len - 1;
    for (size_t run = 0; run < last_run; run++)
        if (compare_runs(run_at(own, last, run), run_at(wanted, last, run)))
            return false;
    const char *has = run_at(own, last, last_run), *wants = run_at(wanted, last, last_run);
    return compare_components(own, wanted, last) == 0 &&
           (rank_of(wants) == 1 ? rank_of(has) == 1 && str_starts(has, wants)
                                : compare_runs(has, wants) == 0);
}

static bool matches_term(Arena *arena, const char *text, const char *term)
{
    const char *operand = after_operator(term);
    size_t length = strlen(operand);
    const bool has_star = str_ends(operand, "*");
    while (has_star && length && strchr(".*", operand[length - 1]))
        length--;
    if (!length || memchr(operand, '*', length))
        return !length || fnmatch(operand, text, 0) == 0;
    const CondaVersion version = parse(arena, text);
    CondaVersion wanted = parse(arena, str_slice(arena, operand, length));
    const int order = compare(&version, &wanted);
    if (*term == '~') {
        wanted.release.len -= wanted.release.len > 0;
        return order >= 0 && starts_with(&version, &wanted);
    }
    if (*term == '!' && has_star)
        return !starts_with(&version, &wanted);
    if (operand == term)
        return has_star ? starts_with(&version, &wanted) : order == 0;
    return term[0] == '=' && term[1] != '=' ? starts_with(&version, &wanted)
                                            : operator_accepts(term, order);
}

/* Evaluates the expression at *TEXT. A comma means "and", and binds more tightly than | ("or"). */
static bool take_expression(Arena *arena, const char *version, const char **text, unsigned depth)
{
    for (bool any = false, all = true;; ++*text) {
        if (**text == '(' && depth < MAX_NESTING_DEPTH) {
            ++*text;
            all &= take_expression(arena, version, text, depth + 1);
            *text += **text == ')';
        } else {
            const size_t length = strcspn(*text, ",|)");
            all &= matches_term(arena, version, str_slice(arena, *text, length));
            *text += length;
        }
        if (**text == '|')
            any |= all, all = true;
        else if (**text != ',')
            return any || all;
    }
}

bool conda_version_matches(Arena *arena, const char *version, const char *versions)
{
    return take_expression(arena, version, &versions, 0);
}

/* Match specs */

/* Returns the value of KEY in BRACKETS, such as [version='>=1,<2', build=py3*], or NULL. */
static const char *bracketed(Arena *arena, const char *brackets, const char *key)
{
    const char *value = strstr(brackets, key);
    if (!value)
        return NULL;
    value += strlen(key);
    const bool is_quoted = *value == '"' || *value == '\'';
    value += is_quoted;
    return str_replace(arena, str_slice(arena, value, strcspn(value, is_quoted ? "'\"" : ", ]")),
                       " ", "");
}

/* Returns the space or = that separates the versions from the build string, or NULL. */
static const char *find_build(const char *text)
{
    for (const char *at = text + (*text != '\0'); *at; at++)
        if (strchr(" =", *at) && !strchr("<>=!~|,( ", at[-1]) && at[1] &&
            !strpbrk(at + 1, "<>=!~|,)"))
            return at;
    return NULL;
}

Requirement conda_read_requirement(Arena *arena, const char *text)
{
    const char *brackets = strchrnul(text, '['), *channel = strstr(text, "::");
    const char *start =
        channel && channel < brackets ? channel + strlen("::") : text + strspn(text, " ");
    const size_t name_length = strcspn(start, " <>=!~[");
    const char *rest =
        str_trim(arena, str_slice(arena, start + name_length, strcspn(start + name_length, "[#")));
    const char *build = find_build(rest);
    const char *versions =
        str_replace(arena, build ? str_slice(arena, rest, (size_t)(build - rest)) : rest, " ", "");
    /* "=1.2" means 1.2.*, but with a build string it means exactly 1.2. */
    if (!strpbrk(versions, ",|") && *versions == '=' &&
        (build ? versions[1] != '=' : versions[1] == '='))
        versions = after_operator(versions);
    const char *named_versions = bracketed(arena, brackets, "version=");
    const char *named_build = bracketed(arena, brackets, "build=");
    return (Requirement){str_lower(arena, str_slice(arena, start, name_length)),
                         named_versions ? named_versions : versions,
                         named_build ? named_build
                         : build     ? str_trim(arena, build + 1)
                                     : NULL,
                         .text = text};
}
