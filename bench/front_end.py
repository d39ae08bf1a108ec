#!/usr/bin/env python3
"""Times the front end on the C units of a build, beside `gcc -E` and tcc on a sample of them.

usage: bench/front_end.py DRIVER compile_commands.json [SAMPLE-SIZE]

DRIVER is the program that tests/frontend/driver.c makes. All figures are CPU time for one unit. That
of the front end is the mean over all units in one run, so it includes reading each header once.
"""

import random
import resource
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "frontend"))
from corpus import FrontEnd, Unit, read_units


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_peer(name: str, ours: dict[Unit, float], *action: str) -> None:
    """OURS has the front end's milliseconds for each unit. Those that the peer refuses do not count."""
    theirs = {}
    with tempfile.TemporaryDirectory() as work:  # not /dev/null, since tcc deletes its output file first
        for unit in ours:
            start = children_seconds()
            if unit.run(*action, "-o", f"{work}/output").returncode == 0:
                theirs[unit] = 1000 * (children_seconds() - start)
    if not theirs:
        print(f"{name:10} accepts none of {len(ours)} units")
        return
    ratio = sum(theirs.values()) / sum(ours[unit] for unit in theirs)
    print(f"{name:10} {mean(theirs.values()):6.2f} ms, on {len(theirs)} of {len(ours)} units: {ratio:.1f} times ours")


def for_tcc(unit: Unit) -> Unit:
    return replace(unit, compiler="tcc", options=tuple(word for word in unit.options if word[:2] in ("-I", "-D", "-U")))


def main() -> None:
    units = read_units([sys.argv[2]])
    front_end = FrontEnd(sys.argv[1])
    replies = [front_end.check(unit) for unit in units]
    ours = {unit: reply["microseconds"] / 1000 for unit, reply in zip(units, replies)}
    clean = mean(not reply["refusal"] for reply in replies)
    tokens = mean(reply["tokens"] for reply in replies)
    print(f"front end  {mean(ours.values()):6.2f} ms, on {len(units)} units of {tokens:.0f} tokens; {clean:.1%} are clean")
    sample = random.Random(1).sample(units, min(len(units), int(sys.argv[3]) if len(sys.argv) > 3 else 300))
    time_peer(f"{Path(units[0].compiler).name} -E", {unit: ours[unit] for unit in sample}, "-E")
    if shutil.which("tcc"):
        for action in "-E", "-c":
            time_peer(f"tcc {action}", {for_tcc(unit): ours[unit] for unit in sample}, action)


if __name__ == "__main__":
    main()
