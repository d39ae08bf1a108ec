#include "package/records.h"

#include "base/path.h"
#include "base/process.h"
#include "package/conda.h"
#include "package/deb.h"
#include "package/relations/pep508.h"
#include "package/relations/rpm.h"
#include "package/rpm.h"
#include "package/wheel.h"

#include <stdlib.h>

const char *record_text(Arena *arena, const char *dir, const char *name)
{
    Error ignored;
    const char *text = file_read_text(arena, path_join(arena, dir, name), &ignored);
    return text ? text : "";
}

static void keep_libraries(Arena *arena, const Strings *files, CatalogEntry *entry)
{
    vec_each (file, files)
        if (strstr(path_base(*file), ".so"))
            vec_push(arena, &entry->libraries, str_copy(arena, *file));
}

/* pip */

bool record_read_pip(Arena *arena, const char *info, Distribution *distribution)
{
    Arena *scratch = arena_create();
    distribution->format = PACKAGE_WHEEL;
    wheel_read_metadata(arena, record_text(scratch, info, "METADATA"), distribution);
    arena_destroy(scratch);
    return distribution->name != NULL;
}

Strings record_pip_files(Arena *arena, const char *info)
{
    const RecordRows rows = wheel_read_record(arena, record_text(arena, info, "RECORD"));
    Strings files = {0};
    vec_each (row, &rows)
        vec_push(arena, &files, row->path);
    return files;
}

/* Adds the paths that match PATTERN in each directory that the environment VARIABLE lists. */
static void add_matches(Arena *arena, const char *variable, const char *pattern, Strings *paths)
{
    const char *value = getenv(variable);
    const Strings dirs = str_split(arena, value ? value : "", ",");
    vec_each (dir, &dirs) {
        const Strings matches = file_glob_under(arena, *dir, pattern);
        strings_append(arena, paths, &matches);
    }
}

static void read_pip(PackageRecords *records, const char *name)
{
    static const char pattern[] = "lib/python3*/site-packages/*.dist-info";
    Arena *arena = records->catalog.arena;
    const bool is_listed = map_has(&records->asked, pattern);
    Strings *infos = map_obtain(arena, &records->asked, pattern, Strings);
    if (!is_listed)
        add_matches(arena, getenv("VIRTUAL_ENV") ? "VIRTUAL_ENV" : "CONDA_PREFIX", pattern, infos);
    vec_each (info, infos) {
        const char *base = path_base(*info);
        if (!str_eq(pep508_name(arena, str_slice(arena, base, strcspn(base, "-"))), name))
            continue;
        Distribution *distribution = arena_new(arena, Distribution);
        if (record_read_pip(arena, *info, distribution))
            catalog_add(&records->catalog, (CatalogEntry){distribution, .file_list = *info});
    }
}

/* conda */

bool record_read_conda(Arena *arena, const char *path, Distribution *distribution, Strings *files)
{
    Arena *scratch = arena_create();
    Error ignored;
    const bool is_read =
        conda_read_index(arena, record_text(scratch, "", path), distribution, files, &ignored);
    arena_destroy(scratch);
    return is_read;
}

static void read_conda(PackageRecords *records, const char *name)
{
    static const struct {
        const char *variable, *pattern;
    } places[] = {
        {"CONDA_PREFIX", "conda-meta/NAME-*.json"},
        {"CONDA_PKGS_DIRS", "NAME-*/info/index.json"},
        {"MAMBA_ROOT_PREFIX", "pkgs/NAME-*/info/index.json"},
        {"MAMBA_ROOT_PREFIX", "pkgs/http*/*/*/*/NAME-*/info/index.json"}, /* by host and channel */
        {"CONDA_PKGS_DIRS", "http*/*/*/*/NAME-*/info/index.json"},
        {"HOME", ".conda/pkgs/NAME-*/info/index.json"},
    };
    Arena *arena = records->catalog.arena;
    Strings paths = {0};
    const char *conda = getenv("CONDA_EXE");
    if (conda)
        paths = file_glob_under(arena, path_dir(arena, conda),
                                str_format(arena, "../pkgs/%s-*/info/index.json", name));
    array_each (place, places)
        add_matches(arena, place->variable, str_replace(arena, place->pattern, "NAME", name),
                    &paths);
    vec_each (path, &paths) {
        Distribution *distribution = arena_new(arena, Distribution);
        Strings files = {0};
        if (!record_read_conda(arena, *path, distribution, &files) ||
            !str_eq(distribution->name, name))
            continue;
        CatalogEntry entry = {distribution, .file_list = str_ends(*path, "/info/index.json")
                                                             ? path_dir(arena, *path)
                                                             : NULL};
        keep_libraries(arena, &files, &entry);
        catalog_add(&records->catalog, entry);
    }
}

static Strings cached_conda_files(Arena *arena, const char *info)
{
    CondaPaths paths = {0};
    Error ignored;
    if (!conda_read_paths(arena, record_text(arena, info, "paths.json"), &paths, &ignored))
        return str_split(arena, record_text(arena, info, "files"), "\n");
    Strings files = {0};
    vec_each (path, &paths)
        vec_push(arena, &files, path->path);
    return files;
}

/* dpkg */

/* Reads the whole status file once. Like dpkg, it honours DPKG_ADMINDIR. */
static void read_dpkg(PackageRecords *records)
{
    Arena *arena = records->catalog.arena = records->context->arena;
    if (!map_add(arena, &records->asked, "dpkg"))
        return;
    const char *dir = *records->sysroot ? NULL : getenv("DPKG_ADMINDIR");
    dir = dir ? dir : str_format(arena, "%s/var/lib/dpkg", records->sysroot);
    Arena *scratch = arena_create();
    for (const char *text = record_text(scratch, dir, "status"); *text;) {
        Distribution *deb = arena_new(arena, Distribution);
        deb->format = PACKAGE_DEB;
        if (deb_read_control(arena, &text, deb) && deb->name)
            vec_push(arena, &records->debs,
                     catalog_add(&records->catalog, (CatalogEntry){deb, .file_list = dir}));
    }
    arena_destroy(scratch);
}

static Strings deb_files(Arena *arena, const char *dir, const Distribution *deb)
{
    const char *text =
        deb->architecture
            ? record_text(arena, dir,
                          str_format(arena, "info/%s:%s.list", deb->name, deb->architecture))
            : "";
    return str_split(
        arena, *text ? text : record_text(arena, dir, str_format(arena, "info/%s.list", deb->name)),
        "\n");
}

/* The base system is debootstrap's minbase variant: the required packages and apt. */
const Distribution *records_debian_base(PackageRecords *records)
{
    read_dpkg(records);
    Arena *arena = records->catalog.arena;
    Distribution *base = arena_new(arena, Distribution);
    *base = (Distribution){PACKAGE_DEB, .name = "the base system"};
    vec_each (entry, &records->debs) {
        const Distribution *deb = (*entry)->distribution;
        if (deb->is_essential || str_eq(deb->name, "apt"))
            vec_push(arena, &base->relations,
                     relation_of(arena, RELATION_REQUIRES,
                                 (Requirement){deb->name, "", .text = deb->name}));
        if (str_eq(deb->name, "dpkg"))
            base->architecture = deb->architecture;
    }
    return base->relations.len ? base : NULL;
}

const char *records_deb_with(PackageRecords *records, const char *library)
{
    read_dpkg(records);
    if (map_add(records->catalog.arena, &records->asked, "owners"))
        vec_each (entry, &records->debs) {
            const Strings *paths = records_libraries(records, *entry);
            vec_each (path, paths)
                if (!map_has(&records->owners, path_base(*path)))
                    map_put(records->catalog.arena, &records->owners, path_base(*path), *entry);
        }
    const CatalogEntry *owner = map_get(&records->owners, library);
    return owner ? owner->distribution->name : NULL;
}

/* rpm, whose database we query by running rpm */

/* LINE is a letter from read_rpm()'s query format, followed by a value. */
static void read_rpm_line(Arena *arena, const char *line, Distribution *rpm, CatalogEntry *entry)
{
    const char *value = line + 1;
    if (*line == 'V')
        rpm->version = rpm->full_version = value;
    else if (*line == 'A' && !str_eq(value, "noarch"))
        rpm->architecture = value;
    else if (*line == 'R' || *line == 'P')
        rpm_read_relation(arena, value, *line == 'R' ? RELATION_REQUIRES : RELATION_PROVIDES,
                          &rpm->relations);
    else if (*line == 'F' && name_matches(value, "*/bin/* */sbin/* *.so *.so.*"))
        rpm_add_file(arena, value, rpm);
    if (*line == 'F')
        keep_libraries(arena, &(Strings){&value, 1, 1}, entry);
}

/* Runs rpm --query and returns its output, or NULL if nothing matches. NAME may be NULL. */
static const char *query_rpm(const PackageRecords *records, const char *format,
                             const char *selection, const char *name)
{
    Arena *arena = records->catalog.arena;
    Error ignored;
    Strings argv =
        strings_of(arena, "rpm", "--root", *records->sysroot ? records->sysroot : "/", "--query",
                   "--nodigest", "--nosignature", "--queryformat", format, selection, "--");
    if (name)
        vec_push(arena, &argv, name);
    return process_output(records->context, arena, argv, &ignored);
}

/* Debian may have rpm with an empty database. Checking once saves a slow query for each name. */
static bool has_rpm_database(PackageRecords *records)
{
    Arena *arena = records->catalog.arena;
    const bool is_known = map_has(&records->asked, "rpm");
    bool *has_one = map_obtain(arena, &records->asked, "rpm", bool);
    if (!is_known && path_find_program(arena, "rpm")) {
        const char *names = query_rpm(records, "%{NAME}", "--all", NULL);
        *has_one = names && *names;
    }
    return *has_one;
}

static void read_rpm(PackageRecords *records, const char *name)
{
    static const char format[] =
        "\\fN%{NAME}\\nV%{EVR}\\nA%{ARCH}\\n[R%{REQUIRENEVRS}\\n][P%{PROVIDENEVRS}\\n][F%{FILENAMES}\\n]";
    Arena *arena = records->catalog.arena;
    const char *text =
        has_rpm_database(records) ? query_rpm(records, format, "--whatprovides", name) : NULL;
    const Strings packages = str_split(arena, text ? text : "", "\f");
    vec_each (package, &packages) {
        const Strings lines = str_split(arena, *package, "\n");
        if (**package != 'N' || lines.len < 3 ||
            !map_add(arena, &records->asked,
                     str_format(arena, "rpm %s %s %s", lines.at[0], lines.at[1], lines.at[2])))
            continue;
        Distribution *rpm = arena_new(arena, Distribution);
        *rpm = (Distribution){PACKAGE_RPM, .name = lines.at[0] + 1};
        CatalogEntry entry = {.distribution = rpm};
        vec_each (line, &lines)
            read_rpm_line(arena, *line, rpm, &entry);
        catalog_add(&records->catalog, entry);
    }
}

/* All formats */

const Catalog *records_with(PackageRecords *records, PackageFormat format, const char *name)
{
    Arena *arena = records->catalog.arena = records->context->arena;
    if (format == PACKAGE_DEB)
        read_dpkg(records);
    else if (!map_add(arena, &records->asked, str_format(arena, "%d %s", format, name)))
        return &records->catalog;
    else if (format == PACKAGE_RPM)
        read_rpm(records, name);
    else if (!*records->sysroot && !strpbrk(name, "/*?[\\"))
        (format == PACKAGE_WHEEL ? read_pip : read_conda)(records, name);
    return &records->catalog;
}

const Strings *records_libraries(const PackageRecords *records, CatalogEntry *entry)
{
    if (!entry->file_list)
        return &entry->libraries;
    const PackageFormat format = entry->distribution->format;
    Arena *scratch = arena_create();
    const Strings files = format == PACKAGE_DEB
                              ? deb_files(scratch, entry->file_list, entry->distribution)
                          : format == PACKAGE_WHEEL ? record_pip_files(scratch, entry->file_list)
                                                    : cached_conda_files(scratch, entry->file_list);
    keep_libraries(records->context->arena, &files, entry);
    entry->file_list = NULL;
    arena_destroy(scratch);
    return &entry->libraries;
}
