/*
 * Builds the expansion of one macro call on pp->stack. Each token of the macro's body yields a
 * piece: the token itself, an argument, or a stringized argument.
 */
#include "source/preprocessor/internal.h"

#include "source/lexer.h"

typedef struct {
    Preprocessor *pp;
    const MacroCall *call;
    size_t start;          /* where the expansion starts on the stack */
    bool is_pasting;       /* ## precedes the next piece */
    bool has_left_operand; /* the left operand of that ## is not empty */
    bool may_paste_macro;  /* an operand of ## may be a macro that a -D option defines */
    uint8_t body_flags;    /* flags for the tokens that come from the body */
    uint8_t pending_flags; /* flags that an empty piece passes to the next token */
} Substitution;

static Token stringify(Preprocessor *pp, const Token *site, TokenRange argument)
{
    Buffer *text = &pp->spelling;
    text->len = 0;
    vec_push(pp->persistent, text, '"');
    for (const Token *token = argument.first; token < argument.end; token++) {
        const bool is_quoted = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER;
        if (token->kind == TOKEN_OTHER && strpbrk(token_text(token), "\\\"'"))
            preprocessor_fail(pp, site, "a stray quote or backslash after #");
        if (token > argument.first && token->flags & TOKEN_AFTER_SPACE)
            vec_push(pp->persistent, text, ' ');
        if (!preprocessor_count(pp, atom_length(token->atom) / sizeof *token))
            break;
        for (const char *at = token_text(token); *at; at++) {
            if (is_quoted && (*at == '"' || *at == '\\'))
                vec_push(pp->persistent, text, '\\');
            vec_push(pp->persistent, text, *at);
        }
    }
    vec_push(pp->persistent, text, '"');
    return preprocessor_make_token(pp, site, TOKEN_STRING, text->at, text->len);
}

/* Pastes RIGHT to the token on top of the stack. */
static void paste(Preprocessor *pp, const Token *right)
{
    Buffer *text = &pp->spelling;
    const size_t left = pp->stack.len - 1;
    text->len = 0;
    buffer_add_text(pp->persistent, text, token_text(&pp->stack.at[left]));
    buffer_add_text(pp->persistent, text, token_text(right));
    const char *problem = tokenize(pp->persistent, buffer_text(pp->persistent, text), text->len,
                                   pp->dialect->lexer_mode, &pp->stack);
    preprocessor_count(pp, text->len / sizeof *right);
    preprocessor_grow_tables(pp);
    Token *joined = &pp->stack.at[left];
    joined->flags |= right->flags & TOKEN_CONDITIONS;
    if (problem || pp->stack.len != left + 2 || joined[1].kind == TOKEN_OTHER)
        preprocessor_fail(pp, joined, "a ## that makes no token");
    else
        *joined = (Token){joined[1].atom, joined->line, joined->file, joined[1].kind,
                          joined->flags & (uint8_t)~TOKEN_NEVER_EXPANDS};
    pp->stack.len = left + 1;
}

/* Appends PIECE, which replaces the token PLACE of the macro's body. */
static void add_piece(Substitution *substitution, const Token *place, TokenRange piece)
{
    Preprocessor *pp = substitution->pp;
    const bool is_empty = piece.first == piece.end;
    const bool is_joined = substitution->is_pasting && substitution->has_left_operand;
    if (!substitution->is_pasting && place != substitution->call->macro->body.first)
        substitution->pending_flags |= place->flags & TOKEN_AFTER_SPACE;
    if (!is_empty && preprocessor_count(pp, range_length(piece) - 1)) {
        Token first = *piece.first;
        first.flags = (first.flags & (uint8_t)~TOKEN_AFTER_SPACE) | substitution->pending_flags;
        substitution->pending_flags = 0;
        if (is_joined)
            paste(pp, &first);
        else
            vec_push(pp->persistent, &pp->stack, first);
        for (const Token *token = piece.first + 1; token < piece.end; token++)
            vec_push(pp->persistent, &pp->stack, *token);
    }
    substitution->has_left_operand = (!is_empty || is_joined) && !pp->has_stopped;
    substitution->is_pasting = place->flags & TOKEN_IS_PASTED_TO_NEXT;
}

static TokenRange expanded(Preprocessor *pp, MacroArgument *argument)
{
    if (!argument->expanded.first)
        argument->expanded = expand_argument(pp, argument->written);
    return argument->expanded;
}

static void add_argument(Substitution *substitution, const Token *place)
{
    Preprocessor *pp = substitution->pp;
    const MacroCall *call = substitution->call;
    MacroArgument *argument = &call->arguments[place->line];
    if (place->flags & TOKEN_IS_STRINGIZED) {
        const Token string = stringify(pp, &call->site, argument->written);
        add_piece(substitution, place, (TokenRange){&string, &string + 1});
        return;
    }
    const bool is_written = substitution->is_pasting || place->flags & TOKEN_IS_PASTED_TO_NEXT;
    /* GNU's ", ## __VA_ARGS__" pastes nothing, and drops the comma if there is no such argument. */
    if (substitution->is_pasting && substitution->has_left_operand && place[-1].atom == ',' &&
        call->macro->is_variadic && place->line + 1 == call->macro->parameter_count) {
        substitution->has_left_operand = false;
        pp->stack.len -= call->lacks_variadic;
        if (range_length(argument->written))
            substitution->pending_flags = argument->written.first->flags & TOKEN_AFTER_SPACE;
    }
    if (is_written && pp->input->unconfigured && range_length(argument->written) == 1 &&
        token_is_upper_case(argument->written.first))
        substitution->may_paste_macro = true;
    add_piece(substitution, place, is_written ? argument->written : expanded(pp, argument));
}

static void add_body(Substitution *substitution, TokenRange body)
{
    const MacroCall *call = substitution->call;
    for (const Token *at = body.first; at < body.end; at++) {
        if (at->kind == TOKEN_PARAMETER) {
            add_argument(substitution, at);
        } else if (at->atom == WORD_VA_OPT) {
            const Token *close = macro_optional_end(at, body.end);
            MacroArgument *variadic = &call->arguments[call->macro->parameter_count - 1];
            substitution->pending_flags |= at->flags & TOKEN_AFTER_SPACE;
            if (range_length(expanded(substitution->pp, variadic)) && at + 2 < close)
                add_body(substitution, (TokenRange){at + 2, close});
            else
                add_piece(substitution, at, (TokenRange){at, at});
            at = close;
        } else {
            const Token token = {at->atom, call->site.line, call->site.file, at->kind,
                                 substitution->body_flags};
            add_piece(substitution, at, (TokenRange){&token, &token + 1});
        }
    }
}

TokenRange substitute(Preprocessor *pp, const MacroCall *call)
{
    Substitution substitution = {pp, call, .start = pp->stack.len};
    if (pp->input->unconfigured)
        substitution.body_flags =
            pp->macro_info[call->site.atom].conditions & TOKEN_HAS_ALTERNATIVE;
    add_body(&substitution, call->macro->body);
    const size_t count = pp->stack.len - substitution.start;
    for (size_t i = 0; substitution.may_paste_macro && i < call->macro->parameter_count; i++)
        unconfigured_note_words(pp, call->arguments[i].written);
    if (pp->input->unconfigured)
        unconfigured_mark_expansion(pp, call, count ? pp->stack.at + substitution.start : NULL,
                                    count);
    return expand_pop_tokens(pp, substitution.start);
}
