/*
 * What the files of the parser call in each other. They are mutually recursive, as the grammar is.
 */
#pragma once

#include "source/parser/state.h"

/* recovery.c, for a unit with unknown macros */

/* Calls READ, and if that gives up, passes over the declaration or statement that it was at. */
void read_or_skip(Parser *p, void (*read)(Parser *));
/* Whether TOKEN, an identifier that is no typedef name here, seems to be one of an unknown header.
 */
bool looks_like_type_name(const Parser *p, const Token *token, bool is_in_cast);
/* Passes over an unknown macro that seems to stand for an attribute, if there is one. */
bool skip_unknown_attribute(Parser *p, bool is_after_declarator);

/* summaries.c, for such a unit too */

/* The parser stands at its first token, between two declarations. */
void read_chunk(Parser *p, const ChunkUse *use);

/* text_symbols.c */

TextSymbols build_text_symbols(Parser *p);

/* keywords.c */

/* Fills in the classes for the dialect. */
void keywords_define(Parser *p);

/* scope.c */

Scope scope_here(const Parser *p);
/* Returns what was here before. */
Scope scope_open(Parser *p);
void scope_close(Parser *p, Scope outer);
Declaration *scope_declare(Parser *p, Atom name, NameKind kind, const Type *type);
/* The same for a name that must be new in its scope. */
Declaration *scope_declare_once(Parser *p, Atom name, NameKind kind, const Type *type);
/* From here to the end of the scope, no jump may enter. */
void scope_protect(Parser *p);
/* The entity of that name, which is made if there is none. */
Entity *entity_named(Parser *p, Atom name);
void entity_use(Parser *p, Entity *entity);
/* Uses each of the space-separated NAMES, which need no declaration. */
void entity_use_names(Parser *p, const char *names);
/* The compiler must be asked if code is made for the function or variable that is being read. */
void give_up_if_emitted(Parser *p, const char *reason);

static inline bool is_typedef_name(const Parser *p, const Token *token)
{
    const Declaration *declaration = p->names[token->atom].ordinary;
    return declaration && declaration->kind == NAME_TYPEDEF;
}

/* specifiers.c */

/* Whether TOKEN starts the specifiers of a declaration, or a type name. */
bool starts_specifiers(const Parser *p, const Token *token);
void read_specifiers(Parser *p, Specifiers *specifiers);
/* Those of a member or a type name, which have no storage class. */
void read_type_specifiers(Parser *p, Specifiers *specifiers);
void read_parameter_specifiers(Parser *p, Specifiers *specifiers);
const Type *apply_qualifiers(Parser *p, const Type *type, unsigned qualifiers);
void define_builtin_types(Parser *p);

/* records.c */

/* At "struct", "union" or "enum". */
const Type *read_tagged_type(Parser *p, bool is_first_specifier);

/* declarators.c */

void read_declarator(Parser *p, const Specifiers *specifiers, DeclaratorKind kind,
                     Declarator *declarator);
const Type *read_type_name(Parser *p);
/* An array or a function becomes a pointer. */
const Type *adjust_parameter_type(Parser *p, const Type *type);

/* attributes.c */

/* __attribute__((...)), if there are any. */
void read_gnu_attributes(Parser *p, Attributes *attributes);
bool is_at_standard_attributes(const Parser *p);
/* [[...]], if there are any. */
void read_standard_attributes(Parser *p, Attributes *attributes);
/* Checks them against an ON_* SUBJECT of TYPE, and returns the type as they have changed it. */
const Type *apply_attributes(Parser *p, const Attributes *attributes, unsigned subject,
                             const Type *type);
uint32_t read_alignment(Parser *p);

/* declarations.c */

bool is_at_declaration(const Parser *p);
/* Returns whether all that it declares is automatic. */
bool read_declaration(Parser *p);
void read_external_declaration(Parser *p);
void read_static_assertion(Parser *p);

/* entities.c */

/* Declares a name with linkage, and checks it against its earlier declarations. */
Entity *declare_entity(Parser *p, const Specifiers *specifiers, const Declarator *declarator,
                       Atom label, bool is_definition);

/* functions.c */

void read_function_definition(Parser *p, const Specifiers *specifiers, Declarator *declarator);

/* initializers.c */

/* Returns TYPE, with the length that the initializer gives an array, and whether all is constant.
 */
const Type *read_initializer(Parser *p, const Type *type, bool *is_constant);

/* statements.c */

/* After the "{", in a scope that the caller has opened. */
void read_block_items(Parser *p);
/* At the end of a function. */
void check_jumps(Parser *p);
/* For &&LABEL. */
void take_label_address(Parser *p, Atom label);

/* assembly.c */

bool names_general_register(const char *name);
void read_assembly_statement(Parser *p);
void read_assembly_definition(Parser *p);

/* pragmas.c */

void read_pragma(Parser *p);
void defer_directive(Parser *p, DeferredDirective directive);

/* expressions.c */

Operand read_expression(Parser *p);
Operand read_assignment(Parser *p);
Operand read_unevaluated(Parser *p, Operand (*read)(Parser *));
/* One whose value is known. */
Operand read_integer_constant(Parser *p);

/* operations.c */

/* OPERATION is an operator's atom. The operands are values. */
Operand apply_binary(Parser *p, Atom operation, Operand left, Operand right);
Operand apply_conditional(Parser *p, Operand test, Operand first, Operand second);
Operand apply_arithmetic_unary(Parser *p, Atom operation, Operand operand);
Operand apply_increment(Parser *p, Operand target);
Operand dereference(Parser *p, Operand pointer);

/* postfix.c */

Operand read_postfix(Parser *p);
/* After the type name and its ")". */
Operand read_compound_literal(Parser *p, const Type *type);
Operand member_of(Parser *p, Operand record, const Token *name);
Operand subscript(Parser *p, Operand array, Operand index);

/* primary.c */

Operand read_primary(Parser *p);
/* Adjacent string literals. If TEXT is not NULL, they must be plain, and it gets their bytes. */
Operand read_strings(Parser *p, const char **text);
/* The bytes of such plain ones. */
const char *read_text(Parser *p);

/* conversions.c */

Operand known_integer(TypeKind kind, uint64_t value);
/* What is left of OPERAND once it has been loaded, or has decayed to a pointer. */
Operand value_of(Parser *p, Operand operand);
/* The rest take values. */
Operand convert(Parser *p, Operand value, const Type *type);
Operand cast(Parser *p, Operand value, const Type *type);
/* As by assignment. */
Operand convert_for_assignment(Parser *p, Operand value, const Type *type);
const Type *promoted_type(Operand value);
const Type *common_type(Parser *p, Operand a, Operand b);
bool is_null_pointer_constant(Operand value);
void require_modifiable(Parser *p, Operand target);

static inline Operand operand_of_type(const Type *type)
{
    return (Operand){.type = type};
}

/* With unknown macros: whether CONDITION is constant, so that no code is made for what it guards.
 */
static inline bool may_drop_code(const Parser *p, Operand condition)
{
    return p->is_unconfigured && condition.constness >= CONSTANT_OPAQUE;
}

static inline Operand read_value(Parser *p)
{
    return value_of(p, read_assignment(p));
}

/* builtins.c */

/* At the "(" after NAME, which is not declared. False if it is no built-in function that we know.
 */
bool read_builtin_call(Parser *p, const Token *name, Operand *result);

/* symbol_table.c */

Symbols build_symbol_table(Parser *p);
/* Whether the unit makes code or data for it. */
bool entity_is_emitted(const Parser *p, const Entity *entity);

/* implied_references.c */

/* Makes the present user use what a compiler may call of its own accord, or in place of NAME. */
void use_compiler_helpers(Parser *p);
void use_substitutes_of(Parser *p, Atom name);
/* The same for arithmetic in TYPE. */
void use_arithmetic_helpers(Parser *p, const Type *type);
