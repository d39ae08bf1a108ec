#!/usr/bin/env python3
"""usage: generate.py make|automake|cmake|meson SEED FOLDER

Writes a small random project: a program, a library, and a header that the build makes.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Project:
    library: list[str]
    program: list[str]
    is_shared: bool
    flags: str


def write_units(folder: Path, dice: random.Random) -> list[str]:
    """Each unit calls some of those before it. The last has main()."""
    count, names = dice.randint(3, 5), []
    for i in range(count):
        callees = [f"step{j}" for j in range(i) if j == i - 1 or dice.random() < 0.4]
        names.append(f"unit{i}.c")
        lines = ['#include "made.h"', *(f"int {name}(void);" for name in callees),
                 "static int twice(int value) { return 2 * value; }",
                 f"int {'main' if i == count - 1 else f'step{i}'}(void)",
                 "{", f"    return twice(START){''.join(f' + {name}()' for name in callees)};", "}"]
        (folder / names[-1]).write_text("\n".join(lines) + "\n")
    (folder / "made.in").write_text("#define START 0\n")
    return names


def make(project: Project) -> dict[str, str]:
    library, command = ("libsteps.so", "$(CC) -shared $^ -o $@") if project.is_shared else ("libsteps.a", "ar rc $@ $^")
    return {"Makefile": f"""CFLAGS = -fPIC {project.flags}
LIBRARY = {" ".join(project.library)}
PROGRAM = {" ".join(project.program)}
app: $(PROGRAM:.c=.o) {library}
\t$(CC) $^ -Wl,-rpath,$(CURDIR) -o $@
{library}: $(LIBRARY:.c=.o)
\t{command}
$(LIBRARY:.c=.o) $(PROGRAM:.c=.o): %.o: %.c made.h
\t$(CC) $(CFLAGS) -c $<
made.h: made.in
\tcp $< $@
clean:
\trm -f *.o {library} app made.h
"""}


def automake(project: Project) -> dict[str, str]:
    return {"configure.ac": f"""AC_INIT([steps], [1])
AM_INIT_AUTOMAKE([foreign])
CFLAGS='{project.flags}'
AC_PROG_CC
LT_INIT
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""", "Makefile.am": f"""{"lib" if project.is_shared else "noinst"}_LTLIBRARIES = libsteps.la
libsteps_la_SOURCES = {" ".join(project.library)}
bin_PROGRAMS = app
app_SOURCES = {" ".join(project.program)}
app_LDADD = libsteps.la
BUILT_SOURCES = made.h
CLEANFILES = made.h
made.h: made.in
\tcp $< $@
"""}


def cmake(project: Project) -> dict[str, str]:
    return {"CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.18)
project(steps C)
add_compile_options({project.flags})
include_directories(${{CMAKE_BINARY_DIR}})
add_custom_command(OUTPUT made.h COMMAND cp ${{CMAKE_SOURCE_DIR}}/made.in made.h)
add_library(steps {"SHARED" if project.is_shared else "STATIC"} made.h {" ".join(project.library)})
add_executable(app {" ".join(project.program)})
target_link_libraries(app steps)
"""}


def meson(project: Project) -> dict[str, str]:
    return {"meson.build": f"""project('steps', 'c')
add_project_arguments({project.flags.split()}, language: 'c')
made = custom_target('made', input: 'made.in', output: 'made.h', command: ['cp', '@INPUT@', '@OUTPUT@'])
steps = {"shared" if project.is_shared else "static"}_library('steps', made, {project.library})
executable('app', made, {project.program}, link_with: steps)
"""}


def main(system: str, seed: str, name: str) -> None:
    dice, folder = random.Random(system + seed), Path(name)
    folder.mkdir()
    units = write_units(folder, dice)
    split = dice.randrange(1, len(units))
    flags = dice.choice(["-O2 -g", "-O3", "-O0 -g", "-O2 -Wall -Werror", "-Os -fno-common"])
    project = Project(units[:split], units[split:], dice.random() < 0.5, flags)
    for file, text in {"make": make, "automake": automake, "cmake": cmake, "meson": meson}[system](project).items():
        (folder / file).write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
