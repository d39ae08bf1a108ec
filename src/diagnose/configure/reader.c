/*
 * Splits the text into lines, and offers each line to the readers for CMake, Meson and Autoconf. A
 * line that none of them recognizes continues the latest output, warning or error, or is a line of
 * a summary.
 */
#include "diagnose/configure/reader_state.h"

#include "base/shell.h"
#include "project/options.h"

#include <stdlib.h>
#include <strings.h>

enum {
    LONGEST_LINE = 1 << 16,
    LONGEST_TEXT = 1 << 14,
    LONGEST_SUMMARY_LINE = 100,
    TEST_TEXT_LIMIT = 32 << 20,
    SCRATCH_LIMIT = 1 << 16,
    MOST_SWITCHES = 256,
};

static void release(void *data)
{
    const ConfigureReader *reader = data;
    arena_destroy(reader->test_arena);
    arena_destroy(reader->scratch);
}

ConfigureReader *configure_reader_create(Arena *arena, ConfigureKind kind)
{
    ConfigureReader *reader = arena_new(arena, ConfigureReader);
    *reader = (ConfigureReader){arena, arena_create(), arena_create(), .log.kind = kind};
    arena_defer(arena, release, reader);
    return reader;
}

static void set_text(ConfigureReader *reader, Buffer *buffer, const char *text, size_t length)
{
    buffer->len = 0;
    buffer_add(reader->arena, buffer, text, length < LONGEST_TEXT ? length : LONGEST_TEXT);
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
    if (!result.feature || reader->log.switches.len == MOST_SWITCHES)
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
    if (texts[sink] && texts[sink]->len < LONGEST_TEXT) {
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

/* Reads "$ ./configure --with-cuda", as it appears in config.log and in pasted sessions. */
static bool read_invocation(ConfigureReader *reader, const char *line)
{
    line += str_starts(line, "$ ") || str_starts(line, "+ ") ? 2 : 0;
    const size_t length = strcspn(line, " ");
    const bool is_script = length >= strlen("/configure") &&
                           str_starts(line + length - strlen("/configure"), "/configure");
    if (!is_script && !str_starts(line, "cmake -") && !str_starts(line, "meson setup "))
        return false;
    if (reader->log.tests.len || str_starts(line, "cmake --build") || str_starts(line, "cmake -E"))
        return reader->sink == SINK_NONE;
    const Strings words = shell_split(reader->arena, line + length);
    reader->log.arguments = configure_arguments_joined(reader->arena, &words);
    return true;
}

/* Reads "CUDA support: no", or "  CUDA ........ yes". */
static void read_summary_line(ConfigureReader *reader, const char *line, size_t length)
{
    const char *end = length < LONGEST_SUMMARY_LINE ? strstr(line, "...") : NULL;
    end = end || length >= LONGEST_SUMMARY_LINE ? end : strchr(line, ':');
    const char *value = end ? end + strspn(end, ":. \t") : "";
    const char *word = str_slice(reader->scratch, value, strcspn(value, " ,"));
    reader->scratch_bytes += length;
    if (!setting_is_on(word) && !(*word && setting_is_off(word)))
        return;
    line += strspn(line, "- ");
    const char *label =
        str_trim(reader->scratch, str_slice(reader->scratch, line, (size_t)(end - line)));
    add_switch(reader, (FeatureSwitch){feature_of_switch(reader->scratch, label), label,
                                       .is_on = setting_is_on(word)});
}

/* A hand-written script has no fixed messages, so this looks for typical words. */
static bool read_script_line(ConfigureReader *reader, const char *line)
{
    const bool is_error = strncasecmp(line, "error", strlen("error")) == 0 ||
                          strcasestr(line, ": error:") || str_starts(line, "***");
    const bool is_absence = strcasestr(line, "not found") || strcasestr(line, "disabling") ||
                            strcasestr(line, "could not find") || strcasestr(line, "cannot find");
    if (is_error) {
        add_line(reader, SINK_ERROR, line);
    } else if (is_absence && reader->sink != SINK_ERROR) {
        start_test(reader, line, strlen(line));
        reader->has_command_failed = true;
    }
    return is_error || (is_absence && reader->sink != SINK_ERROR);
}

static void read_line(ConfigureReader *reader, const char *line, size_t length)
{
    const ConfigureKind kind = reader->log.kind;
    /* In a pasted log, the next command or the author's own text may follow an error. */
    if (reader->sink == SINK_ERROR && (str_starts(line, "$ ") || str_starts(line, "```")))
        reader->sink = SINK_NONE;
    if ((kind != CONFIGURE_MESON && read_cmake_line(reader, line)) ||
        ((kind == CONFIGURE_MESON || kind == CONFIGURE_UNKNOWN) && read_meson_line(reader, line)) ||
        (kind != CONFIGURE_MESON && read_autoconf_line(reader, line)) ||
        (kind == CONFIGURE_SCRIPT && read_script_line(reader, line)) ||
        read_invocation(reader, line))
        return;
    if (reader->sink == SINK_IGNORED_OPTIONS && *line && !strchr(line, ' '))
        vec_push(reader->arena, &reader->log.ignored_options,
                 str_format(reader->arena, "-D%s", line));
    else if (reader->sink != SINK_NONE)
        add_line(reader, reader->sink, line);
    else if (kind != CONFIGURE_UNKNOWN)
        read_summary_line(reader, line, length);
}

static void end_line(ConfigureReader *reader)
{
    const char *line = buffer_text(reader->arena, &reader->line);
    const size_t indent = strspn(line, " \t");
    read_line(reader, line + indent, reader->line.len - indent);
    ConfigureLog *log = &reader->log;
    if (!log->kind)
        log->finished_range.start = reader->offset;
    else if (log->has_finished && !log->finished_range.end && !reader->error.len)
        log->finished_range.end = reader->offset;
    reader->line.len = 0;
    reader->line_offset = reader->offset;
    if (reader->scratch_bytes > SCRATCH_LIMIT) {
        arena_destroy(reader->scratch);
        reader->scratch = arena_create();
        reader->scratch_bytes = 0;
    }
}

void configure_reader_add(ConfigureReader *reader, const char *text, size_t length)
{
    for (const char *const end = text + length; text < end;) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        const size_t size = (size_t)((line_end ? line_end : end) - text);
        if (reader->line.len + size < LONGEST_LINE)
            buffer_add(reader->arena, &reader->line, text, size);
        text += size + (line_end != NULL);
        reader->offset += size + (line_end != NULL);
        if (line_end)
            end_line(reader);
    }
}

ConfigureLog configure_reader_finish(ConfigureReader *reader)
{
    end_line(reader);
    end_test(reader);
    if (reader->error.len)
        reader->log.error = str_trim(reader->arena, buffer_text(reader->arena, &reader->error));
    else
        reader->log.error_range = (LogRange){0};
    return reader->log;
}

ConfigureLog configure_log_parse(Arena *arena, ConfigureKind kind, const char *text)
{
    ConfigureReader *reader = configure_reader_create(arena, kind);
    configure_reader_add(reader, text, strlen(text));
    return configure_reader_finish(reader);
}
