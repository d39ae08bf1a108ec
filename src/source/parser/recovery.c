/* Error recovery and guesses for unconfigured mode, in which macros and headers may be missing. */
#include "source/parser/internal.h"

static const Token *end_of_unit(const Parser *p)
{
    return p->unit->tokens.at + p->unit->tokens.len;
}

/*
 * Returns the token after the statement or declaration that starts at FIRST. That ends with a ";",
 * with a body, or at file scope with a macro call that ends its line.
 */
static const Token *end_of_statement(const Parser *p, const Token *first)
{
    const Token *end = end_of_unit(p), *token = first;
    if (first->kind == TOKEN_IDENTIFIER && !p->depth) {
        const Token *after = first[1].atom == '(' ? token_after_group(first + 1, end) : first + 1;
        if (after->kind == TOKEN_IDENTIFIER && after->line > after[-1].line)
            return after;
    }
    while (token < end && token->atom != ';' && (token->atom != '}' || token == first)) {
        const bool is_body = token->atom == '{' && (token == first || token[-1].atom == ')');
        token = token_after_group(token, end);
        if (is_body)
            return token;
    }
    return token + (token->atom == ';');
}

/*
 * Records the identifiers of a skipped declaration, since any that is outside braces may be the
 * name that it defines. If it runs to the end of the unit, those inside braces count too.
 */
static void note_unread(Parser *p, const Token *first, const Token *end)
{
    const bool is_macro_call = first->kind == TOKEN_IDENTIFIER;
    for (const Token *token = first; token < end;) {
        const Token *next =
            token->atom == '{' && end->kind ? token_after_group(token, end) : token + 1;
        const bool is_argument = token > first &&
                                 (token[-1].atom == '(' || token[-1].atom == ',') &&
                                 (token[1].atom == ')' || token[1].atom == ',');
        unread_words_add(p->arena, &p->unread, (TokenRange){token, token + 1},
                         is_macro_call && is_argument);
        if (token->kind == TOKEN_STRING && class_of(p, first) == KEYWORD_ASM) {
            const Strings words = str_split(
                p->arena, str_replace(p->arena, token_text(token), "\\n", " "), "\" \t,;:@");
            vec_each (word, &words)
                vec_push(p->arena, &p->unread.names, atom_of(*word));
        }
        token = next;
    }
}

static bool try_to_read(Parser *p, void (*read)(Parser *))
{
    jmp_buf escape;
    p->escape = &escape;
    if (setjmp(escape))
        return false;
    read(p);
    return true;
}

void read_or_skip(Parser *p, void (*read)(Parser *))
{
    const Token *first = p->token;
    const Scope scope = scope_here(p);
    const unsigned unevaluated = p->unevaluated, uncertain = p->uncertain,
                   loops = p->function.loops;
    const size_t parameter_count = p->parameters.len;
    Switch *in_switch = p->function.in_switch;
    Entity *user = p->user;
    jmp_buf *outer = p->escape;
    const bool is_read = try_to_read(p, read);
    p->escape = outer;
    if (!scope.depth)
        p->next_definition = NULL;
    if (is_read)
        return;
    scope_close(p, scope);
    p->unevaluated = unevaluated;
    p->uncertain = uncertain;
    p->parameters.len = parameter_count;
    p->user = user;
    p->function.loops = loops;
    p->function.in_switch = in_switch;
    /*
     * A function definition cannot be inside a block, so a conditional must have left the previous
     * function unclosed. Leave all open blocks, and resume at this definition.
     */
    if (p->depth && p->class == '{' && p->token[-1].atom == ')' && !p->next_definition &&
        (first->atom == KEYWORD_STATIC || first->atom == KEYWORD_VOID ||
         first->atom == KEYWORD_INT))
        p->next_definition = first;
    if (p->next_definition) {
        move_to(p, p->next_definition);
        return;
    }
    const Token *end = p->class == TOKEN_END ? p->token : end_of_statement(p, first);
    if (!p->depth) {
        p->function = (FunctionBody){0};
        note_unread(p, first, end);
    }
    move_to(p, end);
}

bool looks_like_type_name(const Parser *p, const Token *token, bool is_in_cast)
{
    if (p->names[token->atom].ordinary)
        return false;
    const Token *next = token + 1;
    while (next->atom == '*' || qualifier_of(class_of(p, next)))
        next++;
    const unsigned class = class_of(p, next);
    if (class == TOKEN_IDENTIFIER)
        return next == token + 1 || (!is_in_cast && next[1].atom <= LAST_CHARACTER_ATOM &&
                                     strchr(";=,[", (int)next[1].atom));
    if (class != ')' && class != ',')
        return next == token + 1 && class >= KEYWORD_TYPEDEF && class <= KEYWORD_AUTO_TYPE;
    /* As in "(size_t)x", where the parentheses cannot hold an expression. */
    const unsigned after = class_of(p, next + 1);
    return next > token + 1 ||
           (is_in_cast && class == ')' &&
            (after == '{' || after == KEYWORD_SIZEOF || str_ends(token_text(token), "_t") ||
             (after >= TOKEN_IDENTIFIER && after <= TOKEN_STRING)));
}

/* Whether TOKEN starts a type followed by a declarator. If so, the word before it is no type. */
static bool starts_type(const Parser *p, const Token *token)
{
    while (qualifier_of(class_of(p, token)))
        token++;
    const unsigned class = class_of(p, token);
    return class == TOKEN_IDENTIFIER ? is_typedef_name(p, token) ||
                                           (class_of(p, token + 1) != KEYWORD_ATTRIBUTE &&
                                            token[1].kind == TOKEN_IDENTIFIER) ||
                                           token[1].atom == '*'
                                     : class >= KEYWORD_TYPEDEF && class <= KEYWORD_AUTO_TYPE &&
                                           class != KEYWORD_ATTRIBUTE;
}

bool skip_unknown_attribute(Parser *p, bool is_after_declarator)
{
    const Token *name = p->token;
    if (p->class != TOKEN_IDENTIFIER || is_typedef_name(p, name))
        return false;
    const bool has_arguments =
        name[1].atom == '(' &&
        (is_after_declarator || token_is_upper_case(name) || *token_text(name) == '_');
    const Token *next = has_arguments ? token_after_group(name + 1, end_of_unit(p)) : name + 1;
    if (!is_after_declarator && !starts_type(p, next))
        return false;
    /* The macro may really have been the declared name, or may expand to a whole definition. */
    unread_words_add(p->arena, &p->unread, (TokenRange){name, p->depth ? name : name + 1}, false);
    unread_words_add(p->arena, &p->unread, (TokenRange){name + 1, p->depth ? name + 1 : next},
                     true);
    move_to(p, next);
    return true;
}
