/* Interprets the file names that appear in logs. */
#include "diagnose/logged_link.h"

#include "base/path.h"
#include "diagnose/libraries.h"

const char *file_name_in_log(const char *path)
{
    const char *backslash = strrchr(path, '\\');
    return path_base(backslash ? backslash + 1 : path);
}

Language language_of_file(const char *path)
{
    const char *name = file_name_in_log(path);
    if (str_starts(name, "tmpxft_") || strstr(name, ".cudafe1.") || str_ends(name, ".cu_o") ||
        str_ends(name, "_cuda.o"))
        return LANGUAGE_CUDA;
    if (file_kind(name) != FILE_OBJECT)
        return source_language(name);
    char extension[16] = "x";
    const char *end = path_extension(name), *dot = memrchr(name, '.', (size_t)(end - name));
    if (dot && (size_t)(end - dot) < sizeof extension - 1)
        memcpy(extension + 1, dot, (size_t)(end - dot));
    return source_language(extension);
}

const char *input_library(Arena *arena, const char *input)
{
    const char *name = str_after(input, "-l");
    if (!name || *name == ':')
        name = library_name_of_file(arena, name ? name + 1 : file_name_in_log(input));
    return name && str_among(name, "mpich msmpi impi") ? "mpi" : name;
}
