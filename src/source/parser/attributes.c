/*
 * Reads and checks attributes. The unit goes to the compiler if it has an attribute that is not in
 * the table, or has one on a subject for which some compiler reports an error.
 */
#include "source/parser/internal.h"

#include "base/map.h"

#include <pthread.h>
#include <sys/param.h>

typedef enum {
    TAKES_NOTHING,
    TAKES_MESSAGE, /* optionally */
    TAKES_STRINGS,
    TAKES_NUMBER, /* optionally */
    TAKES_ALIGNMENT,
    TAKES_POINTER_PARAMETERS,
    TAKES_INTEGER_PARAMETERS,
    TAKES_ACCESS,
    TAKES_ALIAS,
    TAKES_CLEANUP,
    TAKES_DEALLOCATOR,
    TAKES_FORMAT,
    TAKES_MODE,
    TAKES_TLS_MODEL,
    TAKES_VECTOR_SIZE,
    TAKES_VERSION,
    TAKES_VISIBILITY,
} ArgumentForm;

enum {
    ON_ENTITY = ON_FUNCTION | ON_GLOBAL,
    ON_OBJECT = ON_GLOBAL | ON_LOCAL | ON_MEMBER,
    ON_DECLARATION = ON_FUNCTION | ON_OBJECT | ON_PARAMETER | ON_TYPEDEF | ON_RECORD,
    ON_ANY_TYPE = ON_DECLARATION | ON_TYPE_NAME,
    MAX_ALIGNMENT = 1 << 20,
    LAST_PARAMETER = 31,
};

typedef struct {
    const char *names;
    ArgumentForm form;
    unsigned subjects, flag;
} AttributeSpec;

static const AttributeSpec specs[] = {
    {"nothrow leaf pure const noreturn cold hot noinline noclone noipa no_icf artificial flatten "
     "warn_unused_result returns_twice no_instrument_function nonstring nodebug "
     "externally_visible may_alias no_split_stack noplt no_stack_protector",
     TAKES_NOTHING, ON_ANY_TYPE, 0},
    {"returns_nonnull", TAKES_NOTHING, ON_FUNCTION | ON_TYPEDEF | ON_MEMBER,
     ATTRIBUTE_RETURNS_POINTER},
    {"designated_init", TAKES_NOTHING, ON_RECORD, 0},
    {"unused maybe_unused", TAKES_NOTHING, ON_ANY_TYPE | ON_LABEL, 0},
    {"no_sanitize_address no_sanitize_thread no_sanitize_undefined no_address_safety_analysis "
     "no_sanitize_memory _Noreturn",
     TAKES_NOTHING, ON_FUNCTION, 0},
    {"deprecated nodiscard", TAKES_MESSAGE, ON_DECLARATION | ON_LABEL, 0},
    {"warning no_sanitize optimize", TAKES_STRINGS, ON_FUNCTION, 0},
    {"error target target_clones ifunc", TAKES_STRINGS, ON_FUNCTION, ATTRIBUTE_NEEDS_COMPILER},
    {"section", TAKES_STRINGS, ON_ENTITY, ATTRIBUTE_NEEDS_COMPILER},
    {"min_vector_width", TAKES_NUMBER, ON_FUNCTION, ATTRIBUTE_NEEDS_COMPILER},
    {"align_value", TAKES_NUMBER, ON_TYPEDEF | ON_PARAMETER, 0},
    {"weak", TAKES_NOTHING, ON_ENTITY, ATTRIBUTE_WEAK},
    {"used", TAKES_NOTHING, ON_DECLARATION, ATTRIBUTE_USED},
    {"constructor destructor", TAKES_NUMBER, ON_FUNCTION, ATTRIBUTE_USED},
    {"packed", TAKES_NOTHING, ON_DECLARATION, ATTRIBUTE_PACKED},
    {"gnu_inline", TAKES_NOTHING, ON_FUNCTION, ATTRIBUTE_GNU_INLINE},
    {"always_inline", TAKES_NOTHING, ON_FUNCTION, ATTRIBUTE_ALWAYS_INLINE},
    {"transparent_union", TAKES_NOTHING, ON_TYPEDEF | ON_RECORD, ATTRIBUTE_TRANSPARENT},
    {"common", TAKES_NOTHING, ON_GLOBAL, ATTRIBUTE_COMMON},
    {"nocommon", TAKES_NOTHING, ON_GLOBAL, ATTRIBUTE_NOT_COMMON},
    {"fallthrough", TAKES_NOTHING, ON_STATEMENT, 0},
    {"sentinel", TAKES_NUMBER, ON_DECLARATION, ATTRIBUTE_SENTINEL},
    {"aligned", TAKES_ALIGNMENT, ON_DECLARATION & ~ON_PARAMETER, 0},
    {"nonnull format_arg", TAKES_POINTER_PARAMETERS, ON_DECLARATION, 0},
    {"alloc_size alloc_align fd_arg fd_arg_read fd_arg_write", TAKES_INTEGER_PARAMETERS,
     ON_DECLARATION, 0},
    {"access", TAKES_ACCESS, ON_DECLARATION, 0},
    {"alias", TAKES_ALIAS, ON_ENTITY, 0},
    {"cleanup", TAKES_CLEANUP, ON_LOCAL, 0},
    {"malloc", TAKES_DEALLOCATOR, ON_DECLARATION, 0},
    {"format", TAKES_FORMAT, ON_DECLARATION, 0},
    {"mode", TAKES_MODE, ON_OBJECT | ON_TYPEDEF, 0},
    {"tls_model", TAKES_TLS_MODEL, ON_GLOBAL, ATTRIBUTE_TLS_MODEL},
    {"vector_size", TAKES_VECTOR_SIZE, ON_OBJECT | ON_TYPEDEF | ON_TYPE_NAME, 0},
    {"symver", TAKES_VERSION, ON_ENTITY, 0},
    {"visibility", TAKES_VISIBILITY, ON_DECLARATION & ~ON_PARAMETER, ATTRIBUTE_VISIBILITY},
};

static Map specs_by_name; /* has both NAME and __NAME__ */

static void index_specs(void)
{
    Arena *arena = arena_for_tables();
    array_each (spec, specs) {
        const Strings names = str_split(arena, spec->names, " ");
        AttributeSpec *copy = memcpy(arena_new(arena, AttributeSpec), spec, sizeof *spec);
        vec_each (name, &names) {
            map_put(arena, &specs_by_name, *name, copy);
            map_put(arena, &specs_by_name, str_format(arena, "__%s__", *name), copy);
        }
    }
}

uint32_t read_alignment(Parser *p)
{
    const uint64_t alignment = read_integer_constant(p).value;
    if (!alignment || !powerof2(alignment) || alignment > MAX_ALIGNMENT)
        parser_give_up(p, "an invalid alignment");
    return (uint32_t)alignment;
}

static uint8_t read_parameter_number(Parser *p, uint64_t least)
{
    const uint64_t number = read_integer_constant(p).value;
    if (number < least || number > LAST_PARAMETER)
        parser_give_up(p, "an attribute that names no parameter");
    return (uint8_t)number;
}

static uint32_t read_parameter_numbers(Parser *p)
{
    uint32_t bits = 0;
    do
        bits |= 1U << read_parameter_number(p, 1);
    while (accept_token(p, ','));
    return bits;
}

/* Returns the index of TEXT or __TEXT__ among the space-separated CHOICES, or gives up. */
static unsigned choose(Parser *p, const char *text, const char *choices)
{
    size_t length = strlen(text);
    if (length > 4 && str_starts(text, "__") && str_ends(text, "__")) {
        text += 2;
        length -= 4;
    }
    for (unsigned place = 0; *choices; place++) {
        const size_t span = strcspn(choices, " ");
        if (span == length && memcmp(choices, text, length) == 0)
            return place;
        choices += span + (choices[span] == ' ');
    }
    parser_give_up(p, "an unknown argument of an attribute");
}

static unsigned read_word_among(Parser *p, const char *choices)
{
    return choose(p, token_text(expect(p, TOKEN_IDENTIFIER)), choices);
}

static Atom read_name_in_quotes(Parser *p, Atom earlier)
{
    const char *text = read_text(p);
    require(p, !earlier, "an attribute that is given twice");
    return parser_atom(p, text, strlen(text));
}

static const Type *read_function_name(Parser *p)
{
    require(p, p->class == TOKEN_IDENTIFIER, "a syntax error");
    const Operand function = read_primary(p);
    if (function.type->kind != TYPE_FUNCTION || !function.type->has_prototype ||
        !function.type->length)
        parser_give_up(p, "an attribute that names no suitable function");
    return function.type;
}

static void read_parameter_arguments(Parser *p, ArgumentForm form, Attributes *attributes)
{
    if (form == TAKES_POINTER_PARAMETERS) {
        attributes->pointer_parameters |= read_parameter_numbers(p);
    } else if (form == TAKES_INTEGER_PARAMETERS) {
        attributes->integer_parameters |= read_parameter_numbers(p);
    } else if (form == TAKES_ACCESS) {
        const bool writes = read_word_among(p, "none read_only write_only read_write") >= 2;
        expect(p, ',');
        const uint32_t bit = 1U << read_parameter_number(p, 1);
        attributes->pointer_parameters |= bit;
        attributes->written_parameters |= writes ? bit : 0;
        attributes->integer_parameters |=
            accept_token(p, ',') ? 1U << read_parameter_number(p, 1) : 0;
    } else {
        const bool takes_no_arguments =
            read_word_among(p, "strftime printf scanf strfmon gnu_printf gnu_scanf") == 0;
        expect(p, ',');
        attributes->format_parameter = read_parameter_number(p, 1);
        expect(p, ',');
        attributes->first_formatted = read_parameter_number(p, 0);
        require(p, !takes_no_arguments || !attributes->first_formatted,
                "an attribute that names no parameter");
    }
}

static void read_type_arguments(Parser *p, ArgumentForm form, Attributes *attributes)
{
    static const uint8_t mode_sizes[] = {1, 1, 2, 4, 8, 8, 8, 16};
    if (form == TAKES_MODE) {
        attributes->integer_size =
            mode_sizes[read_word_among(p, "QI byte HI SI DI word pointer TI")];
    } else if (form == TAKES_VECTOR_SIZE) {
        attributes->vector_size = read_alignment(p);
    } else {
        const uint32_t alignment = read_alignment(p);
        attributes->alignment = MAX(attributes->alignment, alignment);
    }
}

static void read_visibility(Parser *p, Attributes *attributes)
{
    const char *text = read_text(p);
    const unsigned visibility =
        MIN(choose(p, text, "default protected hidden internal"), VISIBILITY_HIDDEN);
    require(p,
            *text != '_' && (!(attributes->flags & ATTRIBUTE_VISIBILITY) ||
                             attributes->visibility == visibility),
            "two visibilities for one name");
    attributes->visibility = (uint8_t)visibility;
}

static void read_arguments(Parser *p, ArgumentForm form, Attributes *attributes)
{
    switch (form) {
    case TAKES_NOTHING:
        break;
    case TAKES_MESSAGE:
    case TAKES_STRINGS:
        read_text(p);
        break;
    case TAKES_NUMBER:
        require(p, read_integer_constant(p).value <= UINT16_MAX,
                "an unknown argument of an attribute");
        break;
    case TAKES_ALIGNMENT:
    case TAKES_MODE:
    case TAKES_VECTOR_SIZE:
        read_type_arguments(p, form, attributes);
        break;
    case TAKES_ALIAS:
        attributes->alias = read_name_in_quotes(p, attributes->alias);
        break;
    case TAKES_VERSION:
        require(p, is_gcc(p) && p->dialect->version >= 10, "an unknown attribute");
        attributes->version = read_name_in_quotes(p, attributes->version);
        break;
    case TAKES_CLEANUP:
        attributes->cleanup = read_function_name(p);
        break;
    case TAKES_DEALLOCATOR:
        require(p, compiler_is_since(p, 11, 21), "an unknown attribute");
        if (p->class == TOKEN_IDENTIFIER && str_eq(token_text(p->token), "__builtin_free"))
            advance(p);
        else
            read_function_name(p);
        if (accept_token(p, ','))
            read_parameter_number(p, 1);
        break;
    case TAKES_TLS_MODEL:
        choose(p, read_text(p), "global-dynamic local-dynamic initial-exec");
        break;
    case TAKES_VISIBILITY:
        read_visibility(p, attributes);
        break;
    default:
        read_parameter_arguments(p, form, attributes);
    }
}

static void read_attribute(Parser *p, Attributes *attributes)
{
    enum { DEFAULT_ALIGNMENT = 16 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_specs);
    const Atom name = advance(p)->atom;
    const MapEntry *entry = map_find(&specs_by_name, atom_text(name), atom_length(name));
    const AttributeSpec *spec = entry ? entry->value : NULL;
    if (p->is_unconfigured && (!spec || (spec->form != TAKES_NOTHING && spec->form != TAKES_ALIAS &&
                                         spec->form != TAKES_VERSION))) {
        if (strstr(atom_text(name), "ifunc"))
            attributes->alias = name;
        if (p->class == '(')
            skip_brackets(p);
        return;
    }
    if (!spec)
        parser_give_up(p, "an unknown attribute");
    const bool has_parentheses = accept_token(p, '(');
    if (has_parentheses && p->class != ')')
        read_arguments(p, spec->form, attributes);
    else if (spec->form == TAKES_ALIGNMENT)
        attributes->alignment = MAX(attributes->alignment, DEFAULT_ALIGNMENT);
    else
        require(p,
                spec->form <= TAKES_POINTER_PARAMETERS ? spec->form != TAKES_STRINGS
                                                       : spec->form == TAKES_DEALLOCATOR,
                "an attribute without its arguments");
    if (has_parentheses)
        expect(p, ')');
    attributes->flags |= spec->flag | ATTRIBUTE_ANY;
    attributes->refused_subjects |= ~spec->subjects;
}

void read_gnu_attributes(Parser *p, Attributes *attributes)
{
    while (accept_token(p, KEYWORD_ATTRIBUTE)) {
        enter_nesting(p);
        expect(p, '(');
        expect(p, '(');
        do
            if (p->class != ',' && p->class != ')')
                read_attribute(p, attributes);
        while (accept_token(p, ','));
        expect(p, ')');
        expect(p, ')');
        leave_nesting(p);
    }
}

bool is_at_standard_attributes(const Parser *p)
{
    return p->class == '[' && next_class(p) == '[';
}

void read_standard_attributes(Parser *p, Attributes *attributes)
{
    while (is_at_standard_attributes(p)) {
        require(p, compiler_is_since(p, 11, 17) || p->dialect->standard >= STANDARD_C23,
                "an attribute in [[ ]]");
        advance(p);
        advance(p);
        do {
            const bool is_gnu =
                next_class(p) == PUNCT_SCOPE && str_among(token_text(p->token), "gnu __gnu__");
            if (is_gnu) {
                advance(p);
                advance(p);
            } else {
                choose(p, token_text(p->token),
                       "deprecated fallthrough maybe_unused nodiscard noreturn _Noreturn");
            }
            read_attribute(p, attributes);
        } while (accept_token(p, ','));
        expect(p, ']');
        expect(p, ']');
    }
}

static const Type *check_parameters(Parser *p, const Attributes *attributes, const Type *type)
{
    const uint32_t format = attributes->format_parameter ? 1U << attributes->format_parameter : 0;
    const uint32_t named = attributes->pointer_parameters | attributes->integer_parameters | format;
    const Type *function = type->kind == TYPE_POINTER ? type->base : type;
    if (!named && !(attributes->flags & ATTRIBUTE_SENTINEL))
        return type;
    if (function->kind != TYPE_FUNCTION || !function->has_prototype ||
        named >> 1 >> MIN(function->length, LAST_PARAMETER))
        parser_give_up(p, "an attribute that names no parameter");
    for (uint32_t i = 0, bit = 2; named >= bit && bit; i++, bit <<= 1) {
        const Type *own = function->parameters[i].type;
        const bool is_pointer = own->kind == TYPE_POINTER;
        require(
            p,
            (!(attributes->pointer_parameters & bit) || is_pointer || own->kind == TYPE_UNION) &&
                (!(attributes->integer_parameters & bit) || type_is_integer(own)) &&
                (!(attributes->written_parameters & bit) ||
                 !(own->base->qualifiers & QUALIFIER_CONST)) &&
                (format != bit || (is_pointer && own->base->kind == TYPE_CHAR)),
            "an attribute that names a parameter of another type");
    }
    require(p,
            !attributes->first_formatted ||
                (function->is_variadic && attributes->first_formatted == function->length + 1),
            "an attribute that names no parameter");
    if (!attributes->first_formatted)
        return type;
    Type *formatter = type_copy(&p->region, function), *pointer = type_copy(&p->region, type);
    formatter->format_parameter = attributes->format_parameter;
    pointer->base = formatter;
    return type == function ? formatter : pointer;
}

static const Type *resized(Parser *p, const Attributes *attributes, const Type *type)
{
    const unsigned qualifiers = type->qualifiers;
    if (attributes->integer_size) {
        require(p, type_is_integer(type) && type->kind != TYPE_BOOL,
                "a mode attribute on a type that is not an integer");
        TypeKind kind = TYPE_SIGNED_CHAR + type_is_unsigned(type);
        while (type_size(basic_type(kind)) < attributes->integer_size)
            kind += 2;
        type = basic_type(kind);
    }
    if (attributes->vector_size) {
        require(p,
                type_is_real(type) && type->kind > TYPE_BOOL && type->kind != TYPE_ENUM &&
                    attributes->vector_size >= type_size(type),
                "an invalid vector");
        Type *vector = type_derived(&p->region, TYPE_VECTOR, type_unqualified(&p->region, type));
        vector->length = attributes->vector_size / MAX(type_size(type), 1);
        vector->has_length = true;
        type = vector;
    }
    return type_qualified(&p->region, type, qualifiers);
}

const Type *apply_attributes(Parser *p, const Attributes *attributes, unsigned subject,
                             const Type *type)
{
    if (!attributes->flags)
        return type;
    require(p, !(attributes->refused_subjects & subject),
            "an attribute in a place where it does not apply");
    type = check_parameters(p, attributes, type);
    if (attributes->integer_size || attributes->vector_size)
        type = resized(p, attributes, type);
    if (attributes->flags & ATTRIBUTE_TRANSPARENT) {
        if (type->kind != TYPE_UNION || !type->record->members)
            parser_give_up(p, "an attribute in a place where it does not apply");
        type->record->is_transparent = true;
        for (const Member *member = type->record->members; member; member = member->next)
            type->record->is_transparent &= member->type->kind == TYPE_POINTER;
    }
    if (!attributes->alignment || subject != ON_TYPEDEF)
        return type;
    Type *aligned = type_copy(&p->region, type);
    aligned->alignment = attributes->alignment;
    return aligned;
}
