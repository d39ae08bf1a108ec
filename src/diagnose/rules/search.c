/* A library or object was not found, or is not the right one. */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"

static const char *quoted_dir(Arena *arena, const char *path)
{
    return shell_quote(arena, path_dir(arena, path));
}

static const char *usual_folder(const KnownLibrary *known)
{
    return known && known->kind == LIBRARY_DRIVER    ? "$CUDA_HOME/lib64/stubs"
           : known && known->kind == LIBRARY_TOOLKIT ? "$CUDA_HOME/lib64"
                                                     : NULL;
}

static bool was_skipped(const Premises *premises, const char *name)
{
    vec_each (diagnostic, premises->diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_SKIPPED && strstr(diagnostic->subject, name) &&
            str_compare(library_name_of_file(premises->arena, diagnostic->subject), name) == 0)
            return true;
    return false;
}

static Conclusion gone(Arena *arena, const char *message, const ApiChange *change)
{
    const char *why =
        change->kind == CHANGE_SDK_HELPER
            ? str_format(arena, "it belonged to %s, and no toolkit has it", change->release)
            : str_format(arena, "it is gone since %s", change->release);
    return (Conclusion){CAUSE_REMOVED_API, message, why, .fix.text = change->advice,
                        .cuda_before = change->kind == CHANGE_SDK_HELPER
                                           ? NULL
                                           : str_after(change->release, "CUDA ")};
}

static Conclusion nowhere_here(const Premises *premises, const char *message, const char *name)
{
    Arena *arena = premises->arena;
    const KnownLibrary *known = library_named(name);
    const char *folder = local_is_conclusive(premises->local) ? NULL : usual_folder(known);
    const char *install =
        str_format(arena, "install the development package of %s, or add -L with its folder",
                   known ? known->title : str_format(arena, "lib%s", name));
    return (Conclusion){
        local_is_conclusive(premises->local) ? CAUSE_NOT_INSTALLED : CAUSE_SEARCH_PATH, message,
        local_is_conclusive(premises->local)
            ? "it is in no CUDA toolkit or system folder either"
            : "it is in none of the linker's folders, or not installed",
        .fix = folder
                   ? (Fix){.text = str_format(arena, "add -L%s to the link line", folder)}
                   : (Fix){FIX_INSTALL, .name = str_format(arena, "lib%s", name), .text = install},
        .other_fix.text = folder  ? install
                          : known ? known->advice
                                  : NULL};
}

/* People write -llibfoo.so and -lfoo.a for -lfoo. */
static const char *meant_name(Arena *arena, const char *name)
{
    if (*name == ':')
        return NULL;
    const char *bare = str_starts(name, "lib") ? name : str_format(arena, "lib%s", name);
    const char *meant = library_name_of_file(arena, bare);
    return meant ? meant : bare == name && library_named(name + 3) ? name + 3 : NULL;
}

static Fix fix_by_searching(Arena *arena, const char *library, const char *name)
{
    const char *dir = path_dir(arena, library);
    return (Fix){FIX_ADD_SEARCH_DIR, .name = name, .path = dir,
                 .words = strings_of(arena, str_format(arena, "-L%s", dir))};
}

Conclusion rule_for_no_library(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *name = diagnostic->subject, *meant = meant_name(arena, name);
    const char *message = str_format(arena, "the linker does not find -l%s", name);
    if (was_skipped(premises, name))
        return NO_CONCLUSION;
    if (meant)
        return (Conclusion){
            CAUSE_SEARCH_PATH, message, "the linker adds \"lib\" and the extension itself",
            .fix = {FIX_REPLACE_INPUT, .name = str_format(arena, "-l%s", name),
                    .words = strings_of(arena, str_format(arena, "-l%s", meant)),
                    .text = str_format(arena, "write -l%s", shell_quote(arena, meant))}};
    /* What this machine has in its system folders says nothing of another. */
    const bool counts_here =
        local_is_conclusive(premises->local) || usual_folder(library_named(name));
    const char *found = counts_here ? local_library(premises->local, name) : NULL;
    if (found)
        return (Conclusion){
            CAUSE_SEARCH_PATH,
            message,
            "its folder is not among the linker's; LD_LIBRARY_PATH and run paths do not count",
            .detail = str_format(arena, "this machine has %s", found),
            .fix = fix_by_searching(arena, found, name),
            .other_fix.text =
                local_is_conclusive(premises->local)
                    ? NULL
                    : "on another machine, or in a cross build, name that toolkit's own folder: $CUDA_HOME/targets/TARGET/lib, or its stubs"};
    if (library_change(name))
        return gone(arena, message, library_change(name));
    found = local_library(premises->local, name) ? NULL : local_release(premises->local, name);
    if (!found)
        return nowhere_here(premises, message, name);
    return (Conclusion){
        CAUSE_SEARCH_PATH, message,
        str_format(arena, "-l%s needs lib%s.so, and this machine has only %s", name, name, found),
        .fix.text = str_format(arena, "install its development package, or link with -L%s -l:%s",
                               quoted_dir(arena, found), shell_quote(arena, path_base(found)))};
}

static const char *how_to_supply(const Premises *premises, const char *path, const char *name)
{
    Arena *arena = premises->arena;
    const char *found = local_library(premises->local, name);
    if (str_ends(path, ".lib"))
        return usual_folder(library_named(name))
                   ? "add $(CUDA_PATH)\\lib\\x64 to the library directories (/LIBPATH), and build for x64"
                   : "build it first, or add its folder to the library directories (/LIBPATH)";
    return found
               ? str_format(arena, "name %s in its place; CMake keeps old paths in CMakeCache.txt",
                            shell_quote(arena, found))
               : "correct the path, or build or install that library first";
}

Conclusion rule_for_no_input(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *path = diagnostic->subject, *file = file_name_in_log(path);
    const char *message = str_format(arena, "the linker does not find %s", path);
    const char *name = library_name_of_file(arena, file);
    if (name && was_skipped(premises, name))
        return NO_CONCLUSION;
    if (name && library_change(name))
        return gone(arena, message, library_change(name));
    if (name)
        return (Conclusion){CAUSE_SEARCH_PATH, message,
                            "the link names a library that is not there",
                            .fix.text = how_to_supply(premises, path, name)};
    if (name_matches(file, "*crt*.o"))
        return (Conclusion){
            CAUSE_NOT_INSTALLED, "the C library's start files are missing",
            "no development files are installed for this target",
            .fix.text = "install the C library's development package for it, or set --sysroot"};
    return (Conclusion){
        CAUSE_MISSING_OBJECT, "the link names objects that do not exist",
        "they were not compiled, or went to another folder", .detail = path,
        .fix.text = "look for an earlier compile error, and make the link depend on each object"};
}

/* gold goes on without a library that it did not find. */
static bool follows_from_no_library(const Diagnostic *undefined, const Diagnostic *no_library)
{
    return undefined->stage == STAGE_BUILD && undefined->offset > no_library->offset &&
           library_of_symbol(undefined->subject) == library_named(no_library->subject) &&
           !api_change(undefined->subject) && !api_was_removed(api_history(undefined->subject)) &&
           !str_starts(undefined->subject, "mca_");
}

bool follows_from_missing(Arena *arena, const Diagnostic *undefined, const Diagnostic *missing)
{
    if (missing->kind == DIAGNOSTIC_NO_LIBRARY)
        return follows_from_no_library(undefined, missing);
    const char *name = library_name_of_file(arena, missing->subject);
    const KnownLibrary *owner = library_of_symbol(undefined->subject);
    const KnownLibrary *missed = name ? library_named(name) : NULL;
    if (undefined->stage != STAGE_BUILD)
        return false;
    if (str_compare(undefined->other, missing->subject) == 0) /* CUDA's version nodes */
        return true;
    if (owner || usual_folder(missed))
        return owner == missed;
    return undefined->file && missing->file &&
           !mca_component_of_symbol(arena, undefined->subject) &&
           str_eq(path_base(undefined->file), path_base(missing->file));
}

static Conclusion no_driver(const Premises *premises, const Diagnostic *diagnostic,
                            const char *name)
{
    Arena *arena = premises->arena;
    Conclusion conclusion = {
        CAUSE_LIBRARY_NOT_FOUND,
        .why = "it comes with the GPU driver, which that machine or container lacks"};
    if (premises->evidence->is_predicted)
        conclusion.why = "it comes with the GPU driver, which is not installed here";
    if (diagnostic->stage != STAGE_BUILD) {
        if (str_ends(diagnostic->subject, ".so"))
            conclusion.other_fix.text = str_format(
                arena,
                "if the driver is there, only its link is missing: make a lib%s.so that points at its lib%s.so.1, in a folder of LD_LIBRARY_PATH",
                name, name);
        conclusion.fix.text =
            "run where the NVIDIA driver is installed; for a container, docker run --gpus all "
            "or apptainer --nv";
        return conclusion;
    }
    const char *stub = local_library(premises->local, name);
    conclusion.detail =
        str_format(arena, "-rpath-link does not help: the toolkit's stub is named lib%s.so", name);
    conclusion.fix =
        (Fix){FIX_LINK_LIBRARY, .name = name, .path = stub,
              .words = strings_of(arena, str_format(arena, "-l%s", name)),
              .text = str_format(arena, "add -L%s -l%s to the link line, after the libraries",
                                 stub ? quoted_dir(arena, stub) : "$CUDA_HOME/lib64/stubs", name)};
    return conclusion;
}

/* DIR is NULL if the reader must find it. */
static Fix fix_by_run_path(const Premises *premises, const Diagnostic *diagnostic, const char *dir)
{
    Arena *arena = premises->arena;
    const bool is_planned = premises->evidence->is_predicted && diagnostic->found;
    const bool is_link = diagnostic->stage == STAGE_BUILD && !is_planned;
    const char *shown = dir ? shell_quote(arena, dir) : "DIR";
    const char *flag =
        str_format(arena, "-Wl,-rpath%s,%s", is_link ? "-link" : "", dir ? dir : "DIR");
    const char *text =
        is_planned ? str_format(arena, "configure again with %s",
                                shell_quote(arena, str_format(arena, "LDFLAGS=%s", flag)))
        : is_link  ? str_format(arena, "add -Wl,-rpath-link,%s to the link line", shown)
        : !diagnostic->file || is_installed(premises, diagnostic->file)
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

/* The CUDA release that a soname belongs to, where its number says so; else NULL. */
static const char *cuda_release_of(const char *soname)
{
    return name_matches(
               soname,
               "libcudart.so.[0-9]* libcublas*.so.[0-9]* libnvrtc.so.[0-9]* libnpp*.so.[0-9]* "
               "libnvJitLink.so.[0-9]* libcupti.so.[0-9]* libnvjpeg.so.[0-9]*")
               ? strstr(soname, ".so.") + strlen(".so.")
               : NULL;
}

/* For a library of NVIDIA's that is not on this machine. Its user may well be a wheel. */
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

static Conclusion off_the_path(const Premises *premises, const Diagnostic *diagnostic,
                               const char *name)
{
    Arena *arena = premises->arena;
    const char *soname = path_base(diagnostic->subject);
    const char *found = diagnostic->found
                            ? diagnostic->found
                            : local_library(premises->local, str_format(arena, ":%s", soname));
    const char *other = !found && name ? local_release(premises->local, name) : NULL;
    const ApiChange *change = name ? library_change(name) : NULL;
    const KnownLibrary *known =
        name ? library_named(str_starts(name, "cudnn_") ? "cudnn" : name) : NULL;
    const bool is_nvidias = known && known->kind == LIBRARY_TOOLKIT && !diagnostic->found;
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        .why = "it is in no folder that is searched, or that release is not installed",
        .detail =
            found   ? str_format(arena, "this machine has %s", found)
            : other ? str_format(arena, "this machine has %s, which cannot stand in for it", other)
                    : NULL,
        .fix = fix_by_run_path(premises, diagnostic, found ? path_dir(arena, found) : NULL),
        .other_fix.text = change       ? change->advice
                          : is_nvidias ? how_to_install(arena, soname, known)
                          : other      ? "or rebuild against the release that is installed"
                                       : NULL};
}

Conclusion rule_for_no_needed(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *soname = path_base(diagnostic->subject);
    const char *name = library_name_of_file(arena, soname);
    /* The driver's inner libraries have no stub to link with. */
    const bool is_driver = name && library_is_driver(soname) &&
                           (diagnostic->stage != STAGE_BUILD || library_named(name));
    Conclusion conclusion = is_driver ? no_driver(premises, diagnostic, name)
                                      : off_the_path(premises, diagnostic, name);
    const bool is_link = diagnostic->stage == STAGE_BUILD;
    conclusion.message =
        str_format(arena, "the %s does not find %s", is_link ? "linker" : "loader", soname);
    /* The linker only warns. It fails if that leaves symbols undefined. */
    conclusion.severity =
        is_link && !premises->evidence->is_predicted ? SEVERITY_WARNING : SEVERITY_ERROR;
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
                   ? "put the folder of the release that it was built with first in LD_LIBRARY_PATH, or rebuild against this one"
                   : "put the folder of the release that it was built with first in LD_LIBRARY_PATH, or take this one out of it";
    if (name_matches(library, "*conda* *forge* */envs/*"))
        return "update conda's copy: conda install -c conda-forge libstdcxx-ng libgcc-ng";
    return can_rebuild
               ? "put the library folder of the compiler that built it first in LD_LIBRARY_PATH (load its module), or rebuild with the system's compiler"
               : "put the library folder of a newer GCC first in LD_LIBRARY_PATH: load its module, or use conda's libstdcxx-ng";
}

Conclusion rule_for_no_version(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *version = diagnostic->subject, *library = diagnostic->other;
    const char *fix =
        how_to_get_version(version, library, !is_installed(premises, diagnostic->file));
    return (Conclusion){
        CAUSE_VERSION_MISMATCH, str_format(arena, "%s is the wrong release", library),
        "the loader finds another one than the linker had",
        .detail = str_format(arena, "it lacks version %s", version), .fix.text = fix};
}

static Conclusion other_machine(Arena *arena, const char *path)
{
    const char *file = file_name_in_log(path), *name = library_name_of_file(arena, file);
    const bool is_cuda = name && usual_folder(library_named(name));
    return (Conclusion){
        CAUSE_WRONG_ARCHITECTURE, "a file is built for another processor or word size",
        "everything in a program must be built for the same target", .detail = path,
        .fix.text =
            !name
                ? "remove the old objects, and compile them with the compiler and -m32 or -m64 of the link"
            : !is_cuda
                ? str_format(arena, "use a %s built for the target, and give its folder with -L",
                             file)
            : str_ends(file, ".lib")
                ? "build for x64, with the libraries in $(CUDA_PATH)\\lib\\x64"
                : "point -L at the target's CUDA libraries: $CUDA_HOME/lib64 for a 64-bit native build, "
                  "$CUDA_HOME/targets/TARGET/lib (such as aarch64-linux) for a cross build"};
}

/* A linker passes over many files in a healthy link. It matters only if it finds no other. */
Conclusion rule_for_skipped(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *file = file_name_in_log(diagnostic->subject),
               *name = library_name_of_file(arena, file);
    vec_each (other, premises->diagnostics)
        if ((other->kind == DIAGNOSTIC_NO_LIBRARY && str_compare(other->subject, name) == 0) ||
            (other->kind == DIAGNOSTIC_NO_INPUT &&
             str_eq(file_name_in_log(other->subject), file)) ||
            ((other->kind == DIAGNOSTIC_UNDEFINED || other->kind == DIAGNOSTIC_UNDEFINED_COUNT) &&
             str_ends(file, ".lib")))
            return other_machine(arena, diagnostic->subject);
    return NO_CONCLUSION;
}

Conclusion rule_for_wrong_machine(const Premises *premises, const Diagnostic *diagnostic)
{
    if (!str_ends(diagnostic->subject, ".cu"))
        return other_machine(premises->arena, diagnostic->subject);
    return (Conclusion){CAUSE_MISSING_OBJECT, "CUDA sources reach the linker uncompiled",
                        "the host compiler does not know .cu files, and passes them on",
                        .fix.text =
                            str_format(premises->arena, "run nvcc -c %s, and link its object",
                                       shell_quote(premises->arena, diagnostic->subject))};
}

Conclusion rule_for_two_releases(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const bool is_mpi = str_starts(diagnostic->subject, "libmpi");
    if (!is_mpi && !str_starts(diagnostic->subject, "libcudart."))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_MIXED_RUNTIME,
        is_mpi ? "the program would load two MPIs" : "the program would load two CUDA runtimes",
        "its libraries were built against different ones",
        .detail = str_format(arena, "%s and %s", diagnostic->subject, diagnostic->other),
        .fix.text = str_format(arena, "rebuild %s against %s, or build the program against %s",
                               diagnostic->file ? path_base(diagnostic->file) : "the library",
                               diagnostic->other, diagnostic->subject),
        .severity = is_mpi ? SEVERITY_ERROR : SEVERITY_WARNING};
}

Conclusion rule_for_no_component(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *plugin = str_format(arena, "mca_%s_%s", diagnostic->other, diagnostic->subject);
    vec_each (other, premises->diagnostics)
        if (str_compare(other->plugin, plugin) == 0) /* that message says why */
            return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_NOT_INSTALLED,
        str_format(arena, "the job asks for component %s-%s, which this Open MPI cannot open",
                   diagnostic->other, diagnostic->subject),
        "it was not built, or a library that it needs is absent on that node",
        .fix.text =
            str_format(arena,
                       "take it out of --mca %s, OMPI_MCA_%s or mca-params.conf; if ompi_info "
                       "lists it, cuda-probe audit PREFIX shows what it lacks",
                       diagnostic->other, diagnostic->other)};
}

Conclusion rule_for_dso_missing(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *library = diagnostic->other, *name = library_name_of_file(arena, library);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    const char *word = name ? str_format(arena, "-l%s", name) : library;
    return (Conclusion){
        known && known->kind == LIBRARY_RUNTIME ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
        str_format(arena, "%s is not linked", path_base(library)),
        "only another library depends on it, and the linker takes no symbols that way",
        .fix = {FIX_LINK_LIBRARY, .name = name, .words = strings_of(arena, word)},
        .other_fix.text = known ? known->advice : NULL,
        .symbol = diagnostic->subject};
}

Conclusion rule_for_no_index(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL, "an archive has no index of its symbols",
        "it was made with ar S, stripped, or made by an ar that cannot read its objects",
        .fix.text = str_format(
            arena, "run ranlib on the archive %s: that of the compiler that made its objects",
            shell_quote(arena, diagnostic->subject))};
}
