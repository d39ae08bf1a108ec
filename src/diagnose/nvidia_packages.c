/*
 * Works out which sonames a requirement on an NVIDIA package provides. The package's name and
 * version constraint give the possible CUDA versions, and a table gives the soname for each.
 */
#include "diagnose/nvidia_packages.h"

#include <ctype.h>
#include <stdlib.h>

enum { OLDEST_MAJOR = 10, NEWEST_MAJOR = 13, LAST_WITH_SUFFIX = 12 };

typedef enum {
    PART_RUNTIME,   /* in the toolkit; its version starts with the number in its soname */
    PART_TOOL,      /* like PART_RUNTIME, but not included in cuda-libraries */
    PART_STABLE,    /* in the toolkit; its version is unrelated to its soname */
    PART_COMPANION, /* released separately, for several CUDAs; its version gives its soname */
} NvidiaPartKind;

typedef struct {
    NvidiaPartKind kind;
    unsigned char numbers[NEWEST_MAJOR - OLDEST_MAJOR + 1]; /* soname number for each CUDA */
    const char *pip;   /* followed by -cuMAJOR up to CUDA 12, and always for a companion */
    const char *conda; /* NVIDIA's debs and rpms have this name followed by -MAJOR-MINOR */
    const char *libraries;
    const char *needs; /* the other parts that it depends on, under pip and conda */
} NvidiaPart;

/* clang-format off */
static const NvidiaPart parts[] = {
    {PART_RUNTIME, {10, 11, 12, 13}, "nvidia-cuda-runtime", "cuda-cudart", "libcudart.so*", ""},
    {PART_RUNTIME, {10, 11, 12, 13}, "nvidia-cuda-nvrtc", "cuda-nvrtc", "libnvrtc.so* libnvrtc-builtins.so*", ""},
    {PART_RUNTIME, {0, 0, 12, 13}, "nvidia-nvjitlink", "libnvjitlink", "libnvJitLink.so*", ""},
    {PART_RUNTIME, {0, 0, 12, 13}, "nvidia-nvfatbin", "libnvfatbin", "libnvfatbin.so*", ""},
    {PART_RUNTIME, {10, 11, 12, 13}, "nvidia-cublas", "libcublas", "libcublas.so* libcublasLt.so* libnvblas.so*", ""},
    {PART_RUNTIME, {10, 10, 11, 12}, "nvidia-cufft", "libcufft", "libcufft.so* libcufftw.so*", ""},
    {PART_RUNTIME, {10, 10, 10, 10}, "nvidia-curand", "libcurand", "libcurand.so*", ""},
    {PART_RUNTIME, {10, 11, 12, 12}, "nvidia-cusparse", "libcusparse", "libcusparse.so*", "libnvjitlink"},
    {PART_RUNTIME, {10, 11, 11, 12}, "nvidia-cusolver", "libcusolver", "libcusolver.so* libcusolverMg.so*", "libcublas libcusparse libnvjitlink"},
    {PART_RUNTIME, {10, 11, 12, 13}, "nvidia-npp", "libnpp", "libnpp*.so*", ""},
    {PART_RUNTIME, {10, 11, 12, 13}, "nvidia-nvjpeg", "libnvjpeg", "libnvjpeg.so*", ""},
    {PART_TOOL, {10, 11, 12, 13}, "nvidia-cuda-cupti", "cuda-cupti", "libcupti.so* libnvperf_*.so", ""},
    {PART_STABLE, {0, 1, 1, 1}, "nvidia-cufile", "libcufile", "libcufile.so* libcufile_rdma.so*", ""},
    {PART_STABLE, {1, 1, 1, 0}, "nvidia-nvtx", "cuda-nvtx", "libnvToolsExt.so*", ""},
    {PART_STABLE, {0, 0, 1, 1}, "nvidia-nvtx", "cuda-nvtx", "libnvtx3interop.so*", ""},
    {PART_COMPANION, {0}, "nvidia-cudnn", "cudnn", "libcudnn*.so*", "libcublas"},
    {PART_COMPANION, {0}, "nvidia-nccl", "nccl", "libnccl.so*", ""},
    {PART_COMPANION, {0}, "nvidia-cusparselt", "cusparselt", "libcusparseLt.so*", ""},
    {PART_COMPANION, {0}, "nvidia-cudss", "cudss", "libcudss*.so*", "libcublas"},
    {PART_COMPANION, {0}, "nvidia-nvshmem", "nvshmem", "libnvshmem_host.so*", ""},
    {PART_COMPANION, {0}, "cutensor", "cutensor", "libcutensor*.so*", ""},
};
/* clang-format on */

static const NvidiaPart *part_with(const char *soname)
{
    array_each (part, parts)
        if (name_matches(soname, part->libraries))
            return part;
    return NULL;
}

bool library_is_nvidias(const char *soname)
{
    return part_with(soname) != NULL;
}

static unsigned number_at(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10) % 1000;
}

/* Returns 12 for libx.so.12.1, and 0 if the soname has no number. */
static unsigned soname_number(const char *soname)
{
    const char *suffix = strstr(soname, ".so.");
    return suffix ? number_at(suffix + strlen(".so.")) : 0;
}

static bool has_soname_in(const NvidiaPart *part, unsigned major, const char *soname)
{
    const unsigned number = part->numbers[major - OLDEST_MAJOR];
    return number &&
           (part->kind == PART_STABLE || !soname_number(soname) || number == soname_number(soname));
}

/*
 * Returns whether REQUIREMENT accepts some version that starts with MAJOR. It tries MAJOR.0,
 * MAJOR.999, and the versions at and just above the requirement's own bounds.
 */
static bool accepts_major(Arena *arena, PackageFormat format, const Requirement *requirement,
                          unsigned major)
{
    Strings versions = str_split(arena, requirement->versions, "<>=!~,|()* ");
    vec_push(arena, &versions, str_format(arena, "%u.0", major));
    vec_push(arena, &versions, str_format(arena, "%u.999", major));
    vec_each (bound, &versions) {
        const char *version = str_ends(*bound, ".") ? str_format(arena, "%s0", *bound) : *bound;
        if (isdigit((unsigned char)*version) && number_at(version) == major &&
            !strpbrk(version, "abr") &&
            (requirement_accepts(arena, format, requirement, version) ||
             requirement_accepts(arena, format, requirement, str_format(arena, "%s.1", version))))
            return true;
    }
    return false;
}

CudaMajors nvidia_allowed_majors(Arena *arena, const Requirement *requirement)
{
    CudaMajors majors = ANY_CUDA_MAJOR;
    for (unsigned major = OLDEST_MAJOR;
         major <= NEWEST_MAJOR && str_eq(requirement->name, "cuda-version"); major++)
        if (!accepts_major(arena, PACKAGE_CONDA, requirement, major))
            majors &= ~(1U << major);
    return majors;
}

/* Parsing the name of a package */

typedef struct {
    const NvidiaPart *part; /* NULL for a metapackage */
    const char *stem;       /* the name without -dev and version suffixes */
    CudaMajors majors;      /* the CUDA versions that the name allows */
    unsigned number;        /* the soname number, if the name includes it; else 0 */
} NvidiaName;

/* A companion's package may be named after its library, as libnccl2 is. */
static const NvidiaPart *part_named_after_library(const char *stem)
{
    array_each (part, parts)
        if (part->kind == PART_COMPANION && str_compare(str_after(stem, "lib"), part->conda) == 0)
            return part;
    return NULL;
}

/* Removes a suffix such as -cu12 or -12-4 from NAME, and returns its major version, or 0. */
static unsigned take_major(char *name, PackageFormat format)
{
    const char *pattern = format == PACKAGE_WHEEL ? "-cu1[0-9]" : "-1[0-9]-[0-9] -cuda-1[0-9]";
    for (char *dash = name; format != PACKAGE_CONDA && (dash = strchr(dash + 1, '-'));)
        if (name_matches(dash, pattern)) {
            *dash = '\0';
            return number_at(strchr(dash + 1, '1'));
        }
    return 0;
}

/* Parses the package name TEXT. Returns false if it is not one of NVIDIA's packages. */
static bool read_name(Arena *arena, PackageFormat format, const char *text, NvidiaName *name)
{
    char *stem = str_replace(arena, str_replace(arena, text, "-devel", ""), "-dev", "");
    const unsigned major = *stem ? take_major(stem, format) : 0;
    const size_t letters = strcspn(stem, "0123456789");
    *name = (NvidiaName){.stem = stem, .majors = major ? 1U << major : ANY_CUDA_MAJOR};
    array_each (part, parts)
        if (str_eq(stem, format == PACKAGE_WHEEL ? part->pip : part->conda))
            name->part = part;
    if (!name->part && format != PACKAGE_WHEEL &&
        (name->part = part_named_after_library(str_slice(arena, stem, letters))))
        name->number = number_at(stem + letters);
    if (!major && format == PACKAGE_WHEEL && name->part && name->part->kind != PART_COMPANION)
        name->majors <<= LAST_WITH_SUFFIX + 1;
    if (str_eq(stem, "cudatoolkit"))
        name->majors = (1U << 12) - 1;
    if (!major && package_is_for_system(format))
        return name->part && name->part->kind == PART_COMPANION;
    return name->part || str_among(stem, "cuda-toolkit cudatoolkit cuda-libraries cuda-runtime") ||
           (format != PACKAGE_WHEEL && str_eq(stem, "cuda"));
}

/*
 * Returns whether the metapackage NAME includes PART. The cuda-toolkit wheel has an extra for each
 * part: cudart, cublas and so on.
 */
static bool is_in_collection(PackageFormat format, const NvidiaName *name,
                             const Requirement *requirement, const NvidiaPart *part)
{
    if (part->kind == PART_COMPANION)
        return false;
    if (format != PACKAGE_WHEEL)
        return !str_among(name->stem, "cuda-libraries cuda-runtime") ||
               part->kind == PART_RUNTIME || str_eq(part->conda, "libcufile");
    const char *extra =
        part->conda + (str_starts(part->conda, "lib") ? strlen("lib") : strlen("cuda-"));
    return strings_contain(&requirement->extras, extra) ||
           strings_contain(&requirement->extras, "all");
}

static bool includes(PackageFormat format, const NvidiaName *name, const Requirement *requirement,
                     const NvidiaPart *part)
{
    if (!name->part)
        return is_in_collection(format, name, requirement, part);
    return str_eq(name->part->conda, part->conda) ||
           (!package_is_for_system(format) && str_among(part->conda, name->part->needs));
}

static bool allows_major(Arena *arena, PackageFormat format, const NvidiaName *name,
                         const Requirement *requirement, unsigned major)
{
    if (!(name->majors >> major & 1))
        return false;
    if (package_is_for_system(format) || (name->part && name->part->kind >= PART_STABLE))
        return true;
    return accepts_major(arena, format, requirement,
                         name->part ? name->part->numbers[major - OLDEST_MAJOR] : major);
}

/* Handles Debian's own packages of the toolkit: libcudart12, libcublaslt11, libnvrtc11.2. */
static NvidiaSupply supply_by_debian(Arena *arena, const char *package, const char *soname)
{
    const char *stem = str_lower(arena, str_slice(arena, soname, strcspn(soname, ".")));
    const char *number = str_after(package, stem);
    if (!number || !isdigit((unsigned char)*number))
        return NVIDIA_UNKNOWN;
    return number_at(number) == soname_number(soname) ? NVIDIA_PROVIDES : NVIDIA_OTHER_RELEASE;
}

NvidiaSupply nvidia_supply(Arena *arena, PackageFormat format, const Requirement *requirement,
                           CudaMajors majors, const char *soname)
{
    const NvidiaPart *part = part_with(soname);
    NvidiaName name;
    if (!read_name(arena, format, requirement->name, &name))
        return part && format == PACKAGE_DEB ? supply_by_debian(arena, requirement->name, soname)
                                             : NVIDIA_UNKNOWN;
    if (!part || !includes(format, &name, requirement, part))
        return NVIDIA_LACKS;
    if (part->kind == PART_COMPANION)
        return (name.number ? name.number == soname_number(soname)
                            : accepts_major(arena, format, requirement, soname_number(soname)))
                   ? NVIDIA_PROVIDES
                   : NVIDIA_OTHER_RELEASE;
    NvidiaSupply supply = NVIDIA_OTHER_RELEASE;
    name.majors &= majors;
    for (unsigned major = OLDEST_MAJOR; major <= NEWEST_MAJOR; major++)
        if (allows_major(arena, format, &name, requirement, major))
            supply = has_soname_in(part, major, soname) ? NVIDIA_PROVIDES
                     : supply == NVIDIA_OTHER_RELEASE   ? supply
                                                        : NVIDIA_ALLOWS_NEWER;
    return supply;
}

const char *nvidia_package_with(Arena *arena, PackageFormat installer, const char *soname)
{
    const NvidiaPart *part = part_with(soname);
    const unsigned number = soname_number(soname);
    if (!part || part->kind >= PART_STABLE || !number)
        return part && installer != PACKAGE_WHEEL ? part->conda : NULL;
    if (installer != PACKAGE_WHEEL)
        return str_format(arena, "%s=%u", part->conda, number);
    for (unsigned major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--)
        if (has_soname_in(part, major, soname))
            return major <= LAST_WITH_SUFFIX ? str_format(arena, "%s-cu%u", part->pip, major)
                                             : str_format(arena, "%s==%u.*", part->pip, number);
    return NULL;
}
