/*
 * Checks calls of built-in functions against a table of signatures. A built-in function that is not
 * in the table counts as undeclared.
 */
#include "source/parser/internal.h"

#include "base/map.h"

#include <pthread.h>

enum {
    IS_CONSTANT = 1 << 0,   /* the result is constant if the argument is */
    CALLS_LIBRARY = 1 << 1, /* it may call the function named without "__builtin_" */
    GCC_ONLY = 1 << 2,
    CLANG_ONLY = 1 << 3,
    IS_RECENT = 1 << 4, /* __has_builtin decides whether the compiler has it */
    TAKES_ATOMIC = 1 << 5,
};

/*
 * A signature is a letter for the result, and one for each parameter:
 *
 *   v void      b bool           h unsigned short   i int       u unsigned      l long
 *   z size_t    x long long      y unsigned long long           f float         d double
 *   e long double                p void *           q const void *              s char *
 *   k const char *               a va_list          n a constant from 0 to 3    . any more
 *   F any real floating value    I any integer      R a pointer to an integer that can be changed
 *   * any pointer
 *
 * For atomic operations, P points to an integer or pointer that can be changed, and C to one that
 * need not be. T is a value of that type, Q a pointer to one, and N an integer to add to it.
 */
typedef struct {
    const char *names; /* separated by spaces, and without the family's prefix */
    const char *signature;
    unsigned traits;
    Operand (*read)(Parser *p); /* for special syntax; called after the "(" */
} Builtin;

static void read_va_list(Parser *p)
{
    const Type *type = read_value(p).type;
    require(p, type->kind == TYPE_POINTER && types_are_compatible(type->base, p->va_list->base),
            "incompatible types");
}

static Operand read_va_start(Parser *p)
{
    const bool needs_parameter = !strstr(token_text(p->token - 2), "c23");
    read_va_list(p);
    require(p, p->function.type && p->function.type->is_variadic,
            "va_start in a function without ...");
    if (p->user && p->user->attributes & ATTRIBUTE_ALWAYS_INLINE)
        give_up_if_emitted(p, "a function that cannot be inlined");
    if (accept_token(p, ','))
        read_unevaluated(p, read_assignment);
    else
        require(p, !needs_parameter, "a call with the wrong number of arguments");
    return operand_of_type(basic_type(TYPE_VOID));
}

static Operand read_va_arg(Parser *p)
{
    read_va_list(p);
    expect(p, ',');
    const Type *type = read_type_name(p);
    require(p, type_is_complete(type) && type->kind != TYPE_ARRAY, "a value of incomplete type");
    return operand_of_type(type_unqualified(&p->region, type));
}

static Operand read_offsetof(Parser *p)
{
    Operand place = {read_type_name(p), .constness = CONSTANT_KNOWN, .is_lvalue = true};
    expect(p, ',');
    place = member_of(p, place, expect(p, TOKEN_IDENTIFIER));
    while (p->class != ')') {
        if (accept_token(p, '.')) {
            place = member_of(p, place, expect(p, TOKEN_IDENTIFIER));
            continue;
        }
        expect(p, '[');
        require(p, place.type->kind == TYPE_ARRAY, "an index that does not fit its array");
        place = subscript(p, place, read_expression(p));
        expect(p, ']');
    }
    require(p, !place.bit_width, "the address of something that has no address");
    return (Operand){basic_type(TYPE_UNSIGNED_LONG), place.value, .constness = place.constness};
}

static Operand read_types_compatible(Parser *p)
{
    const Type *first = read_type_name(p);
    expect(p, ',');
    return known_integer(TYPE_INT, types_match(first, read_type_name(p)));
}

static Operand read_choice(Parser *p)
{
    const Operand test = read_integer_constant(p);
    require(p, !test.is_folded, "an expression that is not constant");
    expect(p, ',');
    const Operand first = test.value ? read_assignment(p) : read_unevaluated(p, read_assignment);
    expect(p, ',');
    const Operand second = test.value ? read_unevaluated(p, read_assignment) : read_assignment(p);
    return test.value ? first : second;
}

/* If the operand of __builtin_constant_p is not constant here, the result is the optimizer's. */
static Operand read_constant_test(Parser *p)
{
    return read_unevaluated(p, read_value).constness == CONSTANT_KNOWN
               ? known_integer(TYPE_INT, 1)
               : operand_of_type(basic_type(TYPE_INT));
}

static Operand read_complex(Parser *p)
{
    const Operand real = read_value(p);
    expect(p, ',');
    const Operand imaginary = read_value(p);
    require(p,
            type_is_floating(real.type) && types_match(real.type, imaginary.type) &&
                compiler_is_since(p, 8, 12),
            "invalid operands");
    return (Operand){type_derived(&p->region, TYPE_COMPLEX, real.type),
                     .constness =
                         real.constness && imaginary.constness ? CONSTANT_OPAQUE : NOT_CONSTANT};
}

static const Builtin plain_builtins[] = {
    {"va_start", .read = read_va_start},
    {"c23_va_start", .traits = IS_RECENT, read_va_start},
    {"va_arg", .read = read_va_arg},
    {"offsetof", .read = read_offsetof},
    {"types_compatible_p", .read = read_types_compatible},
    {"choose_expr", .read = read_choice},
    {"constant_p", .read = read_constant_test},
    {"complex", .read = read_complex},
    {"va_end", "va", 0, NULL},
    {"va_copy", "vaa", 0, NULL},
    {"va_arg_pack va_arg_pack_len", "i", GCC_ONLY, NULL},
    {"expect", "lll", 0, NULL},
    {"unreachable trap", "v", 0, NULL},
    {"assume", "vb", CLANG_ONLY, NULL},
    {"assume_aligned", "pqn", 0, NULL},
    {"prefetch", "vq", 0, NULL},
    {"alloca", "pz", 0, NULL},
    {"frame_address return_address", "pn", 0, NULL},
    {"object_size", "zqn", 0, NULL},
    {"dynamic_object_size", "zqn", IS_RECENT, NULL},
    {"ia32_pause ia32_mfence ia32_lfence ia32_sfence", "v", 0, NULL},
    {"ia32_rdtsc", "y", 0, NULL},
    {"bswap16", "hh", IS_CONSTANT, NULL},
    {"bswap32", "uu", IS_CONSTANT, NULL},
    {"bswap64", "zz", IS_CONSTANT, NULL},
    {"clz ctz popcount parity", "iu", 0, NULL},
    {"clzl ctzl popcountl parityl", "iz", 0, NULL},
    {"clzll ctzll popcountll parityll", "iy", 0, NULL},
    {"ffs abs", "ii", 0, NULL},
    {"ffsl", "il", 0, NULL},
    {"ffsll", "ix", 0, NULL},
    {"labs", "ll", 0, NULL},
    {"add_overflow sub_overflow mul_overflow", "bIIR", 0, NULL},
    {"add_overflow_p sub_overflow_p mul_overflow_p", "bIII", GCC_ONLY, NULL},
    {"huge_val inf", "d", IS_CONSTANT, NULL},
    {"huge_valf inff", "f", IS_CONSTANT, NULL},
    {"huge_vall infl", "e", IS_CONSTANT, NULL},
    {"nan", "dk", IS_CONSTANT, NULL},
    {"nanf", "fk", IS_CONSTANT, NULL},
    {"nanl", "ek", IS_CONSTANT, NULL},
    {"fabs", "dd", 0, NULL},
    {"fabsf", "ff", 0, NULL},
    {"fabsl", "ee", 0, NULL},
    {"isnan isinf isinf_sign isfinite isnormal signbit", "iF", 0, NULL},
    {"isgreater isgreaterequal isless islessequal islessgreater isunordered", "iFF", 0, NULL},
    {"fpclassify", "innnnnF", 0, NULL},
    {"abort", "v", CALLS_LIBRARY, NULL},
    {"memcpy memmove mempcpy", "ppqz", CALLS_LIBRARY, NULL},
    {"memset", "ppiz", CALLS_LIBRARY, NULL},
    {"memcmp", "iqqz", CALLS_LIBRARY, NULL},
    {"memchr", "pqiz", CALLS_LIBRARY, NULL},
    {"strlen", "zk", CALLS_LIBRARY, NULL},
    {"strcmp", "ikk", CALLS_LIBRARY, NULL},
    {"strncmp", "ikkz", CALLS_LIBRARY, NULL},
    {"strchr strrchr", "ski", CALLS_LIBRARY, NULL},
    {"strcpy stpcpy strcat", "ssk", CALLS_LIBRARY, NULL},
    {"strncpy stpncpy strncat", "sskz", CALLS_LIBRARY, NULL},
    {"__memcpy_chk __memmove_chk __mempcpy_chk", "ppqzz", CALLS_LIBRARY, NULL},
    {"__memset_chk", "ppizz", CALLS_LIBRARY, NULL},
    {"__strcpy_chk __stpcpy_chk __strcat_chk", "sskz", CALLS_LIBRARY, NULL},
    {"__strncpy_chk __stpncpy_chk __strncat_chk", "sskzz", CALLS_LIBRARY, NULL},
    {"__sprintf_chk", "isizk.", CALLS_LIBRARY, NULL},
    {"__snprintf_chk", "iszizk.", CALLS_LIBRARY, NULL},
    {"__vsprintf_chk", "isizka", CALLS_LIBRARY, NULL},
    {"__vsnprintf_chk", "iszizka", CALLS_LIBRARY, NULL},
};

static const Builtin sync_builtins[] = {
    {"synchronize", "v", 0, NULL},
    {"fetch_and_add fetch_and_sub fetch_and_or fetch_and_and fetch_and_xor add_and_fetch "
     "sub_and_fetch or_and_fetch and_and_fetch xor_and_fetch",
     "TPN", 0, NULL},
    {"lock_test_and_set", "TPT", 0, NULL},
    {"lock_release", "vP", 0, NULL},
    {"bool_compare_and_swap", "bPTT", 0, NULL},
    {"val_compare_and_swap", "TPTT", 0, NULL},
};

static const Builtin atomic_builtins[] = {
    {"thread_fence signal_fence", "vi", 0, NULL},
    {"load_n", "TCi", 0, NULL},
    {"load", "vCQi", 0, NULL},
    {"store_n", "vPTi", 0, NULL},
    {"store", "vPQi", 0, NULL},
    {"exchange_n", "TPTi", 0, NULL},
    {"exchange", "vPQQi", 0, NULL},
    {"compare_exchange_n", "bPQTbii", 0, NULL},
    {"compare_exchange", "bPQQbii", 0, NULL},
    {"fetch_add fetch_sub fetch_or fetch_and fetch_xor add_fetch sub_fetch or_fetch and_fetch xor_fetch",
     "TPNi", 0, NULL},
    {"test_and_set", "b*i", 0, NULL},
    {"clear", "v*i", 0, NULL},
};

static const Builtin c11_builtins[] = {
    {"thread_fence signal_fence", "vi", CLANG_ONLY, NULL},
    {"init", "vPT", CLANG_ONLY | TAKES_ATOMIC, NULL},
    {"load", "TCi", CLANG_ONLY | TAKES_ATOMIC, NULL},
    {"store", "vPTi", CLANG_ONLY | TAKES_ATOMIC, NULL},
    {"exchange", "TPTi", CLANG_ONLY | TAKES_ATOMIC, NULL},
    {"compare_exchange_strong compare_exchange_weak", "bPQTii", CLANG_ONLY | TAKES_ATOMIC, NULL},
    {"fetch_add fetch_sub fetch_or fetch_and fetch_xor", "TPNi", CLANG_ONLY | TAKES_ATOMIC, NULL},
};

static Map builtins_by_name;

static void index_family(Arena *arena, const char *prefix, const Builtin *builtins, size_t count)
{
    for (const Builtin *builtin = builtins; builtin < builtins + count; builtin++) {
        const Strings names = str_split(arena, builtin->names, " ");
        vec_each (name, &names)
            *map_obtain(arena, &builtins_by_name, str_format(arena, "%s%s", prefix, *name),
                        Builtin) = *builtin;
    }
}

static void index_builtins(void)
{
    Arena *arena = arena_for_tables();
    index_family(arena, "__builtin_", plain_builtins, COUNT_OF(plain_builtins));
    index_family(arena, "__sync_", sync_builtins, COUNT_OF(sync_builtins));
    index_family(arena, "__atomic_", atomic_builtins, COUNT_OF(atomic_builtins));
    index_family(arena, "__c11_atomic_", c11_builtins, COUNT_OF(c11_builtins));
}

typedef struct {
    const Builtin *builtin;
    const char *name;
    const Type *object; /* the unqualified type that an atomic operation acts on */
} BuiltinCall;

static const Type *type_of_letter(Parser *p, const BuiltinCall *call, char letter)
{
    static const char letters[] = "vbhiulzxyfdepqsk";
    static const TypeKind kinds[] = {TYPE_VOID,          TYPE_BOOL,         TYPE_UNSIGNED_SHORT,
                                     TYPE_INT,           TYPE_UNSIGNED_INT, TYPE_LONG,
                                     TYPE_UNSIGNED_LONG, TYPE_LONG_LONG,    TYPE_UNSIGNED_LONG_LONG,
                                     TYPE_FLOAT,         TYPE_DOUBLE,       TYPE_LONG_DOUBLE,
                                     TYPE_VOID,          TYPE_VOID,         TYPE_CHAR,
                                     TYPE_CHAR};
    const Type *type = letter == 'T' || letter == 'Q'
                           ? call->object
                           : basic_type(kinds[strchr(letters, letter) - letters]);
    if (strchr("qk", letter))
        type = type_qualified(&p->region, type, QUALIFIER_CONST);
    return strchr("pqskQ", letter) ? type_derived(&p->region, TYPE_POINTER, type) : type;
}

static void take_atomic_object(Parser *p, BuiltinCall *call, const Type *pointer, bool is_changed)
{
    const Type *object = pointer->base;
    const bool is_atomic = object->qualifiers & QUALIFIER_ATOMIC,
               is_integer = type_is_integer(object);
    require(p,
            pointer->kind == TYPE_POINTER && (is_integer || object->kind == TYPE_POINTER) &&
                !(is_changed && object->qualifiers & QUALIFIER_CONST) &&
                (is_gcc(p) || is_atomic == !!(call->builtin->traits & TAKES_ATOMIC)),
            "an unusual atomic operation");
    require(p,
            !strchr(call->builtin->signature, 'N') ||
                (is_integer ? object->kind != TYPE_BOOL : is_gcc(p)),
            "an unusual atomic operation");
    const bool may_be_wide = p->dialect->has_wide_compare_and_swap &&
                             name_matches(call->name, "__sync_*_compare_and_swap");
    if ((type_size(object) > sizeof(uint64_t) && !may_be_wide) ||
        type_alignment(object) < type_size(object))
        give_up_if_emitted(p, "a vector, or an atomic object that may need a library");
    call->object = type_unqualified(&p->region, object);
}

static bool fits_letter(Parser *p, BuiltinCall *call, char letter, Operand value)
{
    const Type *type = value.type;
    switch (letter) {
    case 'P':
    case 'C':
        take_atomic_object(p, call, type, letter == 'P');
        return true;
    case 'Q':
        return type->kind == TYPE_POINTER && type_size(type->base) == type_size(call->object) &&
               !(type->base->qualifiers & QUALIFIER_CONST) && type_is_scalar(type->base) &&
               (convert_for_assignment(p, value, type_of_letter(p, call, letter)), true);
    case 'N':
    case 'I':
        return type_is_integer(type) && type_size(type) <= sizeof(uint64_t);
    case 'R':
        return type->kind == TYPE_POINTER && type->base->kind > TYPE_BOOL &&
               type->base->kind < TYPE_INT128 && !type->base->qualifiers;
    case 'F':
        use_arithmetic_helpers(p, type);
        return type_is_floating(type);
    case '*':
        return type->kind == TYPE_POINTER && !(type->base->qualifiers & QUALIFIER_CONST);
    case 'a':
        return type->kind == TYPE_POINTER && types_are_compatible(type->base, p->va_list->base);
    case 'n':
        return value.constness == CONSTANT_KNOWN && type_is_integer(type) &&
               (str_ends(call->name, "aligned")
                    ? value.value && !(value.value & (value.value - 1)) && value.value <= UINT16_MAX
                    : value.value <= 3 + (uint64_t)str_ends(call->name, "fpclassify"));
    case '.':
        return type_is_complete(type);
    default:
        convert_for_assignment(p, value, type_of_letter(p, call, letter));
        return true;
    }
}

/* Reads the optional rw and locality arguments of __builtin_prefetch. */
static void read_prefetch_options(Parser *p)
{
    for (uint64_t most = 1; most <= 3 && accept_token(p, ','); most += 2)
        require(p, read_integer_constant(p).value <= most,
                "an invalid argument of a built-in function");
}

static Operand read_arguments(Parser *p, BuiltinCall *call)
{
    const Builtin *builtin = call->builtin;
    Operand first = known_integer(TYPE_INT, 0);
    for (const char *letter = builtin->signature + 1;
         *letter && (*letter != '.' || p->class != ')'); letter += *letter != '.') {
        if (letter > builtin->signature + 1)
            expect(p, ',');
        const Operand value = read_value(p);
        first = letter == builtin->signature + 1 ? value : first;
        require(p, fits_letter(p, call, *letter, value),
                "an invalid argument of a built-in function");
    }
    if (str_eq(call->name, "__builtin_prefetch"))
        read_prefetch_options(p);
    const Type *type = type_of_letter(p, call, *builtin->signature);
    if (!(builtin->traits & IS_CONSTANT) ||
        !(first.constness == CONSTANT_KNOWN || (first.is_string && type_is_floating(type))))
        return operand_of_type(type);
    if (type_is_floating(type))
        return (Operand){type, .constness = CONSTANT_OPAQUE};
    return known_integer(type->kind, __builtin_bswap64(first.value) >> (64 - 8 * type_size(type)));
}

static bool compiler_has(Parser *p, const Builtin *builtin, const char *name)
{
    const Dialect *dialect = p->dialect;
    if (builtin->traits & (is_gcc(p) ? CLANG_ONLY : GCC_ONLY))
        return false;
    if (!(builtin->traits & IS_RECENT) || p->is_unconfigured ||
        p->unit->files.at[p->token->file].is_system)
        return true;
    return str_compare(dialect->ask(dialect->data, str_format(p->arena, "__has_builtin(%s)", name)),
                       "1") == 0;
}

bool read_builtin_call(Parser *p, const Token *name, Operand *result)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_builtins);
    BuiltinCall call = {map_get(&builtins_by_name, token_text(name)), token_text(name),
                        basic_type(TYPE_UNKNOWN)};
    if (!call.builtin || !compiler_has(p, call.builtin, call.name))
        return false;
    if (call.builtin->traits & CALLS_LIBRARY)
        entity_use_names(p, call.name + strlen("__builtin_"));
    if (name_matches(call.name, "__builtin_p[oa]*"))
        entity_use_names(p, "__popcountdi2");
    if (str_starts(call.name, "__builtin_va_arg_pack"))
        require(p, p->user && p->user->attributes & ATTRIBUTE_ALWAYS_INLINE, "an undeclared name");
    enter_nesting(p);
    advance(p);
    *result = call.builtin->read ? call.builtin->read(p) : read_arguments(p, &call);
    expect(p, ')');
    leave_nesting(p);
    return true;
}
