"""Gives explain a linker message for each of some names from the generated tables.

usage: tables.py PROGRAM TABLES-FOLDER COUNT [SEED]
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

probe, tables, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
histories = {
    int(number): json.loads(f"[{row}]")
    for number, row in re.findall(r"^\[(\d+)\] = \{(.*)\},$", (tables / "histories.inc").read_text(), re.M)
}
# Macros, types and fields never reach a linker.
names = [
    (name, histories[int(number)])
    for name, number in re.findall(r'[" ](\w+)=(\d+)', (tables / "names.inc").read_text())
    if not re.match(r"[A-Z]|.*_(t|st|enum)$", name)
]


def explained(name, libraries):
    log = f"gcc main.o {libraries} -o app\nmain.c:(.text+0x9): undefined reference to `{name}'\n"
    report = subprocess.run([probe, "explain", "--format=json"], input=log, capture_output=True, text=True)
    return json.dumps(json.loads(report.stdout)["findings"])


wrong = 0
for name, (product, library, _, first, _, after) in random.Random(int(sys.argv[4]) if sys.argv[4:] else 1).sample(names, count):
    release = after or first
    text = explained(name, f"-l{library}" if release else "")
    if not re.search(rf"(-l|lib){library}\b", text) or (release and not re.search(rf"({product}|by) {release}", text)):
        wrong += 1
        print(f"{name}: not -l{library} and {product} {release}: {text}")
print(f"{count - wrong} of {count} right")
sys.exit(wrong > 0)
