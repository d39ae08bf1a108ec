/* Finds and reads the logs that a configure step leaves in a build directory. */
#pragma once

#include "diagnose/configure/log.h"
#include "runner/run.h"

typedef VEC(ConfigureLog) ConfigureLogs;

/* Reads config.log and config.status in DIR. The path of the log is made relative to TOP. */
ConfigureLog autoconf_log_in(Arena *arena, const char *dir, const char *top);
/* Reads the logs of the sub-packages that were configured below DIR, newest first. */
ConfigureLogs autoconf_logs_below(Arena *arena, const char *dir);

ConfigureLog meson_log_in(Arena *arena, const char *dir);
/* CONSOLE is the output of cmake, or NULL if it was not kept. */
ConfigureLog cmake_log_in(Arena *arena, const char *dir, const char *source_dir,
                          const char *console);
/* Appends a failed test to LOG for each feature that CMake's cache marks as NOTFOUND. */
void add_failed_searches(Arena *arena, const char *dir, ConfigureLog *log);
/* Builds a log for a hand-written script from its output and the failed compiles that we traced. */
ConfigureLog script_log_of(Arena *arena, const BuildConsole *console);
