/* Reads build files, and makes the text edits that all build systems share. */
#include "project/build_file.h"

#include "base/file.h"
#include "base/path.h"

BuildFile *build_file_read(Project *project, const char *path)
{
    Arena *arena = project->context->arena;
    path = path_normalize(arena, project_relative(project, path));
    BuildFile *file = map_obtain(arena, &project->build_files, path, BuildFile);
    if (file->path)
        return file;
    *file = (BuildFile){arena, path, .text = ""};
    Arena *scratch = arena_create();
    Bytes bytes;
    Error ignored; /* no fix is placed in a file that cannot be read */
    if (file_map(scratch, path_join(scratch, project->source_dir, path), &bytes, &ignored) &&
        bytes.size && bytes.size <= (size_t)TEXT_FILE_LIMIT_MIB << 20 &&
        !memchr(bytes.data, '\0', bytes.size))
        file->text = str_slice(arena, (const char *)bytes.data, bytes.size);
    arena_destroy(scratch);
    return file;
}

Strings build_files_above(const Project *project, const char *dir, const char *name)
{
    Arena *arena = project->context->arena;
    Strings paths = {0};
    dir = path_from(arena, project->source_dir, dir);
    for (; path_within(dir, project->source_dir); dir = path_dir(arena, dir)) {
        const char *path = path_join(arena, dir, name);
        if (path_is_file(path))
            vec_push(arena, &paths, path_within(path, project->source_dir));
        if (str_eq(dir, "/"))
            break;
    }
    return paths;
}

size_t build_file_start(const BuildFile *file)
{
    const char *after_mark = str_after(file->text, "\xEF\xBB\xBF");
    return after_mark ? (size_t)(after_mark - file->text) : 0;
}

unsigned build_file_line(const BuildFile *file, size_t offset)
{
    unsigned line = 1;
    const char *end = file->text + offset;
    for (const char *at = file->text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        line++;
    return line;
}

size_t build_file_line_start(const BuildFile *file, size_t offset)
{
    const char *line_break = memrchr(file->text, '\n', offset);
    return line_break ? (size_t)(line_break + 1 - file->text) : build_file_start(file);
}

FixTarget build_file_target(const BuildFile *file, size_t offset)
{
    return (FixTarget){.file = file->path, .line = build_file_line(file, offset)};
}

const char *build_file_slice(const BuildFile *file, Extent extent)
{
    return str_slice(file->arena, file->text + extent.start, extent.end - extent.start);
}

static const char *indentation(const BuildFile *file, size_t offset)
{
    const char *line = file->text + build_file_line_start(file, offset);
    return str_slice(file->arena, line, strspn(line, " \t"));
}

void edit_replace(Fix *fix, const BuildFile *file, Extent extent, const char *text)
{
    if (!fix->edits.len) {
        fix->target.file = file->path;
        fix->target.line = build_file_line(file, extent.start);
    }
    const char *line_break = strchr(file->text, '\n');
    if (line_break && line_break > file->text && line_break[-1] == '\r')
        text = str_replace(file->arena, text, "\n", "\r\n");
    vec_push(file->arena, &fix->edits,
             (TextEdit){file->path, extent.start, extent.end - extent.start, text});
}

void edit_insert(Fix *fix, const BuildFile *file, size_t offset, const char *text)
{
    edit_replace(fix, file, (Extent){offset, offset}, text);
}

void edit_add_item(Fix *fix, const BuildFile *file, Extent item, const char *separator,
                   const char *continuation, const char *text)
{
    const char *indent = indentation(file, item.start);
    const char *rest = file->text + item.end;
    const bool has_own_line =
        build_file_line_start(file, item.start) + strlen(indent) == item.start &&
        strchr("\r\n", rest[strspn(rest, " \t,\\)]")]);
    edit_insert(fix, file, item.end,
                has_own_line
                    ? str_format(file->arena, "%s%s\n%s%s", separator, continuation, indent, text)
                    : str_format(file->arena, "%s %s", separator, text));
}

/* Returns a line break followed by the indentation of STATEMENT. */
static const char *new_line(const BuildFile *file, Extent statement)
{
    return str_format(file->arena, "\n%s", indentation(file, statement.start));
}

void edit_add_below(Fix *fix, const BuildFile *file, Extent statement, const char *text)
{
    edit_insert(fix, file, statement.end + strcspn(file->text + statement.end, "\r\n"),
                str_replace(file->arena, str_format(file->arena, "\n%s", text), "\n",
                            new_line(file, statement)));
}

void edit_add_above(Fix *fix, const BuildFile *file, Extent statement, const char *text)
{
    edit_insert(fix, file, statement.start,
                str_replace(file->arena, str_format(file->arena, "%s\n", text), "\n",
                            new_line(file, statement)));
}

const char *fix_place(Arena *arena, const Fix *fix)
{
    return str_format(arena, "%s:%u", fix->target.file, fix->target.line);
}
