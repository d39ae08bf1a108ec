/* Splits a makefile into statements and words, keeping their offsets. Nothing is expanded. */
#include "project/make/syntax.h"

#include "base/shell.h"

#include <ctype.h>

static bool is_blank(const char *at)
{
    return isspace((unsigned char)*at) || (*at == '\\' && at[1] && strchr("\r\n", at[1]));
}

static size_t end_of_line(const char *text, size_t at)
{
    while (text[at] && text[at] != '\n')
        at += str_starts(text + at, "\\\r\n") ? 3 : text[at] == '\\' && text[at + 1] ? 2 : 1;
    return at;
}

static Extent trimmed(const char *text, Extent line, bool has_comments)
{
    for (size_t at = line.start; has_comments && at < line.end; at++)
        if (text[at] == '#' && (at == line.start || text[at - 1] != '\\'))
            line.end = at;
    while (line.start < line.end && is_blank(text + line.start))
        line.start++;
    while (line.start < line.end && is_blank(text + line.end - 1))
        line.end--;
    return line;
}

/*
 * Splits EXTENT at white space. Inside a call such as $(call f,a.o b.o), a comma or the closing
 * parenthesis also ends a word.
 */
static BuildWords words_in(const BuildFile *file, Extent extent)
{
    const char *text = file->text;
    BuildWords words = {0};
    unsigned depth = 0;
    for (size_t at = extent.start; at < extent.end; at++) {
        const size_t start = at;
        const unsigned outer = depth;
        for (; at < extent.end && !is_blank(text + at); at++) {
            const bool ends_word = outer && depth == outer && strchr(",)}", text[at]);
            depth += strchr("({", text[at]) != NULL;
            depth -= depth && strchr(")}", text[at]);
            if (ends_word)
                break;
        }
        const Extent word = {start, at};
        if (at > start)
            vec_push(file->arena, &words, (BuildWord){build_file_slice(file, word), word});
    }
    return words;
}

/*
 * Returns the offset of the first of CHARACTERS outside any variable reference, or the end of
 * EXTENT.
 */
static size_t find_outside(const char *text, Extent extent, const char *characters)
{
    size_t at = extent.start;
    for (unsigned depth = 0; at < extent.end && (depth || !strchr(characters, text[at])); at++) {
        depth += strchr("({", text[at]) != NULL;
        depth -= depth && strchr(")}", text[at]);
    }
    return at;
}

/*
 * Returns false if STATEMENT is neither an assignment nor a rule, or if it sets a target-specific
 * variable.
 */
static bool read_assignment_or_rule(MakeStatement *statement)
{
    const BuildFile *file = statement->file;
    const char *text = file->text;
    const Extent all = statement->extent;
    size_t left_end = find_outside(text, all, ":=");
    const size_t operator_end = left_end + strspn(text + left_end, ":");
    const bool assigns = text[operator_end] == '=';
    const Extent right = {operator_end + assigns, all.end};
    if (left_end == all.end)
        return false;
    left_end -= assigns && left_end > all.start && strchr("+?!", text[left_end - 1]);
    statement->kind = assigns ? MAKE_ASSIGNMENT : MAKE_RULE;
    statement->names = words_in(file, (Extent){all.start, left_end});
    statement->words = words_in(file, right);
    return statement->names.len && (assigns || text[find_outside(text, right, "=;")] != '=');
}

typedef struct {
    MakeStatements *statements;
    unsigned depth;
    bool is_in_rule, is_in_define;
} MakeReader;

static void read_line(MakeReader *reader, const BuildFile *file, Extent line)
{
    const bool is_recipe = reader->is_in_rule && file->text[line.start] == '\t';
    const Extent extent = trimmed(file->text, line, !is_recipe);
    const BuildWords words = words_in(file, extent);
    if (!words.len)
        return;
    MakeStatement statement = {MAKE_RECIPE, file, extent, .words = words, .depth = reader->depth};
    const char *keyword = is_recipe ? "" : words.at[0].text;
    if (reader->is_in_define || str_eq(keyword, "define")) {
        reader->is_in_define = !str_eq(keyword, "endef");
        return;
    }
    if (str_eq(keyword, "endif")) {
        reader->depth -= reader->depth > 0;
        return;
    }
    if (name_matches(keyword, "if ifeq* ifneq* ifdef ifndef else include -include")) {
        statement.kind = str_ends(keyword, "include") ? MAKE_INCLUDE : MAKE_CONDITIONAL;
        statement.depth = reader->depth += str_starts(keyword, "if");
        statement.names = (BuildWords){words.at, 1, 1};
        statement.words = (BuildWords){words.at + 1, words.len - 1, words.len - 1};
    } else if (!is_recipe) {
        const bool is_read = read_assignment_or_rule(&statement);
        reader->is_in_rule = is_read && statement.kind == MAKE_RULE;
        if (!is_read)
            return;
    }
    vec_push(file->arena, reader->statements, statement);
}

const MakeStatements *make_statements(BuildFile *file)
{
    if (file->syntax)
        return file->syntax;
    MakeReader reader = {.statements = arena_new(file->arena, MakeStatements)};
    for (size_t at = build_file_start(file); file->text[at];) {
        const size_t end = end_of_line(file->text, at);
        read_line(&reader, file, (Extent){at, end});
        at = end + (file->text[end] != '\0');
    }
    return file->syntax = reader.statements;
}

const char *make_variable_of(const MakeStatement *statement)
{
    return statement->kind == MAKE_ASSIGNMENT ? vec_last(&statement->names)->text : "";
}

Strings make_references(Arena *arena, const char *text)
{
    Strings names = {0};
    for (const char *at = text; (at = strchr(at, '$')) && *++at; at += *at == '$') {
        const size_t length = strcspn(at + 1, "$:)} \t");
        if (strchr("({", *at) && at[length + 1] && strchr(":)}", at[length + 1]))
            vec_push(arena, &names, str_slice(arena, at + 1, length));
    }
    return names;
}

void make_add_word(Fix *fix, const MakeStatement *statement, const BuildWord *word,
                   const char *text)
{
    const BuildWord *last = statement->words.len ? vec_last(&statement->words) : NULL;
    const size_t end = statement->extent.end;
    word = !word && last && last->extent.end == end ? last : word;
    edit_add_item(fix, statement->file, word ? word->extent : (Extent){end, end}, "", " \\", text);
}

void make_remove_word(Fix *fix, const MakeStatement *statement, const BuildWord *word)
{
    Extent extent = word->extent;
    while (extent.start > statement->extent.start &&
           is_blank(statement->file->text + extent.start - 1))
        extent.start--;
    edit_replace(fix, statement->file, extent, "");
}

const char *make_spelling(Arena *arena, const Strings *arguments)
{
    const char *quoted = shell_join(arena, arguments);
    return str_replace(arena, str_replace(arena, quoted, "$", "$$"), "#", "\\#");
}
