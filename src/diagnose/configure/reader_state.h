/*
 * The state of a ConfigureReader, and the operations with which the line readers build the
 * ConfigureLog. Private to the reader.
 */
#pragma once

#include "diagnose/configure/log.h"

/* Where the lines go that no reader recognizes. */
typedef enum {
    SINK_NONE,
    SINK_OUTPUT,
    SINK_WARNING,
    SINK_ERROR,
    SINK_IGNORED_OPTIONS,
} LineSink;

typedef struct ConfigureReader {
    Arena *arena;
    Arena *test_arena; /* replaced when the tests grow past the limit */
    Arena *scratch;    /* for temporary strings; replaced between lines when it grows */
    size_t test_bytes, scratch_bytes;
    ConfigureLog log;
    Buffer line;
    size_t line_offset, offset;
    LineSink sink;
    /* The test that is being read. */
    Buffer question, answer, failed_command, failed_output, warnings;
    Buffer command, output; /* its latest command, whose exit status is not yet known */
    bool has_command_failed;
    Buffer error;
    bool is_error_of_part; /* the error is a sub-package's, which the top configure may survive */
    bool is_in_results;    /* after the tests, or inside an event of CMake's log */
} ConfigureReader;

/* Ends the current test, and starts one whose question is the first LENGTH bytes of QUESTION. */
void start_test(ConfigureReader *reader, const char *question, size_t length);
void end_test(ConfigureReader *reader);
void set_answer(ConfigureReader *reader, const char *answer);
void start_command(ConfigureReader *reader, const char *command);
void end_command(ConfigureReader *reader, bool has_failed);
/* Appends LINE to the text of SINK, and sends the following unrecognized lines there too. */
void add_line(ConfigureReader *reader, LineSink sink, const char *line);

/* Sets the kind of the configure step, unless it is already known. */
void set_kind(ConfigureReader *reader, ConfigureKind kind);
/* Records that the current line is from a log file, in which tools' errors belong to tests. */
void mark_log_line(ConfigureReader *reader, ConfigureKind kind);
/* PLACE starts with "FILE:LINE". Only the first place is kept. */
void set_error_place(ConfigureReader *reader, const char *place);
void add_switch(ConfigureReader *reader, FeatureSwitch result);
