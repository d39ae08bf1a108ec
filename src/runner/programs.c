/* Recognizes programs by their names and arguments, and sanitized programs by their binaries. */
#include "runner/programs.h"

#include "base/environment.h"
#include "base/path.h"
#include "binary/binary.h"
#include "tracer/tracee.h"

#define NINJAS "ninja ninja-build samu"
#define TRACERS "gdb cuda-gdb lldb strace ltrace rr cuda-probe compute-sanitizer nsys ncu"
#define CLIENTS "bazel bazelisk buck2 docker podman ssh srun sbatch qsub bsub systemd-run"
#define LEAK_CHECKERS "*lib[al]san.so* *libhwasan.so* *libclang_rt.*san*"

bool program_is_shell(const char *program)
{
    return str_among(path_base(program), "sh bash dash ksh zsh");
}

bool program_is_ninja(const Strings *argv)
{
    return str_among(path_base(argv->at[0]), NINJAS);
}

bool program_is_build_tool(const Strings *argv)
{
    return program_is_ninja(argv) || str_among(path_base(argv->at[0]), "make gmake");
}

static bool has_argument(const Strings *argv, const char *patterns)
{
    for (size_t i = 1; i < argv->len; i++)
        if (name_matches(argv->at[i], patterns))
            return true;
    return false;
}

bool program_configures(const Strings *argv)
{
    const char *name = path_base(argv->at[0]);
    const char *script = argv->len > 1 ? path_base(argv->at[1]) : "";
    if (str_among(name, "cmake cmake3"))
        return !has_argument(argv, "-E -P --build --install");
    if (str_eq(name, "meson") || str_among(script, "meson meson.py"))
        return has_argument(argv, "setup regenerate --reconfigure");
    return (program_is_shell(name) || name_matches(name, "perl* python*")) &&
           str_among(script, "configure Configure");
}

bool program_copies_objects(const Strings *argv)
{
    const char *name = path_base(argv->at[0]);
    return name_matches(
               name,
               "ar *-ar *-ar-[0-9]* ranlib *-ranlib *-ranlib-[0-9]* strip *-strip cp mv install") ||
           (str_among(name, "cmake cmake3") && argv->len > 2 &&
            name_matches(argv->at[2], "copy copy_if_different"));
}

bool program_extracts_symbols(const Strings *argv)
{
    return strings_contain(argv, "--internal") && strings_contain(argv, "symbolextractor");
}

bool program_is_client(const Strings *argv)
{
    return str_among(path_base(argv->at[0]), CLIENTS);
}

static bool has_leak_checker(Arena *arena, const char *path)
{
    Error ignored; /* an unreadable program is traced like any other */
    const Binary *program = binary_read(arena, path, &ignored);
    if (!program)
        return false;
    vec_each (library, &program->needed)
        if (name_matches(*library, LEAK_CHECKERS))
            return true;
    return binary_symbol(program, "__lsan_disable") || binary_symbol(program, "__asan_init");
}

/* Besides debuggers and profilers, LeakSanitizer uses ptrace to stop its program's threads. */
bool program_needs_ptrace(Arena *arena, Map *answers, pid_t pid, const Strings *argv)
{
    if (str_among(path_base(argv->at[0]), TRACERS))
        return argv->len < 2 || !str_eq(argv->at[1], "link");
    Arena *scratch = arena_create();
    const char *path = proc_link(scratch, pid, "exe");
    const char *key = str_format(scratch, "%s %lld", path, (long long)path_modified(path));
    bool *answer = map_get(answers, key);
    if (!answer) {
        answer = map_obtain(arena, answers, str_copy(arena, key), bool);
        *answer = has_leak_checker(scratch, path);
    }
    const Strings environment = proc_strings(scratch, pid, "environ");
    const char *preloaded = environment_get(&environment, "LD_PRELOAD");
    const bool needs_ptrace = *answer || (preloaded && name_matches(preloaded, LEAK_CHECKERS));
    arena_destroy(scratch);
    return needs_ptrace;
}
