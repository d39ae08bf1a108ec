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
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests" / "frontend"))
from corpus import FrontEnd, Unit, read_units


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_peer(name: str, units: list[Unit], *action: str) -> float:
    """Milliseconds for each unit that the peer accepts."""
    times = []
    for unit in units:
        start = children_seconds()
        if unit.run(*action, "-o", "/dev/null").returncode == 0:
            times.append(1000 * (children_seconds() - start))
    mean = sum(times) / len(times) if times else float("inf")
    print(f"{name:12} {mean:8.2f} ms, on {len(times)} of {len(units)} units")
    return mean


def for_tcc(unit: Unit) -> Unit:
    return replace(unit, compiler="tcc", options=tuple(word for word in unit.options if word[:2] in ("-I", "-D", "-U")))


def main() -> None:
    units = read_units([sys.argv[2]])
    front_end = FrontEnd(sys.argv[1])
    replies = [front_end.check(unit) for unit in units]
    ours = sum(reply["microseconds"] for reply in replies) / 1000 / len(units)
    clean = sum(not reply["refusal"] for reply in replies)
    tokens = sum(reply["tokens"] for reply in replies) // len(units)
    print(f"{'front end':12} {ours:8.2f} ms, on {len(units)} units of {tokens} tokens; {clean / len(units):.1%} are clean")
    sample = random.Random(1).sample(units, min(len(units), int(sys.argv[3]) if len(sys.argv) > 3 else 100))
    peers = [time_peer(f"{units[0].compiler.split('/')[-1]} -E", sample, "-E")]
    if shutil.which("tcc"):
        peers.append(time_peer("tcc -c", [for_tcc(unit) for unit in sample], "-c"))
    print(f"the front end is {min(peers) / ours:.1f} times cheaper than the faster of them")


if __name__ == "__main__":
    main()
