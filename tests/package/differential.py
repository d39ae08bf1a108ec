#!/usr/bin/env python3
"""Compares our readers of versions and dependencies with the real tools, on seeded inputs.

usage: differential.py DRIVER packaging|conda|dpkg|rpm [COUNT [SEED]]

The Python that runs it must have that tool's module; dpkg's is Perl's. It prints how the answers
were distributed, and each question on which the two disagree.
"""

import random
import re
import subprocess
import sys
import warnings
from collections import Counter

pick = random.choice


def maybe(text, percent=30):
    return text if random.randrange(100) < percent else ""


def release(least=1):
    return ".".join(pick(["0", "1", "1", "2", "10", "02"]) for _ in range(random.randint(least, 3)))


def sign(a, b):
    return str((a > b) - (a < b))


def python_version(base=None, has_local=True):
    def suffix(*words):
        return maybe(pick(["", ".", "-", "_"]) + pick(words) + maybe(pick(["", "."]) + pick("012"), 80), 25)

    return (maybe("v", 5) + maybe("1!", 5) + (base or release()) + suffix("a", "B", "rc", "alpha", "c", "preview")
            + (suffix("post", "r", "rev") or maybe("-1", 5)) + suffix("dev")
            + maybe("+" + pick(["cu121", "1", "cpu.2", "cpu.10", "cpu"]), 20 * has_local))


def python_marker(depth=0):
    if depth < 2 and maybe("x", 40):
        text = python_marker(depth + 1) + pick([" and ", " or "]) + python_marker(depth + 1)
        return pick([text, f"({text})"])
    name, values = pick([
        ("python_version", ["3.9", "3.10", "3.12", "3"]), ("python_full_version", ["3.10.2", "3.12.0a1"]),
        ("platform_machine", ["x86_64", "aarch64", "x86"]), ("sys_platform", ["linux", "win32", "linux2"]),
        ("platform_system", ["Linux", "Darwin"]), ("os_name", ["posix", "nt"]), ("extra", ["gpu", "cuda-12"]),
        ("implementation_name", ["cpython", "pypy"]), ("platform_python_implementation", ["CPython", "PyPy"])])
    operator = pick(["==", "!=", " in ", " not in "] + ["<", "<=", ">", ">="] * name.endswith("_version"))
    quote, space = pick("'\""), maybe(" ", 70)
    sides = [name, quote + pick(values) + quote]
    if maybe("x", 15) and "full" not in name and name != "extra":
        sides.reverse()
    return f"{space}{operator}{space}".join(sides)


def ask_packaging(count):
    import packaging
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name
    from packaging.version import Version

    # In older releases, <, > and ~= go by the spelling and the base of a version, and .* mistakes epochs.
    is_exact = Version(packaging.__version__) >= Version("26.1")
    for _ in range(count):
        base = release(2)
        version, other = python_version(base), python_version(maybe(base, 70))
        yield ["order", version, other], sign(Version(version), Version(other))
        specifiers, version = [], version if is_exact else version.replace("1!", "")
        for operator in random.choices(["==", "!=", "<=", ">=", "<", ">", "~=", "*"], k=random.randrange(3)):
            operand = pick([base, release(2)])
            if operator == "*":
                specifiers.append(pick(["==", "!="]) + pick([operand, operand[0]]) + ".*")
            else:
                is_plain = not is_exact and operator in ("<", ">", "~=")
                specifiers.append(operator + maybe(" ") + (operand if is_plain else python_version(operand, operator in ("==", "!="))))
        versions = pick(["{}", " {}", " ({})"]).format(pick([",", ", "]).join(specifiers)) if specifiers else maybe(" @ file:///a;b ")
        text = pick(["torch", "Nvidia_cuBLAS.cu12"]) + maybe(pick(["[gpu]", " [B_c, a]"])) + versions + maybe("; " + python_marker(), 70)
        minor, machine, extra = pick(["9", "10", "12"]), pick(["x86_64", "aarch64"]), pick(["", "gpu", "cuda-12"])
        wanted = Requirement(text)
        holds = not wanted.marker or wanted.marker.evaluate({
            "python_version": f"3.{minor}", "python_full_version": f"3.{minor}.99", "platform_machine": machine, "extra": extra})
        extras = ",".join(sorted(map(canonicalize_name, wanted.extras)))
        yield (["read", text, str(Version(version)), minor, machine, extra],
               f"{canonicalize_name(wanted.name)} [{extras}] {wanted.specifier.contains(Version(version), True):d} {holds:d}")


def conda_version(base=None):
    return (maybe("1!", 5) + (base or release()) + maybe(pick(["a", "a0", "RC1", ".dev1", "dev", ".post1", "post", "_2", "b", "_"]), 40)
            + maybe("+" + pick(["1", "cuda.2"]), 10))


def ask_conda(count):
    from conda.models.match_spec import MatchSpec
    from conda.models.version import VersionOrder

    def term():
        operand = pick([base, base, release(2)])
        return pick([pick(["==", "!=", "<", "<=", ">", ">=", ""]) + conda_version(operand),
                     pick(["", "!=", ">=", "="]) + pick([operand, operand[0]]) + ".*", f"~={operand}", f"={operand}", f"{operand}*"])

    for _ in range(count):
        base = release(2)
        version, other = conda_version(base), conda_version(maybe(base, 70))
        yield ["order", version, other], sign(VersionOrder(version), VersionOrder(other))
        versions = pick([term(), term(), f"{term()},{term()}", f"{term()}|{term()},{term()}", "*"])
        nested = f">=0,({term()}|{term()})"
        pattern, build = pick(["*_cp312", "cuda*", "cuda_0"]), pick(["cuda_0", "4_cp312"])
        text = maybe("conda-forge::", 10) + "lib_x.y" + pick([
            "", f" {versions}", f" {versions}", f" {versions} {pattern}", f"={base}", f"={base}={pattern}", f">={base}",
            f" >= {base}, < 10", f" =={base}.*", f"[version='{pick([versions, nested])}', build={pattern}]"])
        wanted = MatchSpec(text.split("::")[-1])  # a package file does not say which channel it is in
        record = {"name": "lib_x.y", "version": version, "build": build, "build_number": 0}
        yield ["read", text, version, build], f"{MatchSpec(text).name} {wanted.match(record):d}"


def system_version(base=None, marks="~+."):
    def tail():
        return "".join(pick([*marks, "a", "B", "rc", "0", "1", "10"]) for _ in range(pick([0, 0, 1, 2, 3])))

    return maybe(pick(["0:", "1:"]), 10) + (base or release()) + tail() + maybe("-" + pick("012") + tail(), 50)


DPKG_RELATIONS = r"""
use Dpkg::Deps;
while (<STDIN>) {
    chomp;
    my ($text, $installed) = split /\t/;
    my $facts = Dpkg::Deps::KnownFacts->new();
    $facts->add_installed_package(split(/=/), "all", "allowed") for split / /, $installed // "";
    print deps_parse($text)->get_evaluation($facts) ? "1\n" : "0\n";
}
"""


def ask_dpkg(count):
    def requirement():
        operator = pick(["<<", "<=", "=", ">=", ">>"])
        return pick("abc") + "1" + maybe(":any", 10) + maybe(f"{maybe(' ', 80)}({operator}{maybe(' ', 80)}{system_version(base)})", 70)

    def holds(*words):
        return subprocess.run(["dpkg", "--compare-versions", *words], check=False).returncode == 0

    questions = []
    for _ in range(count):
        base = release()
        a, b = system_version(base), system_version(maybe(base, 80))
        yield ["order", a, b], "-1" if holds(a, "lt", b) else "0" if holds(a, "eq", b) else "1"
        text = ", ".join(pick([" | ", "|"]).join(requirement() for _ in range(pick([1, 2]))) for _ in range(pick([1, 2])))
        questions.append([text, " ".join(f"{name}1={system_version(base)}" for name in random.sample("abc", 2))])
    answers = subprocess.run(["perl", "-e", DPKG_RELATIONS], input="".join("\t".join(q) + "\n" for q in questions),
                             text=True, stdout=subprocess.PIPE, check=True).stdout.split()
    yield from ((["read", *question], answer) for question, answer in zip(questions, answers))


def ask_rpm(count):
    import tempfile

    import rpm

    def version():
        return system_version(maybe(base, 80), "~^._")

    def requirement(name=None):
        return (name or pick(["a", "b(x86-64)", "c.so.1()(64bit)"])) + maybe(f" {pick(['<', '<=', '=', '>=', '>'])} {version()}", 70)

    def expression(depth):
        if depth == 2 or maybe("x", 40):
            return requirement()
        if maybe("x", 25):
            return f"({requirement('a')} with {requirement('a')})"
        return "(" + pick([" or ", " and "]).join(expression(depth + 1) for _ in range(pick([2, 2, 3]))) + ")"

    def header(name, kind, texts):
        made = rpm.hdr()
        made["name"], made["version"], made["release"], made["arch"], made["os"] = name, "1", "1", "noarch", "linux"
        made["sourcerpm"] = "none"
        rows = [(text, "", "") if text[0] == "(" or " " not in text else text.split() for text in texts]
        made[f"{kind}name"], made[f"{kind}version"] = [row[0] for row in rows], [row[2] for row in rows]
        made[f"{kind}flags"] = [sum({"<": 2, ">": 4, "=": 8}[mark] for mark in row[1]) for row in rows]
        return made

    with tempfile.TemporaryDirectory() as root:
        for _ in range(count):
            base = release()
            a, b = (text if "-" in text else text + "-1" for text in (version(), version()))
            yield ["order", a, b], sign(rpm.ver(a), rpm.ver(b))
            text = expression(0)
            installed = [f"{name}={version()}" for name in random.sample(["a", "b(x86-64)", "c.so.1()(64bit)"], 2)]
            transaction = rpm.TransactionSet(root)
            transaction.addInstall(header("user", "require", [text]), "user", "i")
            transaction.addInstall(header("provider", "provide", [one.replace("=", " = ") for one in installed]), "provider", "i")
            yield ["read", text, " ".join(installed)], str(int(not transaction.check()))
            transaction.closeDB()


def main(driver, tool, count="1000", seed="1"):
    random.seed(int(seed))
    warnings.simplefilter("ignore")
    cases = list(globals()[f"ask_{tool}"](int(count)))
    ours = subprocess.run([driver], input="".join("\t".join([tool, *question]) + "\n" for question, _ in cases),
                          text=True, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    wrong = [(question, theirs, own) for (question, theirs), own in zip(cases, ours) if theirs != own]
    for question, theirs, own in wrong[:20]:
        print(f"{question}: {tool} says {theirs}, and we say {own}")
    kinds = Counter(f"{question[0]} {re.sub(r'^[a-z].*?(?= [01])', '', answer).strip()}" for question, answer in cases)
    for kind, number in sorted(kinds.items()):
        print(f"{number:6} {kind}")
    print(f"{len(wrong):6} disagreements")
    return 1 if wrong or len(ours) != len(cases) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
