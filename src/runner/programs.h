/* Recognizes the programs that a build starts. ARGV is as the kernel sees it: "sh ./configure". */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <sys/types.h>

bool program_is_shell(const char *program);
/* Returns true for make and ninja. */
bool program_is_build_tool(const Strings *argv);
bool program_is_ninja(const Strings *argv);
/* Returns true for a configure script, and for CMake or Meson setting up a build directory. */
bool program_configures(const Strings *argv);
/* Returns true if it archives, copies or strips objects, which also works on stand-ins. */
bool program_copies_objects(const Strings *argv);
/* Returns true for Meson's helper that lists a library's exports to detect changes in them. */
bool program_extracts_symbols(const Strings *argv);
/* Returns true if it hands its work to a server or to another machine. */
bool program_is_client(const Strings *argv);

/*
 * Returns true if the program that the stopped process PID is about to run uses ptrace itself,
 * which fails under our tracer. ANSWERS caches the result for each executable, in ARENA.
 */
bool program_needs_ptrace(Arena *arena, Map *answers, pid_t pid, const Strings *argv);
