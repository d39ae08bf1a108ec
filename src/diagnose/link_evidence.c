/* Finds the library files that a failed link could use. */
#include "diagnose/link_evidence.h"

#include "base/path.h"
#include "diagnose/libraries.h"
#include "resolve/linker/search.h"

const char *library_file_patterns(Arena *arena, const char *name)
{
    return str_replace(
        arena, "lib%.so lib%.so.[0-9]* lib%.a lib%_static.a lib%.dll.a %.lib lib%.lib", "%", name);
}

bool binary_suits_machine(const Binary *binary, Machine machine)
{
    return binary->machine.format == FORMAT_NONE || machine.format == FORMAT_NONE ||
           machine_equal(binary->machine, machine);
}

bool link_is_named_like_library(const LinkEvidence *link)
{
    return name_matches(path_base(link->output), "*.so *.so.[0-9]* *.dll");
}

bool link_wants_archive(const LinkEvidence *link, const char *word)
{
    return link->is_static || strings_contain(&link->static_words, word);
}

const char *link_would_find(Arena *arena, const LinkEvidence *link, const Strings *dirs,
                            const char *name)
{
    const Strings files =
        library_file_names(arena, name, link->machine.format,
                           link_wants_archive(link, str_format(arena, "-l%s", name)));
    vec_each (dir, dirs)
        vec_each (file, &files)
            if (path_is_file(path_join(arena, *dir, *file)))
                return path_join(arena, *dir, *file);
    return NULL;
}

Binaries link_libraries_with_soname(Arena *arena, const LinkEvidence *link, const char *soname)
{
    const char *name = library_name_of_file(arena, soname);
    const Binaries candidates =
        link->find_libraries(link->data, name ? library_file_patterns(arena, name) : soname);
    Binaries found = {0};
    vec_each (binary, &candidates)
        if (binary_suits_machine(*binary, link->machine) && (*binary)->kind == BINARY_SHARED &&
            str_eq((*binary)->soname ? (*binary)->soname : path_base((*binary)->path), soname))
            vec_push(arena, &found, *binary);
    return found;
}
