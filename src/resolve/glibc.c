#include "resolve/glibc.h"

#include "base/path.h"

#include <elf.h>

typedef struct {
    uint16_t processor;
    uint8_t bits;
    const char *platform, *triplets, *interpreters, *hwcaps;
} GlibcPort;

static const GlibcPort ports[] = {
    {EM_X86_64, 64, "x86_64", "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2",
     "x86-64-v4 x86-64-v3 x86-64-v2"},
    {EM_386, 32, "i686", "i386-linux-gnu", "/lib/ld-linux.so.2", ""},
    {EM_AARCH64, 64, "aarch64", "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1", ""},
    {EM_ARM, 32, "v7l", "arm-linux-gnueabihf arm-linux-gnueabi",
     "/lib/ld-linux-armhf.so.3 /lib/ld-linux.so.3", ""},
    {EM_PPC64, 64, "power9", "powerpc64le-linux-gnu powerpc64-linux-gnu",
     "/lib64/ld64.so.2 /lib64/ld64.so.1", "power10 power9"},
    {EM_PPC, 32, "powerpc", "powerpc-linux-gnu", "/lib/ld.so.1", ""},
    {EM_S390, 64, "z900", "s390x-linux-gnu", "/lib/ld64.so.1", "z16 z15 z14 z13"},
    {EM_RISCV, 64, "riscv64", "riscv64-linux-gnu", "/lib/ld-linux-riscv64-lp64d.so.1", ""},
};

static GlibcPort port_of(Machine machine)
{
    array_each (port, ports)
        if (port->processor == machine.arch && port->bits == machine.bits)
            return *port;
    return (GlibcPort){.triplets = "", .interpreters = "", .hwcaps = ""};
}

static const char *find_installed(Root *root, const char *installed)
{
    return root_find(root, root_place(root, installed));
}

/* Returns the .rodata of the first of INTERPRETERS that exists, or no bytes if none does. */
static Bytes loader_strings(BinaryCache *cache, Root *root, const Strings *interpreters)
{
    vec_each (interpreter, interpreters) {
        const char *real = find_installed(root, *interpreter);
        const Binary *loader = real ? binary_cache_open(cache, real)->binary : NULL;
        Bytes data;
        Error ignored;
        if (loader && binary_section(loader, ".rodata", &data, &ignored))
            return data.size ? data : loader->bytes;
    }
    return (Bytes){0};
}

static bool is_default_dir(const char *text)
{
    return str_ends(text, "/") && name_matches(text, "/lib*/ /*/lib*/") && !strpbrk(text, " \n%");
}

/*
 * Finds the default directories and the path of the cache among the loader's strings. The
 * directories are consecutive strings that each end in a slash.
 */
static void read_paths(Arena *arena, Bytes data, Glibc *glibc)
{
    const char *end = data.size ? memrchr(data.data, '\0', data.size) : NULL;
    bool has_row_ended = false;
    for (const char *text = (const char *)data.data; end && text < end; text += strlen(text) + 1) {
        if (*text == '/' && !has_row_ended && is_default_dir(text))
            vec_push(arena, &glibc->default_dirs, path_normalize(arena, text));
        else
            has_row_ended = glibc->default_dirs.len > 0;
        if (*text == '/' && str_ends(text, "/ld.so.cache"))
            glibc->cache = text;
    }
}

static void guess_default_dirs(Root *root, const GlibcPort *port, Machine machine, Strings *dirs)
{
    Arena *arena = root->arena;
    const Strings triplets = str_split(arena, port->triplets, " ");
    Strings names = {0};
    vec_each (triplet, &triplets)
        if (find_installed(root, path_join(arena, "/lib", *triplet)) ||
            find_installed(root, path_join(arena, "/usr/lib", *triplet)))
            vec_push(arena, &names, path_join(arena, "lib", *triplet));
    if (!names.len || machine.bits == 32)
        vec_push(arena, &names, machine.bits == 32 ? "lib32" : "lib64");
    vec_push(arena, &names, "lib");
    vec_each (name, &names) {
        vec_push(arena, dirs, path_join(arena, "/", *name));
        vec_push(arena, dirs, path_join(arena, "/usr", *name));
    }
}

Strings glibc_usual_dirs(Arena *arena, Machine machine, bool has_multiarch)
{
    if (!has_multiarch)
        return strings_of(arena, "/usr/lib64", "/usr/lib");
    const Strings triplets = str_split(arena, port_of(machine).triplets, " ");
    Strings dirs = strings_of(arena, "/usr/local/lib");
    vec_each (triplet, &triplets) {
        vec_push(arena, &dirs, path_join(arena, "/usr/local/lib", *triplet));
        vec_push(arena, &dirs, path_join(arena, "/usr/lib", *triplet));
    }
    if (machine.bits == 32)
        vec_push(arena, &dirs, "/usr/lib32");
    vec_push(arena, &dirs, "/usr/lib");
    return dirs;
}

/* Returns the value of $LIB: the last component of LIBC_DIR, or under multiarch the last two. */
static const char *lib_token(Arena *arena, const char *libc_dir)
{
    const char *name = path_base(libc_dir);
    return strstr(name, "-linux-") ? path_join(arena, "lib", name) : name;
}

Glibc glibc_describe(BinaryCache *cache, Root *root, Machine machine, const char *interpreter)
{
    Arena *arena = root->arena;
    const GlibcPort port = port_of(machine);
    Strings interpreters = interpreter ? strings_of(arena, interpreter) : (Strings){0};
    const Strings usual = str_split(arena, port.interpreters, " ");
    strings_append(arena, &interpreters, &usual);
    const Bytes data = loader_strings(cache, root, &interpreters);

    Glibc glibc = {.platform = port.platform, .cache = "/etc/ld.so.cache"};
    read_paths(arena, data, &glibc);
    const bool is_known = glibc.default_dirs.len > 0;
    if (!is_known)
        guess_default_dirs(root, &port, machine, &glibc.default_dirs);
    glibc.lib = glibc.default_dirs.len ? lib_token(arena, glibc.default_dirs.at[0]) : "lib";
    const bool has_hwcaps = !is_known || bytes_contain(data, "glibc-hwcaps");
    if (has_hwcaps)
        glibc.hwcaps = str_split(arena, port.hwcaps, " ");
    if (port.platform && (!has_hwcaps || bytes_contain(data, "Legacy HWCAP")))
        glibc.legacy_subdirs =
            strings_of(arena, path_join(arena, "tls", port.platform), "tls", port.platform);
    return glibc;
}
