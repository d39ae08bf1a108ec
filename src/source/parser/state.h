/*
 * What the parser knows at one place in a unit. There is one pass and no syntax tree: an expression
 * leaves only an Operand.
 */
#pragma once

#include "source/parser/parse.h"
#include "source/parser/types.h"

#include <setjmp.h>

typedef struct Entity Entity;

typedef struct EntityUse {
    struct EntityUse *next;
    Entity *entity;
    Token place; /* with the TOKEN_CONDITIONS of the use */
} EntityUse;

/* Those of a function in a header, from the summary of its passage. They name no entities. */
typedef struct SharedUses {
    const struct SharedUses *next;
    const EntityUse *uses;
    uint16_t file;
} SharedUses;

/* A function, or a variable outside of any: whatever may become a symbol. */
struct Entity {
    Entity *next;
    const Type *type; /* NULL if nothing declares it, as for a helper that the compiler calls */
    Atom name;
    Atom label, alias, version; /* from asm("..."), alias("...") and symver("..."); or ATOM_NONE */
    EntityUse *uses;
    const Entity *last_user;
    const char
        *give_up_reason; /* why the compiler must be asked, if code is made for it; or NULL */
    const Token *place;  /* of that obstacle, or else of its last declaration */
    uint32_t attributes; /* the ATTRIBUTE_* of all its declarations */
    Visibility visibility : 2;
    bool has_visibility : 1, is_internal : 1, is_thread_local : 1;
    bool is_defined : 1, is_tentative : 1;
    bool is_inline : 1, is_extern_inline : 1; /* as its definition says */
    bool has_external_declaration : 1;        /* one with extern, or without inline */
    bool has_plain_inline_declaration : 1;    /* one with inline, and without extern */
    bool is_label : 1;                        /* its name is the assembler name of another */
    bool has_pragma_alias : 1;
    bool is_in_expression : 1; /* if only in one that is not evaluated */
    bool is_reached : 1;
    /* These are for a unit with unknown macros. */
    bool may_be_external : 1; /* only an unknown macro makes it static, inline or extern */
    bool is_declared_in_tree : 1;
    uint8_t last_use_conditions;
    const SharedUses *shared_uses;
};

static inline bool has_definition(const Entity *entity)
{
    return entity->is_defined || entity->is_tentative;
}

static inline Atom symbol_name(const Entity *entity)
{
    return entity->label ? entity->label : entity->name;
}

typedef enum {
    NAME_TYPEDEF,
    NAME_ENTITY,
    NAME_AUTOMATIC,
    NAME_REGISTER,
    NAME_STATIC_LOCAL,
    NAME_CONSTANT, /* an enumerator */
    NAME_TAG,
} NameKind;

typedef struct Declaration {
    struct Declaration *hidden, *previous; /* of the same name, and of any */
    const Type *type;
    union {
        Entity *entity;
        uint64_t value;
    };
    Atom name;
    uint16_t depth;
    uint8_t kind;
    bool is_thread_local;
} Declaration;

/* All that one identifier stands for. */
typedef struct {
    Declaration *ordinary, *tag;
    Entity *entity;
} NameSlot;

/* A stretch of a function that no jump may enter, such as the scope of a variable-length array. */
typedef struct ProtectedScope {
    const struct ProtectedScope *outer;
} ProtectedScope;

/* What closing a scope goes back to. */
typedef struct {
    Declaration *last;
    const ProtectedScope *protected_scope;
    unsigned depth, nesting;
} Scope;

typedef enum {
    NOT_CONSTANT,
    CONSTANT_ADDRESS, /* known once the program is linked */
    CONSTANT_OPAQUE,  /* known to the compiler but not worked out here, as a floating value is */
    CONSTANT_KNOWN,
} Constness;

typedef struct {
    const Type *type;
    uint64_t value;          /* if it is known; extended from its type's width by its type's sign */
    Entity *entity;          /* if it is the name of one */
    Constness constness : 2; /* of an lvalue or a function: that of its address, like the value */
    bool is_lvalue : 1, is_register : 1, is_string : 1;
    bool is_null_pointer : 1;     /* (void *)0, or nullptr */
    bool is_constant_literal : 1; /* a compound literal of constants */
    bool is_folded : 1; /* known, though C does not call it an integer constant expression */
    unsigned bit_width : 8;
} Operand;

enum {
    ATTRIBUTE_WEAK = 1 << 0,
    ATTRIBUTE_USED = 1 << 1, /* also a constructor */
    ATTRIBUTE_PACKED = 1 << 2,
    ATTRIBUTE_GNU_INLINE = 1 << 3,
    ATTRIBUTE_ALWAYS_INLINE = 1 << 4,
    ATTRIBUTE_TRANSPARENT = 1 << 5,
    ATTRIBUTE_COMMON = 1 << 6,
    ATTRIBUTE_NOT_COMMON = 1 << 7,
    ATTRIBUTE_NEEDS_COMPILER = 1 << 8, /* if code is made for it or uses it, as with "error" */
    ATTRIBUTE_VISIBILITY = 1 << 9,
    ATTRIBUTE_SENTINEL = 1 << 10,
    ATTRIBUTE_TLS_MODEL = 1 << 11,
    ATTRIBUTE_RETURNS_POINTER = 1 << 12,
    ATTRIBUTE_ANY = 1 << 13,
};

/* What an attribute may be given to. */
enum {
    ON_FUNCTION = 1 << 0,
    ON_GLOBAL = 1 << 1,
    ON_LOCAL = 1 << 2,
    ON_PARAMETER = 1 << 3,
    ON_MEMBER = 1 << 4,
    ON_TYPEDEF = 1 << 5,
    ON_RECORD = 1 << 6,
    ON_LABEL = 1 << 7, /* or an enumerator */
    ON_STATEMENT = 1 << 8,
    ON_TYPE_NAME = 1 << 9,
};

typedef struct {
    uint32_t flags, refused_subjects;
    uint32_t alignment, vector_size;
    /* A bit for each parameter that an attribute names, by its number from 1. */
    uint32_t pointer_parameters, integer_parameters, written_parameters;
    Atom alias, version;
    uint8_t integer_size; /* from "mode" */
    uint8_t format_parameter, first_formatted;
    uint8_t visibility;
    const Type *cleanup; /* the type of that function */
} Attributes;

typedef struct {
    const Type *type; /* NULL if it is that of the initializer */
    Atom storage;     /* a keyword, or ATOM_NONE */
    bool is_thread_local, is_inline, is_noreturn, is_constexpr;
    bool is_uncertain;          /* an unknown macro has given its storage class, or inline */
    bool has_tag, has_tag_body; /* it names a struct, union or enum; and defines it */
    uint8_t qualifiers;
    uint32_t alignas;
    Attributes attributes;
} Specifiers;

typedef struct {
    const Token *name; /* NULL if it is abstract */
    const Type *type;
    const Type *function; /* the same, if a list of parameters follows the name */
    bool has_identifier_list, has_unspecified_length; /* f(a, b), and a parameter with [*] */
    Attributes attributes;                            /* with those of the specifiers */
} Declarator;

typedef enum { DECLARATOR_NAMED, DECLARATOR_ABSTRACT, DECLARATOR_OF_PARAMETER } DeclaratorKind;

/* A label, or a goto. */
typedef struct Jump {
    struct Jump *next;
    Atom label;
    const ProtectedScope *protected_scope;
} Jump;

typedef struct {
    uint64_t low, high;
} CaseRange;

typedef struct {
    const Type *type;
    const ProtectedScope *protected_scope;
    size_t first_case;
    bool has_default;
} Switch;

/* Of the function whose body is being read. */
typedef struct {
    const Type *type; /* NULL outside of any */
    Jump *labels, *gotos;
    Switch *in_switch;
    unsigned loops, jump_count;
    bool has_computed_goto, has_label_address, has_cleanup;
    const Type *statement_value; /* of the last statement, for ({ ... }) */
} FunctionBody;

/* Applied once the whole unit has been read. */
typedef struct DeferredDirective {
    struct DeferredDirective *next;
    enum { DIRECTIVE_WEAK, DIRECTIVE_VERSION } kind;
    Atom name, target; /* weak NAME = TARGET, or .symver TARGET, NAME */
} DeferredDirective;

/* One declaration, in the summary of a passage. */
typedef struct {
    Atom name, label, alias, version;
    const EntityUse *uses;
    uint16_t attributes;
    uint8_t kind, storage;
    bool is_function, is_definition, is_inline, is_uncertain;
} SummaryEntry;

enum { PRAGMA_STACK_LIMIT = 16 };

typedef struct {
    uint8_t values[PRAGMA_STACK_LIMIT], depth;
} PragmaStack;

struct Parser {
    /* These are kept from unit to unit. */
    Arena *persistent;
    Region region;
    NameSlot *names; /* by atom */
    size_t atom_capacity;
    VEC(Atom) named; /* those whose slots are not empty */
    VEC(Parameter) parameters;
    VEC(CaseRange) cases;
    VEC(SummaryEntry) summary;
    uint8_t *classes; /* by atom: the keyword or punctuator that it is, or 0 */

    Arena *arena;
    const Preprocessed *unit;
    const Dialect *dialect;
    const Token *token;
    unsigned class; /* of the token; see class_of() */
    jmp_buf *escape;
    bool is_unconfigured; /* see parse_text() */
    unsigned uncertain;   /* how many constructs around this place may not be compiled */
    UnreadWords unread;
    const Token *next_definition; /* at which every open block ends; or NULL */
    bool is_summarizing;
    ParsedUnit result;
    unsigned nesting, depth, unevaluated, call_count;
    Declaration *last_declaration;
    const ProtectedScope *protected_scope;
    FunctionBody function;
    Entity *entities, **last_entity;
    Entity *user; /* whose body or initializer is being read; or NULL */
    DeferredDirective *directives;
    PragmaStack packing, visibility;
    const Type *va_list;
    uint64_t static_bytes;
};

/* The keyword or punctuator that TOKEN is in this dialect, or else its TokenKind. */
static inline unsigned class_of(const Parser *p, const Token *token)
{
    const unsigned class = p->classes[token->atom];
    return class ? class : token->kind;
}

static inline void move_to(Parser *p, const Token *token)
{
    p->token = token;
    p->class = class_of(p, token);
}

/* Returns the token that it has passed. */
static inline const Token *advance(Parser *p)
{
    const Token *passed = p->token;
    move_to(p, passed + (passed->kind != TOKEN_END));
    return passed;
}

static inline unsigned next_class(const Parser *p)
{
    return class_of(p, p->token + (p->token->kind != TOKEN_END));
}

static inline bool accept_token(Parser *p, unsigned class)
{
    const bool is_next = p->class == class;
    if (is_next)
        advance(p);
    return is_next;
}

/* The QUALIFIER_* of a keyword, or 0. */
static inline unsigned qualifier_of(unsigned class)
{
    return class >= KEYWORD_CONST && class <= KEYWORD_ATOMIC ? 1U << (class - KEYWORD_CONST) : 0;
}

/* The compiler may refuse the unit, or do what is not modelled here. */
_Noreturn void parser_give_up(Parser *p, const char *reason);

/* With unknown macros no check is made, so what follows one must not depend on it to be safe. */
static inline void require(Parser *p, bool holds, const char *reason)
{
    if (!holds && !p->is_unconfigured)
        parser_give_up(p, reason);
}

static inline const Token *expect(Parser *p, unsigned class)
{
    if (p->class != class)
        parser_give_up(p, "a syntax error");
    return advance(p);
}

/* Around each recursion. */
static inline void enter_nesting(Parser *p)
{
    if (++p->nesting > NESTING_LIMIT)
        parser_give_up(p, "deeper nesting than the limit");
}

static inline void leave_nesting(Parser *p)
{
    p->nesting--;
}

static inline bool is_gcc(const Parser *p)
{
    return p->dialect->family == FAMILY_GCC;
}

/* Whether it is at least that version of gcc, or of clang. */
static inline bool compiler_is_since(const Parser *p, unsigned gcc_version, unsigned clang_version)
{
    return p->dialect->version >= (is_gcc(p) ? gcc_version : clang_version);
}

static inline void require_unless_forbidden(Parser *p, unsigned construct)
{
    require(p, !(p->dialect->forbidden & construct), "a warning that is an error");
}

/* Makes the tables that are indexed by atom large enough for every atom that exists. */
void parser_grow_tables(Parser *p);
/* An atom that may be new, with room for it in the parser's tables. */
Atom parser_atom(Parser *p, const char *text, size_t length);
/* Passes the brackets that open here, with all that is between them. */
void skip_brackets(Parser *p);
