/* What kind of program a build has started. ARGV is as the kernel has it: "sh ./configure". */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <sys/types.h>

bool program_is_shell(const char *program);
/* make or ninja. */
bool program_is_build_tool(const Strings *argv);
bool program_is_ninja(const Strings *argv);
/* A configure script, or CMake or Meson setting up a build folder. */
bool program_configures(const Strings *argv);
/* It archives, copies or strips objects, and does the same whatever code is in them. */
bool program_copies_objects(const Strings *argv);
/* Meson's helper that lists what a library exports, only to tell whether that has changed. */
bool program_extracts_symbols(const Strings *argv);
/* It has a server, or another machine, do its work. */
bool program_is_client(const Strings *argv);

/*
 * Whether the program that the stopped process PID is about to run will itself use ptrace, which a
 * process that has a tracer cannot. ANSWERS remembers that for each file, in ARENA.
 */
bool program_needs_ptrace(Arena *arena, Map *answers, pid_t pid, const Strings *argv);
