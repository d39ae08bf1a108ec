/* Reads CMake's output and its logs: CMakeError.log, or CMakeConfigureLog.yaml since CMake 3.26. */
#include "diagnose/configure/line_readers.h"

static bool is_heading_of_failure(const char *line)
{
    const size_t length = strlen(line);
    return length > strlen("failed") &&
           ((line[length - 1] == ':' && strstr(line, " failed ") && str_ends(line, "output:")) ||
            (line[length - 1] == '.' && str_starts(line, "Compiling the ") &&
             str_ends(line, "\" failed.")));
}

static void start_logged_test(ConfigureReader *reader, const char *question, size_t length)
{
    start_test(reader, question, length);
    start_command(reader, "");
    mark_log_line(reader, CONFIGURE_CMAKE);
    reader->is_in_results = true;
}

/*
 * Reads a line of CMakeConfigureLog.yaml. An event has the test's question as the first item under
 * "checks:", and then the test's output and exit status.
 */
static bool read_event_line(ConfigureReader *reader, const char *line)
{
    const char *status = str_after(line, "exitCode: ");
    if (str_starts(line, "kind: \"") && strstr(line, "-v1\"")) {
        start_logged_test(reader, "", 0);
        reader->sink = SINK_NONE;
    } else if (!reader->is_in_results || reader->log.kind != CONFIGURE_CMAKE) {
        return false;
    } else if (status) {
        end_command(reader, *status != '0');
    } else if (str_eq(line, "checks:") || str_eq(line, "stdout: |")) {
        start_command(reader, *line == 'c' ? line : "");
    } else if (reader->command.len && str_starts(line, "- \"")) {
        start_logged_test(reader, line + strlen("- \""), strlen(line) - strlen("- \"\""));
        reader->sink = SINK_NONE;
    } else if (reader->sink == SINK_OUTPUT) {
        add_line(reader, SINK_OUTPUT, line);
    }
    mark_log_line(reader, CONFIGURE_CMAKE);
    return true;
}

/* TEXT follows "-- ". Returns false for a line that may be part of a summary. */
static bool read_status(ConfigureReader *reader, const char *text)
{
    const char *dash = strstr(text, " - "), *found = str_after(text, "Found ");
    const bool is_package_absent = str_starts(text, "Could NOT find ") ||
                                   str_starts(text, "Package '") ||
                                   str_starts(text, "No package '");
    reader->sink = SINK_NONE;
    if (str_starts(text, "Build files have been written")) {
        reader->log.has_finished = true;
    } else if (is_package_absent || found) {
        start_test(reader, text, found ? strcspn(text, ":") : strlen(text));
        reader->has_command_failed = is_package_absent;
    } else if (dash) {
        start_test(reader, text, (size_t)(dash - text));
        set_answer(reader, dash + strlen(" - "));
    } else if (!strstr(text, " compiler identification is ")) {
        return false;
    }
    set_kind(reader, CONFIGURE_CMAKE);
    return true;
}

static void read_error_heading(ConfigureReader *reader, const char *rest)
{
    set_kind(reader, CONFIGURE_CMAKE);
    const char *place = str_after(rest, " at ");
    const char *text = strstr(rest, ": "); /* for a log that has lost its line breaks */
    add_line(reader, SINK_ERROR, text ? text + strspn(text, ": ") : "");
    if (place && *place != '/')
        set_error_place(reader, place);
}

/* A pasted log may start below the line "CMake Error". */
static bool is_error_without_heading(const char *line)
{
    return str_starts(line, "Could NOT find ") ||
           str_starts(line, "Could not find a package configuration file provided by");
}

bool read_cmake_line(ConfigureReader *reader, const char *line)
{
    if (reader->sink != SINK_ERROR && *line >= 'A' && *line <= 'Z' && is_heading_of_failure(line)) {
        const char *failed = strstr(line, " failed");
        start_logged_test(reader, line, (size_t)(failed - line));
        return true;
    }
    if (read_event_line(reader, line))
        return true;
    if (str_starts(line, "-- "))
        return read_status(reader, line + strlen("-- ") + strspn(line + strlen("-- "), " "));
    if (str_starts(line, "CMake Error")) {
        read_error_heading(reader, line + strlen("CMake Error"));
        return true;
    }
    if (str_starts(line, "CMake Warning"))
        set_kind(reader, CONFIGURE_CMAKE);
    if (reader->log.kind == CONFIGURE_UNKNOWN && is_error_without_heading(line)) {
        set_kind(reader, CONFIGURE_CMAKE);
        add_line(reader, SINK_ERROR, line);
        return true;
    }
    if (reader->log.kind != CONFIGURE_CMAKE)
        return false;
    if (str_starts(line, "CMake Warning") || str_starts(line, "CMake Deprecation") ||
        str_starts(line, "Call Stack (")) {
        reader->sink = SINK_NONE;
    } else if (str_starts(line, "Manually-specified variables were not used")) {
        reader->sink = SINK_IGNORED_OPTIONS;
    } else if (reader->sink == SINK_NONE && str_starts(line, "By not providing \"Find")) {
        const char *name = line + strlen("By not providing \"Find");
        const char *question =
            str_format(reader->scratch, "Could NOT find %.*s", (int)strcspn(name, "."), name);
        reader->scratch_bytes += strlen(line);
        start_test(reader, question, strlen(question));
        reader->has_command_failed = true;
    } else {
        return false;
    }
    return true;
}
