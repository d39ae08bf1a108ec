#!/usr/bin/env python3
"""Changes one token of a C unit at a time, and counts the changes that the compiler refuses and
the front end calls clean.

It goes on until the compiler has refused COUNT of them, and prints each miss. The exit status is 1
if more than one in a hundred are missed. The units are not changed: each copy is in another folder.
"""

import argparse
import os
import random
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from corpus import FrontEnd, read_units

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d[\w.]*|\w+"""
                   r"|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||\#\#|[-+*/%&|^<>=!]=|[^\s\\])", re.S)
WORDS = ("static extern const volatile inline register typedef void char int long unsigned float struct union enum "
         "sizeof return break continue default else * & - ! ~ ++ = , ; . -> ( ) [ ] { } ? : 0 1 -1 1.5 \"text\"").split()


def kind_of(text):
    return "name" if re.match(r"[A-Za-z_]", text) else "value" if re.match(r"""[\d"']""", text) else "mark"


def mutate(text, dice):
    """The changed text, and what was done. Changes that keep the syntax intact are the likeliest."""
    tokens = [match for match in TOKEN.finditer(text) if match.group(1)]
    if not tokens:
        return text, "nothing"
    place = dice.randrange(len(tokens))
    old = tokens[place].group()
    near = [match.group() for match in tokens[max(place - 200, 0):place + 200]]
    alike = dice.choice([word for word in near if kind_of(word) == kind_of(old)])
    new = dice.choice([alike, alike, alike, "", dice.choice(near), dice.choice(WORDS), f"{dice.choice(WORDS)} {old}",
                       f"{old}_x" if kind_of(old) == "name" else f"{old} {old}"])
    start, end = tokens[place].span()
    line = text.count("\n", 0, start) + 1
    return f"{text[:start]} {new} {text[end:]}", f"{line}: `{old}` to `{new}`"


def first_error(messages):
    return next((line.split("rror: ", 1)[1] for line in messages.splitlines() if "rror: " in line), messages)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", help="the program that tests/frontend/driver.c makes")
    parser.add_argument("databases", nargs="+", metavar="compile_commands.json")
    parser.add_argument("--compiler", help="in place of the build's own")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only-clean", action="store_true",
                        help="compile only the changes that the front end calls clean, COUNT of them, and allow no miss")
    options = parser.parse_args()
    dice, front_end = random.Random(options.seed), FrontEnd(options.driver)
    units = read_units(options.databases, options.compiler)
    counted = missed = tried = 0
    with tempfile.TemporaryDirectory() as work:
        copy = os.path.join(work, "changed.c")
        while counted < options.count:
            unit = dice.choice(units)
            unit = replace(unit, options=("-iquote", os.path.dirname(unit.path), *unit.options))
            text = Path(unit.path).read_text(encoding="latin-1")
            Path(copy).write_text(text, encoding="latin-1")
            if front_end.check(unit, copy)["refusal"]:  # no change to it could be missed
                continue
            changed, change = mutate(text, dice)
            Path(copy).write_text(changed, encoding="latin-1")
            is_clean = not front_end.check(unit, copy)["refusal"]
            tried += 1
            if options.only_clean and not is_clean:
                continue
            compiled = unit.run("-c", "-o", os.path.join(work, "changed.o"), source=copy)
            counted += options.only_clean or compiled.returncode != 0
            if is_clean and compiled.returncode:
                missed += 1
                print(f"{unit.path}:{change}: {first_error(compiled.stderr)}", flush=True)
    print(f"{tried} changes, {counted} {'called clean' if options.only_clean else 'refused'}, {missed} missed")
    return 1 if missed * 100 > (0 if options.only_clean else counted) else 0


if __name__ == "__main__":
    sys.exit(main())
