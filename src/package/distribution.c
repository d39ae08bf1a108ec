/* The metadata that is text in the manner of mail headers: that of wheels and debs. */
#include "package/distribution.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

const char *distribution_key(Arena *arena, const char *name)
{
    char *key = str_copy(arena, name), *end = key;
    for (; *name; name++) {
        if (!strchr("-_.", *name))
            *end++ = (char)tolower((unsigned char)*name);
        else if (end == key || end[-1] != '-')
            *end++ = '-';
    }
    *end = '\0';
    return key;
}

const char *distribution_title(Arena *arena, const Distribution *distribution)
{
    return distribution->version
               ? str_format(arena, "%s %s", distribution->name, distribution->version)
               : distribution->name;
}

typedef struct {
    const char *name, *value;
} HeaderField;

/* Takes a field off *TEXT, with the indented lines that continue it. An empty line ends them all.
 */
static bool take_field(Arena *arena, const char **text, HeaderField *field)
{
    const char *start = *text, *end = strchrnul(start, '\n');
    if (end == start)
        return false;
    while (*end && (end[1] == ' ' || end[1] == '\t'))
        end = strchrnul(end + 1, '\n');
    *text = *end ? end + 1 : end;
    char *value = str_slice(arena, start, (size_t)(end - start));
    field->name = strsep(&value, ":");
    field->value = value ? str_trim(arena, str_replace(arena, value, "\n", "")) : "";
    return true;
}

static bool field_is(const HeaderField *field, const char *name)
{
    return strcasecmp(field->name, name) == 0 && *field->value;
}

static const char *leading_name(Arena *arena, const char *spec)
{
    return distribution_key(arena, str_slice(arena, spec, strcspn(spec, " \t[(<>=!~@:")));
}

/* Wheels */

static unsigned number_at(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10) % 100;
}

/* The tag's glibc, or 0. Sets *PROCESSOR to what follows that. */
static unsigned glibc_of_tag(const char *tag, const char **processor)
{
    static const struct {
        const char *start;
        unsigned glibc;
    } aliases[] = {
        {"manylinux1_", 205}, {"manylinux2010_", 212}, {"manylinux2014_", 217}, {"linux_", 0}};
    array_each (alias, aliases)
        if ((*processor = str_after(tag, alias->start)))
            return alias->glibc;
    const char *minor = str_after(tag, "manylinux_2_"), *end = minor ? strchr(minor, '_') : NULL;
    *processor = end ? end + 1 : tag;
    return end ? 200 + number_at(minor) : 0;
}

void distribution_read_wheel_name(Arena *arena, const char *file, Distribution *distribution)
{
    enum { FEWEST_PARTS = 5 };
    const Strings parts = str_split(arena, str_replace(arena, file, ".whl", ""), "-");
    if (parts.len < FEWEST_PARTS)
        return;
    distribution->name = parts.at[0];
    distribution->version = parts.at[1];
    const char *minor = str_after(parts.at[parts.len - 2], "cp3");
    distribution->python = minor ? 300 + number_at(minor) : 0;
    const Strings platforms = str_split(arena, *vec_last(&parts), ".");
    vec_each (platform, &platforms) {
        const char *processor;
        const unsigned glibc = glibc_of_tag(*platform, &processor);
        if (glibc && (!distribution->manylinux || glibc < distribution->manylinux))
            distribution->manylinux = glibc;
        distribution->architecture = str_eq(processor, "any") ? NULL : processor;
    }
}

/* MARKER has no spaces, and double quotes. Only the plain cases are told; the rest may apply. */
static bool is_for_other_system(const char *marker)
{
    return name_matches(marker, "*==\"[wW]in* *==\"[dD]arwin*") && !strcasestr(marker, "linux");
}

static void add_wheel_requirement(Arena *arena, const char *value, Distribution *distribution)
{
    char *rest = str_replace(arena, str_replace(arena, value, " ", ""), "'", "\"");
    const char *spec = strsep(&rest, ";"), *marker = rest ? rest : "";
    const char *extra = strstr(marker, "extra==\"");
    if (extra) {
        extra = strchr(extra, '"') + 1;
        extra = str_slice(arena, extra, strcspn(extra, "\""));
    }
    spec = str_replace(arena, str_replace(arena, spec, "(", ""), ")", "");
    if (!is_for_other_system(marker))
        vec_push(arena, &distribution->requirements,
                 (Requirement){leading_name(arena, spec), spec, extra, extra != NULL});
}

void distribution_read_wheel(Arena *arena, const char *text, Distribution *distribution)
{
    for (HeaderField field; take_field(arena, &text, &field);) {
        if (field_is(&field, "Name"))
            distribution->name = field.value;
        else if (field_is(&field, "Version"))
            distribution->version = field.value;
        else if (field_is(&field, "Requires-Dist"))
            add_wheel_requirement(arena, field.value, distribution);
    }
}

RecordRows record_rows(Arena *arena, const char *text)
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

/* Debs */

/* Each of "a | b" counts, since either may be the one that is installed. */
static void add_deb_requirements(Arena *arena, const char *value, bool is_optional,
                                 Distribution *distribution)
{
    const Strings relations = str_split(arena, value, ",|");
    vec_each (relation, &relations) {
        const char *spec = str_trim(arena, *relation);
        if (*spec)
            vec_push(arena, &distribution->requirements,
                     (Requirement){leading_name(arena, spec), spec, NULL, is_optional});
    }
}

void distribution_read_deb(Arena *arena, const char *text, Distribution *distribution)
{
    for (HeaderField field; take_field(arena, &text, &field);) {
        if (field_is(&field, "Package"))
            distribution->name = field.value;
        else if (field_is(&field, "Version"))
            distribution->version = field.value;
        else if (field_is(&field, "Architecture") && !str_eq(field.value, "all"))
            distribution->architecture = field.value;
        else if (field_is(&field, "Depends") || field_is(&field, "Pre-Depends"))
            add_deb_requirements(arena, field.value, false, distribution);
        else if (field_is(&field, "Recommends") || field_is(&field, "Suggests"))
            add_deb_requirements(arena, field.value, true, distribution);
    }
}
