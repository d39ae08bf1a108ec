/*
 * Expands macros by the method of gcc and clang. An expansion is pushed as a frame and rescanned,
 * and its macro is disabled until that frame is popped. A macro's name that is read while the macro
 * is disabled gets TOKEN_NEVER_EXPANDS. A macro argument, or the operands of a directive, are
 * expanded in isolation, in a frame whose end reads as the end of the input.
 */
#include "source/preprocessor/internal.h"

static const Token end_token;

TokenRange expand_pop_tokens(Preprocessor *pp, size_t start)
{
    const size_t count = pp->stack.len - start;
    const Token *copy =
        region_copy(&pp->expansions, count ? pp->stack.at + start : NULL, count * sizeof *copy);
    pp->stack.len = start;
    return (TokenRange){copy, copy + count};
}

static void pop_frame(Preprocessor *pp)
{
    pp->is_expanding[pp->frames.at[--pp->frames.len].macro] = false;
}

/* Pops the finished expansions, and returns the top frame, or NULL if the file is read next. */
static inline Frame *current_frame(Preprocessor *pp)
{
    for (; pp->frames.len; pop_frame(pp)) {
        Frame *frame = vec_last(&pp->frames);
        if (frame->rest.first < frame->rest.end || !frame->macro)
            return frame;
    }
    return NULL;
}

static inline Token next_unexpanded(Preprocessor *pp)
{
    Frame *frame = current_frame(pp);
    Token token;
    if (frame && frame->rest.first < frame->rest.end)
        token = *frame->rest.first++;
    else if (!frame && (pp->text.first < pp->text.end || directives_advance(pp)))
        token = placed_token(pp, pp->text.first++);
    else
        return end_token;
    token.flags |= pp->pending_flags | (pp->is_expanding[token.atom] ? TOKEN_NEVER_EXPANDS : 0);
    pp->pending_flags = 0;
    return token;
}

Token expand_next_unexpanded(Preprocessor *pp)
{
    return next_unexpanded(pp);
}

bool expand_accept(Preprocessor *pp, Atom atom)
{
    Frame *frame = current_frame(pp);
    TokenRange *rest = frame ? &frame->rest : &pp->text;
    const bool is_next = rest->first < rest->end && rest->first->atom == atom;
    if (is_next)
        rest->first++;
    return is_next;
}

/* Reads one argument, and returns the "," or ")" that ends it. */
static Token read_argument(Preprocessor *pp, bool takes_commas, MacroArgument *argument)
{
    const size_t start = pp->stack.len;
    Token token;
    for (unsigned depth = 0; (token = next_unexpanded(pp)).kind;) {
        if (!depth && (token.atom == ')' || (token.atom == ',' && !takes_commas)))
            break;
        depth += (unsigned)((token.atom == '(') - (token.atom == ')'));
        vec_push(pp->persistent, &pp->stack, token);
    }
    *argument = (MacroArgument){.written = expand_pop_tokens(pp, start)};
    preprocessor_count(pp, range_length(argument->written));
    return token;
}

/* Reads the arguments after the "(". Returns false if they do not fit the macro. */
static bool read_arguments(Preprocessor *pp, MacroCall *call)
{
    const Macro *macro = call->macro;
    const size_t wanted = macro->parameter_count;
    MacroArgument *arguments = region_take(&pp->expansions, (wanted + 1) * sizeof *arguments);
    const bool was_in_arguments = pp->is_in_arguments;
    size_t count = 0;
    Token last;
    pp->is_in_arguments = true;
    do {
        last = read_argument(pp, macro->is_variadic && count + 1 == wanted,
                             &arguments[count < wanted ? count : wanted]);
        count++;
    } while (last.atom == ',');
    pp->is_in_arguments = was_in_arguments;
    const bool is_empty = count == 1 && !range_length(arguments[0].written);
    call->arguments = arguments;
    call->lacks_variadic =
        macro->is_variadic && (count < wanted || (is_empty && !pp->dialect->is_strict));
    if (macro->is_variadic && count + 1 == wanted)
        arguments[count++] = (MacroArgument){.written = {&end_token, &end_token}};
    if (pp->dialect->family == FAMILY_CLANG)
        call->site.line = last.line;
    if (!last.kind && !pp->frames.len)
        preprocessor_stop(pp, &call->site, "a call of a macro that is not closed");
    return last.kind && (count == wanted || (is_empty && !wanted));
}

/* Pushes the expansion of MACRO. Returns false if it is function-like and no "(" follows. */
static bool expand_macro(Preprocessor *pp, const Macro *macro, const Token *name)
{
    MacroCall call = {macro, .site = *name};
    if (macro->has_parameters && !expand_accept(pp, '('))
        return false;
    if (macro->has_parameters && !read_arguments(pp, &call)) {
        preprocessor_fail(pp, name, "a macro with the wrong number of arguments");
        return true;
    }
    const TokenRange tokens = macro->body.first < macro->body.end || pp->input->unconfigured
                                  ? substitute(pp, &call)
                                  : macro->body;
    pp->pending_flags = name->flags & TOKEN_AFTER_SPACE;
    if (preprocessor_count(pp, range_length(tokens)) && tokens.first < tokens.end) {
        vec_push(pp->persistent, &pp->frames, (Frame){tokens, name->atom});
        pp->is_expanding[name->atom] = true;
    }
    return true;
}

/* Whether TOKEN goes to the output. If not, it was a macro whose expansion is read next. */
static inline bool is_final(Preprocessor *pp, Token *token)
{
    const Macro *macro =
        token->kind == TOKEN_IDENTIFIER ? macro_named(pp, token->atom, false) : NULL;
    if (!macro || token->flags & TOKEN_NEVER_EXPANDS || pp->has_stopped)
        return true;
    if (!macro->builtin)
        return !expand_macro(pp, macro, token);
    if (++pp->nesting > NESTING_LIMIT)
        preprocessor_stop(pp, token, "deeper nesting than the limit");
    const bool has_value = builtin_macro_expand(pp, macro->builtin, token);
    pp->nesting--;
    return has_value;
}

Token expand_next(Preprocessor *pp)
{
    Token token;
    do
        token = next_unexpanded(pp);
    while (!is_final(pp, &token));
    return token;
}

void expand_start_line(Preprocessor *pp, TokenRange range)
{
    Token *copy = region_take(&pp->expansions, range_length(range) * sizeof *copy);
    for (size_t i = 0; i < range_length(range); i++)
        copy[i] = placed_token(pp, &range.first[i]);
    preprocessor_count(pp, range_length(range));
    vec_push(pp->persistent, &pp->frames, (Frame){.rest = {copy, copy + range_length(range)}});
}

void expand_end_line(Preprocessor *pp)
{
    while (vec_last(&pp->frames)->macro)
        pop_frame(pp);
    pop_frame(pp);
    pp->pending_flags = 0;
}

TokenRange expand_argument(Preprocessor *pp, TokenRange argument)
{
    const Token *at = argument.first;
    while (at < argument.end && (at->kind != TOKEN_IDENTIFIER || !macro_named(pp, at->atom, false)))
        at++;
    if (at == argument.end)
        return argument;
    if (++pp->nesting > NESTING_LIMIT)
        preprocessor_stop(pp, at, "deeper nesting than the limit");
    const size_t start = pp->stack.len;
    vec_push(pp->persistent, &pp->frames, (Frame){.rest = argument});
    for (Token token; (token = expand_next(pp)).kind;)
        vec_push(pp->persistent, &pp->stack, token);
    expand_end_line(pp);
    pp->nesting--;
    return expand_pop_tokens(pp, start);
}

/*
 * A large unit reserves room for the limit at once. The arena would keep every outgrown copy of the
 * vector, whereas pages that are never written cost nothing.
 */
static inline void reserve_in_result(Preprocessor *pp, size_t count)
{
    enum { LARGE_UNIT = TOKEN_LIMIT / 16 };
    Tokens *result = &pp->result.tokens;
    if (result->cap - result->len < count)
        vec_reserve(pp->persistent, result,
                    result->len + count > LARGE_UNIT ? count + TOKEN_LIMIT : count);
}

/* The fast path: copies text straight to the result, up to the first macro. */
static void copy_plain_text(Preprocessor *pp)
{
    Tokens *result = &pp->result.tokens;
    const Macro *const *macros = pp->macros;
    const Token *at = pp->text.first, *end = pp->text.end;
    const uint32_t line_shift = pp->current->line_shift;
    const uint16_t file = pp->current->number;
    const uint8_t conditions = pp->conditions;
    reserve_in_result(pp, (size_t)(end - at));
    Token *to = result->at + result->len;
    for (; at < end && !macros[at->atom]; at++, to++) {
        *to = *at;
        to->line += line_shift;
        to->file = file;
        to->flags |= conditions;
    }
    result->len = (size_t)(to - result->at);
    pp->text.first = at;
}

void expand_file(Preprocessor *pp)
{
    while (!pp->has_stopped) {
        if (!current_frame(pp)) {
            region_reset(&pp->expansions);
            if (pp->text.first == pp->text.end && !directives_advance(pp))
                return;
            if (!pp->recording.is_on)
                copy_plain_text(pp);
            if (pp->text.first == pp->text.end)
                continue;
        }
        Token token = next_unexpanded(pp);
        if (is_final(pp, &token)) {
            reserve_in_result(pp, 1);
            pp->result.tokens.at[pp->result.tokens.len++] = token;
        }
    }
}
