/*
 * Rules for messages about an indirect dependency: a library that another file needs is missing, or
 * is the wrong version.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/installed.h"
#include "diagnose/rules/local_machine.h"
#include "diagnose/rules/tables.h"

static const char *quoted_dir(Arena *arena, const char *path)
{
    return shell_quote(arena, path_dir(arena, path));
}

static Conclusion no_driver(const RuleContext *context, const Diagnostic *diagnostic,
                            const char *name)
{
    Arena *arena = context->arena;
    Conclusion conclusion = {
        CAUSE_LIBRARY_NOT_FOUND,
        .why = "it comes with the GPU driver, which that machine or container lacks"};
    if (context->evidence->is_predicted)
        conclusion.why = "it comes with the GPU driver, which is not installed here";
    if (diagnostic->stage != STAGE_BUILD) {
        if (str_ends(diagnostic->subject, ".so"))
            conclusion.other_fix.text = str_format(
                arena,
                "if the driver is there, only its link is missing: make a lib%s.so that points at its lib%s.so.1, in a directory of LD_LIBRARY_PATH",
                name, name);
        conclusion.fix.text =
            "run where the NVIDIA driver is installed; for a container, docker run --gpus all "
            "or apptainer --nv";
        return conclusion;
    }
    const char *stub = local_library(context->local, name);
    conclusion.detail =
        str_format(arena, "-rpath-link does not help: the toolkit's stub is named lib%s.so", name);
    conclusion.fix =
        (Fix){FIX_LINK_LIBRARY, .name = name, .path = stub,
              .words = strings_of(arena, str_format(arena, "-l%s", name)),
              .text = str_format(arena, "add -L%s -l%s to the link line, after the libraries",
                                 stub ? quoted_dir(arena, stub) : "$CUDA_HOME/lib64/stubs", name)};
    return conclusion;
}

/* DIR is NULL if the library was not found, so that the user must look for it. */
static Fix fix_by_run_path(const RuleContext *context, const Diagnostic *diagnostic,
                           const char *dir)
{
    Arena *arena = context->arena;
    const bool is_planned = context->evidence->is_predicted && diagnostic->found;
    const bool is_link = diagnostic->stage == STAGE_BUILD && !is_planned;
    const char *shown = dir ? shell_quote(arena, dir) : "DIR";
    const char *flag =
        str_format(arena, "-Wl,-rpath%s,%s", is_link ? "-link" : "", dir ? dir : "DIR");
    const char *text =
        is_planned ? str_format(arena, "configure again with %s",
                                shell_quote(arena, str_format(arena, "LDFLAGS=%s", flag)))
        : is_link  ? str_format(arena, "add -Wl,-rpath-link,%s to the link line", shown)
        : !diagnostic->file || is_installed(context, diagnostic->file)
            ? str_format(arena, "export LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH", shown)
            : str_format(arena,
                         "export LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH, or relink with -Wl,-rpath,%s",
                         shown, shown);
    if (!dir)
        return (Fix){.text = str_format(arena, "find or install the DIR with %s; then %s",
                                        path_base(diagnostic->subject), text)};
    return (Fix){is_link ? FIX_ADD_LINK_FLAG : FIX_ADD_RUN_PATH, .path = dir,
                 .words = strings_of(arena, flag), .text = text};
}

/* Returns the CUDA version that SONAME belongs to, or NULL if its number does not tell. */
static const char *cuda_release_of(const char *soname)
{
    return name_matches(
               soname,
               "libcudart.so.[0-9]* libcublas*.so.[0-9]* libnvrtc.so.[0-9]* libnpp*.so.[0-9]* "
               "libnvJitLink.so.[0-9]* libcupti.so.[0-9]* libnvjpeg.so.[0-9]*")
               ? strstr(soname, ".so.") + strlen(".so.")
               : NULL;
}

/* Advises on an NVIDIA library that is not on this machine. A wheel may be what needs it. */
static const char *how_to_install(Arena *arena, const char *soname, const KnownLibrary *known)
{
    const char *release = cuda_release_of(soname);
    const char *what = release
                           ? str_format(arena, "CUDA %.*s", (int)strcspn(release, "."), release)
                           : str_format(arena, "the release of %s with %s", known->title, soname);
    return str_format(
        arena,
        "it comes with %s: install that or load its module (wheels keep it in "
        "site-packages/nvidia), or use a build of the program for the release that you have",
        what);
}

static const char *mpi_of_soname(const char *soname)
{
    return name_matches(soname, "libmpi_mpifh.so.40 libmpi_usempi*.so.40")
               ? "an Open MPI 3 or later that was built with Fortran"
           : name_matches(soname, "libmpi*.so.40 libopen-*.so.40") ? "Open MPI 3 or later"
           : name_matches(soname, "libmpi*.so.20 libopen-*.so.20") ? "Open MPI 2"
           : name_matches(soname, "libmpi.so.12 libmpich*.so.12 libmpicxx.so.12 libmpifort.so.12")
               ? "MPICH, Intel MPI or MVAPICH"
               : NULL;
}

/* Returns the alternative to setting a run path, or NULL. NAME, the library's, may be NULL. */
static const char *where_to_get(Arena *arena, const Diagnostic *diagnostic, const char *name,
                                bool has_other_release)
{
    const char *soname = path_base(diagnostic->subject), *mpi = mpi_of_soname(soname);
    const ApiChange *change = library_change(name);
    const KnownLibrary *known =
        name ? library_named(str_starts(name, "cudnn_") ? "cudnn" : name) : NULL;
    if (change)
        return change->advice;
    if (diagnostic->found)
        return NULL;
    if (known && known->kind == LIBRARY_TOOLKIT)
        return how_to_install(arena, soname, known);
    if (known && str_ends(soname, ".so"))
        return "a name without a version is a link in the library's development package: install that";
    if (mpi)
        return str_format(
            arena,
            "it comes with %s: load that one's module, or rebuild with the MPI that you have", mpi);
    return has_other_release ? "or rebuild against the release that is installed" : NULL;
}

static Conclusion not_on_search_path(const RuleContext *context, const Diagnostic *diagnostic,
                                     const char *name)
{
    Arena *arena = context->arena;
    const char *soname = path_base(diagnostic->subject);
    const char *found = diagnostic->found
                            ? diagnostic->found
                            : local_library(context->local, str_format(arena, ":%s", soname));
    const char *other = !found && name ? local_release(context->local, name) : NULL;
    /* The loader searches these directories by default, so the log is from another machine. */
    if (found && context->evidence->logged &&
        name_matches(found, "/lib/* /lib64/* /usr/lib/* /usr/lib64/*"))
        found = NULL;
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        .why = "it is in no directory that is searched, or that release is not installed",
        .detail = found   ? str_format(arena, "this machine has %s", found)
                  : other ? str_format(arena, "this machine has %s, which cannot replace it", other)
                          : NULL,
        .fix = fix_by_run_path(context, diagnostic, found ? path_dir(arena, found) : NULL),
        .other_fix.text = where_to_get(arena, diagnostic, name, other != NULL)};
}

static Conclusion rule_needed_library_not_found(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *soname = path_base(fault->subject);
    const char *name = library_name_of_file(arena, soname);
    /* The driver's internal libraries have no stub to link with. */
    const bool is_driver = name && library_is_driver(soname) &&
                           (fault->diagnostic->stage != STAGE_BUILD || library_named(name));
    Conclusion conclusion = is_driver ? no_driver(context, fault->diagnostic, name)
                                      : not_on_search_path(context, fault->diagnostic, name);
    const bool is_link = fault->diagnostic->stage == STAGE_BUILD;
    if (is_link && !is_driver && is_system_library_under_conda(context, fault->file))
        conclusion = conda_linker_conclusion(arena, fault->file);
    conclusion.message =
        str_format(arena, "the %s does not find %s", is_link ? "linker" : "loader", soname);
    /* The linker only warns, and fails only if symbols are left undefined. */
    conclusion.severity =
        is_link && !context->evidence->is_predicted ? SEVERITY_WARNING : SEVERITY_ERROR;
    return conclusion;
}

static const char *how_to_get_version(const char *version, const char *library, bool can_rebuild)
{
    if (str_starts(version, "GLIBC_"))
        return can_rebuild
                   ? "rebuild on that system, or in a container as old; glibc cannot be swapped by LD_LIBRARY_PATH"
                   : "install a build for an older system, build it from source here, or run it in a newer "
                     "container; glibc cannot be swapped by LD_LIBRARY_PATH";
    if (!name_matches(version, "GLIBCXX_* CXXABI_* GCC_* GOMP_* OMP_* GFORTRAN_*"))
        return can_rebuild
                   ? "put the directory of the release that it was built with first in LD_LIBRARY_PATH, or rebuild against this one"
                   : "put the directory of the release that it was built with first in LD_LIBRARY_PATH, or take this one out of it";
    if (name_matches(library, "*conda* *forge* */envs/*"))
        return "update conda's copy: conda install -c conda-forge libstdcxx-ng libgcc-ng";
    return can_rebuild
               ? "put the library directory of the compiler that built it first in LD_LIBRARY_PATH (load its module), or rebuild with the system's compiler"
               : "put the library directory of a newer GCC first in LD_LIBRARY_PATH: load its module, or use conda's libstdcxx-ng";
}

static Conclusion rule_needed_version_not_found(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *version = fault->subject, *library = fault->diagnostic->other;
    const char *fix = how_to_get_version(version, library, !is_installed(context, fault->file));
    return (Conclusion){
        CAUSE_VERSION_MISMATCH, str_format(arena, "%s is the wrong release", library),
        "the loader finds a different copy from the one that the linker used",
        .detail = str_format(arena, "it lacks version %s", version), .fix.text = fix};
}

/* This fix lets a tree build on a machine without the driver, with no change to the tree. */
static Fix fix_by_renaming_stub(Arena *arena, const Binary *stub, const char *build_command)
{
    return (Fix){
        .text = str_format(
            arena,
            "build where the driver is, or: mkdir -p ~/stub && ln -sf %s ~/stub/%s && LD_LIBRARY_PATH=~/stub${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} %s",
            shell_quote(arena, stub->path), shell_quote(arena, stub->soname), build_command)};
}

/* GNU ld looks for a shared library's dependencies by their sonames, and ignores -L for them. */
static Conclusion rule_needed_library_elsewhere(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Evidence *evidence = context->evidence;
    const char *soname = fault->subject;
    const Binaries libraries = link_libraries_with_soname(arena, evidence->link, soname);
    if (!libraries.len)
        return NO_CONCLUSION;
    const Binary *library = libraries.at[0];
    const char *dir = path_dir(arena, library->path);
    const bool is_named_so = path_is_file(path_join(arena, dir, soname));
    Conclusion conclusion = {
        CAUSE_LIBRARY_NOT_FOUND,
        str_format(arena, "the linker does not find %s, which this library needs", soname),
        is_named_so
            ? str_format(arena,
                         "it is in %s, and -L does not apply to a library's own dependencies", dir)
            : str_format(arena, "%s replaces it under another name, so -rpath-link cannot find it",
                         library->path),
        .fix = is_named_so && !library_is_stub(arena, library)
                   ? (Fix){FIX_ADD_LINK_FLAG, .path = dir,
                           .words = strings_of(arena, str_format(arena, "-Wl,-rpath-link,%s", dir))}
                   : (Fix){FIX_LINK_LIBRARY, .name = library_name_of_file(arena, library->path),
                           .path = library->path, .words = strings_of(arena, library->path)},
        .severity = SEVERITY_WARNING,
        .is_about_machine = true};
    if (evidence->build_command && library->soname && library_is_driver(soname)) {
        conclusion.why = "it comes with the GPU driver, which is not installed here";
        conclusion.other_fix = conclusion.fix;
        conclusion.fix = fix_by_renaming_stub(arena, library, evidence->build_command);
    }
    return conclusion;
}

static Conclusion rule_two_runtime_versions(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const bool is_mpi = str_starts(fault->subject, "libmpi");
    return (Conclusion){
        CAUSE_MIXED_RUNTIME,
        is_mpi ? "the program would load two MPIs" : "the program would load two CUDA runtimes",
        "its libraries were built against different ones",
        .detail = str_format(arena, "%s and %s", fault->subject, fault->diagnostic->other),
        .fix.text = str_format(arena, "rebuild %s against %s, or build the program against %s",
                               fault->file ? path_base(fault->file) : "the library",
                               fault->diagnostic->other, fault->subject),
        .severity = is_mpi ? SEVERITY_ERROR : SEVERITY_WARNING};
}

static Conclusion rule_requested_component_missing(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_NOT_INSTALLED,
        str_format(arena, "the job asks for component %s-%s, which this Open MPI cannot open",
                   fault->diagnostic->other, fault->subject),
        "it was not built, or a library that it needs is absent on that node",
        .fix.text =
            str_format(arena,
                       "take it out of --mca %s, OMPI_MCA_%s or mca-params.conf; if ompi_info "
                       "lists it, cuda-probe audit PREFIX shows what it lacks",
                       fault->diagnostic->other, fault->diagnostic->other)};
}

static Conclusion rule_dso_missing_from_command_line(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *library = fault->diagnostic->other, *name = library_name_of_file(arena, library);
    const KnownLibrary *known = library_named(name);
    const char *word = name ? str_format(arena, "-l%s", name) : library;
    return (Conclusion){
        known && known->kind == LIBRARY_RUNTIME ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
        str_format(arena, "%s is not linked", path_base(library)),
        "only another library depends on it, and the linker does not resolve symbols through indirect dependencies",
        .fix = {FIX_LINK_LIBRARY, .name = name, .words = strings_of(arena, word)},
        .other_fix.text = known ? known->advice : NULL,
        .symbol = fault->subject};
}

static const Rule rules[] = {
    RULE(NO_NEEDED, rule_needed_library_elsewhere, OTHER_FILE, WITH_LINK),
    RULE(NO_NEEDED, rule_needed_library_not_found, DEFAULT, WITH_MESSAGE),
    RULE(NO_VERSION, rule_needed_version_not_found, DEFAULT, WITH_MESSAGE),
    RULE_FOR(TWO_RELEASES, "libmpi* libcudart.*", rule_two_runtime_versions, NAME, ALWAYS),
    RULE(NO_COMPONENT, rule_requested_component_missing, DEFAULT, ALWAYS),
    RULE(DSO_MISSING, rule_dso_missing_from_command_line, DEFAULT, ALWAYS),
};

const RuleTable needed_library_rules = RULE_TABLE(rules);
