#include "command/tool.h"

#include "base/path.h"

#include <ctype.h>

#define LAUNCHERS "env nice time sh bash dash ksh zsh ccache sccache distcc icecc depcomp compile"
/* Sites and vendors name their wrappers after the compiler: h5pcc, oshc++, armclang. */
#define COMPILER_PATTERNS "*cc *CC *++ *cxx *clang *fort *fortran *flang *f77 *f90 *f95 *f08"
#define NOT_COMPILERS "yacc byacc rcc javacc"

enum { MAX_NAME_LENGTH = 31 };

static const char *const drivers[] = {
    [LANGUAGE_C] = "gcc cc clang icc icx nvc mpicc mpiicc mpiicx",
    [LANGUAGE_CXX] = "g++ c++ clang++ icpc icpx nvc++ CC mpicxx mpic++ mpiCC mpiicpc mpiicpx",
    [LANGUAGE_CUDA] = "nvcc",
    [LANGUAGE_FORTRAN] =
        "gfortran f77 f95 flang ifort ifx nvfortran mpifort mpif90 mpif77 mpiifort mpiifx ftn",
};

static bool is_variant(const char *suffix)
{
    return (isdigit((unsigned char)*suffix) && !suffix[strspn(suffix, "0123456789.")]) ||
           str_among(suffix, "exe real posix win32 new mpich openmpi mpich2 mp bfd gold lld mold");
}

/* Sets NAME to "gcc" for aarch64-linux-gnu-gcc-12.exe, "ld" for ld.gold, and so on, or to "". */
static void bare_name(const char *program, char name[MAX_NAME_LENGTH + 1])
{
    const char *backslash = strrchr(program, '\\');
    const char *base = path_base(backslash ? backslash + 1 : program);
    const size_t length = strlen(base);
    strcpy(name, base + (length > MAX_NAME_LENGTH ? length - MAX_NAME_LENGTH : 0));
    for (size_t at = strlen(name); at-- > 1;) {
        if (name[at] != '-' && name[at] != '.')
            continue;
        if (is_variant(name + at + 1))
            name[at] = '\0';
        else {
            const char *rest = name[at] == '-' ? name + at + 1 : "";
            memmove(name, rest, strlen(rest) + 1);
            return;
        }
    }
}

static Language language_of_name(const char *name)
{
    for (Language language = LANGUAGE_C; *name && language < COUNT_OF(drivers); language++)
        if (str_among(name, drivers[language]))
            return language;
    return LANGUAGE_NONE;
}

Tool tool_named(const char *program)
{
    char name[MAX_NAME_LENGTH + 1];
    bare_name(program, name);
    if (*program == '-' || str_among(name, LAUNCHERS " " NOT_COMPILERS))
        return TOOL_UNKNOWN;
    if (str_among(name, "libtool glibtool doltlibtool slibtool"))
        return TOOL_LIBTOOL;
    if (str_among(name, "ld mold"))
        return TOOL_LINKER;
    if (str_eq(name, "ar"))
        return TOOL_ARCHIVER;
    if (str_eq(name, "nvcc"))
        return TOOL_NVCC;
    return language_of_name(name) || name_matches(name, COMPILER_PATTERNS) ? TOOL_COMPILER
                                                                           : TOOL_UNKNOWN;
}

Language driver_language(const char *program)
{
    char name[MAX_NAME_LENGTH + 1];
    bare_name(program, name);
    return *program == '-' ? LANGUAGE_NONE : language_of_name(name);
}

bool is_launcher(const char *program)
{
    return str_among(path_base(program), LAUNCHERS);
}
