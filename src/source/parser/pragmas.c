/*
 * Reads the pragmas that affect symbols or struct layout, and those that are known to be harmless.
 */
#include "source/parser/internal.h"

#include "source/lexer.h"
#include "source/literals.h"

#include <sys/param.h>

#define HARMLESS_PRAGMAS                                                                            \
    "GCC?diagnostic?push GCC?diagnostic?pop GCC?diagnostic?ignored?\"* GCC?diagnostic?warning?\"* " \
    "clang?diagnostic?push clang?diagnostic?pop clang?diagnostic?ignored?\"* "                      \
    "clang?diagnostic?warning?\"* GCC?warning?\"*\" message?\"*\" message*(*\"*\"*) warning* "      \
    "mark* ident* _CRI* GCC?optimize*\"*"
/* In the compiler's own headers these surround intrinsics, whose bodies are skipped. */
#define PRAGMAS_OF_INTRINSICS "GCC?push_options GCC?pop_options GCC?target* clang?deprecated*"

enum { MAX_PACKING = 16 };

void defer_directive(Parser *p, DeferredDirective directive)
{
    directive.next = p->directives;
    p->directives = region_copy(&p->region, &directive, sizeof directive);
}

static bool push(PragmaStack *stack, uint8_t value)
{
    const bool has_room = stack->depth + 1 < PRAGMA_STACK_LIMIT;
    if (has_room)
        stack->values[++stack->depth] = value;
    return has_room;
}

static bool pop(PragmaStack *stack)
{
    const bool has_any = stack->depth;
    stack->depth -= has_any;
    return has_any;
}

/* Executes #pragma pack. TEXT has had its spaces removed. Returns false if it is not understood. */
static bool set_packing(Parser *p, const char *text)
{
    PragmaStack *stack = &p->packing;
    const char *number = text + strcspn(text, "123456789");
    const uint8_t packing = *number ? (uint8_t)(number[1] == '6' ? MAX_PACKING : *number - '0') : 0;
    if (str_eq(text, "pack(pop)"))
        return pop(stack);
    if (name_matches(text, "pack(push) pack(push,[1248]) pack(push,16)"))
        return push(stack, packing ? packing : stack->values[stack->depth]);
    stack->values[stack->depth] = packing;
    return name_matches(text, "pack() pack([1248]) pack(16)");
}

static bool set_visibility(Parser *p, const char *text)
{
    return str_eq(text, "GCCvisibilitypop") ? pop(&p->visibility)
           : str_eq(text, "GCCvisibilitypush(default)")
               ? push(&p->visibility, VISIBILITY_DEFAULT)
               : str_eq(text, "GCCvisibilitypush(hidden)") &&
                     push(&p->visibility, VISIBILITY_HIDDEN);
}

static bool make_weak(Parser *p, const char *text)
{
    Tokens words = {0};
    tokenize(p->arena, text, strlen(text), 0, &words);
    const Token *at = words.at;
    const bool has_target = words.len == 4 && at[2].atom == '=' && at[3].kind == TOKEN_IDENTIFIER;
    if ((words.len != 2 && !has_target) || at[1].kind != TOKEN_IDENTIFIER)
        return false;
    const Atom name = parser_atom(p, token_text(&at[1]), atom_length(at[1].atom));
    defer_directive(
        p, (DeferredDirective){.kind = DIRECTIVE_WEAK, name, has_target ? at[3].atom : ATOM_NONE});
    return !p->depth && class_of(p, &at[1]) == TOKEN_IDENTIFIER;
}

void read_pragma(Parser *p)
{
    const char *text = token_text(p->token);
    const bool is_system = p->unit->files.at[p->token->file].is_system;
    bool is_understood;
    if (str_starts(text, "weak "))
        is_understood = make_weak(p, text);
    else if (str_starts(text, "pack"))
        is_understood = set_packing(p, str_replace(p->arena, text, " ", ""));
    else if (str_starts(text, "GCC visibility "))
        is_understood = set_visibility(p, str_replace(p->arena, text, " ", ""));
    else
        is_understood =
            (name_matches(text, HARMLESS_PRAGMAS) && (!p->depth || !strstr(text, "optimize"))) ||
            (is_system && name_matches(text, PRAGMAS_OF_INTRINSICS)) ||
            (str_starts(text, "omp ") && !p->dialect->has_openmp);
    require(p, is_understood, "an unknown pragma");
    advance(p);
}
