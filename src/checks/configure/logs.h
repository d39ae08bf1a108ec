/* Finds and reads the logs in a build folder. Private to this folder. */
#pragma once

#include "diagnose/configure/log.h"
#include "runner/run.h"

typedef VEC(ConfigureLog) ConfigureLogs;

/* config.log in DIR, with the results in config.status. Its path is from TOP. */
ConfigureLog autoconf_log_in(Arena *arena, const char *dir, const char *top);
/* Those of the sub-packages that the step in DIR has configured, the latest first. */
ConfigureLogs autoconf_logs_below(Arena *arena, const char *dir);

ConfigureLog meson_log_in(Arena *arena, const char *dir);
/* CONSOLE is what the step has printed, or NULL. */
ConfigureLog cmake_log_in(Arena *arena, const char *dir, const char *source_dir,
                          const char *console);
/* Each search for a feature that CMake's cache shows to have failed becomes a last test of LOG. */
void add_failed_searches(Arena *arena, const char *dir, ConfigureLog *log);
/* A hand-written script has no log that we can read, but its failed compiles have been seen. */
ConfigureLog script_log_of(Arena *arena, const BuildConsole *console);
