/* Reads declaration specifiers: the storage class, qualifiers and base type, in any order. */
#include "source/parser/internal.h"

#include <sys/param.h>

/* The type specifiers that have been read so far. */
typedef struct {
    const Type *named; /* a type given by a typedef name, a tag or typeof */
    unsigned main;     /* a keyword from void to __bf16, or __auto_type; or 0 */
    unsigned shorts, longs, signs, complexes;
    bool is_unsigned, is_given;
} TypeWords;

bool starts_specifiers(const Parser *p, const Token *token)
{
    const unsigned class = class_of(p, token);
    return class == TOKEN_IDENTIFIER
               ? is_typedef_name(p, token) ||
                     (p->is_unconfigured && looks_like_type_name(p, token, token[-1].atom == '('))
               : class >= KEYWORD_TYPEDEF && class <= KEYWORD_AUTO_TYPE;
}

const Type *apply_qualifiers(Parser *p, const Type *type, unsigned qualifiers)
{
    if (!qualifiers)
        return type;
    require(p, type->kind != TYPE_FUNCTION, "a qualified function type");
    require(p,
            !(qualifiers & QUALIFIER_RESTRICT) ||
                (type->kind == TYPE_POINTER && type->base->kind != TYPE_FUNCTION),
            "restrict on a type that is not a pointer to an object");
    require(
        p, !(qualifiers & QUALIFIER_ATOMIC) || (type_is_complete(type) && type->kind != TYPE_ARRAY),
        "_Atomic on an array or an incomplete type");
    if (qualifiers & QUALIFIER_ATOMIC && !type_is_integer(type) && type->kind != TYPE_POINTER) {
        require(p, powerof2(type_size(type)) && type_size(type) - 1 < 16,
                "an unusual _Atomic type");
        Type *aligned = type_copy(&p->region, type);
        aligned->alignment = (uint32_t)type_size(type);
        type = aligned;
    }
    return type_qualified(&p->region, type, qualifiers);
}

static TypeKind integer_kind(const TypeWords *words)
{
    if (words->main == KEYWORD_CHAR && !words->signs)
        return TYPE_CHAR;
    const TypeKind kind = words->main == KEYWORD_CHAR     ? TYPE_SIGNED_CHAR
                          : words->main == KEYWORD_INT128 ? TYPE_INT128
                          : words->shorts                 ? TYPE_SHORT
                          : words->longs == 2             ? TYPE_LONG_LONG
                          : words->longs                  ? TYPE_LONG
                                                          : TYPE_INT;
    return kind + words->is_unsigned;
}

static TypeKind basic_kind(Parser *p, const TypeWords *words)
{
    static const uint8_t kinds[] = {
        [KEYWORD_VOID] = TYPE_VOID,         [KEYWORD_BOOL] = TYPE_BOOL,
        [KEYWORD_FLOAT] = TYPE_FLOAT,       [KEYWORD_DOUBLE] = TYPE_DOUBLE,
        [KEYWORD_FLOAT16] = TYPE_FLOAT16,   [KEYWORD_FLOAT32] = TYPE_FLOAT32,
        [KEYWORD_FLOAT64] = TYPE_FLOAT64,   [KEYWORD_FLOAT128] = TYPE_FLOAT128,
        [KEYWORD_FLOAT32X] = TYPE_FLOAT32X, [KEYWORD_FLOAT64X] = TYPE_FLOAT64X,
        [KEYWORD_BFLOAT16] = TYPE_BFLOAT16};
    const unsigned main = words->main ? words->main : KEYWORD_INT;
    const unsigned most_longs = main == KEYWORD_INT ? 2 : main == KEYWORD_DOUBLE;
    const TypeKind kind = kinds[main];
    require(p,
            words->longs <= most_longs && words->shorts <= (main == KEYWORD_INT && !words->longs) &&
                words->signs <= !kind && words->complexes <= (kind >= TYPE_FLOAT16),
            "type specifiers that do not go together");
    require(p,
            (kind != TYPE_FLOAT16 && kind != TYPE_BFLOAT16) ||
                p->unit->files.at[p->token->file].is_system ||
                (kind == TYPE_FLOAT16 && p->dialect->has_float16),
            "a floating type of 16 bits");
    return !kind ? integer_kind(words) : words->longs ? TYPE_LONG_DOUBLE : kind;
}

/* Returns the type that the WORDS specify, or NULL if it is inferred from the initializer. */
static const Type *type_of_words(Parser *p, const TypeWords *words, Specifiers *specifiers)
{
    if (!words->is_given && specifiers->storage == KEYWORD_AUTO &&
        p->dialect->standard >= STANDARD_C23) {
        specifiers->storage = ATOM_NONE;
        return NULL;
    }
    if (!words->is_given)
        parser_give_up(p, "an unknown type, or none");
    if (words->named || words->main == KEYWORD_AUTO_TYPE) {
        require(p, !words->shorts && !words->longs && !words->signs && !words->complexes,
                "type specifiers that do not go together");
        return words->named;
    }
    const Type *type = basic_type(basic_kind(p, words));
    return words->complexes ? type_derived(&p->region, TYPE_COMPLEX, type) : type;
}

static const Type *read_typeof(Parser *p)
{
    const bool is_unqualified = advance(p)->atom == KEYWORD_TYPEOF_UNQUAL;
    const unsigned calls = p->call_count;
    const Type *type;
    expect(p, '(');
    if (starts_specifiers(p, p->token)) {
        type = read_type_name(p);
    } else {
        const Operand operand = read_unevaluated(p, read_expression);
        require(p, !operand.bit_width, "typeof on a bit-field");
        require(p, !operand.type->is_variably_modified || calls == p->call_count,
                "a call in typeof that is evaluated");
        type = operand.type;
    }
    expect(p, ')');
    return is_unqualified ? type_unqualified(&p->region, type) : type;
}

static const Type *read_atomic_type(Parser *p)
{
    advance(p);
    expect(p, '(');
    const Type *type = read_type_name(p);
    expect(p, ')');
    require(p, !type->qualifiers, "_Atomic() on a qualified type");
    return apply_qualifiers(p, type, QUALIFIER_ATOMIC);
}

static void read_alignas(Parser *p, Specifiers *specifiers)
{
    advance(p);
    expect(p, '(');
    const Type *type = starts_specifiers(p, p->token) ? read_type_name(p) : NULL;
    require(p, !type || type_is_complete(type), "an incomplete type");
    const uint32_t alignment = type ? type_alignment(type) : read_alignment(p);
    specifiers->alignas = MAX(specifiers->alignas, alignment);
    expect(p, ')');
}

/* Reads one type specifier. Returns false if the current token is not one. */
static bool read_type_word(Parser *p, TypeWords *words, Specifiers *specifiers, bool is_first)
{
    const unsigned class = p->class;
    if (class >= KEYWORD_SHORT && class <= KEYWORD_COMPLEX) {
        words->shorts += class == KEYWORD_SHORT;
        words->longs += class == KEYWORD_LONG;
        words->signs += class == KEYWORD_SIGNED || class == KEYWORD_UNSIGNED;
        words->complexes += class == KEYWORD_COMPLEX;
        words->is_unsigned |= class == KEYWORD_UNSIGNED;
        advance(p);
        return true;
    }
    if (class == TOKEN_IDENTIFIER && p->is_unconfigured && !words->is_given &&
        !is_typedef_name(p, p->token) &&
        (p->depth || next_class(p) != '(' || p->token[2].atom == '*')) {
        words->named = basic_type(TYPE_UNKNOWN);
        return advance(p);
    }
    if (class == TOKEN_IDENTIFIER ? words->is_given || !is_typedef_name(p, p->token)
                                  : class < KEYWORD_ATOMIC || class > KEYWORD_AUTO_TYPE)
        return false;
    require(p, !words->named && !words->main, "two types in one declaration");
    specifiers->has_tag = class >= KEYWORD_STRUCT && class <= KEYWORD_ENUM;
    if (class == TOKEN_IDENTIFIER)
        words->named = p->names[advance(p)->atom].ordinary->type;
    else if (specifiers->has_tag)
        words->named = read_tagged_type(p, is_first);
    else if (class == KEYWORD_TYPEOF || class == KEYWORD_TYPEOF_UNQUAL)
        words->named = read_typeof(p);
    else if (class == KEYWORD_ATOMIC)
        words->named = read_atomic_type(p);
    else
        words->main = class_of(p, advance(p));
    specifiers->has_tag_body = specifiers->has_tag && p->token[-1].kind != TOKEN_IDENTIFIER;
    return true;
}

/*
 * Reads one storage class, qualifier, function specifier, alignment or attribute. Returns false if
 * the current token is none of those.
 */
static bool read_other_word(Parser *p, Specifiers *specifiers)
{
    const unsigned class = p->class;
    if (class < KEYWORD_TYPEDEF || class > KEYWORD_ATOMIC ||
        (class == KEYWORD_ATOMIC && next_class(p) == '('))
        return false;
    if (class == KEYWORD_ATTRIBUTE) {
        read_gnu_attributes(p, &specifiers->attributes);
        return true;
    }
    if (class == KEYWORD_ALIGNAS) {
        read_alignas(p, specifiers);
        return true;
    }
    if (class <= KEYWORD_THREAD_LOCAL) {
        /* gcc rejects "__thread static". */
        require(p,
                !specifiers->is_thread_local ||
                    (class != KEYWORD_THREAD_LOCAL && p->token[-1].atom == KEYWORD_THREAD_LOCAL),
                "two storage classes");
        require(p, !specifiers->storage || class == KEYWORD_THREAD_LOCAL, "two storage classes");
    }
    specifiers->storage = class < KEYWORD_THREAD_LOCAL ? class : specifiers->storage;
    specifiers->is_thread_local |= class == KEYWORD_THREAD_LOCAL;
    specifiers->is_constexpr |= class == KEYWORD_CONSTEXPR;
    specifiers->is_uncertain |=
        class <= KEYWORD_INLINE && p->token->flags & TOKEN_FROM_UNKNOWN_MACRO;
    specifiers->is_inline |= class == KEYWORD_INLINE;
    specifiers->is_noreturn |= class == KEYWORD_NORETURN;
    specifiers->qualifiers |= (uint8_t)qualifier_of(class);
    advance(p);
    return true;
}

void read_specifiers(Parser *p, Specifiers *specifiers)
{
    TypeWords words = {0};
    *specifiers = (Specifiers){0};
    enter_nesting(p);
    if (p->class == '[')
        read_standard_attributes(p, &specifiers->attributes);
    for (bool is_first = true;; is_first = false) {
        if (read_other_word(p, specifiers) ||
            (p->is_unconfigured && skip_unknown_attribute(p, false)))
            continue;
        if (!read_type_word(p, &words, specifiers, is_first))
            break;
        words.is_given = true;
    }
    leave_nesting(p);
    require(p, !specifiers->is_constexpr, "constexpr");
    const Type *type = type_of_words(p, &words, specifiers);
    specifiers->type = type ? apply_qualifiers(p, type, specifiers->qualifiers) : NULL;
}

void read_type_specifiers(Parser *p, Specifiers *specifiers)
{
    read_specifiers(p, specifiers);
    if (!specifiers->type || specifiers->storage || specifiers->is_thread_local ||
        specifiers->is_inline || specifiers->is_noreturn)
        parser_give_up(p, "a storage class where none can be");
}

void read_parameter_specifiers(Parser *p, Specifiers *specifiers)
{
    read_specifiers(p, specifiers);
    if (!specifiers->type || (specifiers->storage && specifiers->storage != KEYWORD_REGISTER) ||
        specifiers->is_thread_local || specifiers->is_inline || specifiers->is_noreturn ||
        specifiers->alignas)
        parser_give_up(p, "a storage class where none can be");
}

static void define_type(Parser *p, const char *name, const Type *type)
{
    scope_declare(p, parser_atom(p, name, strlen(name)), NAME_TYPEDEF, type);
}

void define_builtin_types(Parser *p)
{
    Type *state = type_derived(&p->region, TYPE_STRUCT, basic_type(TYPE_UNKNOWN));
    state->record = region_new(&p->region, Record);
    *state->record = (Record){.size = 24, .alignment = 8, .is_complete = true};
    p->va_list = type_array(&p->region, state, 1);
    define_type(p, "__builtin_va_list", p->va_list);
    define_type(p, "__int128_t", basic_type(TYPE_INT128));
    define_type(p, "__uint128_t", basic_type(TYPE_UNSIGNED_INT128));
    define_type(p, "__float128", basic_type(TYPE_FLOAT128));
}
