/* Collects the tests, results and error that the line readers find, within limits on memory. */
#include "diagnose/configure/reader_state.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_TEXT_LENGTH = 1 << 14, TEST_TEXT_LIMIT = 32 << 20, MAX_SWITCHES = 256 };

static void set_text(ConfigureReader *reader, Buffer *buffer, const char *text, size_t length)
{
    buffer->len = 0;
    buffer_add(reader->arena, buffer, text, length < MAX_TEXT_LENGTH ? length : MAX_TEXT_LENGTH);
}

static const char *take_text(ConfigureReader *reader, Buffer *buffer)
{
    const char *text =
        buffer->len ? str_trim(reader->test_arena, buffer_text(reader->arena, buffer)) : "";
    reader->test_bytes += buffer->len;
    buffer->len = 0;
    return text;
}

static bool is_negative(const char *answer)
{
    const size_t length = strcspn(answer, " ,;:(.");
    static const char *const words[] = {"no",     "not",     "notfound", "failed",  "unsupported",
                                        "broken", "missing", "cannot",   "unknown", "disabled"};
    array_each (word, words)
        if (length == strlen(*word) && strncasecmp(answer, *word, length) == 0)
            return true;
    return str_eq(answer, "none");
}

void add_switch(ConfigureReader *reader, FeatureSwitch result)
{
    if (!result.feature || reader->log.switches.len == MAX_SWITCHES)
        return;
    result.name = str_copy(reader->arena, result.name);
    vec_push(reader->arena, &reader->log.switches, result);
}

/*
 * "checking if have cuda support... no" means that the feature is off. "checking for cuda... no"
 * may not, because other tests may follow.
 */
static void note_verdict(ConfigureReader *reader, const ConfigureTest *test)
{
    const char *subject = str_after(test->question, "checking ");
    if (!subject || !*test->answer || !strstr(subject, "support"))
        return;
    static const char *const openings[] = {"if ", "whether ", "for ", "we ", "to "};
    array_each (opening, openings)
        subject = str_starts(subject, *opening) ? subject + strlen(*opening) : subject;
    reader->scratch_bytes += strlen(subject);
    if (!strstr(subject, "want"))
        add_switch(reader, (FeatureSwitch){feature_of_switch(reader->scratch, subject), subject,
                                           .is_on = !test->has_failed});
}

static void forget_tests(ConfigureReader *reader)
{
    arena_destroy(reader->test_arena);
    reader->test_arena = arena_create();
    reader->test_bytes = reader->log.tests_before_error = 0;
    reader->log.tests = (__typeof__(reader->log.tests)){0};
}

void end_test(ConfigureReader *reader)
{
    if (reader->output.len && !reader->answer.len) /* no exit status followed the output */
        end_command(reader, true);
    reader->sink = SINK_NONE;
    if (!reader->question.len && !reader->has_command_failed && !reader->warnings.len)
        return;
    if (reader->test_bytes > TEST_TEXT_LIMIT)
        forget_tests(reader);
    const char *answer = take_text(reader, &reader->answer);
    const bool has_failed = *answer ? is_negative(answer) : reader->has_command_failed;
    if (!has_failed)
        reader->failed_command.len = reader->failed_output.len = 0;
    const ConfigureTest test = {
        take_text(reader, &reader->question),       answer,
        take_text(reader, &reader->failed_command), take_text(reader, &reader->failed_output),
        take_text(reader, &reader->warnings),       has_failed};
    vec_push(reader->test_arena, &reader->log.tests, test);
    reader->test_bytes += sizeof test;
    reader->has_command_failed = false;
    note_verdict(reader, &test);
}

void start_test(ConfigureReader *reader, const char *question, size_t length)
{
    end_test(reader);
    set_text(reader, &reader->question, question, length);
    reader->answer.len = 0;
    if (reader->is_error_of_part)
        reader->error.len = 0;
    reader->is_error_of_part = false;
}

void set_answer(ConfigureReader *reader, const char *answer)
{
    answer += strspn(answer, " ");
    answer = str_starts(answer, "(cached) ") ? answer + strlen("(cached) ") : answer;
    if (reader->output.len)
        end_command(reader, true);
    set_text(reader, &reader->answer, answer, strlen(answer));
    reader->sink = SINK_NONE;
}

void start_command(ConfigureReader *reader, const char *command)
{
    set_text(reader, &reader->command, command, strlen(command));
    reader->output.len = 0;
    reader->sink = SINK_OUTPUT;
}

void end_command(ConfigureReader *reader, bool has_failed)
{
    Arena *arena = reader->arena;
    if (has_failed) {
        set_text(reader, &reader->failed_command, buffer_text(arena, &reader->command),
                 reader->command.len);
        set_text(reader, &reader->failed_output, buffer_text(arena, &reader->output),
                 reader->output.len);
    }
    reader->has_command_failed = has_failed;
    reader->command.len = reader->output.len = 0;
    reader->sink = SINK_NONE;
}

static void note_error_line(ConfigureReader *reader)
{
    ConfigureLog *log = &reader->log;
    if (!reader->error.len) {
        end_test(reader);
        log->tests_before_error = log->tests.len;
        log->error_range.start = reader->line_offset;
    }
    log->error_range.end = reader->offset;
}

void add_line(ConfigureReader *reader, LineSink sink, const char *line)
{
    Buffer *const texts[] = {[SINK_OUTPUT] = &reader->output,
                             [SINK_WARNING] = &reader->warnings,
                             [SINK_ERROR] = &reader->error,
                             [SINK_IGNORED_OPTIONS] = NULL};
    if (sink == SINK_ERROR)
        note_error_line(reader);
    if (sink == SINK_OUTPUT && reader->log.has_test_output)
        reader->log.test_range.end = reader->offset;
    reader->sink = sink;
    if (texts[sink] && texts[sink]->len < MAX_TEXT_LENGTH) {
        buffer_add_text(reader->arena, texts[sink], line);
        buffer_add_text(reader->arena, texts[sink], "\n");
    }
}

void set_kind(ConfigureReader *reader, ConfigureKind kind)
{
    if (reader->log.kind == CONFIGURE_UNKNOWN)
        reader->log.kind = kind;
}

void mark_log_line(ConfigureReader *reader, ConfigureKind kind)
{
    ConfigureLog *log = &reader->log;
    set_kind(reader, kind);
    if (!log->has_test_output)
        log->test_range.start = reader->line_offset;
    log->has_test_output = true;
    log->test_range.end = reader->offset;
}

void set_error_place(ConfigureReader *reader, const char *place)
{
    const size_t length = strcspn(place, ":");
    if (reader->log.error_file || !place[length])
        return;
    reader->log.error_file = str_slice(reader->arena, place, length);
    reader->log.error_line = (unsigned)strtoul(place + length + 1, NULL, 10);
}
