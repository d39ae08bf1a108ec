/* Tokenizes a source, and records the #if branch and the bracket depth of each token. */
#include "checks/patch/source_text.h"

static bool starts_directive(const Token *token)
{
    return token->atom == '#' && token->flags & TOKEN_STARTS_LINE;
}

/* Each branch of an #if may open its own brace, so every branch starts from the same counts. */
static void follow_conditional(SourceText *source, Atom directive, Nesting *nesting,
                               Nesting *at_starts)
{
    const bool opens =
        directive == KEYWORD_IF || directive == WORD_IFDEF || directive == WORD_IFNDEF;
    const bool goes_on = directive == KEYWORD_ELSE || directive == WORD_ELIF ||
                         directive == WORD_ELIFDEF || directive == WORD_ELIFNDEF;
    if (goes_on && nesting->branch)
        *nesting = at_starts[nesting->branch];
    if (opens || goes_on) {
        at_starts[source->outer_branches.len] = *nesting;
        vec_push(source->arena, &source->outer_branches, nesting->branch);
        nesting->branch = (uint32_t)source->outer_branches.len - 1;
    } else if (directive == WORD_ENDIF) {
        nesting->branch = source->outer_branches.at[nesting->branch];
    }
}

static void count_brackets(Atom atom, Nesting *nesting)
{
    nesting->braces += atom == '{';
    nesting->braces -= atom == '}' && nesting->braces;
    nesting->parentheses += atom == '(';
    nesting->parentheses -= atom == ')' && nesting->parentheses;
}

SourceText source_text_read(const BuildFile *file)
{
    Arena *arena = file->arena;
    SourceText source = {arena, .file = file};
    tokenize_with_places(arena, file->text, strlen(file->text), LEX_CXX, &source.tokens,
                         &source.places);
    vec_push(arena, &source.outer_branches, 0);
    Nesting *at_starts = arena_array(arena, Nesting, source.tokens.len + 1);
    Nesting code = {0}, directive = {0};
    vec_each (token, &source.tokens) {
        if (token->flags & TOKEN_STARTS_LINE) {
            directive = code;
            directive.is_in_directive = starts_directive(token);
            if (directive.is_in_directive && token + 1 < source_end(&source))
                follow_conditional(&source, token[1].atom, &code, at_starts);
        }
        Nesting *nesting = directive.is_in_directive ? &directive : &code;
        vec_push(arena, &source.nestings, *nesting);
        count_brackets(token->atom, nesting);
    }
    return source;
}

const Token *source_end(const SourceText *source)
{
    return source->tokens.at + source->tokens.len;
}

Nesting source_nesting(const SourceText *source, const Token *token)
{
    return token < source_end(source) ? source->nestings.at[token - source->tokens.at]
                                      : (Nesting){0};
}

Extent source_extent(const SourceText *source, TokenRange range)
{
    return (Extent){source->places.at[range.first - source->tokens.at].start,
                    source->places.at[range.end - 1 - source->tokens.at].end};
}

bool source_is_active_with(const SourceText *source, const Token *token, const Token *other)
{
    const uint32_t wanted = source_nesting(source, token).branch;
    uint32_t branch = source_nesting(source, other).branch;
    while (branch && branch != wanted)
        branch = source->outer_branches.at[branch];
    return branch == wanted;
}

static bool is_between_lines(const SourceText *source, const Token *token)
{
    return token == source_end(source) ||
           (token->flags & TOKEN_STARTS_LINE && !source_nesting(source, token).parentheses);
}

TokenRange source_lines_around(const SourceText *source, TokenRange range)
{
    while (range.first > source->tokens.at &&
           (!is_between_lines(source, range.first) || range.first[-1].atom == '=' ||
            range.first[-1].atom == KEYWORD_RETURN))
        range.first--;
    while (!is_between_lines(source, range.end))
        range.end++;
    return range;
}

size_t source_line_end(const SourceText *source, const Token *token)
{
    const size_t end = source_extent(source, (TokenRange){token, token + 1}).end;
    const char *text = source->file->text + end;
    const char *rest = str_slice(source->arena, text, strcspn(text, "\n"));
    const char *comment = strstr(rest, "/*");
    if (comment && !strstr(comment, "*/"))
        return end;
    return end + strlen(rest) + (text[strlen(rest)] == '\n');
}

static bool is_between_declarations(const SourceText *source, const Token *token)
{
    if (token == source->tokens.at)
        return true;
    const Nesting before = source_nesting(source, token - 1);
    return is_between_lines(source, token) && !source_nesting(source, token).braces &&
           (before.is_in_directive || token[-1].atom == ';' || token[-1].atom == '}');
}

static bool is_seen_by_all(const SourceText *source, const Token *token, const TokenList *uses)
{
    vec_each (use, uses)
        if (!source_is_active_with(source, token, *use))
            return false;
    return true;
}

const Token *source_place_for_definition(const SourceText *source, const TokenList *uses)
{
    const Token *first_use = source_end(source), *last_include = NULL, *place = source->tokens.at;
    vec_each (use, uses)
        first_use = *use < first_use ? *use : first_use;
    for (const Token *token = source->tokens.at; token < first_use; token++)
        if (starts_directive(token) && token[1].atom == WORD_INCLUDE)
            last_include = token;
    for (const Token *token = source->tokens.at; token <= first_use; token++) {
        if (!is_between_declarations(source, token) || !is_seen_by_all(source, token, uses))
            continue;
        place = token;
        if (last_include ? token > last_include : !starts_directive(token))
            break;
    }
    return place;
}

void source_insert_before(const SourceText *source, const Token *token, const char *text, Fix *fix)
{
    const BuildFile *file = source->file;
    const size_t offset =
        token == source->tokens.at
            ? build_file_line_start(file,
                                    source_extent(source, (TokenRange){token, token + 1}).start)
            : source_line_end(source, token - 1);
    const bool is_at_line_start = offset == build_file_line_start(file, offset);
    edit_insert(fix, file, offset,
                str_format(source->arena, "%s%s\n", is_at_line_start ? "" : "\n", text));
}

/* Picks the most common indentation among the first lines of top-level blocks. */
const char *source_indentation(const SourceText *source)
{
    Map counts = {0};
    const char *commonest = "    ";
    size_t most = 0;
    vec_each (token, &source->tokens) {
        const Nesting nesting = source_nesting(source, token);
        if (!(token->flags & TOKEN_STARTS_LINE) || nesting.is_in_directive || nesting.braces != 1 ||
            token[-1].atom != '{')
            continue;
        const size_t start = source_extent(source, (TokenRange){token, token + 1}).start;
        const char *line = source->file->text + build_file_line_start(source->file, start);
        const char *indentation = str_slice(source->arena, line, strspn(line, " \t"));
        size_t *count = map_obtain(source->arena, &counts, indentation, size_t);
        if (*indentation && ++*count > most) {
            most = *count;
            commonest = indentation;
        }
    }
    return commonest;
}
