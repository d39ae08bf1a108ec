#!/usr/bin/env python3
"""Writes each unit of a table to a file in this folder, and their compile_commands.json.

A line of the table is a unit, and an indented line goes on with the one before. A line "== OPTIONS"
gives the options of the units after it. Blank lines, and those that start with //, are ignored.
"""

import json
import os
import sys
from pathlib import Path


def main():
    table, compiler = sys.argv[1:]
    entries, options = [], []
    for number, line in enumerate(Path(table).read_text().splitlines(), 1):
        if line.startswith("=="):
            options = line.split()[1:]
        elif line.startswith("    "):
            with open(entries[-1]["file"], "a") as unit:
                print(line[4:], file=unit)
        elif line and not line.startswith("//"):
            name = f"line-{number}.c"
            Path(name).write_text(line + "\n")
            entries.append({"directory": os.getcwd(), "file": name, "arguments": [compiler, *options, "-c", name]})
    Path("compile_commands.json").write_text(json.dumps(entries))


if __name__ == "__main__":
    main()
