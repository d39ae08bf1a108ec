/*
 * Reads config.log, CMake's and Meson's logs, and what any configure step prints. The text may come
 * piece by piece, have any length, and have other text around it.
 */
#pragma once

#include "diagnose/configure/log.h"

typedef struct ConfigureReader ConfigureReader;

/* With CONFIGURE_UNKNOWN, the text shows the kind. */
ConfigureReader *configure_reader_create(Arena *arena, ConfigureKind kind);
void configure_reader_add(ConfigureReader *reader, const char *text, size_t length);
ConfigureLog configure_reader_finish(ConfigureReader *reader);

/* The same for a whole TEXT. */
ConfigureLog configure_log_parse(Arena *arena, ConfigureKind kind, const char *text);
