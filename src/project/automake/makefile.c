/*
 * Parses a Makefile.am and expands its variables. All assignments to a variable are concatenated,
 * whatever their operator or conditional, and each word keeps the conditions under which it was
 * assigned.
 */
#include "project/automake/makefile.h"

#include "base/file.h"
#include "base/path.h"
#include "source/cuda_names.h"

typedef struct {
    Automake *automake;
    Makefile makefile;
    VEC(Conditions) conditionals;
    Map included;
} MakefileParser;

/*
 * A line with its continuation lines. TEXT keeps the line breaks, so that words get their line
 * numbers.
 */
typedef struct {
    const char *file, *text;
    unsigned number;
} LogicalLine;

static void add_words(const MakefileParser *parser, MakeWords *words, const LogicalLine *line,
                      const char *variable, const char *text)
{
    Arena *arena = parser->automake->arena;
    MakeWord word = {NULL, line->file, variable, line->number, {GUARD_NONE, CASE_BOTH, NULL}};
    vec_each (conditional, &parser->conditionals)
        word.conditions = conditions_within(word.conditions, *conditional);
    while (*text) {
        const size_t length = strcspn(text, variable ? " \t\n" : " \t\n:;");
        if (length) {
            word.text = str_slice(arena, text, length);
            vec_push(arena, words, word);
        }
        word.line += *text == '\n';
        text += length ? length : 1;
    }
}

static void parse_text(MakefileParser *parser, const char *file, const char *text, int depth);

static const char *too_deep(Arena *arena, const char *things)
{
    return str_format(arena, "%s are nested more than %d deep", things, AUTOMAKE_DEEPEST_NESTING);
}

static void parse_include(MakefileParser *parser, const char *name, int depth)
{
    Automake *automake = parser->automake;
    const char *path = makefile_path(automake, &parser->makefile, name);
    /* A fragment that does not exist yet will be written by autogen or make. */
    const bool is_there = path && path_is_file(path);
    if (!is_there)
        map_add(automake->arena, &automake->incomplete_dirs, parser->makefile.dir);
    if (!is_there || !map_add(automake->arena, &parser->included, path))
        return;
    map_add(automake->arena, &automake->fragments, path);
    Error error;
    error_set(&error, "%s", too_deep(automake->arena, "includes"));
    const char *text =
        depth < AUTOMAKE_DEEPEST_NESTING ? file_read_text(automake->arena, path, &error) : NULL;
    if (text)
        parse_text(parser, path, text, depth + 1);
    else
        vec_push(automake->arena, &automake->unreadable,
                 (Unreadable){path, str_copy(automake->arena, error.text)});
}

static Conditions conditions_of(const char *condition)
{
    const bool is_negated = (strchr(condition, '!') != NULL) != is_no_cuda_macro(condition);
    /* Open MPI's X_DSO conditionals contain a component's name, but only say how it is linked. */
    const Guard guard = strstr(condition, "_DSO") || !mentions_cuda(condition) ? GUARD_OTHER
                        : is_negated                                           ? GUARD_NO_CUDA
                                                                               : GUARD_CUDA;
    return (Conditions){guard,
                        guard != GUARD_OTHER     ? CASE_BOTH
                        : strchr(condition, '!') ? CASE_ALL_FALSE
                                                 : CASE_ALL_TRUE,
                        strchr(condition, '!') ? NULL : condition};
}

static bool parse_conditional(MakefileParser *parser, const char *keyword, const char *rest)
{
    if (str_eq(keyword, "if")) {
        if (parser->conditionals.len == AUTOMAKE_DEEPEST_NESTING)
            parser->makefile.exceeded_limit = too_deep(parser->automake->arena, "conditionals");
        vec_push(parser->automake->arena, &parser->conditionals, conditions_of(rest));
    } else if (!parser->conditionals.len || !str_among(keyword, "else endif")) {
        return false;
    } else if (str_eq(keyword, "else")) {
        Conditions *last = vec_last(&parser->conditionals);
        last->cases ^= last->guard == GUARD_OTHER ? CASE_BOTH : 0;
        last->name = NULL;
        last->guard = last->guard == GUARD_CUDA      ? GUARD_NO_CUDA
                      : last->guard == GUARD_NO_CUDA ? GUARD_CUDA
                                                     : GUARD_OTHER;
    } else {
        parser->conditionals.len--;
    }
    return true;
}

static void parse_line(MakefileParser *parser, const LogicalLine *line, int depth)
{
    Arena *arena = parser->automake->arena;
    const char *start = line->text + strspn(line->text, " ");
    const char *first = str_slice(arena, start, strcspn(start, " \t\n+:?="));
    const char *rest = start + strlen(first), *sign = rest + strspn(rest, " \t\n+:?");
    if (parse_conditional(parser, first, rest))
        return;
    if (str_eq(first, "include"))
        parse_include(parser, str_trim(arena, rest), depth);
    else if (*first && *sign == '=')
        add_words(parser, map_obtain(arena, &parser->makefile.variables, first, MakeWords), line,
                  first, sign + 1);
    else
        add_words(parser, &parser->makefile.rules, line, NULL, line->text);
}

/*
 * Replaces Automake's %D% and %C%: the fragment's directory as a path, and in the form used in
 * variable names.
 */
static const char *with_relative_dir(const MakefileParser *parser, const char *file,
                                     const char *text)
{
    Arena *arena = parser->automake->arena;
    const char *dir = path_dir(arena, file), *relative = path_within(dir, parser->makefile.dir);
    const char *canonical = str_replace(arena, relative ? relative : "", "/", "_");
    text = str_replace(arena, str_replace(arena, text, "%reldir%", "%D%"), "%canon_reldir%", "%C%");
    text = str_replace(arena, text, "%C%_", str_eq(canonical, ".") ? "" : "%C%_");
    return str_replace(arena, str_replace(arena, text, "%D%", relative ? relative : dir), "%C%",
                       canonical);
}

static void parse_text(MakefileParser *parser, const char *file, const char *text, int depth)
{
    Arena *arena = parser->automake->arena;
    if (strchr(text, '%'))
        text = with_relative_dir(parser, file, text);
    Buffer logical = {0};
    for (unsigned number = 1, first = 1; *text && !parser->makefile.exceeded_limit; number++) {
        const char *line = text, *end = strchrnul(line, '\n');
        text = end + (*end == '\n');
        while (end > line && strchr(" \t", end[-1]))
            end--;
        /* Automake removes these lines. */
        const bool is_dropped = str_starts(line + strspn(line, " \t"), "##");
        const bool continues = is_dropped || (end > line && end[-1] == '\\');
        if (!is_dropped)
            buffer_add(arena, &logical, line, (size_t)(end - line) - continues);
        if (!logical.len) {
            first = number + 1;
            continue;
        }
        buffer_add_text(arena, &logical, "\n");
        if (continues && *text)
            continue;
        char *whole = buffer_text(arena, &logical);
        *strchrnul(whole, '#') = '\0';
        parse_line(parser, &(LogicalLine){file, whole, first}, depth);
        logical.len = 0;
        first = number + 1;
    }
}

static const char *package_top(const Automake *automake, const char *dir)
{
    Arena *arena = automake->arena;
    while (strlen(dir) > strlen(automake->top) && !map_has(&automake->packages, dir))
        dir = path_dir(arena, dir);
    return dir;
}

Makefile makefile_parse(Automake *automake, const char *path, const char *text)
{
    const char *dir = path_dir(automake->arena, path);
    MakefileParser parser = {.automake = automake,
                             .makefile = {.dir = dir, .top = package_top(automake, dir)}};
    parse_text(&parser, path, text, 0);
    return parser.makefile;
}

typedef struct {
    Arena *arena;
    Makefile *makefile;
    MakeWords result;
} WordExpansion;

/*
 * Returns the first $(NAME), ${NAME} or $(NAME:a=b) in TEXT whose variable the file defines, and
 * sets VALUE. Returns NULL if there is none.
 */
static const char *find_reference(const Makefile *makefile, const char *text,
                                  const MakeWords **value)
{
    for (const char *at = text; (at = strchr(at, '$')); at++) {
        if (at[1] != '(' && at[1] != '{')
            continue;
        const size_t length = strcspn(at + 2, "$:)}");
        const MapEntry *entry =
            at[2 + length] == '$' ? NULL : map_find(&makefile->variables, at + 2, length);
        if (entry) {
            *value = entry->value;
            /* A nested reference must be expanded first. */
            const char *end = strpbrk(at + 2, "$)}");
            if (!end || *end != '$')
                return end ? at : NULL;
        }
    }
    return NULL;
}

/* Counts WORD against the limits on expansion. Returns false once a limit has been exceeded. */
static bool is_within_limits(const WordExpansion *expansion, const MakeWord *word, int depth)
{
    Makefile *makefile = expansion->makefile;
    makefile->expanded_bytes += sizeof *word + strlen(word->text);
    if (depth > AUTOMAKE_DEEPEST_NESTING)
        makefile->exceeded_limit = too_deep(expansion->arena, "variables");
    else if (makefile->expanded_bytes > AUTOMAKE_EXPANSION_LIMIT_MIB << 20 &&
             !makefile->exceeded_limit)
        makefile->exceeded_limit =
            str_format(expansion->arena, "its variables expand to more than the limit of %d MiB",
                       AUTOMAKE_EXPANSION_LIMIT_MIB);
    return !makefile->exceeded_limit;
}

/* Applies the substitution reference $(NAME:FROM=TO) to TEXT. RULE starts at the colon. */
static const char *substituted(Arena *arena, const char *text, const char *rule, const char *end)
{
    const char *sign = memchr(rule, '=', (size_t)(end - rule));
    if (!sign)
        return text;
    const char *from = str_slice(arena, rule + 1, (size_t)(sign - rule - 1));
    const char *to = str_slice(arena, sign + 1, (size_t)(end - sign - 1));
    if (!strchr(from, '%')) {
        from = str_format(arena, "%%%s", from);
        to = str_format(arena, "%%%s", to);
    }
    const size_t prefix = strcspn(from, "%"), fixed = strlen(from) - 1;
    if (strlen(text) < fixed || strncmp(text, from, prefix) != 0 ||
        !str_ends(text, from + prefix + 1))
        return text;
    return str_replace(arena, to, "%", str_slice(arena, text + prefix, strlen(text) - fixed));
}

static void expand_word(WordExpansion *expansion, MakeWord word, int depth);

/* Expands VALUE fully, and then applies the substitution RULE to each word. */
static MakeWords substituted_value(WordExpansion *expansion, const MakeWords *value,
                                   const char *rule, const char *end, int depth)
{
    WordExpansion inner = {expansion->arena, .makefile = expansion->makefile};
    vec_each (part, value)
        expand_word(&inner, *part, depth + 1);
    vec_each (part, &inner.result)
        part->text = substituted(expansion->arena, part->text, rule, end);
    return inner.result;
}

static void expand_word(WordExpansion *expansion, MakeWord word, int depth)
{
    if (!is_within_limits(expansion, &word, depth))
        return;
    const MakeWords *value = NULL;
    const char *reference = find_reference(expansion->makefile, word.text, &value);
    if (!reference) {
        vec_push(expansion->arena, &expansion->result, word);
        return;
    }
    const char *after = strpbrk(reference, ")}") + 1;
    const bool is_whole = reference == word.text && !*after;
    /* In `a := $(a) b`, the earlier words are already part of the value of a. */
    if (is_whole && word.variable &&
        map_get(&expansion->makefile->variables, word.variable) == value)
        return;
    const char *rule = memchr(reference, ':', (size_t)(after - reference));
    MakeWords parts = rule ? substituted_value(expansion, value, rule, after - 1, depth) : *value;
    MakeWord empty = {"", .conditions = word.conditions};
    if (!parts.len && !is_whole)
        parts = (MakeWords){&empty, 1, 1};
    vec_each (part, &parts) {
        if (expansion->makefile->exceeded_limit)
            return;
        MakeWord replaced = is_whole ? *part : word;
        replaced.conditions = conditions_within(word.conditions, part->conditions);
        if (!is_whole)
            replaced.text = str_format(expansion->arena, "%.*s%s%s", (int)(reference - word.text),
                                       word.text, part->text, after);
        expand_word(expansion, replaced, depth + 1);
    }
}

MakeWords makefile_expand(Arena *arena, Makefile *makefile, const MakeWords *words)
{
    WordExpansion expansion = {.arena = arena, .makefile = makefile};
    vec_each (word, words)
        expand_word(&expansion, *word, 0);
    return expansion.result;
}

const char *makefile_path(const Automake *automake, const Makefile *makefile, const char *word)
{
    const char *dir = makefile->dir, *slash = strchr(word, '/');
    if (slash && (*word == '$' || *word == '@')) {
        const Strings name = str_split(
            automake->arena, str_slice(automake->arena, word, (size_t)(slash - word)), "$(){}@");
        if (name.len != 1 || !(str_ends(name.at[0], "srcdir") || str_ends(name.at[0], "builddir")))
            return NULL;
        if (strstr(name.at[0], "top_"))
            dir = makefile->top;
        word = slash + 1;
    }
    return makefile_is_unexpanded(word) ? NULL : path_from(automake->arena, dir, word);
}
