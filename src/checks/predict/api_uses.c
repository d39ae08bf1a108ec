/*
 * A name or a field is a fault if the headers lack it and the tables say that other releases have
 * it. A variable's type is that of the last declaration of its name.
 */
#include "checks/predict/api_uses.h"

#include "base/path.h"
#include "diagnose/history.h"
#include "source/macros.h"

#define NO_TYPES "return else case goto delete new sizeof throw do"
#define INTEGER_TYPES "int unsigned long short size_t CUdevice"

typedef struct {
    ApiScope *scope;
    Arena *scratch;
    Source *source;
    Map variables; /* to the Token of their types */
    ApiFaults faults;
} ApiReader;

/* A file's tokens, or those of a macro's definition. */
typedef struct {
    const Token *first, *end;
    const char *macro;
    const Token *unsure_until; /* the end of the arguments of a macro that may not compile them */
} Code;

static bool has_cuda_prefix(const char *name)
{
    return str_starts(name, "cu") || str_starts(name, "CU") || str_starts(name, "nv") ||
           str_starts(name, "NV") || str_starts(name, "npp") || str_starts(name, "PFN_cu");
}

bool may_use_cuda(const Source *source)
{
    vec_each (use, &source->outline.uses)
        if (has_cuda_prefix(use->name) && name_matches(use->name, "*[A-Z]*"))
            return true;
    return strstr(source->text, "cuda") || str_starts(path_extension(source->path), ".cu");
}

static ApiFault *add_fault(ApiReader *reader, const Code *code, const Token *word, const char *name)
{
    Arena *arena = reader->scope->sources->arena;
    const bool is_unsure = code->unsure_until && word < code->unsure_until;
    vec_push(arena, &reader->faults,
             (ApiFault){str_copy(arena, name), reader->source, word->line,
                        outline_branch_at(&reader->source->outline, word->text),
                        token_text(arena, word), code->macro ? str_copy(arena, code->macro) : NULL,
                        .truth = is_unsure ? TRUTH_MAYBE : TRUTH_YES});
    return vec_last(&reader->faults);
}

static const Token *type_of(const ApiReader *reader, const Token *variable)
{
    const MapEntry *entry = map_find(&reader->variables, variable->text, variable->length);
    if (!entry)
        entry = map_find(&reader->scope->shared_variables, variable->text, variable->length);
    return entry ? entry->value : NULL;
}

/* The type that WORD is declared with there, or NULL if that is no declaration. */
static const Token *declared_type(const Code *code, const Token *word)
{
    const Token *type = word;
    while (type > code->first && token_among(--type, "* & const __restrict__")) {
    }
    return type < word && type->kind == TOKEN_WORD && !token_among(type, NO_TYPES) &&
                   word + 1 < code->end && token_among(word + 1, "; , = ) [ {")
               ? type
               : NULL;
}

static void declare(ApiReader *reader, const Token *word, const Token *type)
{
    Arena *arena = reader->scope->sources->arena;
    const bool is_shared = reader->source->is_header && has_cuda_prefix(type->text);
    Token *kept = arena_new(is_shared ? arena : reader->scratch, Token);
    *kept = *type;
    const char *name = token_text(is_shared ? arena : reader->scratch, word);
    map_put(reader->scratch, &reader->variables, name, kept);
    if (is_shared)
        map_put(arena, &reader->scope->shared_variables, name, kept);
}

/* The variable in "variable.FIELD", "variable->FIELD" or "variable[i].FIELD". */
static const Token *object_of(const Code *code, const Token *field)
{
    const Token *token = field - 1;
    for (size_t depth = 0; token > code->first;) {
        token--;
        if (!depth && token_mark(token) != ']')
            break;
        depth = depth + (token_mark(token) == ']') - (token_mark(token) == '[');
    }
    return token->kind == TOKEN_WORD ? token : NULL;
}

static void check_field(ApiReader *reader, const Code *code, const Token *field)
{
    const Token *object = object_of(code, field), *type = object ? type_of(reader, object) : NULL;
    if (!type || !has_cuda_prefix(type->text) || api_has_field(reader->scope->api, type, field))
        return;
    const char *name = str_format(reader->scratch, "%.*s.%.*s", (int)type->length, type->text,
                                  (int)field->length, field->text);
    ApiFault *fault = add_fault(reader, code, field, name);
    fault->word = token_text(reader->scope->sources->arena, type);
    if (!api_history(name))
        fault->truth = TRUTH_MAYBE;
}

static const Identifier *own_macro(const ApiReader *reader, const Token *word)
{
    const MapEntry *entry =
        map_find(&reader->scope->sources->identifiers, word->text, word->length);
    const Identifier *identifier = entry ? entry->value : NULL;
    return identifier && identifier->is_macro ? identifier : NULL;
}

/* Whether the compiler may count otherwise than by the commas that we see. */
static bool is_count_unsure(const ApiReader *reader, const TokenRanges *arguments)
{
    vec_each (argument, arguments) {
        if (argument->first < argument->end && own_macro(reader, argument->first) &&
            macro_has_comma(own_macro(reader, argument->first)))
            return true;
        for (const Token *token = argument->first; token < argument->end; token++)
            if (token->kind == TOKEN_DIRECTIVE || token_among(token, "< __VA_ARGS__ ##") ||
                str_starts(token->text, "..."))
                return true;
    }
    return false;
}

static bool is_integer(const ApiReader *reader, TokenRange argument)
{
    if (argument.end - argument.first != 1)
        return false;
    const Token *word = argument.first, *type = type_of(reader, word);
    return word->kind == TOKEN_NUMBER || token_among(word, "cudaCpuDeviceId CU_DEVICE_CPU") ||
           (type && token_among(type, INTEGER_TYPES));
}

static bool is_accepted(const ApiReader *reader, const Token *function,
                        const TokenRanges *arguments, bool is_cxx)
{
    const Signatures signatures = api_signatures(reader->scope->api, function, is_cxx);
    vec_each (signature, &signatures) {
        bool fits = signature->least <= arguments->len && arguments->len <= signature->most;
        for (size_t i = 0; fits && i < arguments->len && signature->structs >> i; i++)
            fits = !(signature->structs >> i & 1) || !is_integer(reader, arguments->at[i]);
        if (fits)
            return true;
    }
    return !signatures.len;
}

static void check_call(ApiReader *reader, const Code *code, const Token *function)
{
    const TokenRanges arguments = token_arguments(reader->scratch, function + 1, code->end);
    const bool fits_cxx = is_accepted(reader, function, &arguments, true);
    if (is_accepted(reader, function, &arguments, false) && fits_cxx)
        return;
    ApiFault *fault =
        add_fault(reader, code, function,
                  str_format(reader->scratch, "%.*s()", (int)function->length, function->text));
    fault->is_for_c = fits_cxx;
    if (is_count_unsure(reader, &arguments) || !api_history(fault->name))
        fault->truth = TRUTH_MAYBE;
}

static void check_name(ApiReader *reader, const Code *code, const Token *word)
{
    const int next = word + 1 < code->end ? token_mark(word + 1) : '\0';
    const bool is_texture = next == '<' && token_is(word, "texture");
    const bool is_qualifier =
        word + 2 < code->end && token_among(word, "cub thrust") && token_is(word + 1, "::");
    if (!is_texture && !is_qualifier && !has_cuda_prefix(word->text))
        return;
    if (!is_qualifier && api_declares(reader->scope->api, word)) {
        if (next == '(')
            check_call(reader, code, word);
        return;
    }
    const char *name = is_qualifier ? str_format(reader->scratch, "%.*s.%.*s", (int)word->length,
                                                 word->text, (int)word[2].length, word[2].text)
                                    : token_text(reader->scratch, word);
    if (!type_of(reader, word) && api_is_missing(name, reader->scope->release))
        add_fault(reader, code, word, name);
}

static void read_word(ApiReader *reader, Code *code, const Token *word)
{
    const Token *type = declared_type(code, word);
    const bool is_last = word + 1 == code->end;
    if (word > code->first && token_among(word - 1, ". ->"))
        check_field(reader, code, word);
    else if (type)
        declare(reader, word, type);
    else if (!(word > code->first && token_among(word - 1, "# ##")) &&
             (is_last || !token_is(word + 1, "##")))
        check_name(reader, code, word);
    if (is_last || token_mark(word + 1) != '(' || (code->unsure_until && word < code->unsure_until))
        return;
    const Identifier *macro = own_macro(reader, word);
    if (macro && !macro_keeps_arguments(macro))
        code->unsure_until = token_after_group(word + 1, code->end);
}

static void read_code(ApiReader *reader, Lexer lexer, const char *macro);

static void read_directive(ApiReader *reader, const Token *directive)
{
    Lexer lexer = lexer_of_directive(directive);
    const Token keyword = lexer_next(&lexer), name = lexer_next(&lexer);
    if (token_is(&keyword, "define"))
        read_code(reader, lexer, token_text(reader->scratch, &name));
}

static void read_code(ApiReader *reader, Lexer lexer, const char *macro)
{
    const Tokens tokens = lexer_rest(reader->scratch, lexer);
    Code code = {tokens.at, tokens.len ? tokens.at + tokens.len : tokens.at, .macro = macro};
    vec_each (token, &tokens) {
        if (token->kind == TOKEN_WORD)
            read_word(reader, &code, token);
        else if (token->kind == TOKEN_DIRECTIVE)
            read_directive(reader, token);
    }
}

ApiFaults api_faults_in(ApiScope *scope, Source *source)
{
    ApiReader reader = {scope, arena_create(), .source = source};
    read_code(&reader, lexer_of_file(source->text), NULL);
    arena_destroy(reader.scratch);
    return reader.faults;
}
