/* Parses macro definitions, and lists the built-in macros. */
#include "source/preprocessor/macro.h"

enum { MAX_PARAMETERS = 1024 };

typedef struct {
    Macro macro;
    Atom parameters[MAX_PARAMETERS];
} MacroReader;

/* Returns the index of the parameter NAME, or MAX_PARAMETERS if there is none. */
static uint32_t parameter_number(const MacroReader *reader, Atom name)
{
    for (uint32_t i = 0; i < reader->macro.parameter_count; i++)
        if (reader->parameters[i] == name)
            return i;
    return MAX_PARAMETERS;
}

/*
 * Reads the parameters that start at AT, after the "(". Returns the token after the ")", or NULL if
 * they are invalid.
 */
static Token *read_parameters(MacroReader *reader, Token *at, const Token *end)
{
    Macro *macro = &reader->macro;
    macro->has_parameters = true;
    if (at < end && at->atom == ')')
        return at + 1;
    while (at < end && macro->parameter_count < MAX_PARAMETERS) {
        const bool is_named = at->kind == TOKEN_IDENTIFIER && at->atom != WORD_VA_ARGS;
        const Atom name = is_named ? at++->atom : WORD_VA_ARGS;
        macro->is_variadic = at < end && at->atom == PUNCT_ELLIPSIS;
        at += macro->is_variadic;
        if (at == end || (!is_named && !macro->is_variadic) ||
            parameter_number(reader, name) != MAX_PARAMETERS)
            return NULL;
        reader->parameters[macro->parameter_count++] = name;
        if (at->atom == ')')
            return at + 1;
        if (macro->is_variadic || at++->atom != ',')
            return NULL;
    }
    return NULL;
}

const Token *macro_optional_end(const Token *at, const Token *end)
{
    unsigned depth = 0;
    for (at++; at < end && at->atom != WORD_VA_OPT && (depth || at->atom == '('); at++) {
        depth += at->atom == '(';
        if (at->atom == ')' && !--depth)
            return at;
    }
    return end;
}

static bool has_valid_optionals(const Macro *macro)
{
    const Token *end = macro->body.end;
    for (const Token *at = macro->body.first; at < end; at++) {
        if (at->atom != WORD_VA_OPT)
            continue;
        const Token *close = macro_optional_end(at, end);
        if (!macro->is_variadic || close == end ||
            (at[0].flags | at[1].flags | close[-1].flags | close->flags |
             (at > macro->body.first ? at[-1].flags : 0)) &
                TOKEN_IS_PASTED_TO_NEXT)
            return false;
    }
    return true;
}

static bool read_body(MacroReader *reader, Token *first, const Token *end)
{
    Token *to = first;
    for (const Token *at = first; at < end; at++) {
        /* The lexer does not read digraphs, or names with \u, as a compiler does. */
        if (at->kind == TOKEN_OTHER && strchr("%\\", *token_text(at)))
            return false;
        if (at->atom == PUNCT_PASTE) {
            if (to == first || at + 1 == end || at[1].atom == PUNCT_PASTE)
                return false;
            to[-1].flags |= TOKEN_IS_PASTED_TO_NEXT;
            continue;
        }
        const bool is_stringized = at->atom == '#' && reader->macro.has_parameters;
        const uint8_t flags = (uint8_t)(at->flags | (is_stringized ? TOKEN_IS_STRINGIZED : 0));
        at += is_stringized;
        const uint32_t number = at < end ? parameter_number(reader, at->atom) : MAX_PARAMETERS;
        if (number != MAX_PARAMETERS)
            *to++ = (Token){at->atom, number, .kind = TOKEN_PARAMETER, .flags = flags};
        else if (is_stringized)
            return false;
        else
            *to++ = *at;
    }
    reader->macro.body = (TokenRange){first, to};
    return has_valid_optionals(&reader->macro);
}

Macro *macro_read(Arena *arena, Token *name, const Token *end)
{
    MacroReader reader;
    reader.macro = (Macro){0};
    Token *body = name + 1;
    if (body < end && body->atom == '(' && !(body->flags & TOKEN_AFTER_SPACE))
        body = read_parameters(&reader, body + 1, end);
    if (!body || !read_body(&reader, body, end))
        return NULL;
    Macro *macro = arena_new(arena, Macro);
    *macro = reader.macro;
    return macro;
}

const char *macro_definition_line(Arena *arena, const char *option)
{
    const char *value = strchr(option, '=');
    return str_format(arena, "#define %.*s %s\n", (int)strcspn(option, "="), option,
                      value ? value + 1 : "1");
}

#define BUILTIN_MACROS(X)                                                                          \
    X(__FILE__, FILE)                                                                              \
    X(__FILE_NAME__, FILE_NAME)                                                                    \
    X(__BASE_FILE__, BASE_FILE)                                                                    \
    X(__LINE__, LINE)                                                                              \
    X(__COUNTER__, COUNTER)                                                                        \
    X(__INCLUDE_LEVEL__, INCLUDE_LEVEL)                                                            \
    X(__DATE__, DATE)                                                                              \
    X(__TIME__, TIME)                                                                              \
    X(_Pragma, PRAGMA)                                                                             \
    X(__has_include, HAS_INCLUDE)                                                                  \
    X(__has_include_next, HAS_INCLUDE_NEXT)                                                        \
    X(__has_attribute, FEATURE_TEST)                                                               \
    X(__has_builtin, FEATURE_TEST)                                                                 \
    X(__has_c_attribute, FEATURE_TEST)                                                             \
    X(__has_constexpr_builtin, FEATURE_TEST)                                                       \
    X(__has_cpp_attribute, FEATURE_TEST)                                                           \
    X(__has_declspec_attribute, FEATURE_TEST)                                                      \
    X(__has_extension, FEATURE_TEST)                                                               \
    X(__has_feature, FEATURE_TEST)                                                                 \
    X(__has_warning, FEATURE_TEST)                                                                 \
    X(__building_module, FEATURE_TEST)                                                             \
    X(__is_identifier, FEATURE_TEST)                                                               \
    X(__is_target_arch, FEATURE_TEST)                                                              \
    X(__is_target_environment, FEATURE_TEST)                                                       \
    X(__is_target_os, FEATURE_TEST)                                                                \
    X(__is_target_vendor, FEATURE_TEST)                                                            \
    X(__has_embed, UNSUPPORTED)                                                                    \
    X(__TIMESTAMP__, UNSUPPORTED)

#define X(name, builtin) " " #name
const char builtin_macro_names[] = BUILTIN_MACROS(X);
#undef X

const Macro *macro_builtin(const char *name)
{
#define X(name, kind) {#name, {.builtin = BUILTIN_##kind}},
    static const struct {
        const char *name;
        Macro macro;
    } builtins[] = {BUILTIN_MACROS(X)};
#undef X
    array_each (builtin, builtins)
        if (str_eq(builtin->name, name))
            return &builtin->macro;
    return NULL;
}
