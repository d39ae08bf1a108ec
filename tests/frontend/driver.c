/*
 * Runs the front end on one compile after another, for the tests and benchmarks in this directory.
 * Each line of input is an entry of a compilation database, with "directory" and "arguments", and
 * optionally with:
 *
 *   "preprocessed"  a file with the output of -E, which the tokens are compared with
 *   "stand_in"      where the stand-in object of a clean unit is written
 *   "only_preprocess", "generation"  as in FrontEndRequest
 *
 * Each line of output has "refusal" and "difference", which are null or a text, "tokens" and the
 * CPU time in "microseconds".
 */
#include "base/cleanup.h"
#include "base/environment.h"
#include "base/file.h"
#include "source/lexer.h"
#include "source/preprocessor/preprocess.h"
#include "symbols/front_end.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    const char *expected_path, *difference;
    size_t token_count;
} Comparison;

/* Returns the tokens of the output of -E, without its pragmas and line markers. */
static Tokens expected_tokens(Comparison *comparison, unsigned lexer_mode)
{
    Error error;
    Tokens tokens = {0};
    const char *text = file_read_text(comparison->arena, comparison->expected_path, &error);
    tokenize(comparison->arena, text ? text : "", text ? strlen(text) : 0, lexer_mode, &tokens);
    size_t kept = 0;
    bool is_directive = false;
    vec_each (token, &tokens) {
        if (token->flags & TOKEN_STARTS_LINE)
            is_directive = token->atom == '#';
        if (!is_directive)
            tokens.at[kept++] = *token;
    }
    tokens.len = kept;
    vec_push(comparison->arena, &tokens, (Token){0});
    return tokens;
}

/* The front end expands __DATE__ and __TIME__ to constants, so those match any value. */
static bool are_equal(const Token *ours, const Token *theirs)
{
    const char *text = token_text(ours);
    return ours->atom == theirs->atom ||
           (atom_length(ours->atom) == atom_length(theirs->atom) &&
            (strstr(text, "Jan  1 1970") || strstr(text, "00:00:00")));
}

static void compare(void *data, const Preprocessed *unit, const Dialect *dialect)
{
    Comparison *comparison = data;
    comparison->token_count = unit->tokens.len;
    if (!comparison->expected_path)
        return;
    const Token *theirs = expected_tokens(comparison, dialect->lexer_mode).at,
                *ours = unit->tokens.at;
    for (; ours->kind && (ours->kind == TOKEN_PRAGMA || are_equal(ours, theirs)); ours++)
        theirs += ours->kind != TOKEN_PRAGMA;
    if (ours->kind || theirs->kind)
        comparison->difference =
            str_format(comparison->arena, "%s:%u: `%s` in place of `%s` (line %u of -E)",
                       included_path(comparison->arena, &unit->files.at[ours->file]), ours->line,
                       token_text(ours), token_text(theirs), theirs->line);
}

static json_int_t cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static json_t *text_or_null(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    return value ? value : json_string("a text that is not UTF-8");
}

static json_t *answer(FrontEnd *front_end, ExecContext setting, const json_t *entry)
{
    Strings argv = {0};
    size_t index;
    const json_t *word;
    json_array_foreach (json_object_get(entry, "arguments"), index, word)
        vec_push(setting.arena, &argv, json_string_value(word));
    setting.dir = json_string_value(json_object_get(entry, "directory"));
    const char *stand_in = json_string_value(json_object_get(entry, "stand_in"));
    Comparison comparison = {
        setting.arena, .expected_path = json_string_value(json_object_get(entry, "preprocessed"))};
    const FrontEndRequest request = {
        (unsigned long)json_integer_value(json_object_get(entry, "generation")), true,
        json_is_true(json_object_get(entry, "only_preprocess")), compare, &comparison};
    const json_int_t start = cpu_microseconds();
    const CommandLine line = command_parse(setting.arena, &argv, setting.dir);
    const FrontEndResult result = line.sources.len == 1
                                      ? front_end_check(front_end, &setting, &line, &request)
                                      : (FrontEndResult){.refusal = "not one source"};
    Error error;
    if (stand_in && !result.refusal) {
        unlink(stand_in);
        if (!stand_in_write(stand_in, &result.stand_in, &error))
            die(error.text);
    }
    return json_pack("{so so sI sI}", "refusal", text_or_null(result.refusal), "difference",
                     text_or_null(comparison.difference), "tokens",
                     (json_int_t)comparison.token_count, "microseconds",
                     cpu_microseconds() - start);
}

int main(void)
{
    enum { TIMEOUT_SECONDS = 60 };
    Arena *arena = arena_create();
    Context context = {arena, cleanup_start(), sandbox_of_private_view(arena), .jobs = 1,
                       .timeout_seconds = TIMEOUT_SECONDS};
    Error error;
    const char *scratch = context_scratch(&context, "front-end", &error);
    if (!scratch)
        die(error.text);
    FrontEnd *front_end = front_end_create(arena, scratch);
    const Strings environment = environment_current(arena);
    char *text = NULL;
    for (size_t room = 0; getline(&text, &room, stdin) > 0;) {
        Arena *own = arena_create();
        json_t *entry = json_loads(text, 0, NULL);
        if (!entry)
            die("a line of input is not JSON");
        json_t *reply =
            answer(front_end, (ExecContext){&context, own, .environment = environment}, entry);
        json_dumpf(reply, stdout, 0);
        puts("");
        fflush(stdout);
        json_decref(reply);
        json_decref(entry);
        arena_destroy(own);
    }
    free(text);
    arena_destroy(arena);
    return 0;
}
