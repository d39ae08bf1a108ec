/* Expands the built-in macros, such as __LINE__, _Pragma and __has_attribute. */
#include "source/preprocessor/internal.h"

#include "source/lexer.h"

#include <stdio.h>

static Token number_token(Preprocessor *pp, const Token *site, size_t number)
{
    char text[sizeof "18446744073709551615"];
    const int length = snprintf(text, sizeof text, "%zu", number);
    return preprocessor_make_token(pp, site, TOKEN_NUMBER, text, (size_t)length);
}

static Token file_token(Preprocessor *pp, const Token *site, bool is_base_name)
{
    const char *name = atom_text(preprocessor_file_name(pp)),
               *slash = is_base_name ? strrchr(name, '/') : NULL;
    const char *text = slash ? str_format(pp->arena, "\"%s", slash + 1) : name;
    pp->recording.has_file_name = true;
    return preprocessor_make_token(pp, site, TOKEN_STRING, text, strlen(text));
}

/*
 * Has the compiler evaluate a test such as __has_attribute(x). Whether clang expands macros in the
 * operand depends on its version, so a macro there is a failure.
 */
static Token run_feature_test(Preprocessor *pp, const Token *site)
{
    const Dialect *dialect = pp->dialect;
    Buffer question = {0};
    buffer_add_text(pp->arena, &question, token_text(site));
    Token token;
    do {
        token = dialect->family == FAMILY_GCC ? expand_next(pp) : expand_next_unexpanded(pp);
        if (macro_named(pp, token.atom, false) ||
            (token.flags & TOKEN_AFTER_SPACE && token.kind == TOKEN_IDENTIFIER &&
             !strchr("(:", *vec_last(&question))))
            token = (Token){0};
        buffer_add_text(pp->arena, &question, token_text(&token));
    } while (token.kind && token.atom != ')');
    const char *answer =
        token.kind ? dialect->ask(dialect->data, buffer_text(pp->arena, &question)) : NULL;
    if (!answer)
        preprocessor_fail(pp, site, "a __has_ test that the compiler has not answered");
    return answer ? preprocessor_make_token(pp, site, TOKEN_NUMBER, answer, strlen(answer))
                  : number_token(pp, site, 0);
}

static void run_pragma_operator(Preprocessor *pp, const Token *site)
{
    const Token open = expand_next(pp), string = expand_next(pp), close = expand_next(pp);
    const char *at = token_text(&string);
    if (open.atom != '(' || string.kind != TOKEN_STRING || *at != '"' || close.atom != ')') {
        preprocessor_fail(pp, site, "an unusual _Pragma");
        return;
    }
    Buffer text = {0};
    for (at++; at[1]; at++) {
        at += at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
        vec_push(pp->arena, &text, *at);
    }
    Tokens words = {0};
    vec_reserve(pp->arena, &words, 1);
    if (tokenize(pp->arena, buffer_text(pp->arena, &text), text.len, pp->dialect->lexer_mode,
                 &words))
        preprocessor_fail(pp, site, "an unusual _Pragma");
    preprocessor_grow_tables(pp);
    pragma_handle(pp, site, (TokenRange){words.at, words.at + words.len});
}

/* Whether a macro argument or the operands of a directive are being expanded in isolation. */
static bool is_expanding_part(const Preprocessor *pp)
{
    vec_each (frame, &pp->frames)
        if (!frame->macro)
            return true;
    return false;
}

/* __DATE__ and __TIME__ are constants, since only their lengths can matter to a build. */
static Token value_of(Preprocessor *pp, BuiltinMacro builtin, const Token *site)
{
    switch (builtin) {
    case BUILTIN_FILE:
    case BUILTIN_FILE_NAME:
        return file_token(pp, site, builtin == BUILTIN_FILE_NAME);
    case BUILTIN_BASE_FILE:
        return preprocessor_path_token(pp, site, pp->input->source);
    case BUILTIN_LINE:
        return number_token(pp, site, site->line);
    case BUILTIN_COUNTER:
        return number_token(pp, site, pp->counter++);
    case BUILTIN_INCLUDE_LEVEL:
        return number_token(pp, site, (size_t)(pp->current - pp->open_files));
    case BUILTIN_DATE:
        return preprocessor_string_token(pp, site, "Jan  1 1970");
    case BUILTIN_TIME:
        return preprocessor_string_token(pp, site, "00:00:00");
    case BUILTIN_HAS_INCLUDE:
    case BUILTIN_HAS_INCLUDE_NEXT:
        if (!pp->is_in_condition)
            preprocessor_fail(pp, site, "a __has_include outside #if");
        return number_token(pp, site,
                            include_exists(pp, site, builtin == BUILTIN_HAS_INCLUDE_NEXT));
    case BUILTIN_FEATURE_TEST:
        return run_feature_test(pp, site);
    default:
        preprocessor_fail(pp, site, "a built-in macro that is not supported");
        return *site;
    }
}

bool builtin_macro_expand(Preprocessor *pp, BuiltinMacro builtin, Token *token)
{
    if (builtin == BUILTIN_PRAGMA && is_expanding_part(pp))
        return true;
    pp->recording.is_on &= builtin <= BUILTIN_FEATURE_TEST;
    /* The operand of a built-in macro must not run past the end of the file. */
    const bool was_in_arguments = pp->is_in_arguments;
    pp->is_in_arguments = true;
    if (builtin == BUILTIN_PRAGMA)
        run_pragma_operator(pp, token);
    else
        *token = value_of(pp, builtin, token);
    pp->is_in_arguments = was_in_arguments;
    return builtin != BUILTIN_PRAGMA;
}
