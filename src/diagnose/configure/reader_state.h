/* What the readers of each kind of line share. Private to them. */
#pragma once

#include "diagnose/configure/reader.h"

/* Where the lines go that mean nothing by themselves. */
typedef enum {
    SINK_NONE,
    SINK_OUTPUT,
    SINK_WARNING,
    SINK_ERROR,
    SINK_IGNORED_OPTIONS,
} LineSink;

struct ConfigureReader {
    Arena *arena;
    Arena *test_arena; /* replaced when the tests grow past the limit */
    Arena *scratch;    /* for one line */
    size_t test_bytes, scratch_bytes;
    ConfigureLog log;
    Buffer line;
    size_t line_offset, offset;
    LineSink sink;
    /* The test that is being read. */
    Buffer question, answer, failed_command, failed_output, warnings;
    Buffer command, output; /* of its latest command, whose status is not yet known */
    bool has_command_failed;
    Buffer error;
    bool is_error_of_part; /* of a sub-package, which the top configure may go on without */
    bool is_in_results;    /* past the tests, or in a block of CMake's log */
};

/* Each is given LINE without its indentation, and returns false if it does not know it. */
bool read_autoconf_line(ConfigureReader *reader, const char *line);
bool read_cmake_line(ConfigureReader *reader, const char *line);
bool read_meson_line(ConfigureReader *reader, const char *line);

/* Ends the present test, and starts one that asks the first LENGTH bytes of QUESTION. */
void start_test(ConfigureReader *reader, const char *question, size_t length);
void end_test(ConfigureReader *reader);
void set_answer(ConfigureReader *reader, const char *answer);
void start_command(ConfigureReader *reader, const char *command);
void end_command(ConfigureReader *reader, bool has_failed);
/* Adds LINE to the text that SINK stands for, as will be the lines that follow. */
void add_line(ConfigureReader *reader, LineSink sink, const char *line);

void set_kind(ConfigureReader *reader, ConfigureKind kind);
/* The present line belongs to a log file, in which the messages of tools are those of tests. */
void mark_log_line(ConfigureReader *reader, ConfigureKind kind);
/* PLACE is "FILE:LINE", and may go on. Only the first is kept. */
void set_error_place(ConfigureReader *reader, const char *place);
void add_switch(ConfigureReader *reader, FeatureSwitch result);
