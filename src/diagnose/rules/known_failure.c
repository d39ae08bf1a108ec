/* The rules that turn a row of the tables in messages/known_failures.h into a conclusion. */
#include "base/shell.h"
#include "diagnose/messages/known_failures.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/*
 * Replaces {name} and {other} in TEXT, which may be NULL. It makes a single pass, so that a value
 * that itself contains "{other}" is not expanded again.
 */
static const char *filled_in(Arena *arena, const char *text, const Fault *fault, bool is_for_shell)
{
    const char *other = fault->diagnostic ? fault->diagnostic->other : NULL;
    const char *const fields[][2] = {{"{name}", fault->subject}, {"{other}", other ? other : ""}};
    Buffer result = {0};
    if (!text)
        return NULL;
    while (*text) {
        const char *const *field = NULL;
        array_each (each, fields)
            field = str_starts(text, (*each)[0]) ? *each : field;
        if (field)
            buffer_add_text(arena, &result, is_for_shell ? shell_quote(arena, field[1]) : field[1]);
        else
            buffer_add(arena, &result, text, 1);
        text += field ? strlen(field[0]) : 1;
    }
    return buffer_text(arena, &result);
}

static Fix first_fix(Arena *arena, const KnownFailure *failure, const Fault *fault)
{
    const char *text = filled_in(arena, failure->fix, fault, true);
    if (failure->flag)
        return (Fix){FIX_COMPILE_WITH,
                     .words = strings_of(arena, filled_in(arena, failure->flag, fault, false)),
                     .text = text};
    return (Fix){failure->cxx_standard ? FIX_RAISE_STANDARD : FIX_MANUAL,
                 .value = failure->cxx_standard, .text = text};
}

static Conclusion conclusion_of(Arena *arena, const KnownFailure *failure, const Fault *fault)
{
    Conclusion conclusion = {failure->cause,
                             filled_in(arena, failure->message, fault, false),
                             filled_in(arena, failure->why, fault, false),
                             .fix = first_fix(arena, failure, fault),
                             .other_fix.text = filled_in(arena, failure->other_fix, fault, true),
                             .severity = failure->severity,
                             .suits_installed = true,
                             .cuda_before = failure->cuda_before};
    conclusion.root = failure->flag      ? conclusion.fix.words.at[0]
                      : failure->symbols ? failure->symbols
                                         : failure->cxx_standard;
    return conclusion;
}

static Conclusion rule_known_failure_message(const RuleContext *context, const Fault *fault)
{
    const KnownFailure *failure = fault->diagnostic->failure;
    Conclusion conclusion = conclusion_of(context->arena, failure, fault);
    if (failure->message)
        return conclusion;
    conclusion.message = will_not_compile(context->arena, fault);
    conclusion.key = conclusion.detail = conclusion.why;
    conclusion.why = fault->subject;
    return conclusion;
}

static bool describes(const KnownFailure *failure, const Fault *fault)
{
    return failure->symbols && (failure->stage < STAGE_LOAD) == (fault->fails_at < STAGE_LOAD) &&
           name_matches(fault->subject, failure->symbols) &&
           (!failure->referrers || name_matches(referrer_name(fault), failure->referrers));
}

static Conclusion rule_known_failure_symbol(const RuleContext *context, const Fault *fault)
{
    const KnownFailures *const tables[] = FAILURE_TABLES;
    array_each (table, tables)
        vec_each (failure, *table)
            if (describes(failure, fault))
                return conclusion_of(context->arena, failure, fault);
    return NO_CONCLUSION;
}

static const Rule rules[] = {
    RULE(KNOWN, rule_known_failure_message, NAME, ALWAYS),
    RULE(UNDEFINED, rule_known_failure_symbol, RESERVED_NAME, WITHOUT_BINARIES | WITH_LOG),
};

const RuleTable known_failure_rules = RULE_TABLE(rules);
