/*
 * Executes the pragmas that are meant for the preprocessor. Any other pragma goes to the parser as
 * a single token.
 */
#include "source/preprocessor/internal.h"

#include "source/literals.h"

/* Returns the NAME in `push_macro("NAME")`, or ATOM_NONE if the pragma is malformed. */
static Atom named_macro(Preprocessor *pp, TokenRange words)
{
    const Token *at = words.first;
    if (range_length(words) != 4 || at[1].atom != '(' || at[2].kind != TOKEN_STRING ||
        *token_text(&at[2]) != '"' || at[3].atom != ')')
        return ATOM_NONE;
    const Atom name = atom_intern(token_text(&at[2]) + 1, atom_length(at[2].atom) - 2);
    preprocessor_grow_tables(pp);
    return name;
}

static void pop_macro(Preprocessor *pp, Atom name)
{
    for (size_t i = pp->pushed_macros.len; i--;) {
        SavedMacro *saved = &pp->pushed_macros.at[i];
        if (saved->name == name) {
            preprocessor_define(pp, name, saved->macro);
            memmove(saved, saved + 1, (--pp->pushed_macros.len - i) * sizeof *saved);
            return;
        }
    }
}

static void push_or_pop_macro(Preprocessor *pp, const Token *site, TokenRange words, bool is_push)
{
    const Atom name = named_macro(pp, words);
    if (!name || pp->pushed_macros.len >= UINT16_MAX)
        preprocessor_fail(pp, site, "an unusual push_macro or pop_macro");
    else if (is_push)
        vec_push(pp->arena, &pp->pushed_macros, (SavedMacro){name, pp->macros[name]});
    else
        pop_macro(pp, name);
}

/* Whether this is a weak, pack or message pragma whose operands contain a macro. */
static bool names_macro(const Preprocessor *pp, TokenRange words)
{
    if (!range_length(words) || !str_among(token_text(words.first), "weak pack message"))
        return false;
    for (const Token *word = words.first + 1; word < words.end; word++)
        if (pp->macros[word->atom])
            return true;
    return false;
}

/* Expands the operands of a pragma. clang does that for `#pragma weak`, and gcc does not. */
static TokenRange expanded_words(Preprocessor *pp, TokenRange words)
{
    const size_t start = pp->stack.len;
    vec_push(pp->persistent, &pp->stack, *words.first);
    expand_start_line(pp, (TokenRange){words.first + 1, words.end});
    for (Token token; (token = expand_next(pp)).kind;)
        vec_push(pp->persistent, &pp->stack, token);
    expand_end_line(pp);
    return expand_pop_tokens(pp, start);
}

void pragma_handle(Preprocessor *pp, const Token *site, TokenRange words)
{
    const bool is_for_parser =
        range_length(words) >= 2 && str_eq(token_text(words.first + 1), "diagnostic");
    pp->recording.is_on &= is_for_parser;
    if (pp->dialect->family == FAMILY_CLANG && names_macro(pp, words))
        words = expanded_words(pp, words);
    pp->spelling.len = 0;
    tokens_spell(pp->persistent, words, &pp->spelling);
    const char *text = buffer_text(pp->persistent, &pp->spelling);
    IncludedFile *file = current_file(pp);
    if (str_eq(text, "once") && file->header)
        vec_push(pp->arena, &pp->read_once, file->header);
    else if (str_eq(text, "GCC system_header") || str_eq(text, "clang system_header"))
        file->is_system |= pp->current->number != 0;
    else if (str_starts(text, "push_macro") || str_starts(text, "pop_macro"))
        push_or_pop_macro(pp, site, words, str_starts(text, "push"));
    else if (name_matches(text, "GCC?error* GCC?poison* GCC?dependency* clang?poison*"))
        preprocessor_fail(pp, site, "a pragma that may be an error");
    else if (pp->input->unconfigured ? str_starts(text, "weak ") : *text)
        vec_push(pp->persistent, &pp->result.tokens,
                 preprocessor_make_token(pp, site, TOKEN_PRAGMA, text, pp->spelling.len));
}
