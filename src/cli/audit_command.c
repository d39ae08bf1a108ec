/* `cuda-probe audit`. */
#include "checks/audit/audit.h"
#include "cli/command.h"

static const Option options[] = {
    {"gpu-arch", "SM,...", "check device code for these GPUs, or for: native"},
    {"host-program", "FILE", "check plugins against this host program or library"},
    {"sysroot", "DIR", "use the system libraries in DIR, not this machine's"},
    {"destdir", "DIR", "the files are staged in DIR (default: detected)"},
    {"library-path", "DIRS", "use DIRS as LD_LIBRARY_PATH; empty to ignore it"},
    {"allow", "GLOB", "ignore a matching symbol, needed library or file"},
    {"allow-file", "FILE", "read --allow patterns from FILE, one on each line"},
    {"baseline", "FILE", "accept the findings of this earlier JSON report"},
    {"self-contained", NULL, "CUDA or MPI from outside the prefix is an error"},
    {"warnings-as-errors", NULL, "fail on warnings too"},
    {0},
};

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    Arena *arena = check->arena;
    const AuditOptions settings = {
        .paths = invocation->operands,
        .sysroot = option_value(invocation, "sysroot"),
        .destdir = option_value(invocation, "destdir"),
        .library_path = option_value(invocation, "library-path"),
        .host_programs = option_values(arena, invocation, "host-program"),
        .gpus = option_list(arena, invocation, "gpu-arch"),
        .allowed = option_values(arena, invocation, "allow"),
        .allow_files = option_values(arena, invocation, "allow-file"),
        .is_self_contained = option_given(invocation, "self-contained"),
        .warnings_are_errors = option_given(invocation, "warnings-as-errors"),
    };
    if (option_given(invocation, "gpu-arch") && !settings.gpus.len)
        return fail(error, "--gpu-arch takes names such as sm_90, and was given none");
    return audit_run(check, &settings, error);
}

const Command audit_command = {
    .name = "audit",
    .summary = "Will everything in this installed tree or package load?",
    .synopsis = "PATH...",
    .description =
        "Checks the programs, libraries and plugins in each directory or package (wheel,\n"
        "conda, deb, rpm, tar) against a model of the loader. None of them is run.",
    .options = options,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
