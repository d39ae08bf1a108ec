/* The rule for an undefined symbol that no other rule explains. */
#include "command/file_type.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static const char *how_to_define(const RuleContext *context, const Fault *fault)
{
    const SymbolName *name = &fault->name;
    if (str_starts(name->readable, "vtable for ") || str_starts(name->readable, "typeinfo for "))
        return str_format(
            context->arena,
            "define the first virtual function of %s that is not inline, and link its object",
            name->qualified);
    if (name->is_template)
        return str_format(
            context->arena,
            "move the definition of %s into its header, or instantiate it where it is defined",
            name->qualified);
    if (name->linkage == LINKAGE_CXX && strstr(name->qualified, "::") &&
        !strchr(name->readable, '('))
        return str_format(
            context->arena,
            "define %s in one source file, outside any class: `static` or `extern` in %s only declares it",
            name->qualified, referrer_source(context, fault, SITE_DECLARATION));
    if (str_among(name->readable, "main WinMain"))
        return "link the object that has main(), or add -shared for a library or -c for an object";
    const bool is_source = source_language(referrer_name(fault)) || is_header(referrer_name(fault));
    return fault->fails_at >= STAGE_LOAD && !is_source
               ? str_format(
                     context->arena,
                     "rebuild %s against the libraries that it runs with, or link in what defines %s",
                     referrer_name(fault), fault->them)
               : str_format(context->arena, "define %s, or link the object or library that does",
                            fault->them);
}

/* Returns another possible cause that a log cannot rule out, or NULL. */
static const char *what_to_check(const RuleContext *context, const Fault *fault)
{
    const SymbolName *name = &fault->name;
    const char *caller = fault->undef->source ? fault->undef->source : fault->undef->file;
    if (context->evidence->logged && fault->fails_at == STAGE_LOAD && fault->undef->component)
        return "if it is left over from another release in that prefix, remove the prefix's directory of plugins and install again";
    if (!context->evidence->logged || fault->fails_at > STAGE_BUILD || fault->undef->component ||
        str_eq(name->raw, "main"))
        return NULL;
    if (name->is_template)
        return caller && language_of_file(caller) == LANGUAGE_CUDA
                   ? "if it is a kernel, under CUDA 13: " LOCAL_STUBS_ADVICE
                   : NULL;
    if (strchr(name->qualified, ':'))
        return NULL;
    return name->linkage == LINKAGE_C
               ? "if a .cu or C++ file has the code, declare it extern \"C\" there"
               : "if the code is linked already, compare the parameters; if it is C, declare it extern \"C\" in the caller";
}

static Conclusion rule_unexplained_symbol(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *nearest = fault->nearest;
    const bool is_declared = fault->undef->provider.state == PROVIDER_DECLARED_ONLY;
    Conclusion conclusion = {
        CAUSE_UNDEFINED_SYMBOL,
        .why = is_declared
                   ? str_format(context->arena, "the tree declares %s, and no file defines %s",
                                fault->them, fault->them)
                   : str_format(context->arena, "the linked files lack %s", fault->them),
        .fix.text = how_to_define(context, fault), .other_fix.text = what_to_check(context, fault),
        .is_default = true};
    if (nearest && !str_eq(nearest, fault->name.raw)) {
        conclusion.other_fix = conclusion.fix;
        conclusion.fix.text =
            str_format(arena, "if %s is misspelled: the nearest defined name is %s",
                       fault->name.readable, parse_symbol_name(arena, nearest).readable);
    }
    return conclusion;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_unexplained_symbol, DEFAULT, ALWAYS),
};

const RuleTable fallback_rules = RULE_TABLE(rules);
