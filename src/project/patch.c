/*
 * Applies edits to files in memory, and prints the result as a unified diff. Each line keeps its
 * number in the original file, so the diff needs no search for common lines.
 */
#include "project/patch.h"

#include "project/build_file.h"

enum { CONTEXT_LINES = 3 };

static void add_lines(Arena *arena, PatchedLines *lines, const char *text)
{
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        vec_push(arena, lines, (PatchedLine){.text = str_slice(arena, text, length)});
    }
}

static PatchedFile *file_in(Project *project, Patch *patch, const char *path)
{
    Arena *arena = project->context->arena;
    vec_each (file, patch)
        if (str_eq(file->path, path))
            return file;
    PatchedLines lines = {0};
    add_lines(arena, &lines, build_file_read(project, path)->text);
    for (size_t i = 0; i < lines.len; i++)
        lines.at[i].origin = i + 1;
    vec_push(arena, patch, (PatchedFile){path, lines, lines});
    return vec_last(patch);
}

static const char *text_of(Arena *arena, const PatchedLines *lines)
{
    Buffer text = {0};
    vec_each (line, lines)
        buffer_add_text(arena, &text, line->text);
    return buffer_text(arena, &text);
}

/*
 * Appends the lines of TEXT, which replace the COUNT lines at OLD. Unchanged lines at the start and
 * the end keep their origin.
 */
static void add_changed(Arena *arena, PatchedLines *lines, const char *text, const PatchedLine *old,
                        size_t count)
{
    size_t first = lines->len, end;
    add_lines(arena, lines, text);
    for (; count && first < lines->len && str_eq(lines->at[first].text, old->text); count--)
        lines->at[first++] = *old++;
    for (end = lines->len;
         count && end > first && str_eq(lines->at[end - 1].text, old[count - 1].text);)
        lines->at[--end] = old[--count];
}

/* Returns LINES with EDITS applied. EDITS must be sorted, and must not overlap. */
static PatchedLines edited(Arena *arena, const PatchedLines *lines, const TextEdits *edits)
{
    const char *text = text_of(arena, lines);
    PatchedLines result = {0};
    Buffer changed = {0};
    size_t copied = 0, line_end = 0, first_line = 0, next = 0;
    for (size_t i = 0; i < lines->len; i++) {
        line_end += strlen(lines->at[i].text);
        const bool is_last = i + 1 == lines->len;
        for (; next < edits->len && (edits->at[next].offset < line_end || is_last); next++) {
            buffer_add(arena, &changed, text + copied, edits->at[next].offset - copied);
            buffer_add_text(arena, &changed, edits->at[next].text);
            copied = edits->at[next].offset + edits->at[next].length;
        }
        if (copied >= line_end && !is_last)
            continue; /* an edit has removed the line break, so the change includes the next line */
        buffer_add(arena, &changed, text + copied, line_end - copied);
        add_changed(arena, &result, buffer_text(arena, &changed), &lines->at[first_line],
                    i + 1 - first_line);
        changed.len = 0;
        copied = line_end;
        first_line = i + 1;
    }
    return result;
}

/*
 * Inserts EDIT in order of offset, after earlier edits at the same offset. An edit that repeats or
 * overlaps an earlier one is dropped.
 */
static void insert_edit(Arena *arena, TextEdits *edits, const TextEdit *edit)
{
    size_t at = 0;
    vec_each (other, edits) {
        const bool is_same = other->offset == edit->offset && str_eq(other->text, edit->text);
        if (is_same || (other->offset < edit->offset + edit->length &&
                        edit->offset < other->offset + other->length))
            return;
        at += other->offset + other->length <= edit->offset;
    }
    vec_push(arena, edits, *edit);
    memmove(edits->at + at + 1, edits->at + at, (edits->len - at - 1) * sizeof *edit);
    edits->at[at] = *edit;
}

Patch patch_with(Project *project, const Patch *patch, TextEdits edits)
{
    Arena *arena = project->context->arena;
    Patch result = *patch;
    vec_move(arena, &result);
    Map by_file = {0};
    vec_each (edit, &edits)
        insert_edit(arena, map_obtain(arena, &by_file, edit->file, TextEdits), edit);
    vec_each (entry, &by_file.entries) {
        PatchedFile *file = file_in(project, &result, entry->key);
        file->after = edited(arena, &file->after, entry->value);
    }
    return result;
}

Project *patch_applied_to(const Project *project, const Patch *patch)
{
    Arena *arena = project->context->arena;
    Project *copy = arena_new(arena, Project);
    *copy = *project;
    copy->build_files = (Map){0};
    copy->cache = NULL;
    vec_each (file, patch)
        *map_obtain(arena, &copy->build_files, file->path, BuildFile) =
            (BuildFile){arena, file->path, .text = text_of(arena, &file->after)};
    return copy;
}

size_t patch_origin(const Patch *patch, const char *path, size_t line)
{
    vec_each (file, patch)
        if (str_eq(file->path, path) && line && line <= file->after.len)
            return file->after.at[line - 1].origin;
    return line;
}

FileEdits patch_files(Arena *arena, const Patch *patch)
{
    FileEdits files = {0};
    vec_each (file, patch)
        vec_push(arena, &files, (FileEdit){file->path, text_of(arena, &file->after)});
    return files;
}

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *text;
} DiffLine;

typedef VEC(DiffLine) DiffLines;

static DiffLines compare(Arena *arena, const PatchedFile *file)
{
    DiffLines lines = {0};
    for (size_t old = 0, new = 0; old < file->before.len || new < file->after.len;) {
        size_t kept = new;
        while (kept < file->after.len && !file->after.at[kept].origin)
            kept++;
        const bool is_at_end = kept == file->after.len;
        while (old < (is_at_end ? file->before.len : file->after.at[kept].origin - 1))
            vec_push(arena, &lines, (DiffLine){'-', file->before.at[old++].text});
        while (new < kept)
            vec_push(arena, &lines, (DiffLine){'+', file->after.at[new ++].text});
        if (!is_at_end) {
            vec_push(arena, &lines, (DiffLine){' ', file->after.at[new ++].text});
            old++;
        }
    }
    return lines;
}

static bool is_near_a_change(const DiffLines *lines, size_t index)
{
    for (size_t i = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
         i < lines->len && i <= index + CONTEXT_LINES; i++)
        if (lines->at[i].mark != ' ')
            return true;
    return false;
}

static void add_hunks(Arena *arena, Buffer *diff, const DiffLines *lines)
{
    size_t old = 1, new = 1;
    for (size_t i = 0; i < lines->len; i++, old++, new ++) {
        const size_t first_old = old, first_new = new;
        Buffer body = {0};
        for (; i < lines->len && is_near_a_change(lines, i); i++) {
            const DiffLine *line = &lines->at[i];
            buffer_add(arena, &body, &line->mark, 1);
            buffer_add_text(arena, &body, line->text);
            if (!str_ends(line->text, "\n"))
                buffer_add_text(arena, &body, "\n\\ No newline at end of file\n");
            old += line->mark != '+';
            new += line->mark != '-';
        }
        if (body.len)
            buffer_add_text(arena, diff,
                            str_format(arena, "@@ -%zu,%zu +%zu,%zu @@\n%s", first_old,
                                       old - first_old, first_new, new - first_new,
                                       buffer_text(arena, &body)));
    }
}

/*
 * Returns PATH for a diff header. patch reads an unquoted name only up to the first blank, so
 * unusual names are quoted as in C.
 */
static const char *header_name(Arena *arena, const char *side, const char *path)
{
    static const char *const escapes[][2] = {
        {"\\", "\\\\"}, {"\"", "\\\""}, {"\t", "\\t"}, {"\n", "\\n"}, {"\r", "\\r"}};
    const char *quote = strpbrk(path, " \\\"\t\n\r") ? "\"" : "";
    array_each (escape, escapes)
        path = str_replace(arena, path, (*escape)[0], (*escape)[1]);
    return str_format(arena, "%s%s/%s%s", quote, side, path, quote);
}

const char *patch_diff(Arena *arena, const Patch *patch)
{
    Buffer diff = {0};
    vec_each (file, patch) {
        buffer_add_text(arena, &diff,
                        str_format(arena, "--- %s\n+++ %s\n", header_name(arena, "a", file->path),
                                   header_name(arena, "b", file->path)));
        const DiffLines lines = compare(arena, file);
        add_hunks(arena, &diff, &lines);
    }
    return buffer_text(arena, &diff);
}
