#!/usr/bin/env python3
"""Holds predict against the real bfd and lld, over random projects.

usage: differential.py CUDA-PROBE [COUNT [FIRST-SEED [JOBS]]]

Each seed is a Makefile that links a few objects, archives and shared libraries into a program.
predict must foresee whether make succeeds, and the symbols that stop it. It prints how the outcomes
were distributed. With KEEP set, each project stays in the folder that it names.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

NAMES = ["f0", "f1", "f2", "d0", "d1", "d2"]  # functions and data
LINKERS = ["bfd", "lld"] if shutil.which("ld.lld") else ["bfd"]
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C"}

# With the chance of each on a link. NAME stands for one of NAMES.
POLICIES = {
    "-z,defs": 0.12, "-z,undefs": 0.04, "--no-undefined": 0.04, "--allow-shlib-undefined": 0.08,
    "--no-allow-shlib-undefined": 0.06, "--unresolved-symbols=ignore-all": 0.02,
    "--unresolved-symbols=ignore-in-object-files": 0.02,
    "--unresolved-symbols=ignore-in-shared-libs": 0.03, "--unresolved-symbols=report-all": 0.03,
    "--warn-unresolved-symbols": 0.02, "--wrap=NAME": 0.05, "--defsym=NAME=0": 0.04,
    "--gc-sections": 0.06, "--exclude-libs,ALL": 0.06, "--exclude-libs,liba.a": 0.03,
    "-u,NAME": 0.05, "-z,muldefs": 0.05, "-E": 0.05, "--dynamic-list-data": 0.03,
}
SCRIPTS = {"--version-script": ["{ global: NAME; local: *; };", "V1 { global: f*; local: d*; };",
                                "/* extern */ { local: NAME; };"],
           "--dynamic-list": ["{ NAME; };", "{ d*; };"]}


class Disagreement(Exception):
    pass


@dataclass
class Object:
    """Each definition has a section of its own, and the references are spread over those."""
    definitions: dict[str, str] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)

    def assembly(self, chance: random.Random) -> str:
        lines = ['.section .note.GNU-stack,"",%progbits']
        holders = [name for name, how in self.definitions.items() if how != "common"]
        for name, how in self.definitions.items():
            if how == "common":
                lines.append(f".comm {name},8,8")
                continue
            kind = "function" if name[0] == "f" else "object"
            lines += [f'.section .data.{name},"aw"', f".{'weak' if how == 'weak' else 'globl'} {name}",
                      f".type {name},%{kind}", f".size {name},8", f"{name}: .quad 0"]
            lines += [f".{how} {name}"] * (how in ("hidden", "protected"))
        for name, how in self.references.items():
            lines += [f'.section .data.{chance.choice(holders or ["x"])},"aw"', f".dc.a {name}"]
            lines += [f".{how} {name}"] * (how != "plain")
        return "\n".join(lines) + "\n"

    def c(self) -> str:
        def declared(name: str, how: str) -> str:
            mark = {"weak": "weak", "hidden": 'visibility("hidden")'}.get(how, "")
            return f"__attribute__(({mark})) long {name}{'(void)' * (name[0] != 'd')}"
        uses = "".join(f" + (long)&{name}" for name in self.references)
        return "".join([f"extern {declared(*each)};\n" for each in self.references.items()] +
                       [declared(name, how) + (" = 1;\n" if name[0] == "d" else f" {{ return 0{uses}; }}\n")
                        for name, how in self.definitions.items()])


class Project:
    def __init__(self, seed: int, top: Path) -> None:
        self.chance, self.top = random.Random(seed), top
        self.features: set[str] = set()
        self.rules: dict[str, tuple[list[str], str]] = {}
        self.linker = self.chance.choice(LINKERS)
        self.has_lto = self.linker == "bfd" and self.has("LTO", 0.03)
        self.undefined = set(NAMES)
        self.features.add(self.linker)
        top.mkdir()
        libraries = [self.archive(name) for name in "ab" if self.has("archive", 0.6)]
        for name in "xy":
            if self.has("shared library", 0.55):
                inputs = [self.object(name)] + self.some(libraries, 0.4)
                self.link(f"lib{name}.so", inputs, ["-shared", f"-Wl,-soname,lib{name}.so"])
                libraries.append(f"lib{name}.so")
        objects = [self.object(name) for name in "o" if self.chance.random() < 0.5]
        self.link("app", [self.object("main"), *objects, *self.some(libraries, 0.9)],
                  ["-static"] if self.has("-static", 0.04) else [])
        (top / "Makefile").write_text("all: " + " ".join(self.rules) + "\n" + "".join(
            f"{name}: {' '.join(inputs)}\n\t{command}\n"
            for name, (inputs, command) in self.rules.items()))

    def has(self, feature: str, chance: float) -> bool:
        if self.chance.random() >= chance:
            return False
        self.features.add(feature)
        return True

    def some(self, items: list[str], chance: float) -> list[str]:
        chosen = [item for item in reversed(items) if self.chance.random() < chance]
        if len(chosen) > 1 and self.has("inputs out of order", 0.4):
            self.chance.shuffle(chosen)
        return chosen

    def named(self, text: str) -> str:
        return text.replace("NAME", self.chance.choice(NAMES))

    def pick(self, what: str, weights: dict[str, int]) -> str:
        how = self.chance.choices(list(weights), list(weights.values()))[0]
        self.features.add(f"{how} {what}")
        return how

    def symbols(self, is_main: bool) -> Object:
        """Most names are defined once, and before they are used, so that half of all links work."""
        result = Object({"_start": "plain"} if is_main else {})
        for name in NAMES:
            is_new = name in self.undefined
            if self.chance.random() < (0.25 if is_new else 0.05):
                result.definitions[name] = self.pick("definition", {
                    "plain": 14, "weak": 2, "hidden": 1, "protected": 1, "common": 3 * (name[0] == "d")})
                self.undefined.discard(name)
            elif self.chance.random() < (0.05 if is_new else 0.45):
                result.references[name] = self.pick("reference", {"plain": 20, "weak": 3, "hidden": 1})
        if self.chance.random() < 0.1:
            result.definitions[self.named("__wrap_NAME")] = "weak"
        if self.chance.random() < 0.01:
            result.references[self.named("__real_NAME")] = "plain"
        return result

    def object(self, name: str) -> str:
        """A third are left for make to assemble. The rest come with the tree, which costs less."""
        symbols = self.symbols(name == "main")
        if self.has_lto and self.chance.random() < 0.5:
            (self.top / f"{name}.c").write_text(symbols.c())
            self.rules[f"{name}.o"] = [f"{name}.c"], f"gcc -flto -O1 -fPIC -c {name}.c -o $@"
        elif self.chance.random() < 0.33:
            (self.top / f"{name}.s").write_text(symbols.assembly(self.chance))
            self.rules[f"{name}.o"] = [f"{name}.s"], f"gcc -c {name}.s -o $@"
        else:
            subprocess.run(["as", "-o", self.top / f"{name}.o"], check=True, text=True,
                           input=symbols.assembly(self.chance))
        return f"{name}.o"

    def archive(self, name: str) -> str:
        members = [self.object(f"{name}{i}") for i in range(self.chance.randint(1, 3))]
        self.chance.shuffle(members)
        self.rules[f"lib{name}.a"] = members, f"ar rcs $@ {' '.join(members)}"
        return f"lib{name}.a"

    def file(self, name: str, text: str) -> str:
        (self.top / name).write_text(text + "\n")
        return name

    def input_words(self, output: str, path: str) -> list[str]:
        if path.endswith(".o"):
            return [path]
        words = [path if self.chance.random() < 0.3 else "-l" + Path(path).stem[3:]]
        if self.has("linker script", 0.06):
            command = self.chance.choice(["INPUT(%s)", "GROUP(%s)", "INPUT(AS_NEEDED(%s))"])
            words = [self.file(f"{output}-{path}.ld", command % words[0])]
        for on, off, chance in [("--whole-archive", "--no-whole-archive", 0.12),
                                ("-Bstatic", "-Bdynamic", 0.03), ("-dn", "-dy", 0.02),
                                ("--push-state,--no-as-needed", "--pop-state", 0.1)]:
            if self.has(on, chance):
                words = [f"-Wl,{on}", *words, f"-Wl,{off}"]
        return words

    def options(self, output: str) -> list[str]:
        options = [self.named(option) for option, chance in POLICIES.items() if self.has(option, chance)]
        options += [f"{option}={self.file(output + option, self.named(self.chance.choice(texts)))}"
                    for option, texts in SCRIPTS.items() if self.has(option, 0.06)]
        self.chance.shuffle(options)
        return [f"-Wl,{option}" for option in options]

    def link(self, output: str, inputs: list[str], flags: list[str]) -> None:
        order = inputs[1:] + inputs[:1] if self.has("objects last", 0.08) else inputs
        words = [word for path in order for word in self.input_words(output, path)]
        if self.has("group", 0.15):
            words = ["-Wl,--start-group", *words, "-Wl,--end-group"]
        need = "-Wl,--as-needed" if self.has("--as-needed", 0.5) else "-Wl,--no-as-needed"
        words = ["-L.", need, *self.options(output), *words]
        words += ["-Wl,-rpath-link,."] * self.has("-rpath-link", 0.7)
        flags = ["-nostdlib", f"-fuse-ld={self.linker}", *flags, *["-flto"] * self.has_lto]
        if shutil.which("nvcc") and self.has("nvcc's comma lists", 0.015):
            command = nvcc_command(flags, words)
        elif self.has("response file", 0.08):
            command = ["gcc", *flags, "@" + self.file(f"{output}.rsp", "\n".join(words))]
        else:
            command = ["gcc", *flags, *words]
        self.rules[output] = inputs, " ".join(command) + " -o $@"


def nvcc_command(flags: list[str], words: list[str]) -> list[str]:
    own = [flag for flag in flags if flag == "-shared"]
    host = [flag for flag in flags if flag != "-shared" and not flag.startswith("-Wl,")]
    linker = [word.removeprefix("-Wl,") for word in flags + words
              if word not in own + host and not word.endswith(".o")]
    return ["nvcc", "-nodlink", "-cudart=none", "-cudadevrt=none", *own, "-Xcompiler", ",".join(host),
            *[word for word in words if word.endswith(".o")], "-Xlinker", ",".join(linker)]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)


def compare_report(real: subprocess.CompletedProcess[str], text: str) -> str:
    report = json.loads(text)
    errors = [finding for finding in report["findings"]
              if finding["severity"] == "error" and finding["fails_at"] == "build"]
    if real.returncode == 0:
        if errors or report["unchecked"]:
            raise Disagreement("make succeeds")
        return "make succeeds"
    if not any(error["certainty"] == "proved" for error in errors):
        raise Disagreement("no error is proved")
    missed = set(re.findall(r"undefined (?:reference to `|symbol: )(\w+)", real.stderr))
    named = {symbol for error in errors for symbol in error["symbols"]}
    if missed and named and "warning: undefined" not in real.stderr and not missed & named:
        raise Disagreement(f"the linker misses {sorted(missed)}")
    return "make fails"


def try_seed(probe: str, project: Project) -> list[str]:
    ours = run(probe, "predict", "--format=json", "--no-cache", "--jobs=1", project.top)
    real = run("make", "-k", "-r", "-C", project.top)
    try:
        if ours.returncode not in (0, 1, 3):
            raise Disagreement(f"predict exits {ours.returncode}: {ours.stderr[-500:]}")
        return [compare_report(real, ours.stdout)]
    except Disagreement as disagreement:
        raise Disagreement(f"{disagreement}\n{real.stdout}{real.stderr}") from None


def try_seeds(probe: str, seeds: range) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in seeds:
            project = Project(seed, Path(os.environ.get("KEEP", scratch)) / str(seed))
            counts.update(f"with: {feature}" for feature in project.features)
            try:
                counts.update(try_seed(probe, project))
            except Disagreement as disagreement:
                print(f"seed {seed}: {disagreement}", flush=True)
                counts["disagreements"] += 1
    return counts


def main(probe: str, count: str = "100", first: str = "1", jobs: str = "1") -> int:
    seeds = range(int(first), int(first) + int(count))
    shares = [seeds[job::int(jobs)] for job in range(int(jobs))]
    with ProcessPoolExecutor(len(shares)) as pool:
        counts = sum(pool.map(try_seeds, [probe] * len(shares), shares), Counter())
    for name, number in sorted(counts.items()):
        print(f"{number:6} {name}")
    return 1 if counts["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
