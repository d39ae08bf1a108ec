#include "package/wheel.h"

#include "package/fields.h"
#include "package/relations/pep508.h"

#include <stdlib.h>

static unsigned number_at(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10) % 100;
}

/* Parses a tag such as manylinux_2_28_x86_64, musllinux_1_2_x86_64, any or macosx_11_0_arm64. */
static void read_platform(const char *tag, Distribution *distribution)
{
    static const struct {
        const char *start;
        unsigned glibc;
    } aliases[] = {
        {"manylinux1_", 205}, {"manylinux2010_", 212}, {"manylinux2014_", 217}, {"linux_", 0}};
    const char *processor = NULL;
    unsigned glibc = 0, musl = 0;
    array_each (alias, aliases)
        if (str_starts(tag, alias->start))
            processor = tag + strlen(alias->start), glibc = alias->glibc;
    if (name_matches(tag, "manylinux_2_*_* musllinux_1_*_*")) {
        const char *minor = tag + strlen("manylinux_2_");
        processor = strchr(minor, '_') + 1;
        glibc = str_starts(tag, "many") ? 200 + number_at(minor) : 0;
        musl = glibc ? 0 : 100 + number_at(minor);
    }
    if (glibc && (!distribution->manylinux || glibc < distribution->manylinux))
        distribution->manylinux = glibc;
    distribution->musllinux = distribution->manylinux ? 0 : musl;
    distribution->is_for_other_system = !processor && !str_eq(tag, "any");
    distribution->architecture = distribution->is_for_other_system ? tag : processor;
}

static void limit_pythons(Arena *arena, Distribution *distribution, const char *specifiers)
{
    const char *earlier = distribution->python_versions;
    distribution->python_versions =
        earlier ? str_format(arena, "%s,%s", earlier, specifiers) : specifiers;
}

void wheel_read_name(Arena *arena, const char *file, Distribution *distribution)
{
    enum { FEWEST_PARTS = 5 };
    const Strings parts = str_split(arena, str_replace(arena, file, ".whl", ""), "-");
    if (parts.len < FEWEST_PARTS)
        return;
    distribution->name = parts.at[0];
    distribution->version = parts.at[1];
    const char *oldest = str_after(parts.at[parts.len - 3], "cp3");
    const char *only = str_after(parts.at[parts.len - 2], "cp3");
    distribution->is_for_pypy = str_starts(parts.at[parts.len - 3], "pp");
    distribution->python = only ? 300 + number_at(only) : 0;
    if (oldest)
        limit_pythons(arena, distribution, str_format(arena, ">=3.%u", number_at(oldest)));
    const Strings platforms = str_split(arena, *vec_last(&parts), ".");
    vec_each (platform, &platforms)
        read_platform(*platform, distribution);
}

void wheel_read_metadata(Arena *arena, const char *text, Distribution *distribution)
{
    for (HeaderField field; field_take(&text, &field);) {
        if (field_is(&field, "Name"))
            distribution->name = field_value(arena, &field);
        else if (field_is(&field, "Version"))
            distribution->version = field_value(arena, &field);
        else if (field_is(&field, "Requires-Python"))
            limit_pythons(arena, distribution, field_value(arena, &field));
        else if (field_is(&field, "Requires-Dist"))
            vec_push(arena, &distribution->relations,
                     pep508_read_relation(arena, field_value(arena, &field)));
    }
}

RecordRows wheel_read_record(Arena *arena, const char *text)
{
    const Strings lines = str_split(arena, text, "\n");
    RecordRows rows = {0};
    vec_each (line, &lines) {
        const char *quote = **line == '"' ? strstr(*line + 1, "\",") : NULL;
        const char *end = quote ? quote + 1 : strchrnul(*line, ','), *hash = *end ? end + 1 : end;
        const char *path =
            quote ? str_replace(arena, str_slice(arena, *line + 1, (size_t)(quote - *line - 1)),
                                "\"\"", "\"")
                  : str_slice(arena, *line, (size_t)(end - *line));
        vec_push(arena, &rows, (RecordRow){path, str_slice(arena, hash, strcspn(hash, ","))});
    }
    return rows;
}
