/*
 * Rules for a symbol that is defined under another mangled name: the ABI, the parameters, the
 * linkage or the namespace differs.
 */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static const char *abi_flag(const char *name, const char *other)
{
    if (strstr(name, "std::__1::"))
        return "-stdlib=libc++";
    if (strstr(other, "std::__1::"))
        return "-stdlib=libstdc++";
    return strstr(name, "cxx11") ? "-D_GLIBCXX_USE_CXX11_ABI=1" : "-D_GLIBCXX_USE_CXX11_ABI=0";
}

static Conclusion rule_cxx_abi_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Definition *definition = definition_with_other_abi(arena, fault);
    if (!definition)
        return NO_CONCLUSION;
    const char *wanted = fault->name.readable, *offered = definition->name.readable;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why = str_format(arena, "%s defines %s as built with %s, and the caller was built with %s",
                          definition->binary->path, fault->them, abi_flag(offered, wanted),
                          abi_flag(wanted, offered)),
        .fix.text =
            str_format(arena, "recompile %s with %s, or rebuild %s with %s",
                       referrer_source(context, fault, SITE_FILE), abi_flag(offered, wanted),
                       path_base(definition->binary->path), abi_flag(wanted, offered)),
        .provider = definition->binary};
}

/* Returns where NAME has the namespace in which Thrust or CUB encode the GPU list, or NULL. */
static const char *architecture_namespace(const char *name)
{
    const char *thrust = strstr(name, "::THRUST_"),
               *start = thrust ? thrust : strstr(name, "::CUB_");
    const char *end = start ? strstr(start + 2, "::") : NULL;
    return end && str_starts(end - strlen("_NS"), "_NS") ? start : NULL;
}

static const char *without_architectures(Arena *arena, const char *name)
{
    for (const char *start; (start = architecture_namespace(name));)
        name = str_format(arena, "%.*s%s", (int)(start - name), name, strstr(start + 2, "::"));
    return name;
}

static const char *namespace_name(Arena *arena, const char *name)
{
    const char *start = architecture_namespace(name);
    return start ? str_slice(arena, start + 2, strcspn(start + 2, ":")) : "none";
}

static Conclusion rule_thrust_namespace_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *wanted = fault->name.readable;
    Conclusion conclusion = {
        CAUSE_GPU_ARCHITECTURE,
        .why =
            "Thrust and CUB put their release and the GPU architectures of a compile into their types' names, and the two sides differ",
        .fix.text = "compile both sides with one nvcc, and the same -arch or -gencode flags",
        .other_fix.text = "or keep Thrust's types out of what they share; or compile both with "
                          "-DTHRUST_DISABLE_ABI_NAMESPACE -DTHRUST_IGNORE_ABI_NAMESPACE_ERROR"};
    vec_each (other, fault->similar) {
        const char *offered = other->name.readable;
        if (!is_candidate(other) || str_eq(wanted, offered) ||
            !str_eq(without_architectures(arena, wanted), without_architectures(arena, offered)))
            continue;
        conclusion.detail = str_format(arena, "%s has %s, and %s has %s", referrer_name(fault),
                                       namespace_name(arena, wanted), other->object->path,
                                       namespace_name(arena, offered));
        conclusion.provider = other->binary;
        return conclusion;
    }
    return !context->has_binaries && architecture_namespace(wanted) ? conclusion : NO_CONCLUSION;
}

/* Returns whether two functions have as many parameters, and the same qualifiers after them. */
static bool has_same_shape(const char *a, const char *b)
{
    const char *const names[] = {a, b};
    size_t commas[2] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (const char *at = strchr(names[i], '('); at && *at; at++)
            commas[i] += *at == ',';
    return commas[0] == commas[1] && str_compare(strrchr(a, ')'), strrchr(b, ')')) == 0;
}

/*
 * Scores DEFINITION as the overload that the caller meant; 0 means that it cannot be. A template
 * instance in the caller's own object scores 0: the caller can see that template, so the unresolved
 * symbol belongs to a different one.
 */
static size_t overload_score(const RuleContext *context, const Fault *fault,
                             const Definition *definition)
{
    enum { SAME_SHAPE = 1 << 16 };
    const SymbolName *name = &fault->name, *other = &definition->name;
    if (!is_candidate(definition) || other->linkage != name->linkage ||
        is_exact(fault, definition) || !str_eq(other->qualified, name->qualified) ||
        (name->is_template && other->is_template &&
         definition->object == referrer_binary(context, fault)))
        return 0;
    return 1 + str_common_length(name->readable, other->readable) +
           (name->is_template && has_same_shape(name->readable, other->readable) ? SAME_SHAPE : 0);
}

static const Definition *closest_overload(const RuleContext *context, const Fault *fault)
{
    const Definition *best = NULL;
    size_t most = 0;
    vec_each (definition, fault->similar) {
        const size_t own = overload_score(context, fault, definition);
        best = own > most ? definition : best;
        most = own > most ? own : most;
    }
    return best;
}

static Conclusion rule_signature_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const SymbolName *name = &fault->name;
    const bool is_function = name->linkage == LINKAGE_MSVC_CXX || strchr(name->readable, '(');
    const Definition *other = is_function ? closest_overload(context, fault) : NULL;
    if (!other)
        return NO_CONCLUSION;
    const char *source = definer_source(context, other, SITE_DEFINITION);
    const bool is_instance = name->is_template && other->name.is_template;
    return (Conclusion){
        CAUSE_SIGNATURE_MISMATCH,
        .why = str_format(arena, "%s defines %s with other %s", other->object->path, fault->them,
                          is_instance ? "template arguments" : "parameters"),
        str_format(arena, "it has %s", other->name.readable),
        .fix.text =
            is_instance
                ? str_format(arena, "in %s, add the instantiation: %s", source,
                             instantiation_of(arena, name))
                : str_format(
                      arena,
                      "declare %s in %s as %s defines it, best in a header that both include",
                      other->name.readable, referrer_source(context, fault, SITE_DECLARATION),
                      source),
        .provider = other->binary};
}

static Fix fix_by_extern_c(Arena *arena, const char *name, const char *place, const char *more)
{
    Fix fix = fix_in_source(
        arena, place, str_format(arena, "declare %s extern \"C\" in %s%s", name, place, more));
    fix.kind = FIX_DECLARE_EXTERN_C;
    fix.name = name;
    return fix;
}

static Conclusion other_linkage(const RuleContext *context, const Fault *fault,
                                const Definition *other)
{
    Arena *arena = context->arena;
    const char *name = fault->name.identifier, *object = other->object->path;
    Conclusion conclusion = {CAUSE_C_LINKAGE, .provider = other->binary};
    if (fault->name.linkage == LINKAGE_C) {
        conclusion.why =
            str_format(arena, "%s defines %s with C++ linkage, and the caller asks for the C name",
                       object, fault->them);
        conclusion.detail = str_format(arena, "it has %s as %s", name, other->name.raw);
        conclusion.fix =
            fix_by_extern_c(arena, name, definer_source(context, other, SITE_DEFINITION), "");
    } else if (other->name.linkage == LINKAGE_C) {
        conclusion.why =
            str_format(arena, "%s defines %s with C linkage, and the caller asks for the C++ name",
                       object, fault->them);
        conclusion.fix =
            fix_by_extern_c(arena, name, referrer_source(context, fault, SITE_DECLARATION),
                            ", or wrap the #include of its header in extern \"C\" { }");
    } else {
        conclusion.why =
            str_format(arena, "%s defines %s, but MSVC and GCC spell C++ names differently", object,
                       fault->them);
        conclusion.fix.text = str_format(arena, "declare %s extern \"C\" in both %s and %s", name,
                                         definer_source(context, other, SITE_DEFINITION),
                                         referrer_source(context, fault, SITE_DECLARATION));
    }
    return conclusion;
}

static Conclusion rule_linkage_mismatch(const RuleContext *context, const Fault *fault)
{
    const SymbolName *name = &fault->name;
    vec_each (other, fault->similar)
        if (other->is_usable && !is_in_c_library(other) && other->name.linkage != name->linkage &&
            !name->is_template && !other->name.is_template &&
            str_eq(other->name.qualified, name->qualified))
            return other_linkage(context, fault, other);
    return NO_CONCLUSION;
}

static bool differs_in_scope_only(const Fault *fault, const Definition *other)
{
    const SymbolName *a = &fault->name, *b = &other->name;
    if (!other->is_in_scope || !other->is_usable || other->object->kind != BINARY_OBJECT ||
        other->symbol->binding != BINDING_GLOBAL || is_in_c_library(other) ||
        library_of_symbol(b->raw) || !str_eq(a->identifier, b->identifier) ||
        str_eq(a->qualified, b->qualified))
        return false;
    return a->linkage != b->linkage ||
           str_compare(strchr(a->readable, '('), strchr(b->readable, '(')) == 0;
}

/* The conclusion is tentative, because an unrelated member function may have the same name. */
static Conclusion rule_defined_in_other_scope(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    vec_each (other, fault->similar) {
        if (!differs_in_scope_only(fault, other))
            continue;
        Conclusion conclusion =
            fault->name.linkage != other->name.linkage
                ? other_linkage(context, fault, other)
                : (Conclusion){
                      CAUSE_UNDEFINED_SYMBOL,
                      .why = str_format(arena, "%s defines %s in another namespace or class",
                                        other->object->path, fault->them),
                      .fix.text = str_format(
                          arena, "make the two agree: %s declares %s, and %s defines %s",
                          referrer_source(context, fault, SITE_DECLARATION), fault->name.qualified,
                          definer_source(context, other, SITE_DEFINITION), other->name.qualified)};
        conclusion.is_tentative = true;
        return conclusion;
    }
    return NO_CONCLUSION;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_cxx_abi_mismatch, ABI_VARIANT, ALWAYS),
    RULE(UNDEFINED, rule_thrust_namespace_mismatch, ABI_VARIANT, ALWAYS),
    RULE(UNDEFINED, rule_signature_mismatch, SAME_NAME, OF_UNKNOWN_LIBRARY),
    RULE(UNDEFINED, rule_linkage_mismatch, SAME_NAME, ALWAYS),
    RULE(UNDEFINED, rule_defined_in_other_scope, OTHER_SCOPE, OF_UNKNOWN_LIBRARY),
};

const RuleTable mangling_rules = RULE_TABLE(rules);
