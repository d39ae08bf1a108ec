/* Makes a Libtool convenience library: an archive and a .la file that describes it. */
#include "runner/shortcuts/libtool_archive.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "binary/archive_writer.h"
#include "binary/lafile.h"

#include <unistd.h>

/* Options that Libtool passes on to whatever links the library, and options that it drops. */
#define INHERITED_OPTIONS "-pthread -fopenmp"
#define DROPPED_OPTIONS                                                                            \
    "-[DIUOWfg]* -m[0-9]* -march=* -mtune=* -mcpu=* -mcx16 -msse* -mssse3 -mavx* -mno-* -std=* "   \
    "-pedantic* -pipe -w -export-dynamic -no-undefined -avoid-version -module"

typedef struct {
    Arena *arena;
    const ExecContext *exec;
    const LibtoolSettings *settings;
    const char *output;
    Strings objects;
    Strings named_libraries; /* the -l, -L and .la arguments, in order */
    Strings archives;        /* the archives of the convenience libraries among them */
    Strings dependencies, inherited;
    bool is_module;
} Library;

static const char *absolute(const Library *library, const char *path)
{
    return path_join(library->arena, library->exec->dir, path);
}

static Strings words_of(Arena *arena, const char *text, const char *name)
{
    return str_split(arena, libtool_setting(arena, text, name), " \t");
}

static bool add_object(Library *library, const char *word)
{
    Arena *arena = library->arena;
    const char *text = libtool_file_read(arena, absolute(library, word));
    const char *object = text ? libtool_setting(arena, text, "pic_object") : "";
    vec_push(arena, &library->objects, path_join(arena, path_dir(arena, word), object));
    return *object && !str_eq(object, "none");
}

static bool read_word(Library *library, const char *word)
{
    Arena *arena = library->arena;
    if (!libtool_is_plain_word(word))
        return name_matches(word, "-D* -U*");
    if (name_matches(word, INHERITED_OPTIONS))
        strings_add_once(arena, &library->inherited, word);
    else if (name_matches(word, "-l?* -L/* [!-+]*.la"))
        vec_push(arena, &library->named_libraries, word);
    else if (name_matches(word, "[!-+]*.lo"))
        return add_object(library, word);
    else if (str_eq(word, "-framework") || !name_matches(word, DROPPED_OPTIONS))
        return false;
    library->is_module |= str_eq(word, "-module");
    return true;
}

static bool read_command(Library *library, const Strings *words)
{
    for (size_t i = 1; i < words->len; i++) {
        if (str_eq(words->at[i], "-o") && !library->output && i + 1 < words->len)
            library->output = words->at[++i];
        else if (!read_word(library, words->at[i]))
            return false;
    }
    return library->output && libtool_is_plain_word(library->output) &&
           name_matches(path_base(library->output), "lib*.la");
}

/* Adds the archive and the dependencies of a .la file. Only convenience libraries are supported. */
static bool add_description(Library *library, const char *word)
{
    Arena *arena = library->arena;
    const char *path = absolute(library, word), *text = libtool_file_read(arena, path);
    if (!text || *libtool_setting(arena, text, "dlopen") ||
        *libtool_setting(arena, text, "dlpreopen"))
        return false;
    const char *archive = str_format(arena, "%s/.libs/%s", path_dir(arena, path),
                                     libtool_setting(arena, text, "old_library"));
    if (*libtool_setting(arena, text, "libdir") || strings_contain(&library->archives, archive))
        return false;
    vec_push(arena, &library->archives, archive);
    const Strings flags = words_of(arena, text, "inherited_linker_flags");
    vec_each (flag, &flags)
        strings_add_once(arena, &library->inherited, *flag);
    const Strings dependencies = words_of(arena, text, "dependency_libs");
    vec_each (dependency, &dependencies)
        if (!name_matches(*dependency, "-l?* -L/*"))
            return false;
    strings_append(arena, &library->dependencies, &dependencies);
    return true;
}

/* Returns true if some -lNAME has a libNAME.la, whose settings Libtool would pull in. */
static bool has_installed_description(const Library *library)
{
    Arena *arena = library->arena;
    const char *run_dirs = environment_get(&library->exec->environment, "LD_LIBRARY_PATH");
    Strings dirs = str_split(arena, run_dirs ? run_dirs : "", ":"), names = {0};
    strings_append(arena, &dirs, &library->settings->search_dirs);
    const Strings *const lists[] = {&library->dependencies, &library->settings->implied_inputs};
    array_each (list, lists)
        vec_each (word, *list)
            strings_add_once(arena, str_starts(*word, "-L") ? &dirs : &names, *word + strlen("-l"));
    vec_each (dir, &dirs)
        vec_each (name, &names)
            if (path_is_file(absolute(library, str_format(arena, "%s/lib%s.la", *dir, *name))))
                return true;
    return false;
}

/* Libtool keeps the first occurrence of each -L and the last occurrence of each -l. */
static Strings without_repeats(const Library *library)
{
    const Strings *all = &library->dependencies;
    Strings kept = {0};
    for (size_t i = 0; i < all->len; i++) {
        const char *word = all->at[i];
        const Strings later = {all->at + i + 1, all->len - i - 1, 0};
        if (!strings_contain(str_starts(word, "-L") ? &kept : &later, word) &&
            !strings_contain(&library->settings->implied_inputs, word))
            vec_push(library->arena, &kept, word);
    }
    return kept;
}

static bool read_dependencies(Library *library)
{
    vec_each (word, &library->named_libraries) {
        if (**word == '-')
            vec_push(library->arena, &library->dependencies, *word);
        else if (!add_description(library, *word))
            return false;
    }
    return !has_installed_description(library);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const Binary *)left)->path, ((const Binary *)right)->path);
}

/* Libtool extracts the members into a directory and lists it, so they end up sorted by name. */
static bool add_members_of(Arena *arena, const char *archive, ArchiveMembers *members)
{
    Error ignored; /* Libtool will hit the same error */
    Binary *binary = binary_read(arena, archive, &ignored);
    if (!binary || binary->kind != BINARY_ARCHIVE)
        return false;
    vec_sort(&binary->members, by_path);
    vec_each (member, &binary->members) {
        const char *name = member->path + strlen(archive) + strlen("(");
        if (strchr(name, '/'))
            return false;
        vec_push(arena, members, (ArchiveMember){str_slice(arena, name, strlen(name) - 1), member});
    }
    return true;
}

/* Member names must be unique, since Libtool may extract this archive into a directory too. */
static void rename_duplicates(Arena *arena, const ArchiveMembers *members)
{
    Map names = {0};
    unsigned number = 0;
    vec_each (member, members)
        for (const char *own = member->name; !map_add(arena, &names, member->name);)
            member->name = str_format(arena, "lt%u-%s", ++number, own);
}

static bool write_archive(const Library *library, const char *archive)
{
    Arena *arena = library->arena;
    ArchiveMembers members = {0};
    Error ignored; /* Libtool will hit the same error */
    vec_each (path, &library->objects) {
        const Binary *object = binary_read(arena, absolute(library, *path), &ignored);
        if (!object)
            return false;
        vec_push(arena, &members, (ArchiveMember){path_base(*path), object});
    }
    vec_each (inner, &library->archives)
        if (!add_members_of(arena, *inner, &members))
            return false;
    rename_duplicates(arena, &members);
    unlink(archive);
    return dir_make(arena, path_dir(arena, archive), &ignored) &&
           archive_write(arena, archive, &members, &ignored);
}

static const char *with_blanks_before(Arena *arena, const Strings *words)
{
    return str_format(arena, "%s%s", words->len ? " " : "", strings_join(arena, words, " "));
}

bool libtool_make_convenience_library(const ExecContext *exec, const LibtoolCall *call)
{
    Arena *arena = exec->arena;
    Library library = {arena, exec, .settings = call->settings};
    if (!call->settings->builds_shared || !call->settings->archiver ||
        !exec_find_program(exec, call->settings->archiver) ||
        !read_command(&library, &call->command) || !read_dependencies(&library))
        return false;
    const char *path = absolute(&library, library.output), *name = path_base(path);
    const char *dir = path_join(arena, path_dir(arena, path), ".libs");
    const char *archive = str_format(arena, "%s.a", path_stem(arena, name));
    const Strings dependencies = without_repeats(&library);
    const char *body = str_format(
        arena,
        "dlname=''\nlibrary_names=''\nold_library='%s'\ninherited_linker_flags='%s'\n"
        "dependency_libs='%s'\nweak_library_names=''\ncurrent=\nage=\nrevision=\ninstalled=no\n"
        "shouldnotlink=%s\ndlopen=''\ndlpreopen=''\nlibdir=''\n",
        archive, with_blanks_before(arena, &library.inherited),
        with_blanks_before(arena, &dependencies), library.is_module ? "yes" : "no");
    unlink(path_join(arena, dir, name));
    return write_archive(&library, path_join(arena, dir, archive)) &&
           libtool_file_write(arena, call->settings, path, "library", body) &&
           symlink(path_join(arena, "..", name), path_join(arena, dir, name)) == 0;
}
