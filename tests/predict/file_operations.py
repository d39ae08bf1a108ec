"""usage: file_operations.py fill|use SEED FOLDER

`fill` makes a small random folder. `use` does random things to it, and prints the result of each.
"""

import errno
import os
import random
import stat
import sys

NAMES = ["a", "b", "c", "d"]


def describe(status):
    is_dir = stat.S_ISDIR(status.st_mode)
    return oct(status.st_mode), None if is_dir else status.st_size


def write(path, flags, text):
    file = os.open(path, os.O_WRONLY | flags, 0o644)
    os.write(file, text.encode())
    os.close(file)


def read(path):
    with open(path, "rb") as file:
        return file.read(), describe(os.fstat(file.fileno()))


def stamp(path, seconds):
    os.utime(path, (seconds, seconds))
    return os.stat(path).st_mtime


def from_inside(folder, action):
    top = os.getcwd()
    os.chdir(folder)
    try:
        return os.path.relpath(os.getcwd(), top), action()
    finally:
        os.chdir(top)


def through_descriptor(folder, action):
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        return action(descriptor), sorted(os.listdir(descriptor))
    finally:
        os.close(descriptor)


def operations(dice):
    def path():
        return "/".join(dice.choices(NAMES, k=dice.choice([1, 1, 2, 2, 3])))

    one, other, name, number = path(), path(), dice.choice(NAMES), dice.randrange(1, 1000)
    making = {
        f"mkdir {one}": lambda: os.mkdir(one),
        f"mkdir again {other}": lambda: os.mkdir(other),
        f"create {one}": lambda: write(one, os.O_CREAT | os.O_TRUNC, str(number)),
        f"symlink {one} {other}": lambda: os.symlink(one, other),
    }
    return making, {
        **making,
        f"append {one}": lambda: write(one, os.O_APPEND, "more"),
        f"create anew {one}": lambda: write(one, os.O_CREAT | os.O_EXCL, "new"),
        f"truncate {one}": lambda: os.truncate(one, number % 4),
        f"read {one}": lambda: read(one),
        f"unlink {one}": lambda: os.unlink(one),
        f"rmdir {one}": lambda: os.rmdir(one),
        f"rename {one} {other}": lambda: os.rename(one, other),
        f"chmod {one}": lambda: os.chmod(one, 0o700 | number & 0o77),
        f"utime {one}": lambda: stamp(one, number),
        f"stat {one}": lambda: describe(os.stat(one)),
        f"stat {one}/": lambda: describe(os.stat(one + "/")),
        f"lstat {one}": lambda: describe(os.lstat(one)),
        f"access {one}": lambda: os.access(one, os.X_OK),
        f"readlink {one}": lambda: os.readlink(one),
        f"list {one}": lambda: sorted((each.name, each.is_symlink()) for each in os.scandir(one)),
        f"in {one} list ..": lambda: from_inside(one, lambda: sorted(os.listdir(".."))),
        f"in {one} create {name}": lambda: from_inside(one, lambda: write(name, os.O_CREAT, "x")),
        f"at {one} mkdir {name}": lambda: through_descriptor(one, lambda at: os.mkdir(name, dir_fd=at)),
        f"at {one} unlink {name}": lambda: through_descriptor(one, lambda at: os.unlink(name, dir_fd=at)),
    }


def main(mode, seed, folder):
    dice = random.Random(mode + seed)
    os.makedirs(os.path.join(folder, "top"), exist_ok=True)
    os.chdir(os.path.join(folder, "top"))
    for _ in range(60 if mode == "fill" else 1500):
        title, action = dice.choice(list(operations(dice)[mode == "use"].items()))
        try:
            result = action()
        except OSError as error:
            result = errno.errorcode[error.errno]
        if mode == "use":
            print(title, result)


if __name__ == "__main__":
    main(*sys.argv[1:])
