#include "package/manylinux.h"

#include "package/processor.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    char name[32];
    unsigned short tag; /* 0 if no tag allows it */
} NamedTag;

#include "package/manylinux_table.inc"

static bool is_loader(const char *soname)
{
    return name_matches(soname, "ld-linux*.so.* ld64.so.*");
}

bool library_is_of_glibc(const char *soname)
{
    return is_loader(soname) ||
           str_among(soname,
                     "libc.so.6 libm.so.6 libmvec.so.1 libdl.so.2 librt.so.1 libpthread.so.0 "
                     "libutil.so.1 libanl.so.1 libnsl.so.1 libresolv.so.2 libthread_db.so.1 "
                     "libBrokenLocale.so.1");
}

/* Maps a version node that glibc names after a feature to the version that introduced it. */
static const char *numbered(const char *version)
{
    if (str_eq(version, "GLIBC_ABI_DT_RELR"))
        return "GLIBC_2.36";
    return str_starts(version, "GLIBC_ABI_") ? "GLIBC_2.43" : version;
}

int version_node_compare(const char *a, const char *b)
{
    return strverscmp(numbered(a), numbered(b));
}

const char *version_node_number(const char *version, const char *family)
{
    const char *number = str_after(numbered(version), family);
    return number && *number == '_' && isdigit((unsigned char)number[1]) ? number + 1 : NULL;
}

unsigned manylinux_for_library(const char *soname)
{
    array_each (library, libraries)
        if (str_eq(soname, library->name))
            return library->tag;
    return is_loader(soname) ? 0 : MANYLINUX_NONE;
}

static const NamedTag *row_of(Machine machine)
{
    const Processor *processor = processor_of(machine);
    array_each (row, processors)
        if (processor && str_eq(row->name, processor->name))
            return row;
    return NULL;
}

unsigned manylinux_for_machine(Machine machine)
{
    return row_of(machine) ? row_of(machine)->tag : MANYLINUX_NONE;
}

/* Returns the tag that PEP 600 assigns to a glibc version node, or 0 for any other node. */
static unsigned tag_of_glibc(const char *version)
{
    const char *number = version_node_number(version, "GLIBC"),
               *minor = number ? str_after(number, "2.") : NULL;
    return minor ? 200 + (unsigned)(strtoul(minor, NULL, 10) % 100) : 0;
}

unsigned manylinux_for_version(Machine machine, const char *version)
{
    const NamedTag *processor = row_of(machine);
    if (!processor || !name_matches(version, LIMITED_FAMILIES))
        return 0;
    array_each (node, nodes)
        if (str_eq(version, node->name) && node->tags[processor - processors])
            return node->tags[processor - processors];
    return tag_of_glibc(version) > NEWEST_KNOWN_TAG ? tag_of_glibc(version) : MANYLINUX_NONE;
}

unsigned manylinux_for_symbol(const char *soname, const char *symbol)
{
    array_each (row, barred_symbols)
        if (*symbol == *row->symbol.name && str_eq(symbol, row->symbol.name) &&
            str_eq(soname, row->library))
            return row->symbol.tag ? row->symbol.tag : MANYLINUX_NONE;
    return 0;
}

/* glibc's nodes are compared by number, since a tag may lie between two that have a policy. */
bool manylinux_allows_version(unsigned tag, Machine machine, const char *version)
{
    if (tag_of_glibc(version))
        return tag_of_glibc(version) <= tag;
    return manylinux_for_version(machine, version) <= tag ||
           (tag > NEWEST_KNOWN_TAG && !str_eq(version, "GLIBC_PRIVATE"));
}
