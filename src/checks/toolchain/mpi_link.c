/* Chooses an MPI, and links a program with its wrapper. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/unit.h"
#include "diagnose/libraries.h"
#include "system/search_path.h"

#include <stdlib.h>

#define UNKNOWN_MPI "an unknown MPI"

/* By which each family lets the user replace the compiler that its wrapper calls. */
static const struct {
    const char *family, *variable;
} overrides[] = {{"Open MPI", "OMPI_CC"}, {"Intel MPI", "I_MPI_CC"}, {"", "MPICH_CC"}};

static const char *named_wrapper(const Rig *rig, const char **origin)
{
    const char *variable = getenv("MPICC");
    *origin = rig->request->mpi ? "named by --with-mpi" : "named by MPICC";
    const char *named = rig->request->mpi       ? rig->request->mpi
                        : variable && *variable ? variable
                                                : NULL;
    return named && path_is_dir(named) ? path_join(rig->arena, named, "bin/mpicc") : named;
}

static const char *choose_wrapper(const Rig *rig, Report *report, const Strings *seen,
                                  const char **origin)
{
    Arena *arena = rig->arena;
    const char *named = named_wrapper(rig, origin), *host = rig->request->host;
    const char *path = named ? path_find_program(arena, named) : NULL;
    if (named && !path)
        add_absence(report, true, str_format(arena, "there is no MPI wrapper %s", named), *origin,
                    "name an mpicc that exists, or load its module");
    if (named)
        return path;
    *origin = "the first on PATH";
    path = host        ? path_find_program(arena, str_format(arena, "%s-mpicc", host))
           : seen->len ? seen->at[0]
                       : NULL;
    if (!path)
        add_absence(report, rig->request->required.mpi,
                    host ? str_format(arena, "no MPI for %s was found", host) : "no MPI was found",
                    NULL, "load its module or install it; or name it: --with-mpi=WRAPPER");
    return path;
}

/* Wrappers that were built elsewhere, as conda's are, may call a compiler that is not here. */
static bool lacks_its_compiler(Rig *rig)
{
    Arena *arena = rig->arena;
    const char *compiler = rig->mpi.wrapper.compiler;
    if (!compiler || path_find_program(arena, compiler))
        return false;
    array_each (override, overrides)
        vec_push(
            arena, &rig->mpi.environment,
            str_format(arena, "%s=%s", override->variable, strings_join(arena, &rig->cc, " ")));
    return true;
}

static void report_lacking_compiler(const Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    size_t i = 0;
    while (!str_starts(rig->mpi.name, overrides[i].family))
        i++;
    add_finding(report, SEVERITY_WARNING, CAUSE_NOT_INSTALLED, STAGE_CONFIGURE,
                "the MPI wrapper calls a compiler that is not on PATH",
                str_format(arena, "it calls %s; the checks were made with the fix below",
                           rig->mpi.wrapper.compiler),
                str_format(arena, "export %s=%s", overrides[i].variable,
                           shell_quote(arena, strings_join(arena, &rig->cc, " "))));
}

Trial mpi_build(const Rig *rig, Build build)
{
    build.compiler = strings_of(rig->arena, rig->mpi.wrapper.wrapper);
    build.environment = rig->mpi.environment;
    /* Not every wrapper adds a run path, and our programs must load this MPI and no other. */
    vec_each (dir, &rig->mpi.wrapper.library_dirs)
        vec_push(rig->arena, &build.before, str_format(rig->arena, "-Wl,-rpath,%s", *dir));
    return trial_build(rig, &build);
}

static Trial link_program(const Rig *rig, Strings after)
{
    return mpi_build(rig, (Build){"mpi.c", "mpi", .after = after});
}

/* ld wants every library that libmpi needs, and a build machine often has no libcuda.so.1. */
static bool links_beside_stub(const Rig *rig, Report *report, const Trial *failure)
{
    Arena *arena = rig->arena;
    if (!strstr(failure->output, "libcuda.so.1") || !rig->toolkit || !rig->toolkit->stub_dir)
        return false;
    const Strings stub =
        strings_of(arena, str_format(arena, "-L%s", rig->toolkit->stub_dir), "-lcuda");
    if (!link_program(rig, stub).has_passed)
        return false;
    add_finding(report, SEVERITY_WARNING, CAUSE_LIBRARY_NOT_FOUND, STAGE_BUILD,
                "here, MPI programs link only beside the driver's stub",
                "this MPI needs libcuda.so.1, and this machine has no driver",
                str_format(arena, "end each link line with: %s", shell_join(arena, &stub)));
    return true;
}

static const Binary *read_library(const Rig *rig)
{
    Error unreadable;
    vec_each (name, &rig->mpi.wrapper.libraries) {
        const char *path = library_find(rig->arena, &rig->mpi.wrapper.library_dirs, *name, false);
        const Binary *library = path ? binary_read(rig->arena, path, &unreadable) : NULL;
        if (library && mpi_flavour_of_library(library))
            return library;
    }
    return NULL;
}

static const char *built_fact(const Rig *rig, const char *file, const char *key)
{
    Bytes bytes = {0};
    Error absent;
    file_map(rig->arena, rig_path(rig, file), &bytes, &absent);
    return probe_fact(rig->arena, (const char *)bytes.data, bytes.size, key);
}

/* Open MPI and the MPICH family have different ABIs. Mixed, a program may even link, and crash. */
static bool mixes_two_mpis(const Rig *rig, Report *report, const char *built)
{
    const char *header = built_fact(rig, built, "name");
    const char *library = rig->mpi.library ? mpi_flavour_of_library(rig->mpi.library) : UNKNOWN_MPI;
    if (!header || str_eq(header, UNKNOWN_MPI) || str_eq(library, UNKNOWN_MPI) ||
        str_starts(header, "Open MPI") == str_starts(library, "Open MPI"))
        return false;
    add_finding(report, SEVERITY_ERROR, CAUSE_MPI_MISMATCH, STAGE_BUILD,
                "the MPI wrapper compiles with another MPI's headers",
                str_format(rig->arena, "mpi.h is that of %s, and %s is that of %s", header,
                           rig->mpi.library->path, library),
                "take that MPI's include folder out of CPPFLAGS and CFLAGS");
    return true;
}

/* Reports why the program did not link. True if it does with one more library. */
static bool mend_link(Rig *rig, Report *report, const Trial *failure)
{
    const bool is_required = rig->request->required.mpi;
    if (links_beside_stub(rig, report, failure))
        return true;
    if (strstr(failure->diagnostic, "mpi.h") && strstr(failure->diagnostic, "fatal")) {
        add_absence(report, is_required, "the MPI wrapper finds no mpi.h", failure->diagnostic,
                    "install that MPI's development package, or name a real mpicc");
        return false;
    }
    if (!failure->was_cut_short)
        mpi_build(rig, (Build){"mpi.c", "mpi.o", .before = strings_of(rig->arena, "-c")});
    if (!mixes_two_mpis(rig, report, "mpi.o"))
        trial_report(rig, report, failure, severity_if(is_required), "MPI",
                     "C does not link against MPI");
    return false;
}

static bool read_program(Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    Error error;
    const Binary *program = binary_read(arena, rig_path(rig, "mpi"), &error);
    if (!program) {
        report_unchecked(report, "MPI", str_format(arena, "its wrapper's output: %s", error.text));
        return false;
    }
    if (rig->machine.format && program->machine.format &&
        !machine_equal(rig->machine, program->machine)) {
        add_finding(report, SEVERITY_ERROR, CAUSE_WRONG_ARCHITECTURE, STAGE_BUILD,
                    str_format(arena, "this MPI is not for %s", machine_name(arena, rig->machine)),
                    str_format(arena, "%s builds for %s", rig->mpi.wrapper.wrapper,
                               machine_name(arena, program->machine)),
                    "name the target's wrapper: --with-mpi=WRAPPER");
        return false;
    }
    if (mixes_two_mpis(rig, report, "mpi"))
        return false;
    const char *name = built_fact(rig, "mpi", "name");
    rig->mpi.name = name ? name : UNKNOWN_MPI;
    rig->mpi.declared = built_fact(rig, "mpi", "declared");
    return true;
}

static void list_others(const Rig *rig, Report *report, const Strings *seen, const char *chosen)
{
    const char *real = path_real(rig->arena, chosen);
    vec_each (other, seen)
        if (str_compare(path_real(rig->arena, *other), real) != 0)
            add_fact(report, "", "not chosen: %s", *other);
}

void check_mpi(Rig *rig, Report *report)
{
    const Strings seen = rig->request->host ? (Strings){0} : mpi_wrappers(rig->arena);
    const char *origin, *wrapper = choose_wrapper(rig, report, &seen, &origin);
    if (!wrapper)
        return;
    Error silent; /* a wrapper that tells nothing may still work */
    if (!mpi_ask(rig->context, wrapper, &rig->mpi.wrapper, &silent))
        rig->mpi.wrapper = (Mpi){.wrapper = wrapper};
    rig->mpi.library = read_library(rig);
    const bool is_overridden = lacks_its_compiler(rig);
    const Trial link = link_program(rig, (Strings){0});
    if ((link.has_passed || mend_link(rig, report, &link)) && read_program(rig, report))
        report->coverage = "MPI";
    if (rig->mpi.name && is_overridden)
        report_lacking_compiler(rig, report);
    add_fact(report, "MPI", "%s%s%s (%s)", rig->mpi.name ? rig->mpi.name : "",
             rig->mpi.name ? ", by " : "", wrapper, origin);
    list_others(rig, report, &seen, wrapper);
}
