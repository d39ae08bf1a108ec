/*
 * No log says which test caused an error, so this file uses heuristics. The last test is blamed,
 * with two exceptions: if it is a routine check that shares no words with the error, or if the
 * error names a feature whose header or library was not found a little earlier.
 */
#include "diagnose/configure/faults.h"

#include "diagnose/libraries.h"
#include "project/options.h"

enum { FARTHEST_DECIDING_TEST = 40, FARTHEST_WITHOUT_FEATURE = 3, SHORTEST_KEYWORD = 3 };

#define COMMON_WORDS                                                                               \
    "checking looking for the and not found find cannot could library header whether with was "    \
    "required requested error need has have support configure please install compiler test"

static const Feature *feature_of_test(Arena *arena, const ConfigureTest *test)
{
    const MissingItem missing = missing_item_of_test(arena, test);
    const Feature *feature =
        missing.feature ? missing.feature : feature_mentioned(arena, test->question);
    const char *function = str_after(test->question, "checking for ");
    const KnownLibrary *library = !feature && function ? library_of_symbol(function) : NULL;
    return library ? feature_of_library(library->name) : feature;
}

/* Returns whether a later test, before END, found what TEST did not. */
static bool is_found_later(Arena *arena, const ConfigureTest *test, const ConfigureTest *end,
                           const MissingItem *missing)
{
    while (++test < end) {
        if (test->has_failed || feature_mentioned(arena, test->question) != missing->feature)
            continue;
        const MissingItem found = missing_item_in_sentence(arena, test->question);
        if (missing->kind == ABSENT_PACKAGE ? found.kind != ABSENT_NOTHING
                                            : str_compare(found.name, missing->name) == 0)
            return true;
    }
    return false;
}

/*
 * Returns the last test from FIRST to END that did not find a main part of FEATURE, or NULL. If
 * FEATURE is NULL, any feature counts.
 */
static const ConfigureTest *last_failed_search(Arena *arena, const ConfigureTest *first,
                                               const ConfigureTest *end, const Feature *feature)
{
    const ConfigureTest *vague = NULL;
    for (const ConfigureTest *test = end; test > first;) {
        if (!(--test)->has_failed)
            continue;
        const MissingItem missing = missing_item_of_test(arena, test);
        const bool is_compiler = !missing.kind && *test->output &&
                                 name_matches(test->question, "*nvcc* *CUDA?compiler*");
        const Feature *own = is_compiler ? feature_named("cuda") : missing.feature;
        if (!own || (feature && own != feature) ||
            (missing.kind && is_found_later(arena, test, end, &missing)))
            continue;
        if (missing.kind != ABSENT_PACKAGE)
            return test;
        vague = vague ? vague : test;
    }
    return vague;
}

static bool shares_word(Arena *arena, const char *question, const char *error)
{
    const Strings words = text_words(arena, question);
    const Strings said = text_words(arena, error);
    vec_each (word, &words) {
        if (strlen(*word) < SHORTEST_KEYWORD || str_among(*word, COMMON_WORDS))
            continue;
        vec_each (other, &said)
            if (strlen(*other) >= SHORTEST_KEYWORD && !str_among(*other, COMMON_WORDS) &&
                (strstr(*other, *word) || strstr(*word, *other)))
                return true;
    }
    return false;
}

/* Recognizes tests that often fail harmlessly: "checking for cbrt", "Looking for sys/event.h". */
static bool is_routine(Arena *arena, const ConfigureTest *test)
{
    const MissingItem missing = missing_item_of_test(arena, test);
    if (missing.feature || missing.kind == ABSENT_LIBRARY || missing.kind == ABSENT_PROGRAM)
        return false;
    const bool has_one_subject = str_split(arena, test->question, " ").len == 3;
    return (has_one_subject && (*test->output || missing.kind == ABSENT_HEADER)) ||
           name_matches(test->question,
                        "*is?declared Has?header* *for?function* Performing?Test*") ||
           (!*test->output && !missing.kind && !str_starts(test->answer, "not"));
}

static size_t count_libraries_not_found(const ConfigureTest *test)
{
    size_t count = 0;
    for (const char *at = test->output; (at = strstr(at, "cannot find -l")); at++)
        count++;
    return count;
}

/* A script may repeat a test with several directories. Returns the try that lacked the least. */
static const ConfigureTest *closest_attempt(const ConfigureLog *log, const ConfigureTest *test)
{
    const ConfigureTest *best = test;
    while (test > log->tests.at && (--test)->has_failed && str_eq(test->question, best->question))
        if (*test->output && count_libraries_not_found(test) < count_libraries_not_found(best))
            best = test;
    return best;
}

static const ConfigureTest *tests_back(const ConfigureLog *log, size_t end, size_t count)
{
    return log->tests.at + (end > count ? end - count : 0);
}

static const ConfigureTest *deciding_test(Arena *arena, const ConfigureLog *log)
{
    const size_t count = log->tests_before_error;
    if (!count)
        return NULL;
    const ConfigureTest *end = log->tests.at + count, *last = end - 1;
    const char *said = str_format(arena, "%s\n%s", log->error, last->warnings);
    const Feature *feature = feature_mentioned(arena, said);
    const Feature *own = last->has_failed ? feature_of_test(arena, last) : NULL;
    const ConfigureTest *miss =
        feature ? last_failed_search(arena, tests_back(log, count, FARTHEST_DECIDING_TEST), end,
                                     feature)
                : NULL;
    if (feature && own == feature && (*last->output || !miss))
        return last;
    if (miss)
        return miss;
    if (last->has_failed && !(feature && own) && !is_routine(arena, last))
        return last;
    for (const ConfigureTest *test = end; test > tests_back(log, count, FARTHEST_WITHOUT_FEATURE);)
        if ((--test)->has_failed && shares_word(arena, test->question, said))
            return test;
    return NULL;
}

/*
 * Picks a test from a log that shows neither an error nor success. People paste just the tests that
 * they suspect, and CMake's log files never say how the step ended.
 */
static const ConfigureTest *test_at_end(Arena *arena, const ConfigureLog *log)
{
    const size_t count = log->tests.len;
    if (!count || !log->has_test_output)
        return NULL;
    const ConfigureTest *end = log->tests.at + count, *last = end - 1;
    const ConfigureTest *miss =
        last_failed_search(arena, tests_back(log, count, FARTHEST_WITHOUT_FEATURE), end, NULL);
    const bool is_excerpt = log->kind == CONFIGURE_AUTOCONF && count <= FARTHEST_WITHOUT_FEATURE;
    const bool is_vital = name_matches(last->question, "*compiler?works *working*compiler*");
    if (last->has_failed && *last->output && (is_vital || (is_excerpt && !miss)))
        return last;
    return miss && !str_starts(miss->question, "Looking for a ") ? miss : NULL;
}

/* Most errors of CMake and Meson explain themselves, and then the earlier tests are irrelevant. */
static bool is_self_contained(const ConfigureLog *log, const MissingItem *said)
{
    return log->kind >= CONFIGURE_CMAKE &&
           (name_matches(log->error, "*following?output* *Compiler?output* *NOTFOUND* *target*") ||
            (said->kind && !said->feature));
}

ConfigureFault fault_that_stopped(Arena *arena, const ConfigureLog *log)
{
    if (!log->error) {
        const ConfigureTest *test = log->has_finished ? NULL : test_at_end(arena, log);
        return test ? (ConfigureFault){log, test, .missing = missing_item_of_test(arena, test)}
                    : (ConfigureFault){0};
    }
    const size_t count = log->tests_before_error;
    MissingItem said = missing_item_in_sentence(arena, log->error);
    if (!said.kind && count && !mentions_wrong_version(log->error))
        said = missing_item_in_sentence(arena, log->tests.at[count - 1].warnings);
    const ConfigureTest *test = is_self_contained(log, &said) ? NULL : deciding_test(arena, log);
    if (!test)
        return (ConfigureFault){log, .missing = said};
    test = closest_attempt(log, test);
    /* People paste that test's part of config.log below the output of configure. */
    for (size_t i = count; !*test->output && i < log->tests.len; i++)
        if (log->tests.at[i].has_failed && *log->tests.at[i].output)
            test = &log->tests.at[i];
    const MissingItem missed = missing_item_of_test(arena, test);
    const bool is_vague = missed.kind == ABSENT_PACKAGE || (!missed.kind && !*test->output);
    return (ConfigureFault){log, test, .missing = is_vague && said.kind ? said : missed};
}

static bool is_ignored(Arena *arena, const ConfigureLog *log, const Feature *feature,
                       const char *request)
{
    vec_each (test, &log->tests)
        if (!test->has_failed && feature_mentioned(arena, test->question) == feature)
            return false;
    return strings_contain(&log->ignored_options, configure_option_name(arena, request));
}

ConfigureFault fault_that_dropped(Arena *arena, const ConfigureLog *log, const Feature *feature,
                                  const char *request, bool is_part)
{
    const FeatureSwitch *off = NULL;
    bool is_linked = false;
    vec_each (result, &log->switches) {
        if (result->feature == feature && result->is_on && !result->is_indirect)
            return (ConfigureFault){0};
        is_linked |= result->feature == feature && result->is_indirect;
        off = result->feature == feature && !result->is_on && !off ? result : off;
    }
    const ConfigureTest *test =
        log->tests.len
            ? last_failed_search(arena, log->tests.at, log->tests.at + log->tests.len, feature)
            : NULL;
    const bool is_unknown = !is_part && !is_linked && is_ignored(arena, log, feature, request);
    if (off ? is_part && !test : is_linked || (!test && !is_unknown))
        return (ConfigureFault){0};
    const char *evidence =
        off    ? str_format(arena, "%s is off", off->name)
        : test ? NULL
               : str_format(arena, "%s has no such option", configure_title(log->kind));
    test = test ? closest_attempt(log, test) : NULL;
    return (ConfigureFault){
        log,     test,    test ? missing_item_of_test(arena, test) : (MissingItem){0},
        feature, request, evidence};
}

/* If the log lacks the command line, Open MPI's "checking if --with-cuda is set" reveals it. */
static Strings arguments_shown(Arena *arena, const ConfigureLog *log)
{
    Strings arguments = strings_from(arena, log->arguments.at, log->arguments.len);
    vec_each (test, &log->tests)
        if (!log->arguments.len && name_matches(test->question, "checking?if?--with-*?is?set") &&
            str_starts(test->answer, "found"))
            vec_push(arena, &arguments, str_split(arena, test->question, " ").at[2]);
    return arguments;
}

ConfigureFaults faults_in_log(Arena *arena, const ConfigureLog *log)
{
    ConfigureFaults faults = {0};
    const ConfigureFault stop = fault_that_stopped(arena, log);
    if (stop.log) {
        vec_push(arena, &faults, stop);
        return faults;
    }
    const Strings arguments = arguments_shown(arena, log);
    const FeatureList features = known_features();
    vec_each (feature, &features) {
        const char *request = feature_request(arena, feature, &arguments);
        const ConfigureFault fault =
            request ? fault_that_dropped(arena, log, feature, request, false) : (ConfigureFault){0};
        if (fault.log && (log->has_finished || fault.evidence))
            vec_push(arena, &faults, fault);
    }
    return faults;
}
