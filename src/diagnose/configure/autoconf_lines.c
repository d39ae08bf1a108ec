/* Reads the lines of config.log, and the lines that an Autoconf script prints. */
#include "diagnose/configure/line_readers.h"

static void read_ignored_options(ConfigureReader *reader, const char *list)
{
    const Strings options = str_split(reader->arena, list, ", ");
    vec_each (option, &options)
        strings_add_once(reader->arena, &reader->log.ignored_options, *option);
}

/* Reads a warning or an error. TEXT follows "configure: " or "configure:123: ". */
static bool read_message(ConfigureReader *reader, const char *text)
{
    const char *warning = str_after(text, "WARNING: "), *error = str_after(text, "error: ");
    const char *ignored = warning ? str_after(warning, "unrecognized options: ") : NULL;
    reader->sink = SINK_NONE;
    if (ignored)
        read_ignored_options(reader, ignored);
    else if (warning)
        add_line(reader, SINK_WARNING, warning);
    else if (error && !str_starts(error, "in `") && !str_starts(error, "in '"))
        add_line(reader, SINK_ERROR, error);
    else if (strstr(text, "*failed* for"))
        reader->is_error_of_part = true;
    if (error)
        reader->is_error_of_part = false;
    return warning || error;
}

static void read_question(ConfigureReader *reader, const char *line, size_t length)
{
    start_test(reader, line, length);
    reader->log.has_components |= strstr(line, "MCA component") != NULL;
}

static void read_log_entry(ConfigureReader *reader, const char *text)
{
    const char *result = str_after(text, "result: "), *status = str_after(text, "$? = ");
    mark_log_line(reader, CONFIGURE_AUTOCONF);
    reader->is_in_results = false;
    if (status && *status != '0' && reader->answer.len) {
        /* The previous test has its answer, so this command belongs to a test with no question. */
        reader->has_command_failed = false;
        end_test(reader);
    }
    if (status) {
        end_command(reader, *status != '0');
    } else if (result) {
        set_answer(reader, result);
    } else if (str_starts(text, "checking ")) {
        read_question(reader, text, strlen(text));
        start_command(reader, "");
    } else if (!read_message(reader, text)) {
        start_command(reader, text);
    }
}

static bool read_configure_line(ConfigureReader *reader, const char *rest)
{
    const size_t digits = strspn(rest, "0123456789");
    const char *status = str_after(rest, " exit ");
    if (digits && str_starts(rest + digits, ": ")) {
        read_log_entry(reader, rest + digits + strlen(": "));
    } else if (status) {
        mark_log_line(reader, CONFIGURE_AUTOCONF);
        reader->log.has_finished = *status == '0';
        reader->sink = SINK_NONE;
    } else if (*rest == ' ') {
        set_kind(reader, CONFIGURE_AUTOCONF);
        read_message(reader, rest + 1);
    }
    return digits || *rest == ' ';
}

/*
 * Reads a variable or a #define from the end of config.log. A conditional has the variables
 * NAME_TRUE and NAME_FALSE, and the one that does not hold is '#'. If configure did not reach the
 * conditional, both are empty.
 */
static void read_result(ConfigureReader *reader, const char *line)
{
    Arena *scratch = reader->scratch;
    const char *defined = str_after(line, "#define ");
    const char *start = defined ? defined : line, *end = start + strcspn(start, " =");
    const char *name = str_slice(scratch, start, (size_t)(end - start));
    const bool is_off = str_ends(name, "_TRUE"), is_on = str_ends(name, "_FALSE");
    reader->scratch_bytes += strlen(line);
    if (defined && str_starts(name, "HAVE_LIB") && !feature_of_switch(scratch, name)) {
        const char *library =
            strings_join(scratch, (Strings[]){text_words(scratch, name + strlen("HAVE_LIB"))}, "-");
        add_switch(reader, (FeatureSwitch){feature_of_library(library), name, true, true});
    } else if (defined) {
        add_switch(reader, (FeatureSwitch){feature_of_switch(scratch, name), name,
                                           .is_on = !str_eq(end, " 0")});
    } else if ((is_off || is_on) && str_eq(end, "='#'")) {
        name = str_slice(scratch, name, (size_t)(strrchr(name, '_') - name));
        add_switch(reader, (FeatureSwitch){feature_of_switch(scratch, name), name, .is_on = is_on});
    } else if (strstr(end, "-l") && !str_starts(name, "ac_cv_")) {
        const Strings words = str_split(scratch, end, "=' ");
        vec_each (word, &words)
            if (str_starts(*word, "-l"))
                add_switch(reader,
                           (FeatureSwitch){feature_of_library(*word + 2), name, true, true});
    }
}

static bool read_check(ConfigureReader *reader, const char *line)
{
    const char *dots = strstr(line, "...");
    if (!dots)
        return false;
    const char *answer = dots + strspn(dots, ". "), *message = strstr(answer, "configure: ");
    set_kind(reader, CONFIGURE_AUTOCONF);
    read_question(reader, line, (size_t)(dots - line));
    set_answer(reader, message ? "" : answer);
    if (message)
        read_message(reader, message + strlen("configure: "));
    return true;
}

bool read_autoconf_line(ConfigureReader *reader, const char *line)
{
    const char *rest = *line == 'c' ? str_after(line, "configure:") : NULL;
    const bool is_message = reader->sink == SINK_WARNING || reader->sink == SINK_ERROR;
    if (rest)
        return read_configure_line(reader, rest);
    if ((*line | ' ') == 'c' && str_starts(line + 1, "hecking ") && reader->sink != SINK_OUTPUT)
        return read_check(reader, line);
    if (reader->log.kind != CONFIGURE_AUTOCONF)
        return false;
    if (str_starts(line, "config.status:") || str_starts(line, "## ")) {
        reader->log.has_finished |= str_starts(line, "config.status: creating");
        reader->is_in_results = *line == '#';
        reader->output.len = 0;
        reader->sink = SINK_NONE;
    } else if (is_message && (!*line || str_starts(line, "See ") || str_starts(line, "make"))) {
        reader->sink = SINK_NONE;
    } else if (reader->is_in_results) {
        read_result(reader, line);
    } else if (reader->question.len && !reader->answer.len && str_among(line, "yes no")) {
        set_answer(reader, line);
    } else {
        return false;
    }
    return true;
}
