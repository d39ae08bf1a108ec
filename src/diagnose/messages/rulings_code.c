/* The objects were compiled in a way that cannot link. */
#include "diagnose/messages/ruling.h"

#include "base/path.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

Ruling judge_undefined_device(Hearing *hearing, const Diagnostic *diagnostic)
{
    const char *name = spelling_of(hearing->arena, diagnostic->subject).qualified;
    Ruling ruling = {CAUSE_DEVICE_SYMBOL,
                     "device code uses what no relocatable device code defines",
                     "the device linker sees only objects and static libraries compiled with -dc",
                     .fix = "compile the files that define and use it with nvcc -rdc=true (CMake: "
                            "CUDA_SEPARABLE_COMPILATION), and link them together",
                     .symbol = diagnostic->subject};
    if (name_matches(name, "cublas[A-Z]*")) {
        ruling.cause = CAUSE_REMOVED_API;
        ruling.message = "device code calls cuBLAS";
        ruling.why = "the toolkit no longer has libcublas_device";
        ruling.fix = library_change("cublas_device")->advice;
    } else if (name_matches(name,
                            "__cudaCDP* cudaLaunchDevice* cudaGetParameterBuffer* cudaCGGet*") ||
               library_of_symbol(name) == library_named("cudart")) {
        ruling.message = "device code calls the CUDA runtime";
        ruling.why = "launches and runtime calls on the device are in libcudadevrt";
        ruling.fix = "compile with nvcc -rdc=true, and link with -lcudadevrt";
    } else if (name_matches(name, "nvshmem*")) {
        ruling.other_fix =
            "add NVSHMEM's static device library (-lnvshmem_device) to the device link";
    }
    return ruling;
}

Ruling judge_duplicate(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *name = diagnostic->subject, *first = diagnostic->other;
    const char *second = diagnostic_holder(diagnostic);
    const char *fix =
        first && second && str_eq(first, second) ? "name each object once on the link line"
        : str_eq(name, "main")                   ? "link only one of the objects that have a main()"
        : name_matches(name, "__cudaRegisterLinkedBinary* __fatbinwrap*")
            ? "device-link each object once, and link only that one nvcc -dlink output"
            : "define it in one source file; in a header, make a variable extern and a function inline, "
              "and #include no .c or .cu file that is also compiled";
    return (Ruling){CAUSE_DUPLICATE_SYMBOL,
                    "symbols are defined twice",
                    "two inputs of the link have a definition",
                    .detail =
                        first && second ? str_format(arena, "%s and %s", first, second) : NULL,
                    .fix = fix,
                    .symbol = name};
}

Ruling judge_hidden(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    if (diagnostic->other)
        return (Ruling){
            CAUSE_HIDDEN_SYMBOL,
            str_format(arena, "%s hides what a shared library needs", diagnostic->other),
            "a hidden symbol cannot be used from outside the file that it is linked into",
            .fix =
                library_of_symbol(diagnostic->subject) || strstr(diagnostic->other, "libgcc")
                    ? "link that shared library itself with the library that defines the symbol"
                    : "give it __attribute__((visibility(\"default\"))), or compile without -fvisibility=hidden",
            .symbol = diagnostic->subject};
    return (Ruling){
        CAUSE_HIDDEN_SYMBOL, "a hidden symbol is not defined in this link",
        "it is declared hidden, as nvcc 13 does for kernels, so no shared library can supply it",
        .fix = "link the object that defines it, or declare it with default visibility (for a "
               "kernel: nvcc -device-entity-has-hidden-visibility=false)",
        .symbol = diagnostic->subject};
}

static bool is_cuda_file(const char *path)
{
    return path && name_matches(path, "*.cu *.cu.o* *.cu_o* *tmpxft_* *.cudafe1.*");
}

static const char *holder_name(const Diagnostic *diagnostic)
{
    const char *holder = diagnostic_holder(diagnostic);
    return holder ? path_base(holder) : "the objects";
}

Ruling judge_not_pic(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *holder = diagnostic_holder(diagnostic),
               *member = holder ? strstr(holder, ".a(") : NULL;
    const char *archive =
        member ? path_base(str_slice(arena, holder, (size_t)(member - holder) + 2)) : NULL;
    const bool is_symbol = diagnostic->subject != diagnostic->file && *diagnostic->subject != '.';
    return (Ruling){
        CAUSE_NOT_PIC, "position-dependent code cannot go into a shared library or PIE",
        "it was compiled without -fPIC",
        .fix = archive
                   ? str_format(
                         arena,
                         "rebuild %s with -fPIC (nvcc: -Xcompiler -fPIC), or link its shared form",
                         archive)
               : is_cuda_file(holder) || is_cuda_file(diagnostic->file)
                   ? str_format(arena, "recompile %s with nvcc -Xcompiler -fPIC",
                                holder_name(diagnostic))
                   : str_format(arena, "recompile %s with -fPIC (nvcc: -Xcompiler -fPIC)",
                                holder_name(diagnostic)),
        .symbol = is_symbol ? diagnostic->subject : NULL};
}

Ruling judge_overflow(Hearing *hearing, const Diagnostic *diagnostic)
{
    (void)hearing;
    const char *target = diagnostic->other;
    const bool is_device_code = target && name_matches(target, "*fatbin* *Fatbin*");
    const bool is_got =
        strstr(diagnostic->subject, "_GOT") && !strstr(diagnostic->subject, "X86_64");
    return (Ruling){
        CAUSE_TOO_LARGE,
        "the program is too large for its code model",
        "its code, static data and embedded GPU code span more than a relocation can reach",
        .fix =
            is_got ? "recompile with -fPIC in place of -fpic"
            : is_device_code
                ? "build for fewer GPU architectures, with nvcc -Xfatbin -compress-all, or split the library"
                : "allocate large arrays at run time, or recompile with -mcmodel=medium (nvcc: "
                  "-Xcompiler -mcmodel=medium)",
        .other_fix =
            is_got || is_device_code
                ? NULL
                : "if it is GPU code that fills it: build for fewer architectures, and link "
                  "CUDA's shared libraries",
        .symbol = target && *target != '.' ? target : NULL};
}

Ruling judge_msvc_setting(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    return (Ruling){
        CAUSE_CXX_ABI, "objects were built for different MSVC runtimes",
        "Debug and Release, /MD and /MT, and other toolsets do not mix",
        .detail =
            str_format(arena, "%s differs from that of %s", diagnostic->subject, diagnostic->other),
        .fix =
            "build all of them in one configuration, with the same /MD or /MT (nvcc: -Xcompiler /MD)"};
}

Ruling judge_thread_local(Hearing *hearing, const Diagnostic *diagnostic)
{
    return (Ruling){
        CAUSE_SIGNATURE_MISMATCH, "two files disagree on whether a variable is thread-local",
        "one declares it with __thread, thread_local or threadprivate, and the other without",
        .fix = str_format(hearing->arena, "declare %s once, in a header that both include",
                          diagnostic->subject),
        .symbol = diagnostic->subject};
}
