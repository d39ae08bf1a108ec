#!/usr/bin/env python3
"""Compares the front end with the compiler on every C unit of a build.

For each unit that the front end calls clean, the compiler must accept it, the tokens must equal
those of -E, the stand-in must define what nm says that the object defines, with the same binding
and visibility, and it must refer to all that the object refers to. The exit status is 1 if any
unit differs. A database comes from CMake, Meson or Bear, and its build must have run.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corpus import FrontEnd, read_units, without_place

DEFINED_BY_THE_LINKER = {"_GLOBAL_OFFSET_TABLE_"}
ADDED_FOR_EXCEPTIONS = {"DW.ref.__gcc_personality_v0"}
KINDS = {"T": "function", "W": "weak", "V": "weak", "C": "common", "U": "undefined", "w": "weak undefined",
         "v": "weak undefined"}


def lines_of(*command):
    return [line.split() for line in subprocess.check_output(command, text=True).splitlines()]


def symbols_of(path):
    """From each global name to its kind, visibility and whether it is thread-local."""
    details = {row[7]: (row[5].replace("INTERNAL", "HIDDEN"), row[3] == "TLS")
               for row in lines_of("readelf", "-sW", path) if len(row) == 8 and row[4] != "LOCAL"}
    return {row[0]: (KINDS.get(row[1], "data"), *details[row[0]])
            for row in lines_of("nm", "--quiet", "-gP", path)
            if row[0] not in DEFINED_BY_THE_LINKER | ADDED_FOR_EXCEPTIONS}


def symbol_differences(ours, theirs):
    defined = {name for name, symbol in ours.items() if "undefined" not in symbol[0]}
    return [f"{name} is {ours.get(name)}, and in the object {theirs.get(name)}"
            for name in sorted(defined | set(theirs)) if ours.get(name) != theirs.get(name)]


def compiler_output(unit, path, *action):
    """False if the compiler refuses the unit."""
    return path.exists() or unit.run(*action, "-o", str(path)).returncode == 0


def compare(front_end, unit, work):
    """The reason to ask the compiler or None, and the differences."""
    stem = work / hashlib.sha1(repr(unit).encode()).hexdigest()
    expanded, stand_in = stem.with_suffix(".i"), stem.with_suffix(".stand-in")
    is_preprocessed = compiler_output(unit, expanded, "-E", "-P")
    reply = front_end.check(unit, stand_in=str(stand_in), preprocessed=str(expanded) if is_preprocessed else None)
    differences = [reply["difference"]] if reply["difference"] else []
    if reply["refusal"]:
        return reply["refusal"], differences
    built = Path(unit.directory, unit.output)
    built = built if built.suffix == ".o" and built.is_file() else stem.with_suffix(".o")
    if not compiler_output(unit, built, "-c"):
        return None, ["the compiler refuses it"]
    return None, differences + symbol_differences(symbols_of(stand_in), symbols_of(built))


def compare_all(program, units, work):
    front_end = FrontEnd(program)
    return [(unit, *compare(front_end, unit, work)) for unit in units]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", help="the program that tests/frontend/driver.c makes")
    parser.add_argument("databases", nargs="+", metavar="compile_commands.json")
    parser.add_argument("--compiler", help="in place of the build's own")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, help="a folder that keeps the compiler's output for the next run")
    parser.add_argument("--least-clean", type=float, default=0, help="percent of the units")
    parser.add_argument("--verbose", action="store_true", help="say why each unit goes to the compiler")
    options = parser.parse_args()
    units = read_units(options.databases, options.compiler)
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(options.jobs) as pool:
        work = (options.keep or Path(temporary)).resolve()
        shares = [units[first::options.jobs] for first in range(options.jobs)]
        results = sum(pool.map(lambda share: compare_all(options.driver, share, work), shares), [])
    for unit, refusal, differences in results:
        for text in differences + ([refusal] if refusal and options.verbose else []):
            print(f"{unit.path}: {text}")
    refusals = Counter(without_place(refusal) for _, refusal, _ in results if refusal)
    for reason, count in refusals.most_common():
        print(f"{count:6} to the compiler: {reason}")
    clean, differing = len(units) - sum(refusals.values()), sum(bool(result[2]) for result in results)
    print(f"{len(units)} units, {clean} clean, {differing} differ")
    return 1 if differing or not units or 100 * clean < options.least_clean * len(units) else 0


if __name__ == "__main__":
    sys.exit(main())
