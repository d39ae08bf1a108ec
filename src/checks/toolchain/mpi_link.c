/* Chooses an MPI, and links a program with its wrapper. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/open_mpi.h"
#include "checks/toolchain/probe.h"
#include "diagnose/libraries.h"
#include "resolve/linker/search.h"

#include <stdlib.h>

#define UNKNOWN_MPI "an unknown MPI"

/*
 * The variable by which each MPI family lets the user replace the compiler that its wrapper calls.
 */
static const struct {
    const char *family, *variable;
} overrides[] = {{"Open MPI", "OMPI_CC"}, {"Intel MPI", "I_MPI_CC"}, {"", "MPICH_CC"}};

static const char *named_wrapper(const Toolchain *tools, const char **origin)
{
    const char *variable = getenv("MPICC");
    *origin = tools->request->mpi ? "named by --with-mpi" : "named by MPICC";
    const char *named = tools->request->mpi     ? tools->request->mpi
                        : variable && *variable ? variable
                                                : NULL;
    return named && path_is_dir(named) ? path_join(tools->arena, named, "bin/mpicc") : named;
}

static const char *choose_wrapper(const Toolchain *tools, Report *report, const Strings *seen,
                                  const char **origin)
{
    Arena *arena = tools->arena;
    const char *named = named_wrapper(tools, origin), *host = tools->request->host;
    const char *path = named ? path_find_program(arena, named) : NULL;
    if (named && !path)
        add_not_installed(report, true, str_format(arena, "there is no MPI wrapper %s", named),
                          *origin, "name an mpicc that exists, or load its module");
    if (named)
        return path;
    *origin = "the first on PATH";
    path = host        ? path_find_program(arena, str_format(arena, "%s-mpicc", host))
           : seen->len ? seen->at[0]
                       : NULL;
    if (!path)
        add_not_installed(report, tools->request->required.mpi,
                          host ? str_format(arena, "no MPI for %s was found", host)
                               : "no MPI was found",
                          NULL, "load its module or install it; or name it: --with-mpi=WRAPPER");
    return path;
}

/*
 * A wrapper that was built elsewhere, as conda's are, may call a compiler that is not installed. If
 * so, this makes it call ours and returns true.
 */
static bool lacks_its_compiler(Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *compiler = tools->mpi.wrapper.compiler;
    if (!compiler || path_find_program(arena, compiler))
        return false;
    array_each (override, overrides)
        vec_push(
            arena, &tools->mpi.environment,
            str_format(arena, "%s=%s", override->variable, strings_join(arena, &tools->cc, " ")));
    return true;
}

static void report_lacking_compiler(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    size_t i = 0;
    while (!str_starts(tools->mpi.name, overrides[i].family))
        i++;
    add_finding(report, SEVERITY_WARNING, CAUSE_NOT_INSTALLED, STAGE_CONFIGURE,
                "the MPI wrapper calls a compiler that is not on PATH",
                str_format(arena, "it calls %s; the checks were made with the fix below",
                           tools->mpi.wrapper.compiler),
                str_format(arena, "export %s=%s", overrides[i].variable,
                           shell_quote(arena, strings_join(arena, &tools->cc, " "))));
}

static ProbeResult link_program(const Toolchain *tools, Strings after)
{
    return mpi_build(tools, (ProbeBuild){"mpi.c", "mpi", .after = after});
}

/*
 * Retries the link with the driver's stub. ld needs every library that libmpi depends on, and a
 * build machine often has no libcuda.so.1.
 */
static bool links_beside_stub(const Toolchain *tools, Report *report, const ProbeResult *failure)
{
    Arena *arena = tools->arena;
    if (!strstr(failure->output, "libcuda.so.1") || !tools->toolkit || !tools->toolkit->stub_dir)
        return false;
    const Strings stub =
        strings_of(arena, str_format(arena, "-L%s", tools->toolkit->stub_dir), "-lcuda");
    if (!link_program(tools, stub).has_passed)
        return false;
    add_finding(report, SEVERITY_WARNING, CAUSE_LIBRARY_NOT_FOUND, STAGE_BUILD,
                "here, MPI programs link only beside the driver's stub",
                "this MPI needs libcuda.so.1, and this machine has no driver",
                str_format(arena, "end each link line with: %s", shell_join(arena, &stub)));
    return true;
}

static const Binary *read_library(const Toolchain *tools)
{
    Error unreadable;
    vec_each (name, &tools->mpi.wrapper.libraries) {
        const char *path =
            library_find(tools->arena, &tools->mpi.wrapper.library_dirs, *name, false);
        const Binary *library = path ? binary_read(tools->arena, path, &unreadable) : NULL;
        if (library && mpi_flavour_of_library(library))
            return library;
    }
    return NULL;
}

static const char *value_in_built_file(const Toolchain *tools, const char *file, const char *key)
{
    Bytes bytes = {0};
    Error absent;
    file_map(tools->arena, probe_path(tools, file), &bytes, &absent);
    return probe_find_value(tools->arena, (const char *)bytes.data, bytes.size, key);
}

/*
 * Reports an error if mpi.h and libmpi are from different families. Open MPI and MPICH have
 * different ABIs, so such a program may link and then crash.
 */
static bool mixes_two_mpis(const Toolchain *tools, Report *report, const char *built)
{
    const char *header = value_in_built_file(tools, built, "name");
    const char *library =
        tools->mpi.library ? mpi_flavour_of_library(tools->mpi.library) : UNKNOWN_MPI;
    if (!header || str_eq(header, UNKNOWN_MPI) || str_eq(library, UNKNOWN_MPI) ||
        str_starts(header, "Open MPI") == str_starts(library, "Open MPI"))
        return false;
    add_finding(report, SEVERITY_ERROR, CAUSE_MPI_MISMATCH, STAGE_BUILD,
                "the MPI wrapper compiles with another MPI's headers",
                str_format(tools->arena, "mpi.h belongs to %s, and %s belongs to %s", header,
                           tools->mpi.library->path, library),
                "take that MPI's include directory out of CPPFLAGS and CFLAGS");
    return true;
}

/* Reports why the program did not link. Returns true if it links with the driver's stub. */
static bool retry_link(Toolchain *tools, Report *report, const ProbeResult *failure)
{
    const bool is_required = tools->request->required.mpi;
    if (links_beside_stub(tools, report, failure))
        return true;
    if (strstr(failure->diagnostic, "mpi.h") && strstr(failure->diagnostic, "fatal")) {
        add_not_installed(report, is_required, "the MPI wrapper finds no mpi.h",
                          failure->diagnostic,
                          "install that MPI's development package, or name a real mpicc");
        return false;
    }
    if (!failure->was_cut_short)
        mpi_build(tools, (ProbeBuild){"mpi.c", "mpi.o", .before = strings_of(tools->arena, "-c")});
    if (!mixes_two_mpis(tools, report, "mpi.o"))
        probe_report_failure(tools, report, failure, severity_if(is_required), "MPI",
                             "C does not link against MPI");
    return false;
}

static bool read_program(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    Error error;
    const Binary *program = binary_read(arena, probe_path(tools, "mpi"), &error);
    if (!program) {
        report_unchecked(report, "MPI", str_format(arena, "its wrapper's output: %s", error.text));
        return false;
    }
    if (tools->machine.format && program->machine.format &&
        !machine_equal(tools->machine, program->machine)) {
        add_finding(
            report, SEVERITY_ERROR, CAUSE_WRONG_ARCHITECTURE, STAGE_BUILD,
            str_format(arena, "this MPI is not for %s", machine_name(arena, tools->machine)),
            str_format(arena, "%s builds for %s", tools->mpi.wrapper.wrapper,
                       machine_name(arena, program->machine)),
            "name the target's wrapper: --with-mpi=WRAPPER");
        return false;
    }
    if (mixes_two_mpis(tools, report, "mpi"))
        return false;
    const char *name = value_in_built_file(tools, "mpi", "name");
    tools->mpi.name = name ? name : UNKNOWN_MPI;
    tools->mpi.declared = value_in_built_file(tools, "mpi", "declared");
    return true;
}

static void list_others(const Toolchain *tools, Report *report, const Strings *seen,
                        const char *chosen)
{
    const char *real = path_real(tools->arena, chosen);
    vec_each (other, seen)
        if (str_compare(path_real(tools->arena, *other), real) != 0)
            add_fact(report, "", "not chosen: %s", *other);
}

/*
 * Detects an Open MPI that has been moved, and sets OPAL_PREFIX for the later checks. Its prefix is
 * compiled in, so it cannot find its files otherwise.
 */
static void follow_moved_prefix(Toolchain *tools, Report *report, bool has_shown_flags)
{
    Arena *arena = tools->arena;
    const char *wrapper = tools->mpi.wrapper.wrapper, *prefix = open_mpi_prefix(arena, wrapper);
    const char *recorded = has_shown_flags && tools->mpi.wrapper.library_dirs.len
                               ? path_real(arena, tools->mpi.wrapper.library_dirs.at[0])
                               : NULL;
    bool is_in_prefix = has_shown_flags && !tools->mpi.wrapper.library_dirs.len;
    vec_each (dir, &tools->mpi.wrapper.library_dirs) {
        const char *real = path_real(arena, *dir);
        is_in_prefix |= prefix && real && path_within(real, prefix);
    }
    if (!prefix || is_in_prefix || !file_glob_under(arena, prefix, "lib*/libmpi.so*").len)
        return;
    const Strings environment =
        strings_of(arena, str_format(arena, "OPAL_PREFIX=%s", prefix),
                   str_format(arena, "LD_LIBRARY_PATH=%s/lib:%s/lib64%s%s", prefix, prefix,
                              getenv("LD_LIBRARY_PATH") ? ":" : "",
                              getenv("LD_LIBRARY_PATH") ? getenv("LD_LIBRARY_PATH") : ""));
    Strings needed = strings_of(arena, environment.at[0]);
    Mpi moved;
    if (!mpi_query(tools->context, wrapper, needed, &moved) &&
        !mpi_query(tools->context, wrapper, needed = environment, &moved))
        return;
    tools->mpi.wrapper = moved;
    tools->mpi.environment = needed;
    add_finding(
        report, severity_if(tools->request->required.mpi && !recorded), CAUSE_SEARCH_PATH,
        STAGE_CONFIGURE,
        getenv("OPAL_PREFIX") ? "OPAL_PREFIX is not the directory of this Open MPI"
                              : "this Open MPI has been moved or copied since it was installed",
        str_format(arena, "%s; the checks were made with the fix below",
                   recorded
                       ? str_format(arena, "its wrapper links with the libraries in %s", recorded)
                       : "its wrapper does not find its own files"),
        str_format(arena, "export %s", shell_join(arena, &needed)));
}

void check_mpi(Toolchain *tools, Report *report)
{
    const Strings seen = tools->request->host ? (Strings){0} : mpi_wrappers(tools->arena);
    const char *origin, *wrapper = choose_wrapper(tools, report, &seen, &origin);
    if (!wrapper)
        return;
    /* A wrapper that does not show its flags may still work. */
    const bool has_shown_flags =
        mpi_query(tools->context, wrapper, (Strings){0}, &tools->mpi.wrapper);
    if (!has_shown_flags)
        tools->mpi.wrapper = (Mpi){.wrapper = wrapper};
    follow_moved_prefix(tools, report, has_shown_flags);
    tools->mpi.library = read_library(tools);
    const bool is_overridden = lacks_its_compiler(tools);
    const ProbeResult link = link_program(tools, (Strings){0});
    if ((link.has_passed || retry_link(tools, report, &link)) && read_program(tools, report))
        report->coverage = "MPI";
    if (tools->mpi.name && is_overridden)
        report_lacking_compiler(tools, report);
    add_fact(report, "MPI", "%s%s%s (%s)", tools->mpi.name ? tools->mpi.name : "",
             tools->mpi.name ? ", by " : "", wrapper, origin);
    list_others(tools, report, &seen, wrapper);
}
