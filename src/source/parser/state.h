/*
 * The state of the parser, the types that its files share, and the operations that read tokens.
 * There is no syntax tree: parsing an expression yields only an Operand.
 */
#pragma once

#include "source/parser/result.h"
#include "source/parser/types.h"

#include <setjmp.h>

typedef struct Entity Entity;

typedef struct EntityUse {
    struct EntityUse *next;
    Entity *entity;
    Token place; /* with the TOKEN_CONDITIONS of the use */
} EntityUse;

/*
 * The uses of a function in a header, taken from the summary of its chunk. Several units share
 * them, so each has a null entity and is identified by place.atom.
 */
typedef struct SharedUses {
    const struct SharedUses *next;
    const EntityUse *uses;
    uint16_t file;
} SharedUses;

/* A function or a variable with linkage, which may become a symbol. */
struct Entity {
    Entity *next;
    const Type *type; /* NULL if it is undeclared, like a helper that the compiler calls */
    Atom name;
    Atom label, alias, version; /* from asm("..."), alias("...") and symver("..."); or ATOM_NONE */
    EntityUse *uses;
    const Entity *last_user;
    const char *give_up_reason; /* see give_up_if_emitted(); usually NULL */
    const Token *place;         /* where that reason arose, or else the last declaration */
    uint32_t attributes;        /* the ATTRIBUTE_* of all its declarations */
    Visibility visibility : 2;
    bool has_visibility : 1, is_internal : 1, is_thread_local : 1;
    bool is_defined : 1, is_tentative : 1;
    bool is_inline : 1, is_extern_inline : 1; /* is_extern_inline describes only the definition */
    bool has_external_declaration : 1;        /* a declaration with extern, or without inline */
    bool has_plain_inline_declaration : 1;    /* a declaration with inline, and without extern */
    bool is_label : 1;                        /* its name is the asm label of another entity */
    bool has_pragma_alias : 1;
    bool is_in_expression : 1; /* an expression names it, even an unevaluated one */
    bool is_reached : 1;
    /* The rest is for unconfigured mode. */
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
    /* the one that it shadows, and the one declared just before it */
    struct Declaration *hidden, *previous;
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

/* Everything that one identifier currently refers to. */
typedef struct {
    Declaration *ordinary, *tag;
    Entity *entity;
} NameSlot;

/* A part of a function that no jump may enter, such as the scope of a variable-length array. */
typedef struct ProtectedScope {
    const struct ProtectedScope *outer;
} ProtectedScope;

/* The state that closing a scope restores. */
typedef struct {
    Declaration *last;
    const ProtectedScope *protected_scope;
    unsigned depth, nesting;
} Scope;

typedef enum {
    NOT_CONSTANT,
    CONSTANT_ADDRESS, /* known once the program is linked */
    CONSTANT_OPAQUE,  /* constant, but not computed here, like a floating value */
    CONSTANT_KNOWN,
} Constness;

typedef struct {
    const Type *type;
    uint64_t value;          /* with CONSTANT_KNOWN; sign- or zero-extended according to the type */
    Entity *entity;          /* set if the expression is the name of an entity */
    Constness constness : 2; /* for an lvalue or a function, this and VALUE describe its address */
    bool is_lvalue : 1, is_register : 1, is_string : 1;
    bool is_null_pointer : 1;     /* (void *)0, or nullptr */
    bool is_constant_literal : 1; /* a compound literal of constants */
    bool is_folded : 1;           /* computed, but not an integer constant expression in ISO C */
    unsigned bit_width : 8;
} Operand;

enum {
    ATTRIBUTE_WEAK = 1 << 0,
    ATTRIBUTE_USED = 1 << 1, /* also set for constructors and destructors */
    ATTRIBUTE_PACKED = 1 << 2,
    ATTRIBUTE_GNU_INLINE = 1 << 3,
    ATTRIBUTE_ALWAYS_INLINE = 1 << 4,
    ATTRIBUTE_TRANSPARENT = 1 << 5,
    ATTRIBUTE_COMMON = 1 << 6,
    ATTRIBUTE_NOT_COMMON = 1 << 7,
    /* give up if the entity is emitted or used, as for "error" */
    ATTRIBUTE_NEEDS_COMPILER = 1 << 8,
    ATTRIBUTE_VISIBILITY = 1 << 9,
    ATTRIBUTE_SENTINEL = 1 << 10,
    ATTRIBUTE_TLS_MODEL = 1 << 11,
    ATTRIBUTE_RETURNS_POINTER = 1 << 12,
    ATTRIBUTE_ANY = 1 << 13,
};

/* The subjects that an attribute can apply to. */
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
    /* Bit N is set if an attribute names parameter N, counting from 1. */
    uint32_t pointer_parameters, integer_parameters, written_parameters;
    Atom alias, version;
    uint8_t integer_size; /* from "mode" */
    uint8_t format_parameter, first_formatted;
    uint8_t visibility;
    const Type *cleanup; /* the type of the cleanup function, or NULL */
} Attributes;

typedef struct {
    const Type *type; /* NULL if the type is inferred from the initializer */
    Atom storage;     /* a keyword, or ATOM_NONE */
    bool is_thread_local, is_inline, is_noreturn, is_constexpr;
    bool is_uncertain;          /* the storage class or inline came from an unknown macro */
    bool has_tag, has_tag_body; /* it names, or defines, a struct, union or enum */
    uint8_t qualifiers;
    uint32_t alignas;
    Attributes attributes;
} Specifiers;

typedef struct {
    const Token *name; /* NULL for an abstract declarator */
    const Type *type;
    const Type *function; /* equal to TYPE if a parameter list follows the name, else NULL */
    bool has_identifier_list, has_unspecified_length; /* f(a, b), and a parameter with [*] */
    Attributes attributes;                            /* including those of the specifiers */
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

/* The state of the function whose body is being read. */
typedef struct {
    const Type *type; /* NULL outside functions */
    Jump *labels, *gotos;
    Switch *in_switch;
    unsigned loops, jump_count;
    bool has_computed_goto, has_label_address, has_cleanup;
    const Type *statement_value; /* the type of the last statement, for ({ ... }) */
} FunctionBody;

/* A #pragma weak or a .symver, which takes effect once the whole unit has been read. */
typedef struct DeferredDirective {
    struct DeferredDirective *next;
    enum { DIRECTIVE_WEAK, DIRECTIVE_VERSION } kind;
    Atom name, target; /* weak NAME = TARGET, or .symver TARGET, NAME */
} DeferredDirective;

/* One declaration in the summary of a header chunk; see summaries.c. */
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
    /* The fields before `arena` are kept from one unit to the next. */
    Arena *persistent;
    Region region;
    NameSlot *names; /* by atom */
    size_t atom_capacity;
    VEC(Atom) named; /* the atoms whose slots must be cleared for the next unit */
    VEC(Parameter) parameters;
    VEC(CaseRange) cases;
    VEC(SummaryEntry) summary;
    uint8_t *classes; /* by atom: its keyword or punctuator in this dialect, or 0 */

    Arena *arena;
    const Preprocessed *unit;
    const Dialect *dialect;
    const Token *token;
    unsigned class; /* class_of() the current token */
    jmp_buf *escape;
    bool is_unconfigured; /* see parse_text() */
    unsigned uncertain;   /* the number of enclosing constructs that may be compiled out */
    UnreadWords unread;
    const Token *next_definition; /* if not NULL, all open blocks end here; see read_or_skip() */
    bool is_summarizing;
    ParsedUnit result;
    unsigned nesting, depth, unevaluated, call_count;
    Declaration *last_declaration;
    const ProtectedScope *protected_scope;
    FunctionBody function;
    Entity *entities, **last_entity;
    Entity *user; /* the entity whose body or initializer is being read, or NULL */
    DeferredDirective *directives;
    PragmaStack packing, visibility;
    const Type *va_list;
    uint64_t static_bytes;
};

/* Returns the keyword or punctuator that TOKEN is in this dialect, or else its TokenKind. */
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

/* Consumes the current token, and returns it. */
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

/* Returns the QUALIFIER_* flag for a keyword, or 0 if it is not a qualifier. */
static inline unsigned qualifier_of(unsigned class)
{
    return class >= KEYWORD_CONST && class <= KEYWORD_ATOMIC ? 1U << (class - KEYWORD_CONST) : 0;
}

/* Abandons the parse, because the compiler may reject the unit or do something not modelled. */
_Noreturn void parser_give_up(Parser *p, const char *reason);

/*
 * Gives up unless the condition HOLDS. In unconfigured mode this does nothing, so the code after it
 * must be memory-safe even if the condition is false.
 */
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

/* Every recursion goes through this and leave_nesting(), which bounds the depth of the stack. */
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

/* Whether the compiler is at least the given version of gcc or of clang. */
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
/* Interns TEXT, and grows the parser's tables if the atom is new. */
Atom parser_atom(Parser *p, const char *text, size_t length);
/* Skips the brackets that open at the current token, and all that is between them. */
void skip_brackets(Parser *p);
