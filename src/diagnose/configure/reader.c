/*
 * Splits the text into lines, and offers each line to the readers for CMake, Meson and Autoconf. A
 * line that none of them recognizes continues the latest output, warning or error, or is a line of
 * a summary.
 */
#include "diagnose/configure/reader.h"

#include "base/escape.h"
#include "base/shell.h"
#include "diagnose/configure/line_readers.h"
#include "project/options.h"

#include <strings.h>

enum {
    MAX_LINE_LENGTH = 1 << 16,
    MAX_SUMMARY_LINE_LENGTH = 100,
    SCRATCH_LIMIT = 1 << 16,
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
    const char *end = length < MAX_SUMMARY_LINE_LENGTH ? strstr(line, "...") : NULL;
    end = end || length >= MAX_SUMMARY_LINE_LENGTH ? end : strchr(line, ':');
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
        if (reader->line.len + size < MAX_LINE_LENGTH)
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
    const char *plain = without_colour(arena, text);
    configure_reader_add(reader, plain, strlen(plain));
    return configure_reader_finish(reader);
}
