#!/usr/bin/env python3
"""Holds audit's model against this machine's real loader, over random installed trees.

usage: differential.py CUDA-PROBE [COUNT [FIRST-SEED [JOBS]]]

Each seed links a few libraries, a program and a plugin, and lays them out. The program is run, and
then made to open the plugin. audit must agree on whether each loads, on what stops it, and on the
files that are mapped. Where chroot is allowed, half of the trees are images with a loader cache of
their own; as root, some programs are set-group-ID. It prints how the outcomes were distributed.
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
from pathlib import Path

LIBRARIES = 4
NOBODY = 65534
SCRIPTS = [None, "V1 { global: *; };", "V1 { global: d*; t*; }; V2 { global: f*; } V1;",
           "V0 { }; V1 { global: *; };"]

# Library N may define the function fN, the data dN, and tN, which is thread-local or not.
PARTS = {
    "f": "int fN(void) { return 0; }",
    "d": "int dN = 1;",
    "grown": "int dN[4] = {1};",
    "shrunk": "char dN = 1;",
    "tls": "__thread int tN = 1;",
    "plain": "int tN = 1;",
    "old": 'int oldN(void) { return 0; } __asm__(".symver oldN, fN@V1");',
    "call": "int fN(void); int callN(void) { return fN(); }",
    "weak": "int fN(void) __attribute__((weak)); void *weakN = fN;",
    "use-tls": "extern __thread int tN; int useN(void) { return tN; }",
    "use-plain": "extern int tN; int useN(void) { return tN; }",
    "copy": "extern int dN; int copyN(void) { return dN; }",
}

HOST = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
static int print(struct dl_phdr_info *file, size_t size, void *data)
{
    return puts(file->dlpi_name) < 0;
}
int main(int count, char **words)
{
    if (count > 1 && !dlopen(words[1], RTLD_NOW))
        return fprintf(stderr, "%s\\n", dlerror()) > 0;
    return dl_iterate_phdr(print, 0);
}
"""


class Disagreement(Exception):
    pass


def output_of(*words: object, text: str = "") -> str:
    return subprocess.run([str(word) for word in words], input=text, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


class Parts:
    """All that is compiled, once. A seed only runs ld."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name, source in PARTS.items():
            code = output_of("gcc", "-S", "-xc", "-", "-o-", "-fPIE" if name == "copy" else "-fPIC",
                             text=source.replace("N", "_N_"))
            for n in range(LIBRARIES):
                output_of("as", "-o", self.part(name, n), text=code.replace("_N_", str(n)))
        for n, script in enumerate(SCRIPTS):
            (folder / f"{n}.map").write_text(script or "")
        output_of("gcc", "-c", "-xc", "-", "-o", folder / "empty.o")
        output_of("gcc", "-c", "-fPIE", "-xc", "-", "-o", folder / "host.o", text=HOST)
        output_of("gcc", folder / "host.o", "-o", folder / "host", "-ldl")
        self.system = re.findall(r"(/\S+) \(", output_of("ldd", folder / "host"))
        self.loader = self.system[-1]
        self.start, self.end = (
            [output_of("gcc", f"-print-file-name={name}").strip() for name in names.split()]
            for names in ("Scrt1.o crti.o", "libc.so crtn.o"))
        self.lib = re.findall(r'dl_dst_lib="(.*)"', output_of(self.loader, "--list-diagnostics"))[0]
        self.has_v2 = "x86-64-v2 (supported" in output_of(self.loader, "--help")

    def part(self, name: str, n: int) -> Path:
        return self.folder / f"{name}{n}.o"

    def script(self, versions: int) -> list[str]:
        return [f"--version-script={self.folder}/{versions}.map"] if versions else []

    def built_with(self, n: int, versions: int, kind: str, soname: str) -> Path:
        """Library N as its users saw it when they were linked."""
        path = self.folder / f"{n}-{versions}-{kind}-{soname.replace('/', '_')}"
        if not path.exists():
            output_of("ld", "-shared", "-o", path, "-soname", soname, *self.script(versions),
                      *(self.part(name, n) for name in ("f", "d", kind)))
        return path


class Tree:
    """One seed's files. Paths are as the program sees them; ours() gives them as we do."""

    def __init__(self, parts: Parts, seed: int, work: Path, can_chroot: bool) -> None:
        self.parts, self.random = parts, random.Random(seed)
        self.is_image = self.chance(50) and can_chroot
        self.is_set_id = self.chance(15) and can_make_set_id(work)
        self.root = str(work / "image") if self.is_image else ""
        self.top = self.random.choice(["/opt/t", "/usr/lib/t"]) if self.is_image else f"{work}/t"
        self.folders = ["a", "b", "c", "$LIB"]
        self.versions = [self.random.choice([0, 0, 1, 2]) for _ in range(LIBRARIES)]
        self.kinds = [self.random.choice(["tls", "plain"]) for _ in range(LIBRARIES)]
        self.homes = [self.random.choice(self.folders) for _ in range(LIBRARIES)]
        self.kind_in: dict[tuple[int, str], str] = {}  # of tN, in the real file that defines it
        self.features = {"image"} if self.is_image else set()
        self.library_path = ""
        self.generate()

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def feature(self, name: str, percent: int) -> bool:
        is_drawn = self.chance(percent)
        self.features |= {name} if is_drawn else set()
        return is_drawn

    def ours(self, path: str) -> Path:
        return Path(self.root + path)

    def place(self, name: str) -> str:
        """A path in the tree, whose folder exists."""
        path = os.path.join(self.top, name.replace("$LIB", self.parts.lib))
        self.ours(path).parent.mkdir(parents=True, exist_ok=True)
        return path

    def real(self, path: str) -> str:
        """The generator's symlinks are one step long."""
        link = self.ours(path)
        path = os.path.join(os.path.dirname(path), os.readlink(link)) if link.is_symlink() else path
        return os.path.realpath(self.ours(path))

    def entry(self, file: str, folder: str) -> str:
        """FOLDER, as the run path of FILE might spell it."""
        origin = self.random.choice(["$ORIGIN", "${ORIGIN}"])
        if self.chance(35):
            return f"{self.top}/{folder}"
        return f"{origin}/{os.path.relpath(self.top, os.path.dirname(file))}/{folder}"

    def name_of(self, file: str, n: int) -> str:
        if self.feature("path or token in a name", 6):
            return f"{self.entry(file, self.homes[n])}/libn{n}.so.1"
        return f"libn{n}.so.1"

    def run_path(self, file: str) -> list[str]:
        if self.chance(20):
            return []
        folders = self.random.sample(self.folders, 4 if self.chance(75) else 2)
        return ["--disable-new-dtags" if self.chance(60) else "--enable-new-dtags",
                "-rpath=" + ":".join(self.entry(file, folder) for folder in folders)]

    def uses(self, file: str, own: int, is_program: bool = False) -> list[object]:
        """What FILE needs and refers to. Now and then it forgets to link a library."""
        parts, words = self.parts, []
        for n in range(LIBRARIES):
            if n == own or not self.chance(50 if n > own else 10):
                continue
            if 0 <= own < n and self.feature("filter or auxiliary", 20):
                option = self.random.choice(["--auxiliary", "--auxiliary", "--filter"])
                words.append(f"{option}={self.name_of(file, n)}")
            elif is_program or self.chance(90):
                words.append(parts.built_with(n, self.versions[n], self.kinds[n],
                                              self.name_of(file, n)))
            words.append(parts.part("call" if self.chance(80) else "weak", n))
            if is_program and self.chance(40):
                words.append(parts.part("copy", n))
            if not is_program and self.chance(50):
                words.append(parts.part(f"use-{self.kinds[n]}", n))
        return words

    def definitions(self, n: int, kind: str) -> list[object]:
        versions = self.random.randrange(4) if self.chance(10) else self.versions[n]
        data = self.random.choice(["grown", "shrunk"]) if self.chance(30) else "d"
        names = [kind] + [data] * self.chance(95)
        names += ["old"] if versions and self.chance(15) else ["f"] * self.chance(95)
        return [self.parts.part(name, n) for name in names] + self.parts.script(versions)

    def maybe_symlink(self, path: str, what: str) -> None:
        """Its $ORIGIN stays the folder of the link, unless it is a program."""
        if self.feature(f"symlinked {what}", 12):
            target = self.place(f"store/deep/{self.random.getrandbits(32)}.so"
                                if what != "program" else "libexec/app")
            self.ours(path).rename(self.ours(target))
            self.ours(path).symlink_to(
                target if self.chance(50) else os.path.relpath(target, os.path.dirname(path)))

    def other_kind(self, n: int, percent: int) -> str:
        """LD_DEBUG shows the bindings, but not of a set-id program."""
        is_changed = self.chance(percent) and not self.is_set_id
        return {"tls": "plain", "plain": "tls"}[self.kinds[n]] if is_changed else self.kinds[n]

    def install_library(self, n: int, folder: str) -> None:
        path = self.place(f"{folder}/libn{n}.so.1")
        if os.path.lexists(self.ours(path)):
            return
        kinds = {n: self.other_kind(n, 8)}
        words = self.uses(path, n) + self.definitions(n, kinds[n]) + self.run_path(path)
        other = self.random.randrange(LIBRARIES)
        if other != n and self.chance(30) and not any(f"{other}.o" in str(word) or
                                                      f"/{other}-" in str(word) for word in words):
            kinds[other] = self.other_kind(other, 50)  # which of the two wins shows the order
            words.append(self.parts.part(kinds[other], other))
        words += ["-z", "nodlopen"] * self.chance(2) + ["-z", "nodefaultlib"] * self.chance(5)
        output_of("ld", "-shared", "-z", "now", "-o", self.ours(path), "-soname", f"libn{n}.so.1",
                  "--as-needed", *self.parts.system[-1:], "--no-as-needed", *words)
        if self.chance(3):  # for s390
            with self.ours(path).open("r+b") as file:
                file.seek(18)
                file.write(b"\x16\0")
        elif self.chance(2):
            self.ours(path).write_bytes(self.random.choice([b"", bytes(999), b"INPUT(x)" * 99]))
        self.maybe_symlink(path, "library")
        self.kind_in |= {(k, self.real(path)): kind for k, kind in kinds.items()}

    def install_libraries(self) -> None:
        elsewhere = self.folders + ["lib", "a/tls"] + ["/usr/lib"] * self.is_image
        elsewhere += ["a/glibc-hwcaps/x86-64-v2"] * self.parts.has_v2
        for n in range(LIBRARIES):
            if self.chance(96):
                self.install_library(n, self.homes[n])
            if self.chance(35):
                self.install_library(n, self.random.choice(elsewhere))

    def write_configuration(self) -> None:
        folders = self.random.sample(self.folders, self.random.randrange(5))
        self.ours("/etc/ld.so.conf").write_text(
            "".join(self.place(f"{folder}/") + "\n" for folder in folders))

    def set_up_image(self) -> None:
        self.write_configuration()
        if self.chance(80):
            subprocess.run([ldconfig(), "-X", "-r", self.root], stderr=subprocess.DEVNULL, check=True)
        if self.feature("cache older than ld.so.conf", 50):
            self.write_configuration()
            n = self.random.randrange(LIBRARIES)
            self.ours(self.place(f"{self.homes[n]}/libn{n}.so.1")).unlink(missing_ok=True)
            self.install_library(n, self.random.choice(self.folders))
        # The loader reads this link for the program's $ORIGIN, and asks no more of /proc.
        self.ours("/proc/self/exe").symlink_to(self.real(self.program)[len(self.root):])

    def clear(self) -> None:
        if not self.is_image:
            shutil.rmtree(self.top, ignore_errors=True)
            return
        for name in ("opt", "usr", "etc", "proc", "var"):
            shutil.rmtree(self.ours(f"/{name}"), ignore_errors=True)
        for name in ("/etc", "/proc/self"):
            self.ours(name).mkdir(parents=True)
        for file in self.parts.system:
            if not self.ours(file).exists():
                self.ours(file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, self.ours(file))

    def generate(self) -> None:
        parts = self.parts
        self.clear()
        self.install_libraries()
        self.program = self.place("bin/app")
        output_of("ld", "-pie", "-z", "now", "-o", self.ours(self.program), "-dynamic-linker",
                  parts.loader, "--allow-shlib-undefined", "--no-warnings", *parts.start,
                  parts.folder / "host.o", *self.uses(self.program, -1, True),
                  *self.run_path(self.program), *parts.end)
        self.maybe_symlink(self.program, "program")
        if self.is_set_id:
            self.features.add("set-id")
            os.chown(self.real(self.program), -1, NOBODY)
            os.chmod(self.real(self.program), 0o2755)
        name = self.random.choice(["plugins/extra.so", "$LIB/app/extra.so"])
        self.plugin = self.plugin_name = self.place(name)
        output_of("ld", "-shared", "-z", "now", "-o", self.ours(self.plugin), parts.folder / "empty.o",
                  "--as-needed", parts.loader, "--no-as-needed", *self.uses(self.plugin, -1),
                  *self.run_path(self.plugin))
        self.maybe_symlink(self.plugin, "plugin")
        if not self.is_set_id and self.feature("token in dlopen", 40):
            self.plugin_name = f"$ORIGIN/../{name}"
        if self.feature("LD_LIBRARY_PATH", 30):
            self.library_path = self.random.choice(":;").join(
                self.entry(self.program, folder) for folder in self.random.sample(self.folders, 2))
        if self.is_image:
            self.set_up_image()

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        environment = {"LD_LIBRARY_PATH": self.library_path, "LD_DEBUG": "bindings"}
        return subprocess.run([self.program, *words], env=environment, text=True, timeout=60,
                              capture_output=True, check=False,
                              preexec_fn=(lambda: os.chroot(self.root)) if self.is_image else None)

    def audit(self, probe: str, *words: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [probe, "audit", "--format=json", "--verbose", "--jobs=1", "--destdir=/",
             f"--sysroot={self.root or '/'}", f"--library-path={self.library_path}",
             *map(str, words)], text=True, capture_output=True, check=False)


def can_make_set_id(work: Path) -> bool:
    maps_all = "4294967295" in Path("/proc/self/gid_map").read_text()
    may_gain = "NoNewPrivs:\t1" not in Path("/proc/self/status").read_text()
    return os.geteuid() == 0 and maps_all and may_gain and not os.statvfs(work).f_flag & os.ST_NOSUID


def ldconfig() -> str:
    return shutil.which("ldconfig", path=os.environ["PATH"] + ":/sbin") or "ldconfig"


def can_enter_image() -> bool:
    try:
        os.chroot("/")
    except PermissionError:
        return False
    return os.path.exists(ldconfig())


# What the loader says when it stops, and what an error of ours must then contain.
FAILURES = [
    ("symbol", r"undefined symbol: (\w+)", '"{}"'),
    ("version", r"version `(\w+)' not found", r"lacks versions? [\w, ]*{}"),
    ("library", r"(libn\d\.so\.1): cannot open", "needs \\S*{}"),
    ("no ELF file", r"(libn\d\.so\.1): (?:invalid ELF|file too short)", "search for \\S*{} ends"),
    ("nodlopen", r"(libn\d)\.so\.1: shared object cannot be dlopen", "nodlopen"),
    ("token refused", r"(DST) not allowed", "forbids the token"),
    ("assertion", r"(Inconsistency) detected", "version-mismatch"),
]


def misbound_names(tree: Tree, debug: str) -> set[str]:
    return {f"t{n}" for path, n in re.findall(r"binding file .* to (\S+) .* symbol `t(\d)'", debug)
            if tree.kind_in[int(n), tree.real(path)] != tree.kinds[int(n)]}


def compare(tree: Tree, real: subprocess.CompletedProcess[str],
            model: subprocess.CompletedProcess[str]) -> str:
    """The outcome, on which the two agree."""
    if model.returncode not in (0, 1):
        raise Disagreement(f"audit exits {model.returncode}: {model.stdout}{model.stderr}")
    errors = [one for one in json.loads(model.stdout)["findings"] if one["severity"] == "error"]
    message = "\n".join(line for line in real.stderr.splitlines() if not re.match(r" *\d+:", line))
    if real.returncode == 0:
        misbound = misbound_names(tree, real.stderr)
        grown = set(re.findall(r"Symbol `(\w+)' has different size", message))
        if {name for one in errors for name in one["symbols"] or ["?"]} == misbound | grown and all(
                ("room for a copy" if one["symbols"][0] in grown else "thread-local") in json.dumps(one)
                for one in errors):
            return "grown variable" if grown else "thread-local mismatch" if misbound else "loads"
    else:
        for outcome, said, expected in FAILURES:
            match = re.search(said, message)
            if match and re.search(expected.format(match[1]), json.dumps(errors)):
                return outcome
    raise Disagreement(f"the loader exits {real.returncode}: {message}\naudit: {model.stdout}")


def compare_files(tree: Tree, real: str, trace: str) -> None:
    mapped = {tree.real(path) for path in real.split() if "/libn" in path}
    modelled = set(re.findall(r"needs \S*libn\d\.so\.1: (/\S+)", trace))
    modelled = {path for path in modelled if Path(path).read_bytes().startswith(b"\x7fELF")}
    if mapped != modelled:
        raise Disagreement(f"the loader maps {sorted(mapped)}\naudit: {trace}")


def try_seed(probe: str, tree: Tree) -> list[str]:
    real, model = tree.run(), tree.audit(probe, tree.ours(tree.program))
    outcome = compare(tree, real, model)
    if real.returncode == 0:
        compare_files(tree, real.stdout, model.stderr)
    if outcome != "loads":
        return [f"program: {outcome}"]
    model = tree.audit(probe, "--host-program", tree.ours(tree.program), tree.ours(tree.plugin))
    return ["program: loads", f"plugin: {compare(tree, tree.run(tree.plugin_name), model)}"]


def try_seeds(probe: str, seeds: range) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        parts, can_chroot = Parts(work), can_enter_image()
        for seed in seeds:
            tree = Tree(parts, seed, work, can_chroot)
            counts.update(f"with: {feature}" for feature in tree.features)
            try:
                counts.update(try_seed(probe, tree))
            except Disagreement as disagreement:
                print(f"seed {seed}: {disagreement}")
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
