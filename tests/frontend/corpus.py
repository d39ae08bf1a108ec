"""What the front end's tests share: the C units of a build, and the program that checks one."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Unit:
    directory: str
    compiler: str
    options: tuple  # without the source, the output and the file of dependencies
    source: str
    output: str  # empty if it is not known

    def command(self, *action, source=None):
        return [self.compiler, *self.options, *action, source or self.source]

    def run(self, *action, source=None):
        return subprocess.run(self.command(*action, source=source), cwd=self.directory,
                              capture_output=True, text=True, errors="replace", check=False)

    @property
    def path(self):
        return os.path.normpath(os.path.join(self.directory, self.source))


def unit_of(entry, compiler):
    """-Werror is left out, since the front end would take on no unit that has it."""
    words = iter(entry.get("arguments") or shlex.split(entry["command"]))
    own_compiler, options, sources, output = next(words), [], [], ""
    for word in words:
        if word in ("-o", "-MF", "-MT", "-MQ"):
            value = next(words)
            output = value if word == "-o" else output
        elif word.endswith(".c") and word[0] != "-" and options[-1:] != ["-include"]:
            sources.append(word)
        elif word not in ("-c", "-MD", "-MMD", "-MP", "-Werror") and not word.startswith("-Wp,-M"):
            options.append(word)
    if len(sources) != 1 or "-cc1" in options:
        return None
    return Unit(entry["directory"], compiler or own_compiler, tuple(options), sources[0],
                "" if compiler else output)


def read_units(databases, compiler=None):
    """The C units in these files, each a compile_commands.json or the folder that has one."""
    units = []
    for name in databases:
        path = Path(name) / "compile_commands.json" if Path(name).is_dir() else Path(name)
        units += [unit_of(entry, compiler) for entry in json.loads(path.read_text())]
    return [unit for unit in dict.fromkeys(units) if unit and os.path.exists(unit.path)]


class FrontEnd:
    """The program that driver.c makes."""

    def __init__(self, program):
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def check(self, unit, source=None, **request):
        request.update(directory=unit.directory, arguments=unit.command("-c", source=source))
        self.process.stdin.write(json.dumps(request) + "\n")
        self.process.stdin.flush()
        reply = self.process.stdout.readline()
        if not reply:
            raise RuntimeError(f"the front end has crashed on {source or unit.path}")
        return json.loads(reply)


def without_place(refusal):
    return re.sub(r", at `.*", "", refusal, flags=re.S)
