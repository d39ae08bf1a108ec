/* Finds the directories and arguments of a traced configure command, and reviews the step. */
#include "checks/configure/watched.h"

#include "base/path.h"

/*
 * Returns the first of WORDS that is a configured build directory, else the working directory if
 * that is one, else NULL. Also sets the kind and source directory in WATCHED.
 */
static const char *build_dir_of(Arena *arena, const ConfigureProcess *process, const Strings *words,
                                WatchedStep *watched)
{
    for (size_t i = 0; i <= words->len; i++) {
        const char *word = i == words->len ? "." : words->at[i];
        word += str_starts(word, "-B") ? strlen("-B") : 0;
        const char *dir =
            *word != '-' ? path_real(arena, path_join(arena, process->dir, word)) : NULL;
        watched->source_dir = dir ? configured_source_dir(arena, dir, &watched->kind) : NULL;
        if (watched->source_dir)
            return dir;
    }
    return NULL;
}

void report_watched_configure(const Check *check, const BuildResult *result)
{
    Arena *arena = check->arena;
    const ConfigureProcess *process = &result->configure;
    /* A hand-written script may have failed in a compile or link that is already reported. */
    if (!process->argv.len || (process->status && report_count(check->report, SEVERITY_ERROR)))
        return;
    const bool is_script =
        process->argv.len > 1 && name_matches(path_base(process->argv.at[1]), "[Cc]onfigure");
    const size_t skipped = is_script ? 2 : 1;
    const Strings words = configure_arguments_joined(
        arena, &(Strings){process->argv.at + skipped, process->argv.len - skipped, 0});
    WatchedStep watched = {.started_at = process->started_at,
                           .status = process->status,
                           .console = result->console.text ? &result->console : NULL};
    vec_each (word, &words)
        if (is_script || (**word == '-' && !name_matches(*word, "-[BS]*")))
            vec_push(arena, &watched.arguments, *word);
    const char *dir = build_dir_of(arena, process, is_script ? &(Strings){0} : &words, &watched);
    if (is_script && watched.kind != CONFIGURE_AUTOCONF) {
        dir = process->dir;
        watched.kind = CONFIGURE_SCRIPT;
        watched.source_dir = path_dir(arena, path_from(arena, dir, process->argv.at[1]));
    }
    if (!dir)
        return;
    ConfigureReview review = configure_review(check, dir, &watched);
    ConfigureAdvice advice = {0};
    review_report(&review, check->report, &advice);
    advise(check->report, &advice);
}
