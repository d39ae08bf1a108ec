#include "diagnose/suppliers.h"

#include <ctype.h>
#include <stdlib.h>

#define TOOLKIT_LIBRARIES                                                                          \
    "libcudart.* libcublas* libcufft* libcurand.* libcusolver* libcusparse.* libnvrtc* "           \
    "libnvJitLink.* libcupti.* libnvperf* libnvToolsExt.* libnvtx* libnpp* libnvjpeg.* "           \
    "libcufile* libnvfatbin.* libnvvm.*"
#define COMPANION_LIBRARIES "libcudnn* libnccl.* libcusparseLt.* libnvshmem_host.*"
#define RDMA_LIBRARIES "libibverbs.* librdmacm.* libmlx[45].* libefa.* libibumad.* libibmad.*"
#define MPI_LIBRARIES "libmpi* libopen-[pr]* liboshmem.* libmca_common*"

/* Those whose libraries cannot be told from their names, and those that are known to have none. */
static const struct {
    const char *requirements, *libraries;
} contents[] = {
    {"libc6 glibc -glibc sysroot-*",
     "libc.so* libm.so* libmvec.* libdl.* librt.* libpthread.* libutil.* libresolv.* ld-*"},
    {"libgcc libgcc-* libgcc1 libgomp* -openmp-mutex",
     "libgcc_s.* libgomp.* libatomic.* libquadmath.*"},
    {"libstdc++* libstdcxx*", "libstdc++.*"},
    {"libgfortran*", "libgfortran.* libquadmath.*"},
    {"zlib zlib1g libzlib", "libz.*"},
    {"openssl libssl*", "libssl.* libcrypto.*"},
    {"python python3 python3-[0-9]* libpython*", "libpython*"},
    {"python-abi numpy scipy pip setuptools packaging typing-extensions cuda-version -cuda -linux "
     "-unix mpi debconf*",
     ""},
    {"rdma-core ibverbs-providers", RDMA_LIBRARIES},
    {"ucx ucx-* libucx*", "libuc[mpst]*"},
    {"openmpi* libopenmpi* mpich* libmpich* impi* mvapich*", MPI_LIBRARIES},
    {"cuda-cudart* nvidia-cuda-runtime* libcudart*", "libcudart.*"},
    {"*nvtx*", "libnvToolsExt.* libnvtx*"},
    {"libnpp* nvidia-npp*", "libnpp*"},
    {"cuda cuda-[0-9]* cuda-toolkit* cudatoolkit cuda-libraries* cuda-runtime*", TOOLKIT_LIBRARIES},
    {"torch pytorch* libtorch*",
     "libtorch* libc10* libshm.* libcaffe2* libgomp.* " TOOLKIT_LIBRARIES " " COMPANION_LIBRARIES},
};

/* The last column: whether the number in its soname is CUDA's own. */
static const struct {
    const char *libraries, *pip, *conda;
    bool has_cuda_number;
} suppliers[] = {
    {"libcudart.*", "nvidia-cuda-runtime", "cuda-cudart", true},
    {"libcublas.* libcublasLt.*", "nvidia-cublas", "libcublas", true},
    {"libnvrtc.*", "nvidia-cuda-nvrtc", "cuda-nvrtc", true},
    {"libnvJitLink.*", "nvidia-nvjitlink", "libnvjitlink", true},
    {"libcupti.*", "nvidia-cuda-cupti", "cuda-cupti", true},
    {"libcufft*", NULL, "libcufft", false},
    {"libcurand.*", NULL, "libcurand", false},
    {"libcusolver*", NULL, "libcusolver", false},
    {"libcusparse.*", NULL, "libcusparse", false},
    {"libcudnn*", NULL, "cudnn", false},
    {"libnccl.*", NULL, "nccl", false},
    {"libtorch* libc10*", "torch", "pytorch", false},
    {"libmpi.so.40", "openmpi", "openmpi", false},
    {"libmpi.so.12", "mpich", "mpich", false},
    {"libuc[mpst].*", NULL, "ucx", false},
    {RDMA_LIBRARIES, NULL, "rdma-core", false},
};

/* 12 for libx.so.12.1; 0 if it has no number. */
static unsigned soname_number(const char *soname)
{
    const char *suffix = strstr(soname, ".so.");
    return suffix ? (unsigned)strtoul(suffix + strlen(".so."), NULL, 10) : 0;
}

/* nvidia-cublas-cu11 has no libcublas.so.12, and libx1 no libx.so.2. */
static bool is_other_release(const char *requirement, const char *stem, const char *soname)
{
    const char *number = str_after(requirement, stem), *cuda = strstr(requirement, "-cu1");
    array_each (supplier, suppliers)
        if (cuda && supplier->has_cuda_number && name_matches(soname, supplier->libraries))
            number = cuda + strlen("-cu");
    return number && isdigit((unsigned char)*number) && !strchr(number, '-') &&
           soname_number(soname) && strtoul(number, NULL, 10) != soname_number(soname);
}

/* "hwloc" of libhwloc15, "arrow" of pyarrow. */
static const char *bare_word(Arena *arena, const char *word)
{
    word += str_starts(word, "lib") ? strlen("lib") : str_starts(word, "py") ? strlen("py") : 0;
    return str_slice(arena, word, strcspn(word, "0123456789"));
}

/* Whether a word of the requirement's name is the library's, or starts it as cudnn does cudnn_ops.
 */
static bool is_named_alike(Arena *arena, const char *requirement, const char *stem)
{
    enum { SHORTEST_START = 4 };
    const Strings words = str_split(arena, requirement, "-");
    const char *library = bare_word(arena, str_slice(arena, stem, strcspn(stem, "-")));
    vec_each (word, &words) {
        const char *bare = bare_word(arena, *word);
        if (*bare && !str_among(bare, "nvidia cuda cu core base common runtime") &&
            (strlen(bare) < SHORTEST_START ? str_eq(library, bare) : str_starts(library, bare)))
            return true;
    }
    return false;
}

bool requirement_brings(Arena *arena, const Requirement *requirement, const char *soname)
{
    const char *name = requirement->name, *suffix = strstr(soname, ".so");
    if (strstr(requirement->spec, ".so")) /* as in an rpm */
        return str_eq(name, distribution_key(arena, soname));
    const char *stem = distribution_key(
        arena, suffix ? str_slice(arena, soname, (size_t)(suffix - soname)) : soname);
    if (is_other_release(name, stem, soname))
        return false;
    array_each (content, contents)
        if (name_matches(name, content->requirements) && name_matches(soname, content->libraries))
            return true;
    return is_named_alike(arena, name, stem);
}

bool requirement_is_known(const Requirement *requirement)
{
    array_each (content, contents)
        if (name_matches(requirement->name, content->requirements))
            return true;
    return strstr(requirement->spec, ".so") ||
           name_matches(requirement->name, "nvidia-* cuda-* libcu* libnv* cudnn nccl");
}

const Requirement *requirement_for(Arena *arena, const Distribution *distribution,
                                   const char *soname)
{
    const Requirement *best = NULL;
    vec_each (requirement, &distribution->requirements)
        if ((!best || (best->is_optional && !requirement->is_optional)) &&
            requirement_brings(arena, requirement, soname))
            best = requirement;
    return best;
}

bool library_is_add_on(const char *soname)
{
    return name_matches(soname, TOOLKIT_LIBRARIES
                        " " COMPANION_LIBRARIES " " RDMA_LIBRARIES " " MPI_LIBRARIES
                        " libcutensor* libnvinfer* libnvonnx* libgdrapi.* libuc[cmpst].* "
                        "libfabric.* libpmi* libpsm* libdoca* libamdhip* libhsa* libroc* "
                        "libze_* libOpenCL.* libtbb.*");
}

/* NVIDIA's wheels had a suffix up to CUDA 12, and have none since. */
const char *library_supplier(Arena *arena, PackageFormat installer, const char *soname)
{
    enum { LAST_WITH_SUFFIX = 12 };
    const unsigned number = soname_number(soname);
    array_each (supplier, suppliers) {
        if (!name_matches(soname, supplier->libraries))
            continue;
        const char *name = installer == PACKAGE_WHEEL ? supplier->pip : supplier->conda;
        if (!supplier->has_cuda_number || !number)
            return name;
        if (installer != PACKAGE_WHEEL)
            return str_format(arena, "%s=%u", name, number);
        return str_format(arena, number <= LAST_WITH_SUFFIX ? "%s-cu%u" : "%s==%u.*", name, number);
    }
    return NULL;
}
