#!/usr/bin/env python3
"""Compares `cuda-probe predict` with the real build of a tree, before and after random edits.

A copy of TREE is configured, predicted and built. Each kind of edit is then made to one source in
turn, and predicted twice: in the built folder, and after `clean`. The real build says what is right.
Exits with 0 if every answer is right, 1 if one is not, and 77 if the tree does not build here.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MARKERS = {"automake": "Makefile.am", "meson": "meson.build", "cmake": "CMakeLists.txt",
           "configure": "configure", "make": "."}
SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".cu"}


@dataclass
class Unit:
    source: Path
    defined: set[str]
    needed: set[str]


@dataclass
class Edit:
    kind: str
    source: Path
    text: str | None  # None removes the file


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, errors="replace", check=False)


def configure(system: str, source: Path, arguments: list[str]) -> Path:
    """Returns the folder to build in."""
    folder = source.with_name("build") if system in ("cmake", "meson") else source
    commands = {"automake": [["autoreconf", "--force", "--install"], ["./configure", *arguments]],
                "configure": [["./configure", *arguments]],
                "cmake": [["cmake", "-S", ".", "-B", str(folder), *arguments]],
                "meson": [["meson", "setup", str(folder), *arguments]], "make": []}
    for command in commands[system]:
        run(command, source).check_returncode()
    return folder


def build(folder: Path, *goals: str) -> subprocess.CompletedProcess[str]:
    return run(["ninja" if (folder / "build.ninja").exists() else "make", "-j1", *goals], folder)


def read_units(sources: list[Path], folder: Path) -> list[Unit]:
    """An object names its source, though not that source's folder."""
    units = {}
    for made in sorted(folder.rglob("*.o")):
        rows = [line.split()[:2] for line in run(["nm", "-aP", str(made)], folder).stdout.splitlines()]
        files, defined, needed = ({row[0] for row in rows if row[1:] == [kind]} for kind in "aTU")
        names = {Path(name).name for name in files}
        matches = [path for path in sources if path.name in names]
        if len(matches) == 1:
            units[matches[0]] = Unit(matches[0], defined, needed)
    return list(units.values())


def choose_edits(units: list[Unit], dice: random.Random) -> Iterator[Edit]:
    def added(kind: str, unit: Unit, before: str = "", after: str = "") -> Edit:
        return Edit(kind, unit.source, f"{before}\n{unit.source.read_text('latin-1')}\n{after}\n")

    def call_where(condition: str) -> str:
        return ("int planted_absent(void); static int planted_test(void) { return %s; }\n"
                "__attribute__((constructor)) static void planted(void)"
                " { if (planted_test()) planted_absent(); }" % condition)

    needed = set().union(*(unit.needed for unit in units))
    used = [(unit, name) for unit in units for name in sorted(unit.defined & needed)]
    if plain := [(unit, name) for unit, name in used if not name.startswith("_Z")]:
        unit, name = dice.choice(plain)
        yield added("a definition is renamed", unit, before=f"#define {name} {name}_renamed")
    if used:
        yield added("a name is defined twice", dice.choice(units),
                    after='__asm__(".globl {0}\\n{0}:");'.format(dice.choice(used)[1]))
    yield added("a call has no definition", dice.choice(units), after=call_where("1"))
    yield added("such a call is dead code", dice.choice(units), after=call_where("0"))
    yield added("a header is missing", dice.choice(units), before="#include <planted/absent.h>")
    yield added("it fails when optimized", dice.choice(units), after="#ifdef __OPTIMIZE__\n#error\n#endif")
    yield Edit("a source is missing", dice.choice(units).source, None)
    source = dice.choice(units).source
    text = source.read_text("latin-1")
    if names := list(re.finditer(r"\b[a-z]\w*(?=[;,)(])", text)):
        end = dice.choice(names).end()
        yield Edit("a name is misspelled", source, f"{text[:end]}x{text[end:]}")


@contextmanager
def edited(edit: Edit) -> Iterator[None]:
    original = edit.source.read_bytes()
    edit.source.unlink()
    if edit.text is not None:
        edit.source.write_text(edit.text, "latin-1")
    yield
    edit.source.write_bytes(original)


def predict(folder: Path) -> str:
    """An error that shows only at load time says nothing against the build."""
    done = run([os.environ.get("CUDA_PROBE", "cuda-probe"), "predict", "--format=json"], folder)
    if done.returncode not in (0, 1):
        return f"undecided: {done.stderr or json.loads(done.stdout)['unchecked']}"
    findings = json.loads(done.stdout)["findings"]
    stops = any(each["severity"] == "error" and each["fails_at"] == "build" for each in findings)
    return "fails" if stops else "builds"


def compare(title: str, predicted: str, real: str) -> bool:
    print(f"right: {title}: {real}" if predicted == real else f"WRONG: {title}: {real}, not {predicted}",
          flush=True)
    return predicted == real


def trial(source: Path, system: str, arguments: list[str], dice: random.Random) -> bool:
    sources = [path for path in source.rglob("*") if path.suffix in SOURCE_SUFFIXES and not path.is_symlink()]
    folder = configure(system, source, arguments)
    predicted = predict(folder)
    build(folder).check_returncode()
    results = [compare("as it is", predicted, "builds")]
    units = read_units(sources, folder)
    truths = []
    for edit in choose_edits(units, dice) if units else []:
        title = f"{edit.kind} in {edit.source.relative_to(source)}"
        with edited(edit):
            predicted = predict(folder)
            real = "fails" if build(folder).returncode else "builds"
        build(folder).check_returncode()
        results.append(compare(f"{title}, once built", predicted, real))
        truths.append((title, edit))
    for title, edit in truths:
        build(folder, "clean")
        with edited(edit):
            predicted = predict(folder)
            results.append(compare(title, predicted, "fails" if build(folder).returncode else "builds"))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--system", choices=MARKERS)
    parser.add_argument("tree", type=Path)
    parser.add_argument("arguments", nargs="*", help="for configure, after --")
    options = parser.parse_args()
    system = options.system or next(name for name, file in MARKERS.items() if (options.tree / file).exists())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        source = Path(shutil.copytree(options.tree, f"{scratch}/source", symlinks=True))
        try:
            return 0 if trial(source, system, options.arguments, random.Random(options.seed)) else 1
        except subprocess.CalledProcessError as error:
            print(f"{' '.join(error.cmd)} fails here:\n{(error.stdout + error.stderr)[-2000:]}")
            return 77


if __name__ == "__main__":
    sys.exit(main())
