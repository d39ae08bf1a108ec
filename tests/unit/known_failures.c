/* Runs the example of each known failure, and checks the table of API changes. */
#include "diagnose/messages/known_failures.h"
#include "checks/explain/log.h"
#include "diagnose/diagnose.h"
#include "diagnose/history.h"
#include "unit.h"

static Diagnoses diagnoses_of_log(Arena *arena, const char *text, Stage stage)
{
    FILE *stream = fmemopen(str_copy(arena, text), strlen(text), "r");
    Log log;
    Error error;
    assert_true(log_read(arena, stream, NULL, &log, &error));
    fclose(stream);
    Context *context = arena_new(arena, Context);
    *context = (Context){.arena = arena, .jobs = 1};
    const Evidence evidence = {context, .certainty = CERTAINTY_LIKELY, .fails_at = stage,
                               .logged = &(LoggedLink){0}};
    Diagnoses diagnoses = diagnose_messages(&evidence, &log.diagnostics);
    const UnresolvedSymbols undefs = unresolved_symbols_in(arena, &log.diagnostics);
    const Diagnoses of_symbols = diagnose(&evidence, &undefs);
    vec_each (diagnosis, &of_symbols)
        vec_push(arena, &diagnoses, *diagnosis);
    return diagnoses;
}

static bool is_finding_of(const Diagnosis *diagnosis, const KnownFailure *failure)
{
    const Finding *finding = &diagnosis->finding;
    const bool is_own = failure->symbols
                            ? str_eq(finding->why, failure->why)
                            : diagnosis->diagnostic && diagnosis->diagnostic->failure == failure;
    return is_own && finding->cause == failure->cause && finding->severity == failure->severity &&
           finding->fixes.len && !strstr(finding->message, "{name}") &&
           !strstr(finding->fixes.at[0].text, "{other}");
}

static void each_example_gives_its_own_finding_and_no_other(void **state)
{
    Arena *arena = *state;
    const KnownFailures *const tables[] = FAILURE_TABLES;
    size_t wrong = 0;
    array_each (table, tables) {
        vec_each (failure, *table) {
            assert_non_null(failure->example);
            const Diagnoses found = diagnoses_of_log(arena, failure->example, failure->stage);
            if (found.len == 1 && is_finding_of(found.at, failure))
                continue;
            print_error("# %zu findings (%s) for: %s\n", found.len,
                        found.len ? vec_last(&found)->finding.why : "", failure->example);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

/* A row would never be used if no table recorded its name as removed. */
static void each_changed_name_is_found_and_has_advice(void **state)
{
    Arena *arena = *state;
    const ApiChanges changes = name_changes();
    size_t wrong = 0;
    vec_each (change, &changes) {
        const char *name = str_split(arena, change->patterns, " ").at[0];
        if (!change->kind || strpbrk(name, "*?["))
            continue;
        const char *advice = api_porting_advice(arena, name, "a.c");
        if (api_change(name) == change &&
            strstr(advice, change->advice ? change->advice : change->successor))
            continue;
        print_error("# %s: %s\n", name, advice);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_example_gives_its_own_finding_and_no_other),
        ARENA_TEST(each_changed_name_is_found_and_has_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
