/*
 * Chooses the rule that explains a fault.
 *
 *   1. On first use, the rows of all tables in tables.h are indexed by kind of fault, and sorted by
 *      basis.
 *   2. The rules for the fault's kind run from the strongest basis to the weakest, skipping those
 *      whose conditions do not hold. The first conclusion wins.
 *   3. The conclusion is adjusted if the faulty file came from a package (installed.c), or belongs
 *      to a component that was configured out.
 *
 * Sorting by basis, rather than by position, lets a rule be added without studying all the others.
 */
#include "diagnose/rules/dispatch.h"

#include "diagnose/rules/context.h"
#include "diagnose/rules/installed.h"
#include "diagnose/rules/tables.h"

#include <pthread.h>

#ifndef CHECK_RULES
#define CHECK_RULES 0
#endif

enum { MAX_RULES_OF_A_KIND = 64 };

#define ADDRESS_OF(name) &(name),
static const RuleTable *const tables[] = {EACH_RULE_TABLE(ADDRESS_OF)};

/* For each kind of fault, its rules from the strongest basis to the weakest, and then NULL. */
static const Rule *by_kind[DIAGNOSTIC_CUSTOM][MAX_RULES_OF_A_KIND + 1];

static void add_to_index(const Rule *rule)
{
    const Rule **list = by_kind[rule->kind];
    if (list[MAX_RULES_OF_A_KIND - 1])
        die("too many rules for one kind of fault");
    size_t place = MAX_RULES_OF_A_KIND - 1;
    for (; place && (!list[place - 1] || list[place - 1]->basis > rule->basis); place--)
        list[place] = list[place - 1];
    list[place] = rule;
}

static void make_index(void)
{
    array_each (table, tables)
        vec_each (rule, *table)
            add_to_index(rule);
}

static unsigned conditions_that_hold(const RuleContext *context, const Fault *fault)
{
    const Evidence *evidence = context->evidence;
    unsigned conditions = (context->has_binaries ? WITH_BINARIES : WITHOUT_BINARIES) |
                          (fault->fails_at < STAGE_LOAD ? WHEN_BUILDING : WHEN_RUNNING) |
                          (fault->component ? IN_COMPONENT : OUTSIDE_COMPONENTS) |
                          (evidence->link ? WITH_LINK : 0) | (evidence->logged ? WITH_LOG : 0) |
                          (fault->load ? WITH_LOADER : 0) | (fault->diagnostic ? WITH_MESSAGE : 0);
    if (fault->undef)
        conditions |= (fault->library ? OF_KNOWN_LIBRARY : OF_UNKNOWN_LIBRARY) |
                      (fault->undef->version ? HAS_VERSION : 0) |
                      (is_used_by_library(fault) ? USED_BY_LIBRARY : 0);
    return conditions;
}

static Conclusion run_rule(const Rule *rule, unsigned conditions, const RuleContext *context,
                           const Fault *fault)
{
    const bool applies = !(rule->conditions & ~conditions) &&
                         (!rule->subjects || name_matches(fault->subject, rule->subjects));
    return applies ? rule->conclude(context, fault) : NO_CONCLUSION;
}

static void check_for_ties(const Rule *const *winner, unsigned conditions,
                           const RuleContext *context, const Fault *fault)
{
    for (const Rule *const *other = winner + 1; *other && (*other)->basis == (*winner)->basis;
         other++)
        if (run_rule(*other, conditions, context, fault).why)
            die(str_format(context->arena, "the rules %s and %s both explain %s", (*winner)->name,
                           (*other)->name, fault->subject));
}

/*
 * Replaces the reason of an error in a component that the log's configure line leaves out: the real
 * fault is that something still refers to the component.
 */
static Conclusion adapt_to_excluded_component(const RuleContext *context, const Fault *fault,
                                              Conclusion conclusion)
{
    const LoggedLink *link = context->evidence->logged;
    if (conclusion.severity != SEVERITY_ERROR || !fault->component || !link ||
        !link->configuration ||
        !advice_excludes(context->arena, link->configuration, fault->component))
        return conclusion;
    return (Conclusion){conclusion.cause,
                        conclusion.message,
                        "--enable-mca-no-build leaves it out, and something still refers to it",
                        conclusion.detail,
                        .fix.text =
                            "take it off that list, or remove what an earlier build left of it",
                        .symbol = conclusion.symbol};
}

Conclusion rules_conclude(const RuleContext *context, const Fault *fault)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_index);
    const unsigned conditions = conditions_that_hold(context, fault);
    for (const Rule *const *rule = by_kind[fault->kind]; *rule; rule++) {
        const Conclusion conclusion = run_rule(*rule, conditions, context, fault);
        if (!conclusion.why)
            continue;
        if (context_may_trace(context->evidence->context, (*rule)->name, 1))
            context_trace(context->evidence->context, "%s explains %s", (*rule)->name,
                          fault->subject ? fault->subject : "a message");
        if (CHECK_RULES)
            check_for_ties(rule, conditions, context, fault);
        return adapt_to_excluded_component(context, fault,
                                           adapt_to_installed_file(context, fault, conclusion));
    }
    return NO_CONCLUSION;
}
