/* The limits are those that auditwheel enforces. Where processors differ, the highest stands. */
#include "package/manylinux.h"

#include <ctype.h>

enum { NEWEST_KNOWN_TAG = 241, HIGHEST_TAG = 299 };

/* Each holds from its tag up to the next. */
static const struct {
    unsigned tag;
    const char *glibcxx, *cxxabi;
} policies[] = {
    {205, "GLIBCXX_3.4.8", "CXXABI_1.3.1"},   {212, "GLIBCXX_3.4.13", "CXXABI_1.3.3"},
    {217, "GLIBCXX_3.4.19", "CXXABI_1.3.7"},  {224, "GLIBCXX_3.4.22", "CXXABI_1.3.10"},
    {226, "GLIBCXX_3.4.24", "CXXABI_1.3.11"}, {231, "GLIBCXX_3.4.28", "CXXABI_1.3.12"},
    {234, "GLIBCXX_3.4.29", "CXXABI_1.3.13"}, {235, "GLIBCXX_3.4.30", "CXXABI_1.3.13"},
    {239, "GLIBCXX_3.4.33", "CXXABI_1.3.15"},
};

bool manylinux_has_library(const char *soname)
{
    return name_matches(soname, "ld-linux*.so.* ld64.so.*") ||
           str_among(soname,
                     "libc.so.6 libm.so.6 libmvec.so.1 libdl.so.2 librt.so.1 libpthread.so.0 "
                     "libutil.so.1 libanl.so.1 libnsl.so.1 libresolv.so.2 libgcc_s.so.1 "
                     "libstdc++.so.6 libatomic.so.1 libz.so.1 libexpat.so.1 libGL.so.1 libX11.so.6 "
                     "libXext.so.6 libXrender.so.1 libICE.so.6 libSM.so.6 libglib-2.0.so.0 "
                     "libgobject-2.0.so.0 libgthread-2.0.so.0");
}

/* The one node of glibc's that has no number came with release 2.36. */
static const char *numbered(const char *version)
{
    return str_eq(version, "GLIBC_ABI_DT_RELR") ? "GLIBC_2.36" : version;
}

int version_node_compare(const char *a, const char *b)
{
    return strverscmp(numbered(a), numbered(b));
}

static bool is_of_family(const char *version, const char *family)
{
    const char *number = str_after(numbered(version), family);
    return number && isdigit((unsigned char)*number);
}

const char *manylinux_limit(Arena *arena, unsigned tag, const char *version)
{
    if (is_of_family(version, "GLIBC_"))
        return str_format(arena, "GLIBC_2.%u", tag % 100);
    size_t row = 0;
    while (row + 1 < COUNT_OF(policies) && policies[row + 1].tag <= tag)
        row++;
    if (tag > NEWEST_KNOWN_TAG)
        return NULL;
    return is_of_family(version, "GLIBCXX_")  ? policies[row].glibcxx
           : is_of_family(version, "CXXABI_") ? policies[row].cxxabi
                                              : NULL;
}

unsigned manylinux_lowest_tag(Arena *arena, const char *version)
{
    for (unsigned tag = policies[0].tag; tag <= HIGHEST_TAG; tag++) {
        const char *limit = manylinux_limit(arena, tag, version);
        if (!limit || version_node_compare(version, limit) <= 0)
            return limit ? tag : 0;
    }
    return 0;
}
