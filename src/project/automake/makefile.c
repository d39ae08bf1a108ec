#include "project/automake/makefile.h"

#include "base/file.h"
#include "base/path.h"

typedef struct {
    Automake *automake;
    Makefile makefile;
    VEC(Guard) conditionals;
    Map included;
} Parser;

static Guard present_guard(const Parser *parser)
{
    Guard guard = GUARD_NONE;
    vec_each (conditional, &parser->conditionals)
        guard = guard_within(guard, *conditional);
    return guard;
}

static void add_words(const Parser *parser, Words *words, const char *file, const char *variable,
                      const char *text)
{
    Arena *arena = parser->automake->arena;
    const Guard guard = present_guard(parser);
    const Strings texts = str_split(arena, text, variable ? " \t" : " \t:;");
    vec_each (word, &texts)
        vec_push(arena, words, (Word){*word, file, variable, guard});
}

static void parse_text(Parser *parser, const char *file, const char *text, int depth);

static const char *too_deep(Arena *arena, const char *things)
{
    return str_format(arena, "%s are nested more than %d deep", things, AUTOMAKE_DEEPEST_NESTING);
}

static void parse_include(Parser *parser, const char *name, int depth)
{
    Automake *automake = parser->automake;
    const char *path = makefile_path(automake, &parser->makefile, name);
    /* What is not there yet is for autogen or make to write, and not Automake's to include. */
    if (!path || !path_is_file(path) || !map_add(automake->arena, &parser->included, path))
        return;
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

static bool parse_conditional(Parser *parser, const char *keyword, const char *rest)
{
    if (str_eq(keyword, "if")) {
        if (parser->conditionals.len == AUTOMAKE_DEEPEST_NESTING)
            parser->makefile.excess = too_deep(parser->automake->arena, "conditionals");
        Lexer lexer = lexer_of_file(rest);
        vec_push(parser->automake->arena, &parser->conditionals, guard_of_condition(&lexer));
    } else if (!parser->conditionals.len || !str_among(keyword, "else endif")) {
        return false;
    } else if (str_eq(keyword, "else")) {
        *vec_last(&parser->conditionals) = guard_negated(*vec_last(&parser->conditionals));
    } else {
        parser->conditionals.len--;
    }
    return true;
}

static void parse_line(Parser *parser, const char *file, const char *line, int depth)
{
    Arena *arena = parser->automake->arena;
    const char *start = line + strspn(line, " ");
    const char *first = str_slice(arena, start, strcspn(start, " \t+:?="));
    const char *rest = start + strlen(first), *sign = rest + strspn(rest, " \t+:?");
    if (parse_conditional(parser, first, rest))
        return;
    if (str_eq(first, "include"))
        parse_include(parser, str_trim(arena, rest), depth);
    else if (*first && *sign == '=')
        add_words(parser, map_obtain(arena, &parser->makefile.variables, first, Words), file, first,
                  sign + 1);
    else
        add_words(parser, &parser->makefile.rules, file, NULL, line);
}

/* Automake's %D% and %C%: the fragment's folder, as a path and as part of a name. */
static const char *with_relative_dir(const Parser *parser, const char *file, const char *text)
{
    Arena *arena = parser->automake->arena;
    const char *dir = path_dir(arena, file), *relative = path_within(dir, parser->makefile.dir);
    const char *canonical = str_replace(arena, relative ? relative : "", "/", "_");
    text = str_replace(arena, str_replace(arena, text, "%reldir%", "%D%"), "%canon_reldir%", "%C%");
    text = str_replace(arena, text, "%C%_", str_eq(canonical, ".") ? "" : "%C%_");
    return str_replace(arena, str_replace(arena, text, "%D%", relative ? relative : dir), "%C%",
                       canonical);
}

static void parse_text(Parser *parser, const char *file, const char *text, int depth)
{
    Arena *arena = parser->automake->arena;
    const Strings lines =
        str_split(arena, strchr(text, '%') ? with_relative_dir(parser, file, text) : text, "\n");
    Buffer logical = {0};
    vec_each (line, &lines) {
        if (parser->makefile.excess)
            return;
        if (str_starts(*line + strspn(*line, " \t"), "##")) /* Automake drops these lines first */
            continue;
        size_t length = strlen(*line);
        while (length && strchr(" \t", (*line)[length - 1]))
            length--;
        const bool continues = length && (*line)[length - 1] == '\\';
        buffer_add(arena, &logical, *line, length - continues);
        buffer_add_text(arena, &logical, " ");
        if (continues && line != vec_last(&lines))
            continue;
        char *whole = buffer_text(arena, &logical);
        *strchrnul(whole, '#') = '\0';
        parse_line(parser, file, whole, depth);
        logical.len = 0;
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
    Parser parser = {.automake = automake,
                     .makefile = {.dir = dir, .top = package_top(automake, dir)}};
    parse_text(&parser, path, text, 0);
    return parser.makefile;
}

typedef struct {
    Arena *arena;
    Makefile *makefile;
    Words result;
} Expansion;

/* The first $(NAME), ${NAME} or $(NAME:a=b) in TEXT that the file defines, or NULL. */
static const char *find_reference(const Makefile *makefile, const char *text, const Words **value)
{
    for (const char *at = text; (at = strchr(at, '$')); at++) {
        if (at[1] != '(' && at[1] != '{')
            continue;
        const size_t length = strcspn(at + 2, "$:)}");
        const MapEntry *entry =
            at[2 + length] == '$' ? NULL : map_find(&makefile->variables, at + 2, length);
        if (entry) {
            *value = entry->value;
            return strpbrk(at, ")}") ? at : NULL;
        }
    }
    return NULL;
}

static bool may_go_on(const Expansion *expansion, const Word *word, int depth)
{
    Makefile *makefile = expansion->makefile;
    makefile->expanded_bytes += sizeof *word + strlen(word->text);
    if (depth > AUTOMAKE_DEEPEST_NESTING)
        makefile->excess = too_deep(expansion->arena, "variables");
    else if (makefile->expanded_bytes > AUTOMAKE_EXPANSION_LIMIT_MIB << 20 && !makefile->excess)
        makefile->excess =
            str_format(expansion->arena, "its variables expand to more than the limit of %d MiB",
                       AUTOMAKE_EXPANSION_LIMIT_MIB);
    return !makefile->excess;
}

static void expand_word(Expansion *expansion, Word word, int depth)
{
    if (!may_go_on(expansion, &word, depth))
        return;
    const Words *value = NULL;
    const char *reference = find_reference(expansion->makefile, word.text, &value);
    if (!reference) {
        vec_push(expansion->arena, &expansion->result, word);
        return;
    }
    const char *after = strpbrk(reference, ")}") + 1;
    const bool is_whole = reference == word.text && !*after;
    /* In `a := $(a) b`, the earlier words are among a's already. */
    if (is_whole && word.variable &&
        map_get(&expansion->makefile->variables, word.variable) == value)
        return;
    vec_each (part, value) {
        if (expansion->makefile->excess)
            return;
        Word replaced = is_whole ? *part : word;
        replaced.guard = guard_within(word.guard, part->guard);
        if (!is_whole)
            replaced.text = str_format(expansion->arena, "%.*s%s%s", (int)(reference - word.text),
                                       word.text, part->text, after);
        expand_word(expansion, replaced, depth + 1);
    }
}

Words makefile_expand(Arena *arena, Makefile *makefile, const Words *words)
{
    Expansion expansion = {.arena = arena, .makefile = makefile};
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
    return strpbrk(word, "$@")
               ? NULL
               : path_normalize(automake->arena, path_join(automake->arena, dir, word));
}
