/*
 * Finds the libraries of both releases, and pairs each old library with the new one that replaces
 * it.
 */
#include "checks/diff/upgrade.h"

#include "base/path.h"
#include "diagnose/libraries.h"
#include "package/installation.h"

bool upgrade_read(const Upgrade *upgrade, InstalledTree *tree, const Strings *paths, Error *error)
{
    tree->context = upgrade->check->context;
    tree->root = upgrade->root;
    tree->cache = upgrade->cache;
    tree->reads_archives = true;
    tree->is_package = package_is_among_files;
    vec_each (path, paths)
        if (!installed_add(tree, *path, error))
            return false;
    installed_follow_symlinks(tree);
    Installations installations = {0};
    Packages foreign = {0};
    if (!installations_plan(tree, &installations, &foreign, error))
        return false;
    vec_each (package, &foreign)
        report_unchecked(upgrade->check->report, (*package)->shown, "is not for Linux");
    vec_each (installation, &installations) {
        /* Leave out the packages that an earlier installation has. */
        installation->packages.len = installation->new_count;
        if (!installation_make(installation, tree, error))
            return false;
    }
    vec_each (file, &tree->files)
        if ((*file)->problem)
            report_unchecked(upgrade->check->report, (*file)->shown, (*file)->problem);
    return true;
}

const char *link_name_of(const InstalledFile *file)
{
    return file->binary && file->binary->soname ? file->binary->soname : path_base(file->shown);
}

void file_register(Arena *arena, Map *by_name, InstalledFile *file)
{
    if (file->binary && file->binary->kind != BINARY_SHARED)
        return;
    Strings names = strings_of(arena, link_name_of(file));
    vec_each (name, &file->names)
        strings_add_once(arena, &names, path_base(name->path));
    vec_each (name, &names) {
        InstalledFiles *same_name = map_obtain(arena, by_name, *name, InstalledFiles);
        vec_push(arena, same_name, file);
    }
}

InstalledFile *file_named(const Map *by_name, const char *name, const Binary *needer)
{
    const InstalledFiles *same_name = map_get(by_name, path_base(name));
    for (size_t i = 0; same_name && i < same_name->len; i++) {
        const Binary *binary = same_name->at[i]->binary;
        if (!binary || machine_equal(binary->machine, needer->machine))
            return same_name->at[i];
    }
    return NULL;
}

static bool is_named_as_library(const char *path)
{
    return name_matches(path_base(path), "*.so *.so.* *.a *.lib");
}

static bool is_library_or_command(const char *path)
{
    return is_named_as_library(path) || path_has_folder(path, "bin sbin libexec");
}

static bool has_name_of_library(const InstalledFile *file)
{
    vec_each (name, &file->names)
        if (is_named_as_library(name->path))
            return true;
    return false;
}

static bool is_library(const InstalledFile *file)
{
    return file->binary
               ? file->binary->kind == BINARY_SHARED || file->binary->kind == BINARY_ARCHIVE
               : !file->is_folder;
}

static bool is_static(const InstalledFile *file)
{
    return file->binary ? file->binary->kind == BINARY_ARCHIVE : !strstr(link_name_of(file), ".so");
}

/*
 * Returns the part of a library's name that stays the same between releases, such as "libcudart".
 */
static const char *family_of(Arena *arena, const InstalledFile *file)
{
    enum { HASH_DIGITS = 8 };
    const char *title = path_base(link_name_of(file));
    const char *python_tag = strstr(title, ".cpython-"), *suffix = strstr(title, ".so.");
    if (is_static(file))
        return title;
    size_t length = python_tag               ? (size_t)(python_tag - title)
                    : suffix                 ? (size_t)(suffix - title)
                    : str_ends(title, ".so") ? strlen(title) - strlen(".so")
                                             : strlen(title);
    /* A wheel renames the libraries that it bundles: libgomp-a34b3233.so.1. */
    if (length > HASH_DIGITS && title[length - HASH_DIGITS - 1] == '-' &&
        strspn(title + length - HASH_DIGITS, "0123456789abcdef") == HASH_DIGITS)
        length -= HASH_DIGITS + 1;
    return str_slice(arena, title, length);
}

static bool is_stub(Arena *arena, const InstalledFile *file)
{
    return file->binary && library_is_stub(arena, file->binary);
}

static Map group_by_family(Arena *arena, const InstalledFiles *files)
{
    Map families = {0};
    vec_each (file, files) {
        InstalledFiles *family =
            map_obtain(arena, &families, family_of(arena, *file), InstalledFiles);
        vec_push(arena, family, *file);
    }
    return families;
}

/*
 * Whether A and B are copies of one library. Archives without symlinks turn libx.so and libx.so.1
 * into copies of libx.so.1.2.
 */
static bool is_copy(Arena *arena, const InstalledFile *a, const InstalledFile *b)
{
    return a->binary && b->binary && a->binary->bytes.size == b->binary->bytes.size &&
           str_eq(link_name_of(a), link_name_of(b)) &&
           str_eq(path_dir(arena, a->shown), path_dir(arena, b->shown));
}

/*
 * If FILE is a stub or a copy, returns the library of its FAMILY to compare instead. Otherwise
 * returns NULL.
 */
static InstalledFile *representative_of(Arena *arena, const InstalledFiles *family,
                                        const InstalledFile *file)
{
    const bool is_file_stub = family->len > 1 && is_stub(arena, file);
    bool is_earlier = true;
    vec_each (other, family) {
        is_earlier &= *other != file;
        if (is_file_stub ? !is_stub(arena, *other) : is_earlier && is_copy(arena, *other, file))
            return *other;
    }
    return NULL;
}

static bool release_open(const Upgrade *upgrade, const char *path, LibraryRelease *release,
                         Error *error)
{
    Arena *arena = upgrade->check->arena;
    InstalledTree tree = {.expected = "a shared or static library, or a package",
                          .wants = is_library_or_command};
    const Strings paths = strings_of(arena, path);
    if (!upgrade_read(upgrade, &tree, &paths, error))
        return false;
    *release = (LibraryRelease){path, path_real(arena, path),
                                .is_one_file = !path_is_dir(path) && !tree.packages.len};
    InstalledFiles libraries = {0};
    vec_each (file, &tree.files) {
        release->is_partly_unread |= (*file)->is_folder;
        if (is_library(*file) && (release->is_one_file || has_name_of_library(*file)))
            vec_push(arena, &libraries, *file);
        else if (!(*file)->binary || (*file)->binary->kind == BINARY_PROGRAM)
            vec_push(arena, &release->programs, *file);
    }
    const Map families = group_by_family(arena, &libraries);
    vec_each (file, &libraries) {
        InstalledFile *representative =
            representative_of(arena, map_get(&families, family_of(arena, *file)), *file);
        if (!representative)
            vec_push(arena, &release->libraries, *file);
        for (size_t i = 0; representative && i < (*file)->names.len; i++)
            vec_push(arena, &representative->names, (*file)->names.at[i]);
    }
    vec_each (library, &release->libraries)
        file_register(arena, &release->by_name, *library);
    return libraries.len || !release->is_one_file ||
           fail(error, "%s: is not a shared or static library", path);
}

static size_t common_ending(const char *a, const char *b)
{
    const size_t a_length = strlen(a), b_length = strlen(b);
    size_t length = 0;
    while (length < a_length && length < b_length &&
           a[a_length - length - 1] == b[b_length - length - 1])
        length++;
    return length;
}

static const char *folder_within(Arena *arena, const LibraryRelease *release,
                                 const InstalledFile *file)
{
    return str_format(arena, "/%s", path_dir(arena, file->shown + strlen(release->path)));
}

static Machine machine_of(const Binary *binary)
{
    return binary->members.len ? binary->members.at[0].machine : binary->machine;
}

static bool is_for_other_machine(const InstalledFile *old, const InstalledFile *new)
{
    if (!new->binary)
        return false;
    const Machine before = machine_of(old->binary), after = machine_of(new->binary);
    return before.format && after.format && !machine_equal(before, after);
}

/*
 * Pairs OLD with a member of FAMILY. It prefers the same soname, then the most similar directory,
 * and then the last by name.
 */
static LibraryPair choose_partner(const Upgrade *upgrade, InstalledFile *old,
                                  const InstalledFiles *family)
{
    enum { SAME_SONAME = 1 << 20 };
    Arena *arena = upgrade->check->arena;
    const char *folder = folder_within(arena, &upgrade->old, old);
    LibraryPair pair = {.old = old};
    size_t best = 0;
    vec_each (new, family) {
        const size_t likeness = (str_eq(link_name_of(old), link_name_of(*new)) ? SAME_SONAME : 0) +
                                common_ending(folder, folder_within(arena, &upgrade->new, *new));
        if (is_for_other_machine(old, *new)) {
            pair.foreign = *new;
        } else if (likeness >= best) {
            pair.new = *new;
            best = likeness;
        }
    }
    pair.foreign = pair.new ? NULL : pair.foreign;
    return pair;
}

static void pair_libraries(Upgrade *upgrade)
{
    Arena *arena = upgrade->check->arena;
    const Map families = group_by_family(arena, &upgrade->new.libraries);
    const bool are_two_files = upgrade->old.is_one_file && upgrade->new.is_one_file;
    vec_each (old, &upgrade->old.libraries) {
        const InstalledFiles *family =
            are_two_files ? &upgrade->new.libraries : map_get(&families, family_of(arena, *old));
        if (!(*old)->binary || (!family && upgrade->new.is_one_file))
            continue;
        const LibraryPair pair =
            choose_partner(upgrade, *old, family ? family : &(InstalledFiles){0});
        /*
         * A library that is damaged, or may be in an unreadable directory, is unchecked rather than
         * removed.
         */
        if (pair.new ? pair.new->binary != NULL : !upgrade->new.is_partly_unread)
            vec_push(arena, &upgrade->pairs, pair);
    }
}

bool releases_open(Upgrade *upgrade, const char *old_path, const char *new_path, Error *error)
{
    const Check *check = upgrade->check;
    if (!release_open(upgrade, old_path, &upgrade->old, error) ||
        !release_open(upgrade, new_path, &upgrade->new, error))
        return false;
    pair_libraries(upgrade);
    vec_each (pair, &upgrade->pairs)
        context_trace(check->context, "%s: compared with %s", pair->old->shown,
                      pair->new ? pair->new->shown : "nothing");
    if (upgrade->pairs.len || check->report->unchecked.len)
        return true;
    return upgrade->old.libraries.len
               ? fail(error, "%s: holds no earlier release of %s", old_path, new_path)
               : fail(error, "%s: holds no shared or static library", old_path);
}
