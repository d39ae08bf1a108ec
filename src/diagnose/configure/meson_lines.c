/* Reads Meson's output and meson-log.txt. In the log, a test's commands precede its question. */
#include "diagnose/configure/line_readers.h"

#include "base/shell.h"

/*
 * Meson does not log exit statuses, so a compiler that printed anything is assumed to have failed.
 */
static void keep_output(ConfigureReader *reader)
{
    if (reader->output.len > strspn(buffer_text(reader->arena, &reader->output), " \n"))
        end_command(reader, true);
    reader->output.len = 0;
    reader->sink = SINK_NONE;
}

static bool read_log_line(ConfigureReader *reader, const char *line)
{
    const char *command = str_after(line, "Command line:"),
               *messages = str_after(line, "Compiler stderr:");
    messages = messages ? messages : str_after(line, "Sanity check compile stderr:");
    if (messages) {
        add_line(reader, SINK_OUTPUT, messages);
    } else if (command) {
        start_command(reader, command);
        reader->sink = SINK_NONE;
    } else if (str_starts(line, "Running compile:") || str_starts(line, "Program stdout:") ||
               str_eq(line, "-----")) {
        keep_output(reader);
    } else if (!str_starts(line, "Main binary: ")) {
        return false;
    }
    mark_log_line(reader, CONFIGURE_MESON);
    return true;
}

static void add_test(ConfigureReader *reader, const char *line, const char *end, const char *answer)
{
    keep_output(reader);
    buffer_add(reader->arena, &reader->question, line, (size_t)(end - line));
    set_answer(reader, answer);
    end_test(reader);
    if (reader->log.has_test_output)
        mark_log_line(reader, CONFIGURE_MESON);
}

/* Reads "Library cuda found: NO" or 'Has header "cuda.h" : YES', but not a summary line. */
static bool read_test(ConfigureReader *reader, const char *line)
{
    const char *no = strstr(line, ": NO"), *colon = no ? no : strstr(line, ": YES");
    const bool is_test =
        colon && name_matches(line, "*found:* Has* Check* Header* Fetching* Compiler*");
    if (is_test)
        add_test(reader, line, colon, colon + strlen(": "));
    else if (name_matches(line, "Compiler?for?language*host?machine?not?found."))
        add_test(reader, line, strstr(line, " not found."), "not found");
    else
        return false;
    return true;
}

bool read_meson_line(ConfigureReader *reader, const char *line)
{
    const char *options = str_after(line, "Build Options: ");
    if (options) {
        reader->log.arguments = shell_split(reader->arena, options);
        return true;
    }
    if (str_eq(line, "The Meson build system") || str_starts(line, "Build started at 2")) {
        set_kind(reader, CONFIGURE_MESON);
        return true;
    }
    const char *error = *line != '-' ? strstr(line, "ERROR: ") : NULL;
    const bool has_place = error && error > line && strstr(line, "meson.build:");
    if (has_place || (error == line && reader->log.kind == CONFIGURE_MESON)) {
        set_kind(reader, CONFIGURE_MESON);
        keep_output(reader);
        add_line(reader, SINK_ERROR, error + strlen("ERROR: "));
        set_error_place(reader, has_place ? line : "");
    } else if (reader->log.kind != CONFIGURE_MESON) {
        return false;
    } else if (str_starts(line, "Build targets in project:")) {
        keep_output(reader);
        reader->has_command_failed = false;
        reader->log.has_finished = true;
    } else if (reader->is_in_results || str_eq(line, "User defined options")) {
        reader->is_in_results = true; /* these lines only repeat the arguments */
    } else if (reader->sink == SINK_ERROR && str_starts(line, "A full log can be found")) {
        reader->sink = SINK_NONE;
    } else {
        return read_log_line(reader, line) || read_test(reader, line);
    }
    return true;
}
