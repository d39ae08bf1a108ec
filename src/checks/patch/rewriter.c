/*
 * Turns replacements into edits, and inserts the helper functions that they call.
 *
 * A replacement that older versions of the library would reject goes under an #if. A directive must
 * not appear inside the arguments of a macro, so the complete lines around the replacement are
 * written twice: changed after the #if, and unchanged after the #else.
 */
#include "checks/patch/rewriter.h"

#include "base/path.h"
#include "command/tool.h"

#include <ctype.h>

typedef struct {
    const SourceHelper *helper;
    TokenList uses;
} HelperUses;

typedef struct {
    TokenRange lines;
    const char *condition;
} ConditionalLines;

typedef VEC(ConditionalLines) ConditionalLinesList;

void rewriter_replace(Rewriter *rewriter, Replacement replacement)
{
    vec_each (earlier, &rewriter->replacements)
        if (earlier->extent.start == replacement.extent.start)
            return;
    vec_push(rewriter->source->arena, &rewriter->replacements, replacement);
}

static const char *helper_text(const SourceText *source, const SourceHelper *helper,
                               const char *name)
{
    Arena *arena = source->arena;
    return str_replace(arena, str_replace(arena, helper->text, "@", name), "\t",
                       source_indentation(source));
}

/* Returns true if an earlier round of the patch has already added HELPER under NAME. */
static bool is_defined(const SourceText *source, const SourceHelper *helper, const char *name)
{
    return strstr(str_replace(source->arena, source->file->text, "\r", ""),
                  helper_text(source, helper, name));
}

static bool has_identifier(const SourceText *source, const char *name)
{
    const Atom atom = atom_of(name);
    vec_each (token, &source->tokens)
        if (token->atom == atom)
            return true;
    return false;
}

/* Returns a free name for HELPER. In a header it starts with the file's name, to avoid clashes. */
static const char *name_in(const SourceText *source, const SourceHelper *helper)
{
    Arena *arena = source->arena;
    const char *path = source->file->path, *stem = path_stem(arena, path);
    char *name = file_kind(path) == FILE_SOURCE
                     ? str_copy(arena, helper->name)
                     : str_format(arena, "%s%s_%s", isdigit((unsigned char)*stem) ? "x" : "", stem,
                                  helper->name);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : '_';
    while (has_identifier(source, name) && !is_defined(source, helper, name))
        name = str_format(arena, "%s_", name);
    return name;
}

const char *rewriter_use_helper(Rewriter *rewriter, const SourceHelper *helper, const Token *use)
{
    Arena *arena = rewriter->source->arena;
    const char *name = NULL;
    vec_each (entry, &rewriter->helpers.entries)
        if (((const HelperUses *)entry->value)->helper == helper)
            name = entry->key;
    name = name ? name : name_in(rewriter->source, helper);
    HelperUses *entry = map_obtain(arena, &rewriter->helpers, name, HelperUses);
    entry->helper = helper;
    vec_push(arena, &entry->uses, use);
    return name;
}

static void define_helper(const SourceText *source, const char *name, const HelperUses *entry,
                          Fix *fix)
{
    Arena *arena = source->arena;
    const Token *place = source_place_for_definition(source, &entry->uses);
    const char *text = helper_text(source, entry->helper, name);
    /* If the uses are compiled out, the API's header may be too, so the helper needs a guard. */
    bool is_needed_always = false;
    vec_each (use, &entry->uses)
        is_needed_always |= source_is_active_with(source, *use, place) &&
                            !source_nesting(source, *use).is_in_directive;
    const char *macro = entry->helper->api_macro;
    if (!is_needed_always)
        text = str_starts(text, "#if ") && !strstr(text, "#else")
                   ? str_format(arena, "#if defined(%s) && %s", macro, text + strlen("#if "))
                   : str_format(arena, "#ifdef %s\n%s\n#endif", macro, text);
    source_insert_before(
        source, place, str_format(arena, place == source->tokens.at ? "%s\n" : "\n%s", text), fix);
}

static int by_offset(const void *left, const void *right)
{
    const Replacement *a = left, *b = right;
    return (a->extent.start > b->extent.start) - (a->extent.start < b->extent.start);
}

/* Groups the sorted replacements, so that adjacent lines with one condition share an #if. */
static ConditionalLinesList conditional_lines(const Rewriter *rewriter)
{
    ConditionalLinesList list = {0};
    vec_each (replacement, &rewriter->replacements) {
        if (!replacement->condition)
            continue;
        const TokenRange lines = source_lines_around(rewriter->source, replacement->use);
        ConditionalLines *last = list.len ? vec_last(&list) : NULL;
        if (last &&
            (lines.first < last->lines.end ||
             (lines.first == last->lines.end && lines.first->line == lines.first[-1].line + 1 &&
              str_eq(last->condition, replacement->condition))))
            last->lines.end = lines.end > last->lines.end ? lines.end : last->lines.end;
        else
            vec_push(rewriter->source->arena, &list,
                     (ConditionalLines){lines, replacement->condition});
    }
    return list;
}

/* Returns the text of EXTENT after the replacements, with "\n" line endings as an edit expects. */
static const char *replaced_text(const Rewriter *rewriter, Extent extent)
{
    Arena *arena = rewriter->source->arena;
    const char *text = rewriter->source->file->text;
    Buffer result = {0};
    vec_each (each, &rewriter->replacements) {
        if (each->extent.start < extent.start || each->extent.end > extent.end)
            continue;
        buffer_add(arena, &result, text + extent.start, each->extent.start - extent.start);
        buffer_add_text(arena, &result, each->text);
        extent.start = each->extent.end;
    }
    buffer_add(arena, &result, text + extent.start, extent.end - extent.start);
    return str_replace(arena, buffer_text(arena, &result), "\r\n", "\n");
}

static void write_twice(const Rewriter *rewriter, const ConditionalLines *conditional, Fix *fix)
{
    const SourceText *source = rewriter->source;
    const BuildFile *file = source->file;
    const size_t first = source_extent(source, conditional->lines).start;
    const size_t line = build_file_line_start(file, first);
    const bool follows_comment = line + strspn(file->text + line, " \t") != first;
    const Extent extent = {follows_comment ? first : line,
                           source_line_end(source, conditional->lines.end - 1)};
    const char *ending = file->text[extent.end - 1] == '\n' ? "" : "\n";
    edit_insert(fix, file, extent.start,
                str_format(source->arena, "%s#if %s\n%s%s#else\n", follows_comment ? "\n" : "",
                           conditional->condition, replaced_text(rewriter, extent), ending));
    edit_insert(fix, file, extent.end, str_format(source->arena, "%s#endif\n", ending));
}

void rewriter_finish(const Rewriter *rewriter, Fix *fix)
{
    const SourceText *source = rewriter->source;
    vec_sort(&rewriter->replacements, by_offset);
    vec_each (entry, &rewriter->helpers.entries) {
        const HelperUses *uses = entry->value;
        if (!is_defined(source, uses->helper, entry->key))
            define_helper(source, entry->key, uses, fix);
    }
    const ConditionalLinesList list = conditional_lines(rewriter);
    vec_each (conditional, &list)
        write_twice(rewriter, conditional, fix);
    vec_each (each, &rewriter->replacements)
        if (!each->condition)
            edit_replace(fix, source->file, each->extent,
                         str_replace(source->arena, each->text, "\r\n", "\n"));
}
