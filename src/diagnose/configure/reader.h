/*
 * Parses config.log, the logs of CMake and Meson, and the output of any configure step. The text
 * may arrive in pieces, have any length, and be surrounded by other text.
 */
#pragma once

#include "diagnose/configure/log.h"

typedef struct ConfigureReader ConfigureReader;

/* With CONFIGURE_UNKNOWN, the kind is detected from the text. */
ConfigureReader *configure_reader_create(Arena *arena, ConfigureKind kind);
void configure_reader_add(ConfigureReader *reader, const char *text, size_t length);
ConfigureLog configure_reader_finish(ConfigureReader *reader);

/* Parses a whole TEXT at once. It may contain colour codes. */
ConfigureLog configure_log_parse(Arena *arena, ConfigureKind kind, const char *text);
