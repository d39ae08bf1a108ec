#include "project/build_file.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"

BuildFile build_file_read(const Project *project, const char *path)
{
    Arena *arena = project->context->arena;
    BuildFile file = {.path = project_relative(project, path)};
    Error ignored;
    char *rest = file_read_text(arena, path_join(arena, project->source_dir, file.path), &ignored);
    while (rest && *rest)
        vec_push(arena, &file.lines, strsep(&rest, "\n"));
    return file;
}

size_t build_file_assignment(const BuildFile *file, const char *variable)
{
    for (size_t i = 0; i < file->lines.len; i++) {
        const char *line = file->lines.at[i];
        const char *rest = str_after(line + strspn(line, " \t"), variable);
        if (rest && rest[strspn(rest, " \t+:?")] == '=')
            return i + 1;
    }
    return 0;
}

const char *make_spelling(Arena *arena, const Strings *arguments)
{
    const char *quoted = shell_join(arena, arguments);
    return str_replace(arena, str_replace(arena, quoted, "$", "$$"), "#", "\\#");
}
