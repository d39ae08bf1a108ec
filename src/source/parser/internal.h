/*
 * What the files of the parser call in each other. The files in the first group do not call the
 * grammar. Those in the second follow C's grammar, and are mutually recursive as it is. Those in
 * the third are called from parse.c.
 */
#pragma once

#include "source/parser/state.h"

/* 1. Below the grammar. */

/* keywords.c */

/* Fills in p->classes for the dialect. */
void keywords_define(Parser *p);

/* scope.c */

Scope scope_here(const Parser *p);
/* Opens a scope, and returns the state to pass to scope_close(). */
Scope scope_open(Parser *p);
void scope_close(Parser *p, Scope outer);
Declaration *scope_declare(Parser *p, Atom name, NameKind kind, const Type *type);
/* Like scope_declare(), but gives up if the current scope already declares NAME. */
Declaration *scope_declare_once(Parser *p, Atom name, NameKind kind, const Type *type);
/* Forbids jumps into the rest of the current scope. */
void scope_protect(Parser *p);
/* Returns the entity called NAME, creating it if necessary. */
Entity *entity_named(Parser *p, Atom name);
/* Records that p->user refers to ENTITY, unless the expression is unevaluated. */
void entity_use(Parser *p, Entity *entity);
/* Calls entity_use() for each of the space-separated NAMES, which need no declaration. */
void entity_use_names(Parser *p, const char *names);
/*
 * Arranges to give up if the function or variable that is being read is emitted. An unused inline
 * function may therefore contain constructs whose code generation is not modelled.
 */
void give_up_if_emitted(Parser *p, const char *reason);

static inline bool is_typedef_name(const Parser *p, const Token *token)
{
    const Declaration *declaration = p->names[token->atom].ordinary;
    return declaration && declaration->kind == NAME_TYPEDEF;
}

/* entities.c */

/* Declares a name with linkage, and checks it against its earlier declarations. */
Entity *declare_entity(Parser *p, const Specifiers *specifiers, const Declarator *declarator,
                       Atom label, bool is_definition);

/* pragmas.c */

void read_pragma(Parser *p);
void defer_directive(Parser *p, DeferredDirective directive);

/* implied_references.c */

/* Records uses of the library functions that a compiler may call in any code. */
void use_compiler_helpers(Parser *p);
/* Records uses of the functions that a compiler may call in place of NAME. */
void use_substitutes_of(Parser *p, Atom name);
/* Records uses of the libgcc functions that implement arithmetic in TYPE. */
void use_arithmetic_helpers(Parser *p, const Type *type);

/* conversions.c */

Operand known_integer(TypeKind kind, uint64_t value);
/* Applies lvalue conversion, or the decay of an array or a function to a pointer. */
Operand value_of(Parser *p, Operand operand);
/* The next functions take operands that have been through value_of(). */
Operand convert(Parser *p, Operand value, const Type *type);
Operand cast(Parser *p, Operand value, const Type *type);
/* Checks that VALUE can be assigned to TYPE, and converts it. */
Operand convert_for_assignment(Parser *p, Operand value, const Type *type);
const Type *promoted_type(Operand value);
const Type *common_type(Parser *p, Operand a, Operand b);
bool is_null_pointer_constant(Operand value);
void require_modifiable(Parser *p, Operand target);

static inline Operand operand_of_type(const Type *type)
{
    return (Operand){.type = type};
}

/*
 * In unconfigured mode, whether CONDITION may be constant, so that the compiler may drop the code
 * that it guards.
 */
static inline bool may_drop_code(const Parser *p, Operand condition)
{
    return p->is_unconfigured && condition.constness >= CONSTANT_OPAQUE;
}

/* operations.c */

/* OPERATION is the operator's atom. The operands must have been through value_of(). */
Operand apply_binary(Parser *p, Atom operation, Operand left, Operand right);
Operand apply_conditional(Parser *p, Operand test, Operand first, Operand second);
Operand apply_arithmetic_unary(Parser *p, Atom operation, Operand operand);
Operand apply_increment(Parser *p, Operand target);
Operand dereference(Parser *p, Operand pointer);

/* 2. The grammar. */

/* declarations.c */

bool is_at_declaration(const Parser *p);
/* Returns whether it declares only automatic variables, as a for loop requires. */
bool read_declaration(Parser *p);
void read_external_declaration(Parser *p);
void read_static_assertion(Parser *p);

/* specifiers.c */

/* Whether TOKEN starts the specifiers of a declaration, or a type name. */
bool starts_specifiers(const Parser *p, const Token *token);
void read_specifiers(Parser *p, Specifiers *specifiers);
/* Reads the specifiers of a member or a type name, which cannot have a storage class. */
void read_type_specifiers(Parser *p, Specifiers *specifiers);
void read_parameter_specifiers(Parser *p, Specifiers *specifiers);
const Type *apply_qualifiers(Parser *p, const Type *type, unsigned qualifiers);
void define_builtin_types(Parser *p);

/* records.c */

/* Reads the specifier that starts with the current "struct", "union" or "enum". */
const Type *read_tagged_type(Parser *p, bool is_first_specifier);

/* declarators.c */

void read_declarator(Parser *p, const Specifiers *specifiers, DeclaratorKind kind,
                     Declarator *declarator);
const Type *read_type_name(Parser *p);
/* Converts an array or function type to a pointer type. */
const Type *adjust_parameter_type(Parser *p, const Type *type);

/* attributes.c */

/* Reads any number of __attribute__((...)). */
void read_gnu_attributes(Parser *p, Attributes *attributes);
bool is_at_standard_attributes(const Parser *p);
/* Reads any number of [[...]]. */
void read_standard_attributes(Parser *p, Attributes *attributes);
/* Checks that the ATTRIBUTES suit SUBJECT, an ON_* flag, and returns TYPE as they modify it. */
const Type *apply_attributes(Parser *p, const Attributes *attributes, unsigned subject,
                             const Type *type);
uint32_t read_alignment(Parser *p);

/* functions.c */

void read_function_definition(Parser *p, const Specifiers *specifiers, Declarator *declarator);

/* initializers.c */

/*
 * Returns TYPE, completed with a length if it is an array without one. Sets *IS_CONSTANT to whether
 * the whole initializer is constant.
 */
const Type *read_initializer(Parser *p, const Type *type, bool *is_constant);

/* statements.c */

/* Reads a block from after its "{" through its "}". The caller opens the scope. */
void read_block_items(Parser *p);
/* Checks each goto against the labels, at the end of a function. */
void check_jumps(Parser *p);
/* Handles the GNU expression &&LABEL. */
void take_label_address(Parser *p, Atom label);

/* assembly.c */

bool names_general_register(const char *name);
void read_assembly_statement(Parser *p);
void read_assembly_definition(Parser *p);

/* expressions.c */

Operand read_expression(Parser *p);
Operand read_assignment(Parser *p);
Operand read_unevaluated(Parser *p, Operand (*read)(Parser *));
/* Reads an integer expression, and gives up unless its value is known. */
Operand read_integer_constant(Parser *p);

static inline Operand read_value(Parser *p)
{
    return value_of(p, read_assignment(p));
}

/* postfix.c */

Operand read_postfix(Parser *p);
/* Reads a compound literal whose "(TYPE)" has been consumed, and any postfix operators. */
Operand read_compound_literal(Parser *p, const Type *type);
Operand member_of(Parser *p, Operand record, const Token *name);
Operand subscript(Parser *p, Operand array, Operand index);

/* primary.c */

Operand read_primary(Parser *p);
/*
 * Reads adjacent string literals. If TEXT is not NULL, they must have no encoding prefix, and *TEXT
 * is set to their contents.
 */
Operand read_strings(Parser *p, const char **text);
/* Reads adjacent string literals without a prefix, and returns their contents. */
const char *read_text(Parser *p);

/* builtins.c */

/*
 * Reads a call of the undeclared NAME, starting at its "(". Returns false, having read nothing, if
 * NAME is not a known built-in function.
 */
bool read_builtin_call(Parser *p, const Token *name, Operand *result);

/* recovery.c, for unconfigured mode */

/* Calls READ. If READ gives up, skips the declaration or statement that it started at. */
void read_or_skip(Parser *p, void (*read)(Parser *));
/* Guesses whether TOKEN, an undeclared identifier, is a typedef name from a missing header. */
bool looks_like_type_name(const Parser *p, const Token *token, bool is_in_cast);
/* Skips an unknown macro that appears to stand for an attribute. Returns whether there was one. */
bool skip_unknown_attribute(Parser *p, bool is_after_declarator);

/* 3. Above the grammar. */

/* summaries.c, for unconfigured mode */

/* Reads the header chunk that starts at the current token, between two external declarations. */
void read_chunk(Parser *p, const ChunkUse *use);

/* symbol_table.c */

Symbols build_symbol_table(Parser *p);
/* Whether the object contains a definition of ENTITY. */
bool entity_is_emitted(const Parser *p, const Entity *entity);

/* text_symbols.c */

TextSymbols build_text_symbols(Parser *p);
