/*
 * Rewrites the uses of removed or changed API names, following diagnose/api_changes.c.
 *
 * The source is not preprocessed, so a use may be in an #if branch that is compiled out or is meant
 * for the older version. We therefore rewrite only the uses that are compiled whenever the rejected
 * use is. If another use needs porting, the compiler reports it in a later round of the patch.
 */
#include "checks/patch/port.h"

#include "base/file.h"
#include "base/path.h"
#include "checks/patch/device_properties.h"
#include "command/tool.h"
#include "diagnose/history.h"
#include "system/toolkit.h"

#include <stdlib.h>

typedef enum {
    NAME_PLAIN,
    NAME_OF_CALL,
    NAME_IN_NAMESPACE,
    NAME_OF_MEMBER,
    NAME_OF_HEADER
} ApiNameKind;

/* A parsed name from the API tables: "name", "name()", "scope.name" or "<header>". */
typedef struct {
    ApiNameKind kind;
    const char *word;
    const char *scope; /* the namespace */
} ApiName;

static ApiName api_name_of(Arena *arena, const char *name)
{
    const char *dot = strchr(name, '.');
    if (*name == '<')
        return (ApiName){NAME_OF_HEADER, .word = str_slice(arena, name + 1, strlen(name) - 2)};
    if (dot)
        return (ApiName){str_starts(name, "cudaDeviceProp.") ? NAME_OF_MEMBER : NAME_IN_NAMESPACE,
                         dot + 1, str_slice(arena, name, (size_t)(dot - name))};
    return (ApiName){str_ends(name, "()") ? NAME_OF_CALL : NAME_PLAIN,
                     .word = str_slice(arena, name, strcspn(name, "("))};
}

static bool names_header(const Token *token, const char *header)
{
    const char *text = token_text(token);
    return token[-1].atom == WORD_INCLUDE && strlen(text) == strlen(header) + 2 &&
           str_starts(text + 1, header);
}

/* Returns the tokens of the use of NAME at TOKEN, or an empty range if TOKEN is not such a use. */
static TokenRange use_at(const SourceText *source, const Token *token, const ApiName *name)
{
    const TokenRange none = {token, token}, word = {token, token + 1};
    const ptrdiff_t before = token - source->tokens.at;
    if (name->kind == NAME_OF_HEADER)
        return before && names_header(token, name->word) ? word : none;
    const bool is_member = before && (token[-1].atom == '.' || token[-1].atom == PUNCT_ARROW);
    if (!str_eq(token_text(token), name->word) || is_member != (name->kind == NAME_OF_MEMBER))
        return none;
    if (name->kind == NAME_OF_CALL)
        return word.end < source_end(source) && word.end->atom == '('
                   ? (TokenRange){token, token_after_group(word.end, source_end(source))}
                   : none;
    if (name->kind != NAME_IN_NAMESPACE)
        return word;
    if (before < 2 || token[-1].atom != PUNCT_SCOPE || !str_eq(token_text(token - 2), name->scope))
        return none;
    return (TokenRange){token - (before > 2 && token[-3].atom == PUNCT_SCOPE ? 3 : 2), word.end};
}

static bool is_on_line(const SourceText *source, TokenRange use, unsigned line)
{
    const TokenRange lines = source_lines_around(source, use);
    return lines.first->line <= line && line <= lines.end[-1].line;
}

/*
 * Returns the use at LINE, which the compiler rejected. Failing that, returns the use in the
 * outermost #if branch, or NULL if that use may well be compiled out.
 */
static const Token *refused_use(const SourceText *source, const TokenRanges *uses, unsigned line)
{
    const Token *outermost = NULL;
    vec_each (use, uses) {
        if (is_on_line(source, *use, line))
            return use->first;
        if (!outermost || source_is_active_with(source, use->first, outermost))
            outermost = use->first;
    }
    const bool is_source = file_kind(source->file->path) == FILE_SOURCE;
    return outermost && !line && is_source && source_nesting(source, outermost).branch ? NULL
                                                                                       : outermost;
}

/* Returns true if MEMBER belongs to a cudaDeviceProp, not another struct with that member. */
static bool is_refused_member(const SourceText *source, const TokenRanges *uses,
                              const Token *member, unsigned line)
{
    if (is_member_of_device_properties(source, member))
        return true;
    vec_each (other, uses)
        if (other->first->line == line && is_member_of_device_properties(source, other->first))
            return false;
    return member->line == line;
}

/* Returns the template of the new arguments for a call with COUNT arguments, or NULL. */
static const char *arguments_for(Arena *arena, const Rewrite *rewrite, size_t count)
{
    const Strings lists = str_split(arena, rewrite->arguments, "|");
    vec_each (list, &lists)
        if (strtoul(*list, NULL, 10) == count)
            return strchr(*list, ':') + 1;
    return NULL;
}

/* Replaces only the text between the arguments, and preserves any line breaks in it. */
static void rewrite_call(Rewriter *rewriter, TokenRange call, const Rewrite *rewrite)
{
    const SourceText *source = rewriter->source;
    Arena *arena = source->arena;
    const TokenRanges old = token_arguments(arena, call.first + 1, call.end);
    const char *list = arguments_for(arena, rewrite, old.len);
    vec_each (argument, &old)
        list = range_length(*argument) ? list : NULL;
    if (!list)
        return;
    if (rewrite->helper)
        list = str_replace(arena, list, "@",
                           rewriter_use_helper(rewriter, rewrite->helper, call.first));
    while (*list) {
        char *between;
        const size_t kept = strtoul(list + 1, &between, 10) - 1;
        list = strchrnul(between, '$');
        const size_t next = *list ? strtoul(list + 1, NULL, 10) - 1 : 0;
        const Extent gap = {source_extent(source, old.at[kept]).end,
                            next ? source_extent(source, old.at[next]).start
                                 : source_extent(source, *vec_last(&old)).end};
        const char *text = str_slice(arena, between, (size_t)(list - between));
        const char *comma = next ? strrchr(text, ',') : NULL;
        if (comma)
            text = str_format(
                arena, "%.*s%s%s", (int)(comma - text), text,
                build_file_slice(source->file,
                                 (Extent){source_extent(source, old.at[next - 1]).end, gap.end}),
                comma + strlen(", "));
        rewriter_replace(rewriter, (Replacement){call, gap, text, rewrite->condition});
    }
}

/*
 * Returns the versioned typedef that replaces NAME. In CUDA 12, PFN_function meant the newest
 * version of the function, unless that version became the default only in CUDA 13. In that case, or
 * if the header is not found, the result has no replacement.
 */
static Rewrite driver_typedef_for(const Context *context, const char *name)
{
    enum { CUDA_13 = 13000 };
    Arena *arena = context->arena;
    const char *function = name + strlen("PFN_"), *prefix = str_format(arena, "*%s_v", name);
    const Toolkits toolkits = toolkits_find(context, NULL);
    const char *header = NULL;
    Error ignored; /* then there is no edit */
    vec_each (toolkit, &toolkits)
        header =
            header ? header
                   : file_read_text(arena,
                                    path_join(arena, toolkit->include_dirs.at[0], "cudaTypedefs.h"),
                                    &ignored);
    unsigned long first = CUDA_13, last = 0;
    for (const char *at = header; at && (at = strstr(at, prefix)); at++) {
        const unsigned long release = strtoul(at + strlen(prefix), NULL, 10);
        first = release < first ? release : first;
        last = release > last && release < CUDA_13 ? release : last;
    }
    const ApiHistory *changed = api_signature_history(function, strlen(function));
    if (!last || (changed && str_starts(changed->first, "13.")))
        return (Rewrite){0};
    return (Rewrite){.replacement = str_format(arena, "%s_v%lu", name, last),
                     .condition = first == last ? NULL : "CUDA_VERSION >= 13000"};
}

static void rewrite_name(Rewriter *rewriter, TokenRange use, ApiNameKind kind,
                         const Rewrite *rewrite)
{
    Extent extent = source_extent(rewriter->source, use);
    if (kind == NAME_OF_HEADER) /* its quotes or angle brackets stay */
        extent = (Extent){extent.start + 1, extent.end - 1};
    rewriter_replace(rewriter,
                     (Replacement){use, extent,
                                   rewrite->helper
                                       ? rewriter_use_helper(rewriter, rewrite->helper, use.first)
                                       : rewrite->replacement,
                                   rewrite->condition});
}

static void port_name(const Context *context, Rewriter *rewriter, const Fix *fix)
{
    const SourceText *source = rewriter->source;
    const ApiName name = api_name_of(source->arena, fix->name);
    Rewrite rewrite = api_change(fix->name)->rewrite;
    if (rewrite.is_driver_typedef)
        rewrite = driver_typedef_for(context, fix->name);
    TokenRanges uses = {0};
    vec_each (token, &source->tokens)
        if (range_length(use_at(source, token, &name)))
            vec_push(source->arena, &uses, use_at(source, token, &name));
    const Token *refused = refused_use(source, &uses, fix->target.line);
    vec_each (use, &uses) {
        if (!refused || !source_is_active_with(source, use->first, refused))
            continue;
        if (name.kind == NAME_OF_MEMBER) {
            if (is_refused_member(source, &uses, use->first, fix->target.line))
                rewrite_device_property(rewriter, use->first, &rewrite);
        } else if (rewrite.arguments) {
            rewrite_call(rewriter, *use, &rewrite);
        } else if (rewrite.replacement) {
            rewrite_name(rewriter, *use, name.kind, &rewrite);
        }
    }
}

/*
 * Inserts the #include after the last #include <...> that is active at the use, or else where a
 * definition would go.
 */
static void add_include(const SourceText *source, const Fix *request, Fix *fix)
{
    const Token *use = source->tokens.at, *last_include = NULL;
    while (use + 1 < source_end(source) && use->line < request->target.line)
        use++;
    for (const Token *token = source->tokens.at; token < use; token++) {
        if (token->kind != TOKEN_HEADER_NAME || source_nesting(source, token).braces ||
            !source_is_active_with(source, token, use))
            continue;
        if (names_header(token, request->value))
            return;
        last_include = token;
    }
    const Token *place = last_include
                             ? last_include + 1
                             : source_place_for_definition(source, &(TokenList){&use, 1, 0});
    source_insert_before(source, place, str_format(source->arena, "#include <%s>", request->value),
                         fix);
}

TextEdits port_source(Project *project, const char *path, const Fixes *fixes)
{
    const SourceText source = source_text_read(build_file_read(project, path));
    Rewriter rewriter = {.source = &source};
    Fix all = {0};
    for (size_t i = 0; i < fixes->len && source.tokens.len; i++)
        if (fixes->at[i].kind == FIX_ADD_INCLUDE)
            add_include(&source, &fixes->at[i], &all);
        else
            port_name(project->context, &rewriter, &fixes->at[i]);
    rewriter_finish(&rewriter, &all);
    return all.edits;
}
