/* The readers for the lines of each build system, which are in *_lines.c. */
#pragma once

#include "diagnose/configure/reader_state.h"

/* Each takes LINE without its indentation, and returns false if it does not recognize it. */
bool read_autoconf_line(ConfigureReader *reader, const char *line);
bool read_cmake_line(ConfigureReader *reader, const char *line);
bool read_meson_line(ConfigureReader *reader, const char *line);
