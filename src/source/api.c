#include "source/api.h"

#include "base/file.h"
#include "base/path.h"
#include "source/outline.h"

#include <limits.h>
#include <stdint.h>

/* Of includes, of typedefs, and of macros whose values are other macros. */
enum { DEEPEST_INCLUDE = 32, DEEPEST_ALIAS = 4 };

struct ApiHeader {
    VEC(ApiHeader *) included;
    const char *text;
    unsigned unit; /* the last that included it */
};

typedef struct {
    const Entity *entity;
    const ApiHeader *header;
} ApiEntry;

typedef VEC(ApiEntry) ApiEntries;

struct Api {
    Arena *arena;
    Strings include_dirs;
    Map headers;       /* by path */
    Map entries;       /* from a name to its ApiEntries */
    Map signatures[2]; /* in C and in C++, as far as they were asked for */
    unsigned unit, depth;
};

static const MacroValue unknown = {TRUTH_MAYBE, {0}};

Api *api_open(Arena *arena, const Strings *include_dirs)
{
    Api *api = arena_new(arena, Api);
    *api = (Api){arena, *include_dirs, .unit = 1};
    return api;
}

/* DATA is the Truth of the language's being C++. The library's own build sees more than its users.
 */
static MacroValue language_macro(void *data, const Token *name)
{
    if (token_among(name, "__cplusplus __CUDACC__") && *(const Truth *)data == TRUTH_NO)
        return (MacroValue){TRUTH_NO, {0}};
    return token_holds_any(name, "_INTERNAL") ? (MacroValue){TRUTH_NO, {0}} : unknown;
}

static bool may_be_read(const Entity *entity, Truth is_cxx)
{
    for (const Branch *branch = entity->branch; branch; branch = branch->outer)
        if (!directive_truth(&branch->directive, language_macro, &is_cxx))
            return false;
    return true;
}

static const char *find_header(const Api *api, const char *beside, const char *name)
{
    for (size_t i = !beside; i <= api->include_dirs.len; i++) {
        const char *path = path_join(api->arena, i ? api->include_dirs.at[i - 1] : beside, name);
        if (path_is_file(path))
            return path_normalize(api->arena, path);
    }
    return NULL;
}

static ApiHeader *read_header(Api *api, const char *path, unsigned depth)
{
    Arena *arena = api->arena;
    if (!path || depth == DEEPEST_INCLUDE || map_has(&api->headers, path))
        return path ? map_get(&api->headers, path) : NULL;
    ApiHeader *header = map_obtain(arena, &api->headers, path, ApiHeader);
    Error ignored; /* it then declares nothing, and nothing is held against it */
    header->text = file_read_text(arena, path, &ignored);
    const Outline outline = outline_read(arena, header->text ? header->text : "");
    vec_each (entity, &outline.entities)
        if (entity->kind != ENTITY_UNDEF && !entity->is_member)
            vec_push(arena, map_obtain(arena, &api->entries, entity->name, ApiEntries),
                     (ApiEntry){entity, header});
    vec_each (include, &outline.includes) {
        const char *beside = include->form == INCLUDE_QUOTED ? path_dir(arena, path) : NULL;
        ApiHeader *inner = read_header(api, find_header(api, beside, include->path), depth + 1);
        if (inner)
            vec_push(arena, &header->included, inner);
    }
    return header;
}

ApiHeader *api_include(Api *api, const char *name)
{
    return *name == '/' || *name == '.' ? NULL : read_header(api, find_header(api, NULL, name), 0);
}

static const ApiEntries *entries_of(const Api *api, const Token *name)
{
    static const ApiEntries none = {0};
    const MapEntry *entry = map_find(&api->entries, name->text, name->length);
    return entry ? entry->value : &none;
}

bool api_declares(const Api *api, const Token *name)
{
    vec_each (entry, entries_of(api, name))
        if (may_be_read(entry->entity, TRUTH_MAYBE))
            return true;
    return false;
}

/* LEXER stands after the brace that opens a struct. */
static bool body_has_word(Lexer *lexer, const Token *word)
{
    for (size_t depth = 1; depth && lexer_peek(lexer);) {
        const Token token = lexer_next(lexer);
        if (token_equals(&token, word))
            return true;
        depth = depth + (token_mark(&token) == '{') - (token_mark(&token) == '}');
    }
    return false;
}

static Truth has_field(Api *api, const Token *type, const Token *field, unsigned depth)
{
    Truth truth = TRUTH_MAYBE;
    vec_each (entry, entries_of(api, type)) {
        if (!entry->entity->is_type || truth == TRUTH_YES)
            continue;
        Lexer lexer = lexer_of_file(entry->entity->spelling.text);
        Token token, original = {0};
        while ((token = lexer_next(&lexer)).kind != TOKEN_END && !token_among(&token, "{ ; ("))
            if (token.kind == TOKEN_WORD && !token_equals(&token, type))
                original = token;
        const Truth its =
            token_mark(&token) == '{' ? (body_has_word(&lexer, field) ? TRUTH_YES : TRUTH_NO)
            : original.length && depth < DEEPEST_ALIAS ? has_field(api, &original, field, depth + 1)
                                                       : TRUTH_MAYBE;
        truth = its == TRUTH_MAYBE ? truth : its;
    }
    return truth;
}

Truth api_has_field(Api *api, const Token *type, const Token *field)
{
    return has_field(api, type, field, 0);
}

static bool range_has(TokenRange range, const char *words)
{
    for (const Token *token = range.first; token < range.end; token++)
        if (token_among(token, words))
            return true;
    return false;
}

static bool is_struct_parameter(Api *api, TokenRange parameter)
{
    static const Token no_field = {"", 0, 0, TOKEN_WORD};
    return parameter.end - parameter.first >= 2 && !range_has(parameter, "* & [ (") &&
           (range_has(parameter, "struct") ||
            (!range_has(parameter, "enum") &&
             api_has_field(api, parameter.end - 2, &no_field) == TRUTH_NO));
}

static Signature signature_of(Api *api, const Entity *function, bool is_cxx)
{
    const Tokens tokens = lexer_rest(api->arena, lexer_of_span(&function->spelling));
    const Token *name = tokens.at, *end = tokens.at + tokens.len;
    while (name + 1 < end && !(token_is(name, function->name) && token_mark(name + 1) == '('))
        name++;
    if (name + 1 >= end)
        return (Signature){0, SIZE_MAX, 0};
    const TokenRanges parameters = token_arguments(api->arena, name + 1, end);
    Signature signature = {0};
    vec_each (parameter, &parameters) {
        if (range_has(*parameter, "."))
            return (Signature){signature.least, SIZE_MAX, signature.structs};
        if (parameter->end - parameter->first == 1 && token_is(parameter->first, "void"))
            break;
        if (signature.most < sizeof signature.structs * CHAR_BIT &&
            is_struct_parameter(api, *parameter))
            signature.structs |= 1UL << signature.most;
        signature.most++;
        /* __dv() is CUDA's default value, for C++ only. */
        signature.least += !is_cxx || !range_has(*parameter, "= __dv");
    }
    return signature;
}

static void add_signatures(Api *api, const Token *name, bool is_cxx, unsigned depth,
                           Signatures *all)
{
    vec_each (entry, entries_of(api, name)) {
        const Entity *entity = entry->entity;
        if (!may_be_read(entity, is_cxx ? TRUTH_MAYBE : TRUTH_NO))
            continue;
        if (entity->kind != ENTITY_MACRO && entity->is_function && !entity->is_type) {
            vec_push(api->arena, all, signature_of(api, entity, is_cxx));
        } else if (entity->is_function) {
            vec_push(api->arena, all, (Signature){0, SIZE_MAX, 0});
        } else if (entity->kind == ENTITY_MACRO &&
                   !depth) { /* as cublasCreate is cublasCreate_v2 */
            const Tokens words = lexer_rest(api->arena, lexer_of_directive(&entity->spelling));
            if (words.len == 1)
                add_signatures(api, words.at, is_cxx, depth + 1, all);
        }
    }
}

Signatures api_signatures(Api *api, const Token *name, bool is_cxx)
{
    const MapEntry *known = map_find(&api->signatures[is_cxx], name->text, name->length);
    if (known)
        return *(const Signatures *)known->value;
    Signatures *all =
        map_obtain(api->arena, &api->signatures[is_cxx], token_text(api->arena, name), Signatures);
    add_signatures(api, name, is_cxx, 0, all);
    return *all;
}

void api_start_unit(Api *api)
{
    api->unit++;
}

void api_add_to_unit(Api *api, ApiHeader *header)
{
    if (header->unit == api->unit)
        return;
    header->unit = api->unit;
    vec_each (inner, &header->included)
        api_add_to_unit(api, *inner);
}

static MacroValue look_up(void *data, const Token *name)
{
    return api_macro(data, name);
}

MacroValue api_macro(Api *api, const Token *name)
{
    const ApiEntries *entries = entries_of(api, name);
    const ApiEntry *found = NULL;
    vec_each (entry, entries) {
        if (entry->entity->kind != ENTITY_MACRO || entry->header->unit != api->unit)
            continue;
        if (found)
            return unknown;
        found = entry;
    }
    const Branch *branch = found ? found->entity->branch : NULL;
    if (!found || (branch && branch->outer) || api->depth == DEEPEST_ALIAS)
        return unknown;
    Lexer value = lexer_of_directive(&found->entity->spelling);
    api->depth++;
    const Constant constant = expression_value(&value, look_up, api);
    api->depth--;
    return (MacroValue){TRUTH_YES, constant};
}
