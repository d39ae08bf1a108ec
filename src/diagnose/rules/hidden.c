/* Rules for a symbol that is defined but not visible: it is static, inline or hidden. */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/* nvcc generates a host stub for each kernel, whose name contains the kernel's name. */
static bool is_kernel(const RuleContext *context, const Definition *definition)
{
    Symbols all = {0};
    Error ignored;
    binary_read_all_symbols(context->arena, definition->object, &all, &ignored);
    vec_each (symbol, &all) {
        const char *stub = strstr(symbol->name, "__device_stub_");
        if (stub && strstr(stub, definition->name.identifier))
            return true;
    }
    return false;
}

static const char *how_to_unstatic(Arena *arena, const char *source, const char *name,
                                   bool is_function)
{
    return str_format(arena,
                      "in %s, define %s without `static` and outside any unnamed namespace%s",
                      source, name, is_function ? "" : " (in C++, a const needs `extern`)");
}

static const char *how_to_export(Arena *arena, const char *source, const char *name)
{
    return str_format(
        arena,
        "in %s, export %s: no `static`, __attribute__((visibility(\"default\"))), and global in any version script",
        source, name);
}

static Conclusion defined_but_private(Arena *arena, const Fault *fault, const char *object,
                                      const char *fix)
{
    return (Conclusion){
        CAUSE_HIDDEN_SYMBOL,
        .why = str_format(arena, "%s defines %s, but does not export it", object, fault->them),
        .fix.text = fix};
}

static const char *how_to_expose(const RuleContext *context, const Fault *fault,
                                 const Definition *definition)
{
    Arena *arena = context->arena;
    const char *source = definer_source(context, definition, SITE_DEFINITION),
               *name = definition->name.qualified;
    const Binary *object = definition->object;
    if (object->kind == BINARY_PROGRAM)
        return str_format(arena, "relink %s with -rdynamic, and give %s default visibility",
                          path_base(object->path), name);
    if (is_kernel(context, definition) && definition->name.is_template)
        return str_format(
            arena,
            "compile %s and %s with nvcc -static-global-template-stub=false%s, or launch %s from the file that instantiates it",
            definer_source(context, definition, SITE_DEFINING_FILE),
            referrer_source(context, fault, SITE_FILE),
            object->kind == BINARY_SHARED ? " -device-entity-has-hidden-visibility=false" : "",
            name);
    if (is_kernel(context, definition) && object->kind == BINARY_SHARED)
        return str_format(
            arena,
            "compile %s with nvcc -device-entity-has-hidden-visibility=false, or export a host function that launches %s",
            definer_source(context, definition, SITE_DEFINING_FILE), name);
    if (object->kind == BINARY_OBJECT && definition->symbol->binding == BINDING_LOCAL)
        return how_to_unstatic(arena, source, name, definition->symbol->is_function);
    return how_to_export(arena, source, name);
}

static bool is_hidden(const RuleContext *context, const Fault *fault, const Definition *definition)
{
    if (!definition->is_in_scope)
        return false;
    if (definition->is_usable)
        return is_exact(fault, definition) && is_hidden_from_referrer(context, fault, definition);
    /* In C++, a static variable or function is mangled even if the global one would not be. */
    return is_exact(fault, definition) ||
           (str_starts(definition->name.raw, "_Z") &&
            str_eq(fault->name.readable, str_replace(context->arena, definition->name.readable,
                                                     "(anonymous namespace)::", "")));
}

static bool is_hidden_reference(const RuleContext *context, const Fault *fault)
{
    const Binary *referrer = fault->undef->is_hidden ? NULL : referrer_binary(context, fault);
    const Symbol *symbol = referrer && referrer->kind == BINARY_OBJECT
                               ? binary_symbol(referrer, fault->name.raw)
                               : NULL;
    return fault->undef->is_hidden ||
           (symbol && !symbol->is_defined && symbol->visibility != VISIBILITY_DEFAULT);
}

/* Returns the shared library that defines the name, or NULL if the definition is elsewhere. */
static const char *shared_definer(const Fault *fault)
{
    const Definition *in_scope = exact_definition(fault, true);
    const Definition *definition = in_scope ? in_scope : exact_definition(fault, false);
    if (!definition || fault->undef->provider.state != PROVIDER_UNKNOWN)
        return NULL;
    /* A check that predicts links represents a library by the objects that will go into it. */
    const bool is_planned =
        in_scope && fault->undef->is_hidden && in_scope->binary->kind == BINARY_OBJECT;
    return definition->binary->kind == BINARY_SHARED || is_planned ? definition->binary->path
                                                                   : NULL;
}

/* A reference without default visibility can only bind within the file that is being linked. */
static Conclusion rule_hidden_reference(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *library = shared_definer(fault);
    if (!library || !is_hidden_reference(context, fault))
        return NO_CONCLUSION;
    const char *place = referrer_source(context, fault, SITE_DECLARATION);
    const bool is_from_nvcc =
        binary_mentions(referrer_binary(context, fault), "__cudaPushCallConfiguration");
    const Definition *definition = exact_definition(fault, true);
    return (Conclusion){
        CAUSE_HIDDEN_SYMBOL,
        .why = str_format(
            arena,
            "%s defines %s, but the caller declares %s hidden, and a hidden reference never binds to a shared library",
            library, fault->them, fault->them),
        .fix = fix_in_source(
            arena, place,
            str_format(
                arena,
                "in %s, declare %s with default visibility: outside any `#pragma GCC visibility push(hidden)`, and without the hidden attribute",
                place, fault->name.qualified)),
        .other_fix.text =
            is_from_nvcc
                ? "if it is a kernel, compile both sides with nvcc -device-entity-has-hidden-visibility=false"
                : "or link the definition as an object or a static library",
        .provider = definition ? definition->binary : NULL};
}

static Conclusion rule_hidden_definition(const RuleContext *context, const Fault *fault)
{
    const Definition *elsewhere = exact_definition(fault, false);
    vec_each (definition, fault->similar) {
        if (!is_hidden(context, fault, definition))
            continue;
        /* A private symbol of the same name is not the cause if a usable definition exists. */
        if (!definition->is_usable &&
            (exact_definition(fault, true) || cuda_library_of_symbol(fault->name.raw) ||
             (elsewhere && (definition->object->kind == BINARY_OBJECT ||
                            elsewhere->binary->kind == BINARY_SHARED))))
            return NO_CONCLUSION;
        Conclusion conclusion = defined_but_private(context->arena, fault, definition->object->path,
                                                    how_to_expose(context, fault, definition));
        conclusion.fix =
            fix_in_source(context->arena, definer_source(context, definition, SITE_DEFINITION),
                          conclusion.fix.text);
        conclusion.provider = definition->binary;
        return conclusion;
    }
    return NO_CONCLUSION;
}

/* Returns whether LIBRARY seems to contain OBJECT, judging by the object's first exports. */
static bool exports_part_of(const Binary *library, const Binary *object)
{
    enum { MAX_COMPARED = 8 };
    size_t compared = 0;
    vec_each (symbol, &object->symbols) {
        if (!symbol_is_export(symbol) || symbol->binding != BINDING_GLOBAL ||
            ++compared > MAX_COMPARED)
            continue;
        const Symbol *exported = binary_symbol(library, symbol->name);
        if (exported && exported->is_defined)
            return true;
    }
    return false;
}

/* A stripped library has no trace of its hidden symbols, but the objects that it was made of do. */
static Conclusion rule_hidden_in_stripped_library(const RuleContext *context, const Fault *fault)
{
    const Definition *definition = exact_definition(fault, false);
    if (!definition || definition->binary->kind != BINARY_OBJECT ||
        symbol_is_export(definition->symbol))
        return NO_CONCLUSION;
    vec_each (other, fault->similar)
        if (is_hidden(context, fault, other))
            return NO_CONCLUSION;
    vec_each (library, &context->evidence->in_scope)
        if ((*library)->kind == BINARY_SHARED && exports_part_of(*library, definition->object))
            return defined_but_private(
                context->arena, fault, (*library)->path,
                how_to_export(context->arena, definer_source(context, definition, SITE_DEFINITION),
                              fault->name.qualified));
    return NO_CONCLUSION;
}

static Conclusion defined_only_inline(Arena *arena, const Fault *fault, const SymbolName *name,
                                      const char *place)
{
    const bool is_c_header = name->linkage == LINKAGE_C && name_matches(place, "*.h:*");
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL,
        .why = str_format(arena, "%s defines %s inline, which leaves no copy to link to", place,
                          fault->them),
        .fix.text = str_format(
            arena,
            is_c_header
                ? "in %s, make %s `static inline`"
                : "in %s, drop `inline` from %s, or move it to a header that its callers include",
            place, name->qualified)};
}

static Conclusion from_built_definition(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const BuiltDefinition *built = fault->undef->built;
    const SymbolName *name = &fault->name;

    if (built->storage == STORAGE_STATIC)
        return defined_but_private(arena, fault, built->place,
                                   how_to_unstatic(arena, built->place, name->qualified, true));
    if (name->is_template)
        return (Conclusion){
            CAUSE_UNDEFINED_SYMBOL,
            .why = str_format(arena, "%s has the template, and nothing there instantiates %s",
                              built->place, fault->them),
            .fix.text = str_format(arena, "after %s, add the instantiation: %s", built->place,
                                   instantiation_of(arena, name)),
            .other_fix.text = "or move the template to a header that its callers include"};
    if (built->storage == STORAGE_INLINE)
        return defined_only_inline(arena, fault, name, built->place);
    if (built->stripped_library)
        return defined_but_private(arena, fault, built->stripped_library,
                                   how_to_export(arena, built->place, name->qualified));
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL,
        .why = str_format(arena, "%s has a definition of %s that its object lacks", built->place,
                          name->qualified),
        .fix.text =
            str_format(arena, "compile it again, with the -D flags that any #if around %s asks for",
                       built->place)};
}

static Conclusion rule_defined_only_in_source(const RuleContext *context, const Fault *fault)
{
    if (!fault->undef->built)
        return NO_CONCLUSION;
    Conclusion conclusion = from_built_definition(context, fault);
    conclusion.fix = fix_in_source(context->arena, fault->undef->built->place, conclusion.fix.text);
    conclusion.is_from_text = true;
    return conclusion;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_hidden_reference, REFERENCE, ALWAYS),
    RULE(UNDEFINED, rule_hidden_definition, LINKED_FILE, WITH_BINARIES),
    RULE(UNDEFINED, rule_hidden_in_stripped_library, LINKED_FILE, WITH_BINARIES),
    RULE(UNDEFINED, rule_defined_only_in_source, SOURCE_TEXT, ALWAYS),
};

const RuleTable hidden_rules = RULE_TABLE(rules);
