/* Lists of fixes, and the sentence that describes each kind of fix. */
#include "report/fix.h"

#include "base/shell.h"

/* A longer list would not be read, and the search for duplicates is quadratic. */
enum { MAX_FIXES = 64 };

void fixes_add(Arena *arena, Fixes *fixes, Fix fix)
{
    if ((fix.kind == FIX_MANUAL && !fix.text) || fixes->len == MAX_FIXES)
        return;
    fix.text = fix_text(arena, &fix);
    vec_each (earlier, fixes)
        if (str_eq(earlier->text, fix.text))
            return;
    vec_push(arena, fixes, fix);
}

void fixes_add_manual(Arena *arena, Fixes *fixes, const char *text)
{
    fixes_add(arena, fixes, (Fix){.text = text});
}

Fixes manual_fixes_from(Arena *arena, Strings texts)
{
    Fixes fixes = {0};
    vec_each (text, &texts)
        fixes_add_manual(arena, &fixes, *text);
    return fixes;
}

/* Returns what the fix adds, in a form that can be pasted. */
static const char *added_text(Arena *arena, const Fix *fix)
{
    if (fix->target.entry)
        return fix->target.entry;
    if (!fix->words.len)
        return fix->path ? shell_quote(arena, fix->path) : "";
    return fix->target.variable ? strings_join(arena, &fix->words, " ")
                                : shell_join(arena, &fix->words);
}

/* Returns where the addition goes: a variable or a build file if one is known, or else FALLBACK. */
static const char *destination(Arena *arena, const FixTarget *target, const char *fallback)
{
    if (target->variable && target->file)
        return str_format(arena, "%s in %s", target->variable, target->file);
    if (target->file)
        return str_format(arena, "%s in %s", target->name ? target->name : fallback, target->file);
    return target->variable ? target->variable : fallback;
}

static const char *add_sentence(Arena *arena, const Fix *fix)
{
    const FixTarget *target = &fix->target;
    const char *words = added_text(arena, fix), *whole = target->name ? target->name : "the link";
    if (target->file || target->variable)
        return str_format(arena, "add %s to %s", words, destination(arena, target, whole));
    if (fix->kind == FIX_ADD_SOURCE)
        return str_format(arena, "compile %s, and add its object to %s", words, whole);
    if (fix->kind == FIX_ADD_OBJECT)
        return str_format(arena, "add %s to %s", words, whole);
    if (fix->kind == FIX_COMPILE_WITH)
        return str_format(arena, "recompile %s with %s", fix->path ? fix->path : "the objects",
                          words);
    if (target->name)
        return str_format(arena, "relink %s with %s", target->name, words);
    return str_format(arena, "add %s to the link line%s", words,
                      fix->kind == FIX_LINK_LIBRARY ? ", after the objects" : "");
}

const char *fix_text(Arena *arena, const Fix *fix)
{
    if (fix->text)
        return fix->text;
    const FixTarget *target = &fix->target;
    const char *in_file =
        target->file ? str_format(arena, " in %s", destination(arena, target, "the link")) : NULL;
    switch (fix->kind) {
    case FIX_MOVE_LIBRARY:
        return str_format(arena, "move %s after %s%s", shell_quote(arena, fix->name),
                          fix->value ? shell_quote(arena, fix->value) : "the objects",
                          in_file ? in_file : " on the link line");
    case FIX_REPLACE_INPUT:
        return fix->words.len
                   ? str_format(arena, "replace %s with %s%s", shell_quote(arena, fix->name),
                                added_text(arena, fix), in_file ? in_file : "")
                   : str_format(arena, "take %s out of %s", shell_quote(arena, fix->name),
                                destination(arena, target, "the link line"));
    case FIX_ADD_DEVICE_LINK:
        return "run nvcc -dlink on those objects and archives, and link its output with "
               "-lcudadevrt; or link with nvcc";
    case FIX_BUILD_FIRST:
        return str_format(arena, "build %s before %s%s", fix->path,
                          target->name ? target->name : "the link", in_file ? in_file : "");
    case FIX_SET_PROPERTY:
        return str_format(arena, "set %s to %s on %s", fix->name, fix->value,
                          destination(arena, target, target->name ? target->name : "the target"));
    case FIX_CONFIGURE_WITH:
        return str_format(arena, "configure again with %s", added_text(arena, fix));
    case FIX_DECLARE_EXTERN_C:
        return str_format(arena, "declare %s extern \"C\"%s", fix->name, in_file ? in_file : "");
    case FIX_INSTALL:
        return fix->value ? str_format(arena, "install %s %s", fix->name, fix->value)
                          : str_format(arena, "install %s", fix->name);
    case FIX_USE_TOOLKIT:
        return str_format(arena, "or build with CUDA %s, which is installed in %s", fix->value,
                          shell_quote(arena, fix->path));
    default:
        return add_sentence(arena, fix);
    }
}

const char *text_edits_key(Arena *arena, const TextEdits *edits)
{
    Strings parts = {0};
    vec_each (edit, edits)
        vec_push(
            arena, &parts,
            str_format(arena, "%s %zu %zu %s", edit->file, edit->offset, edit->length, edit->text));
    return strings_join(arena, &parts, "\n");
}

bool fix_is_for_link(const Fix *fix)
{
    return fix->is_for_output || fix->kind == FIX_ADD_LINK_FLAG || fix->kind == FIX_ADD_SEARCH_DIR;
}

Fix fix_copy(Arena *arena, const Fix *fix)
{
    Fix copy = *fix;
    const char **const texts[] = {&copy.name,         &copy.value,       &copy.path,
                                  &copy.target.name,  &copy.target.file, &copy.target.variable,
                                  &copy.target.entry, &copy.text};
    array_each (text, texts)
        **text = **text ? str_copy(arena, **text) : NULL;
    copy.words = (Strings){0};
    vec_each (word, &fix->words)
        vec_push(arena, &copy.words, str_copy(arena, *word));
    vec_move(arena, &copy.edits);
    vec_each (edit, &copy.edits) {
        edit->file = str_copy(arena, edit->file);
        edit->text = str_copy(arena, edit->text);
    }
    return copy;
}
