/*
 * Checks a preprocessed unit for CUDA names, struct members and calls that this version lacks.
 *
 * A name or member is a fault if the unit does not declare it and the API tables say that other
 * versions have it. We cannot parse C++ and CUDA, so this works from the outline of the unit, and
 * takes a variable's type from the nearest earlier declaration of its name.
 */
#include "checks/predict/unconfigured/api_uses.h"

#include "base/map.h"
#include "diagnose/history.h"
#include "source/outline.h"

#define INTEGER_TYPES "int unsigned long short size_t CUdevice"

enum { MAX_TYPEDEF_DEPTH = 4 };

typedef VEC(size_t) EntryNumbers;
typedef enum { FIELD_MISSING, FIELD_UNKNOWN, FIELD_PRESENT } FieldState;

typedef struct {
    Arena *arena;
    const Token *first, *end;
    const char *release;
    const Outline *outline; /* computed on first use, since few units need it */
    Map entries;            /* the EntryNumbers of the outline's entries, by name */
    VEC(Atom) variables;    /* the variables declared with a CUDA type */
    ApiUses refused;
} ApiReader;

static bool has_cuda_prefix(const char *name)
{
    return (*name == 'c' || *name == 'C' || *name == 'n' || *name == 'N' || *name == 'P') &&
           (str_starts(name, "cu") || str_starts(name, "CU") || str_starts(name, "nv") ||
            str_starts(name, "NV") || str_starts(name, "npp") || str_starts(name, "PFN_cu"));
}

static EntryNumbers entries_named(ApiReader *reader, Atom name)
{
    if (!reader->outline) {
        Outline *outline = arena_new(reader->arena, Outline);
        *outline = outline_read(reader->arena, (TokenRange){reader->first, reader->end});
        reader->outline = outline;
        for (size_t i = 0; i < outline->entries.len; i++)
            if (!outline->entries.at[i].is_member)
                vec_push(reader->arena,
                         map_obtain(reader->arena, &reader->entries,
                                    token_text(&outline->entries.at[i].name), EntryNumbers),
                         i);
    }
    const EntryNumbers *numbers = map_get(&reader->entries, atom_text(name));
    return numbers ? *numbers : (EntryNumbers){0};
}

static bool has_word(TokenRange range, Atom word)
{
    for (const Token *token = range.first; token < range.end; token++)
        if (token->atom == word)
            return true;
    return false;
}

/* Returns FIELD_UNKNOWN if TYPE is not known to be a struct or union. */
static FieldState field_state(ApiReader *reader, Atom type, Atom field, unsigned depth)
{
    const EntryNumbers numbers = entries_named(reader, type);
    FieldState state = FIELD_UNKNOWN;
    vec_each (number, &numbers) {
        const EntryPlace *place = &reader->outline->places.at[*number];
        if (!reader->outline->entries.at[*number].is_type || place->type == KEYWORD_ENUM ||
            state == FIELD_PRESENT)
            continue;
        if (place->body.first)
            state = has_word(place->body, field) ? FIELD_PRESENT : FIELD_MISSING;
        else if (state == FIELD_UNKNOWN && place->type != type && place->name[-1].atom != '*' &&
                 depth < MAX_TYPEDEF_DEPTH)
            state = field_state(reader, place->type, field, depth + 1);
    }
    return state;
}

/* Returns the type if WORD is being declared at this position, and otherwise NULL. */
static const Token *declared_type(const ApiReader *reader, const Token *word)
{
    if (word == reader->first || word[1].atom > LAST_CHARACTER_ATOM ||
        !strchr(";,=)[{", (int)word[1].atom))
        return NULL;
    const Token *type = word - 1;
    while (type > reader->first &&
           (type->atom == '*' || type->atom == '&' || type->atom == KEYWORD_CONST ||
            str_eq(token_text(type), "__restrict__")))
        type--;
    return type->kind == TOKEN_IDENTIFIER &&
                   !str_among(token_text(type),
                              "return else case goto delete new sizeof throw do struct enum")
               ? type
               : NULL;
}

/* Returns the type in the nearest declaration before VARIABLE, or NULL. */
static const Token *type_of(const ApiReader *reader, const Token *variable)
{
    const Token *type = NULL;
    for (const Token *word = variable; !type && word-- > reader->first;)
        type = word->atom == variable->atom ? declared_type(reader, word) : NULL;
    return type;
}

static bool has_had_cuda_type(const ApiReader *reader, Atom variable)
{
    vec_each (each, &reader->variables)
        if (*each == variable)
            return true;
    return false;
}

static void refuse(ApiReader *reader, const char *name, const Token *place)
{
    vec_push(reader->arena, &reader->refused, (ApiUse){name, *place});
}

/* Checks "variable.FIELD", "variable->FIELD" or "variable[i].FIELD". */
static void check_field(ApiReader *reader, const Token *field)
{
    const Token *object = field - 1;
    for (size_t depth = 0;
         object > reader->first && (depth || object == field - 1 || object->atom == '[');) {
        object--;
        depth = depth + (object->atom == ']') - (depth && object->atom == '[');
    }
    const Token *type = has_had_cuda_type(reader, object->atom) ? type_of(reader, object) : NULL;
    const char *name =
        type ? str_format(reader->arena, "%s.%s", token_text(type), token_text(field)) : NULL;
    if (name && api_history(name) &&
        field_state(reader, type->atom, field->atom, 0) == FIELD_MISSING)
        refuse(reader, name, field);
}

static bool is_integer(const ApiReader *reader, TokenRange argument)
{
    const Token *word = argument.first,
                *type = word->kind == TOKEN_IDENTIFIER ? type_of(reader, word) : NULL;
    if (range_length(argument) == 1)
        return word->kind == TOKEN_NUMBER || (type && str_among(token_text(type), INTEGER_TYPES));
    /* cudaCpuDeviceId and CU_DEVICE_CPU are casts of a number. */
    return range_length(argument) > 4 && word[0].atom == '(' && word[1].atom == '(' &&
           str_among(token_text(&word[2]), INTEGER_TYPES);
}

static bool is_struct(ApiReader *reader, TokenRange parameter)
{
    return range_length(parameter) >= 2 && !has_word(parameter, '*') && !has_word(parameter, '&') &&
           !has_word(parameter, '[') &&
           field_state(reader, parameter.end[-2].atom, ATOM_NONE, 0) == FIELD_MISSING;
}

/* Returns false if the declaration at FUNCTION certainly does not accept these ARGUMENTS. */
static bool takes(ApiReader *reader, const Token *function, const TokenRanges *arguments)
{
    if (function[1].atom != '(')
        return true;
    TokenRanges parameters = token_arguments(reader->arena, function + 1, reader->end);
    parameters.len -= parameters.len == 1 && range_length(parameters.at[0]) == 1 &&
                      parameters.at->first->atom == KEYWORD_VOID;
    for (size_t i = 0; i < parameters.len; i++) {
        if (has_word(parameters.at[i], PUNCT_ELLIPSIS))
            return true;
        if (i < arguments->len
                ? is_struct(reader, parameters.at[i]) && is_integer(reader, arguments->at[i])
                : !has_word(parameters.at[i], '='))
            return false;
    }
    return arguments->len <= parameters.len;
}

/* Macros rename cuCtxCreate to cuCtxCreate_v4, but the tables use the name without the suffix. */
static void check_call(ApiReader *reader, const Token *function)
{
    const char *text = token_text(function), *suffix = strchr(text, '_');
    if (!api_signature_history(text, suffix ? (size_t)(suffix - text) : strlen(text)))
        return;
    const TokenRange call = {function + 1, token_after_group(function + 1, reader->end)};
    const TokenRanges arguments = token_arguments(reader->arena, call.first, call.end);
    Token place = *function;
    const EntryNumbers numbers = entries_named(reader, function->atom);
    if (!numbers.len)
        return;
    vec_each (number, &numbers)
        if (takes(reader, reader->outline->places.at[*number].name, &arguments))
            return;
    for (const Token *token = call.first; token < call.end; token++) {
        place.flags |= token->flags & TOKEN_CONDITIONS;
        if (token->atom == '<' ||
            token->atom == PUNCT_ELLIPSIS) /* templates and packs obscure the argument count */
            return;
    }
    refuse(reader, str_format(reader->arena, "%.*s()", (int)strcspn(text, "_"), text), &place);
}

static void note_variable(ApiReader *reader, const Token *type)
{
    const Token *word = type + 1;
    while (word->atom == '*' || word->atom == '&' || word->atom == KEYWORD_CONST)
        word++;
    if (word->kind == TOKEN_IDENTIFIER && !has_had_cuda_type(reader, word->atom))
        vec_push(reader->arena, &reader->variables, word->atom);
}

static void check_name(ApiReader *reader, const Token *word)
{
    const char *text = token_text(word);
    const bool is_qualifier = word[1].atom == PUNCT_SCOPE && str_among(text, "cub thrust");
    if (!is_qualifier && !has_cuda_prefix(text) &&
        !(word[1].atom == '<' && str_eq(text, "texture")))
        return;
    const char *name =
        is_qualifier ? str_format(reader->arena, "%s.%s", text, token_text(word + 2)) : text;
    note_variable(reader, word);
    if (api_is_missing(name, reader->release) &&
        (is_qualifier || !entries_named(reader, word->atom).len) && !declared_type(reader, word) &&
        !type_of(reader, word))
        refuse(reader, name, word);
    else if (word[1].atom == '(')
        check_call(reader, word);
}

ApiUses api_uses_refused(Arena *arena, const Preprocessed *unit, const char *release)
{
    ApiReader reader = {arena, unit->tokens.at, unit->tokens.at + unit->tokens.len,
                        .release = release};
    vec_each (word, &unit->tokens) {
        if (word->kind != TOKEN_IDENTIFIER ||
            (word->atom > LAST_CHARACTER_ATOM && word->atom < FIXED_ATOM_COUNT) ||
            unit->files.at[word->file].is_system)
            continue;
        if (word > reader.first && (word[-1].atom == '.' || word[-1].atom == PUNCT_ARROW))
            check_field(&reader, word);
        else
            check_name(&reader, word);
    }
    return reader.refused;
}
