/* Finds the first declaration of a function in the project's sources, and adds extern "C" to it. */
#include "project/extern_c.h"

#include "base/path.h"
#include "project/build_file.h"
#include "project/files.h"
#include "source/lookup.h"

#define FOR_CXX(line) "#ifdef __cplusplus\n" line "\n#endif"

static size_t offset_of_line(const BuildFile *file, unsigned line)
{
    const char *at = file->text + build_file_start(file);
    while (--line && *(at = strchrnul(at, '\n')))
        at++;
    return (size_t)(at - file->text);
}

/*
 * Returns the offset of the declaration whose name is on the line at offset LINE. The return type
 * may be on the lines above.
 */
static size_t start_of_declaration(const BuildFile *file, size_t line)
{
    while (line > build_file_start(file)) {
        const size_t above = build_file_line_start(file, line - 1);
        const char *text = str_trim(file->arena, build_file_slice(file, (Extent){above, line}));
        if (!*text || strpbrk(text, "#;{}/"))
            break;
        line = above;
    }
    return line + strspn(file->text + line, " \t");
}

/*
 * Finds the first declaration, which decides the linkage. A later declaration may not differ from
 * it.
 */
static SourcePlace first_declaration(Project *project, const Fix *fix)
{
    Arena *arena = project->context->arena;
    if (!project->headers.entries.len)
        project->headers = project_files_below(project->context, project->source_dir).by_name;
    const char *path = path_join(arena, project->source_dir, fix->target.file);
    const SourceName name = {.word = fix->name};
    const SourcePlace place = lookup_in_unit(&project->headers, path, &name, LOOK_FOR_DECLARATION);
    return place.path ? place : lookup_in_unit(&project->headers, path, &name, LOOK_FOR_DEFINITION);
}

void declare_extern_c(Project *project, Fix *fix)
{
    Arena *arena = project->context->arena;
    const SourcePlace place = fix->target.file ? first_declaration(project, fix) : (SourcePlace){0};
    if (!place.path || !path_within(place.path, project->source_dir))
        return;
    const BuildFile *file = build_file_read(project, place.path);
    const size_t start = start_of_declaration(file, offset_of_line(file, place.line));
    const char *text = file->text + start;
    const size_t length = strcspn(text, ";{");
    const char *head = str_slice(arena, text, length);
    if (!strchr(head, '(') || !strstr(head, fix->name) || strstr(head, "extern \""))
        return;
    if (!str_eq(path_extension(file->path), ".h")) {
        const size_t keyword = str_starts(text, "extern ") ? strlen("extern ") : 0;
        edit_replace(fix, file, (Extent){start, start + keyword}, "extern \"C\" ");
    } else if (text[length] == ';') { /* C code may include the header too */
        edit_add_above(fix, file, (Extent){start, start}, FOR_CXX("extern \"C\" {"));
        edit_add_below(fix, file, (Extent){start, start + length}, FOR_CXX("}"));
    } else {
        return;
    }
    fix->text =
        str_format(arena, "declare %s extern \"C\" in %s", fix->name, fix_place(arena, fix));
}
