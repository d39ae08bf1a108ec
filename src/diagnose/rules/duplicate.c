/* The rule for a symbol that is defined twice. It finds the objects and the source lines. */
#include "base/path.h"
#include "command/file_type.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/* Locating a duplicate takes a pass over all inputs and a search of their sources. */
enum { MAX_DUPLICATES_PLACED = 8, MAX_DEFINERS = 4 };

/* The objects that define a name, and the places of the definitions in their sources. */
typedef struct {
    SymbolName name;
    Strings objects, descriptions;
    Strings places; /* "file:line", without repeats */
    size_t placed;  /* how many of the objects have a known place */
    bool is_function;
} Definers;

static bool is_among_the_first(const RuleContext *context, const Diagnostic *diagnostic)
{
    size_t earlier = 0;
    for (const Diagnostic *at = context->diagnostics->at;
         at < diagnostic && earlier < MAX_DUPLICATES_PLACED; at++)
        earlier += at->kind == DIAGNOSTIC_DUPLICATE;
    return earlier < MAX_DUPLICATES_PLACED;
}

static Definers definers_of(const RuleContext *context, const char *name)
{
    Arena *arena = context->arena;
    Definers definers = {.name = parse_symbol_name(arena, name)};
    vec_each (object, &context->objects) {
        const char *path = (*object)->path;
        const Symbol *symbol =
            (*object)->kind == BINARY_OBJECT ? binary_symbol(*object, name) : NULL;
        if (!symbol || !symbol_is_extern_definition(symbol) || definers.objects.len == MAX_DEFINERS)
            continue;
        const char *place = site_in(context, path, NULL, SITE_FILE)
                                ? site_in(context, path, &definers.name, SITE_DEFINITION)
                                : NULL;
        place = place && name_matches(place, "*:[0-9]*") ? place : NULL;
        definers.is_function |= symbol->is_function;
        definers.placed += place != NULL;
        vec_push(arena, &definers.objects, path);
        vec_push(arena, &definers.descriptions,
                 place ? str_format(arena, "%s (%s)", path, place) : path);
        if (place)
            strings_add_once(arena, &definers.places, place);
    }
    return definers;
}

/* Returns advice that is specific to these places, or NULL to keep the general advice. */
static const char *how_to_deduplicate(Arena *arena, const Definers *definers)
{
    const char *name = definers->name.qualified;
    if (definers->placed < definers->objects.len || str_eq(name, "main"))
        return NULL;
    if (definers->places.len > 1)
        return str_format(arena, "keep one %s of those in %s, or make the others `static`", name,
                          strings_join(arena, &definers->places, " and "));
    const char *place = definers->places.at[0];
    if (source_language(str_slice(arena, place, strcspn(place, ":"))))
        return str_format(
            arena, "%s is compiled twice: list that file once, and do not #include it", place);
    return str_format(arena,
                      definers->is_function
                          ? "in %s, make %s `static` or `inline`, or move it to one source file"
                          : "in %s, declare %s `extern`, and define it in one source file",
                      place, name);
}

static const char *general_advice(const char *name, const char *first, const char *second)
{
    if (first && second && str_eq(first, second))
        return "name each object once on the link line";
    if (str_eq(name, "main"))
        return "link only one of the objects that have a main()";
    if (name_matches(name, "__cudaRegisterLinkedBinary* __fatbinwrap*"))
        return "device-link each object once, and link only that one nvcc -dlink output";
    return "define it in one source file; in a header, make a variable extern and a function "
           "inline, and do not #include a .c or .cu file that is also compiled";
}

static Conclusion rule_duplicate_symbol(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->subject, *first = fault->diagnostic->other;
    const char *second = diagnostic_referrer(fault->diagnostic);
    Conclusion conclusion = {CAUSE_DUPLICATE_SYMBOL, "symbols are defined twice",
                             "two inputs of the link have a definition", .symbol = name};
    /* The message may name a temporary file of nvcc's. */
    const bool names_no_file = !fault->file || !path_is_file(fault->file);
    if (context->has_binaries && names_no_file)
        conclusion.file = fault->diagnostic->object;
    /* nvcc generates a host stub for each kernel, and the kernel's own error has the advice. */
    if (context->has_binaries &&
        (strstr(name, "__device_stub_") || !is_among_the_first(context, fault->diagnostic)))
        return conclusion;
    conclusion.detail = first && second ? str_format(arena, "%s and %s", first, second) : NULL;
    conclusion.fix.text = general_advice(name, first, second);
    if (!context->has_binaries && parse_symbol_name(arena, name).linkage == LINKAGE_C &&
        !str_eq(name, "main") && *name != '_')
        conclusion.other_fix.text =
            "if it is a variable in a C header, compile with -fcommon, as GCC did by default before 10";
    const Definers definers = definers_of(context, name);
    if (definers.objects.len < 2)
        return conclusion;
    if (names_no_file)
        conclusion.file = definers.objects.at[1];
    conclusion.detail = str_format(arena, "%s: %s", definers.name.qualified,
                                   strings_join(arena, &definers.descriptions, " and "));
    const char *advice = how_to_deduplicate(arena, &definers);
    if (advice)
        conclusion.fix = fix_in_source(arena, *vec_last(&definers.places), advice);
    return conclusion;
}

static const Rule rules[] = {
    RULE(DUPLICATE, rule_duplicate_symbol, DEFAULT, ALWAYS),
};

const RuleTable duplicate_rules = RULE_TABLE(rules);
