/*
 * The rule for a name that Fortran and C spell differently. Fortran changes the case of a name, and
 * adds underscores and the name of the module.
 */
#include "command/file_type.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

#include <ctype.h>

static bool is_fortran(const Binary *binary)
{
    return binary && binary->kind == BINARY_OBJECT &&
           binary_mentions(binary, "_gfortran_* MAIN__ *_MOD_*");
}

static bool has_lower_case(const char *name)
{
    while (*name && !islower((unsigned char)*name))
        name++;
    return *name;
}

static const char *fortran_fix(const RuleContext *context, const Fault *fault,
                               const Definition *other, bool calls, bool defines)
{
    Arena *arena = context->arena;
    const char *offered = other->name.qualified, *procedure = strstr(offered, "_MOD_");
    if (!calls)
        return str_format(arena, "in %s, add bind(c, name=\"%s\") to the procedure",
                          definer_source(context, other, SITE_DEFINITION), fault->name.qualified);
    if (procedure)
        return str_format(arena, "in %s, `use` the module that holds %s",
                          referrer_source(context, fault, SITE_USE), procedure + strlen("_MOD_"));
    if (defines)
        return "compile all Fortran sources with the same -funderscoring and -fsecond-underscore settings";
    return str_format(arena, "in %s, give it an interface with bind(c, name=\"%s\")%s",
                      referrer_source(context, fault, SITE_USE), offered,
                      other->name.linkage == LINKAGE_C ? "" : ", and define it extern \"C\"");
}

/* C code that spells a Fortran name by hand looks like Fortran, unless its source is known. */
static bool is_called_from_fortran(const RuleContext *context, const Fault *fault)
{
    const char *wanted = fault->name.qualified;
    if (is_fortran(referrer_binary(context, fault)))
        return true;
    const char *source = referrer_source(context, fault, SITE_FILE);
    return (name_matches(wanted, "*_ *_MOD_*") || !has_lower_case(wanted)) &&
           !(is_compilable(source) && is_c_family(source));
}

static Conclusion rule_fortran_mangling_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *wanted = fault->name.qualified;
    vec_each (other, fault->similar) {
        const char *offered = other->name.qualified;
        /* Known libraries are skipped: MPI, for example, has mpi_init_ in a separate library. */
        if (!is_candidate(other) || is_in_c_library(other) || str_eq(wanted, offered) ||
            strchr(wanted, ':') || strchr(offered, ':') ||
            (fault->library && other->binary->kind != BINARY_OBJECT))
            continue;
        const bool calls = is_called_from_fortran(context, fault);
        const bool defines = name_matches(offered, "*_ *_MOD_*") || is_fortran(other->object);
        if (calls || defines || str_ends(wanted, "_"))
            return (Conclusion){
                CAUSE_FORTRAN_NAME,
                .why =
                    str_format(arena, "%s defines %s, but Fortran and C spell the name differently",
                               other->object->path, fault->them),
                str_format(arena, "it has %s, not %s", offered, wanted),
                .fix.text = fortran_fix(context, fault, other, calls, defines),
                .provider = other->binary};
    }
    return NO_CONCLUSION;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_fortran_mangling_mismatch, SAME_NAME, ALWAYS),
};

const RuleTable fortran_rules = RULE_TABLE(rules);
