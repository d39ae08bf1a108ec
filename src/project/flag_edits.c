/*
 * Edits compiler flags by searching the text of a statement, so that no build system needs its own
 * code for them.
 */
#include "project/flag_edits.h"

#include "base/path.h"
#include "project/architecture_list.h"

#include <ctype.h>

#define WORD_ENDS " \t\r\n;\"'()[],"

static bool adds_cccl_folder(const Fix *fix)
{
    return fix->kind == FIX_COMPILE_WITH && name_matches(fix->words.at[0], "-I*/include/cccl");
}

bool fix_edits_flags(const Fix *fix)
{
    return fix_replaces_architecture(fix) || fix->kind == FIX_RAISE_STANDARD ||
           adds_cccl_folder(fix);
}

bool fix_ends_with_flag_edits(const Fix *fix)
{
    return fix_edits_flags(fix) && (fix->edits.len || fix->kind != FIX_COMPILE_WITH);
}

/* Returns the offset of the first TEXT in REST that is not in a comment, or the end of REST. */
static size_t find_in(const BuildFile *file, Extent rest, const char *text)
{
    for (const char *at = file->text + rest.start;
         (at = memmem(at, rest.end - (size_t)(at - file->text), text, strlen(text))); at++) {
        const size_t offset = (size_t)(at - file->text), line = build_file_line_start(file, offset);
        if (!memchr(file->text + line, '#', offset - line))
            return offset;
    }
    return rest.end;
}

static void raise_standard(Fix *fix, const BuildFile *file, Extent statement)
{
    static const char *const leads[] = {"std=c++",      "std=gnu++",      "-std c++",
                                        "CXX_STANDARD", "CUDA_STANDARD",  "cxx_std_",
                                        "cuda_std_",    "COMPILE_STDCXX("};
    array_each (lead, leads) {
        for (Extent rest = statement; (rest.start = find_in(file, rest, *lead)) < rest.end;) {
            rest.start += strlen(*lead);
            const size_t start = rest.start + strspn(file->text + rest.start, " \t\"[");
            const char *value =
                str_slice(file->arena, file->text + start, strnlen(file->text + start, 2));
            if (str_among(value, "98 03 0x 11 1y 14") &&
                !isalnum((unsigned char)file->text[start + 2]))
                edit_replace(fix, file, (Extent){start, start + 2}, fix->value);
        }
    }
    if (fix->edits.len)
        fix->text = str_format(file->arena, "raise the C++ standard to %s in %s", fix->value,
                               fix_place(file->arena, fix));
}

/*
 * Whether the -I option FLAG names the CUDA toolkit's headers. An absolute path is recognized by
 * its contents, since a toolkit may be symlinked into any prefix.
 */
static bool includes_toolkit(Arena *arena, const char *flag)
{
    const char *dir = str_after(flag, "-I");
    return (*dir == '/' && path_is_dir(path_join(arena, dir, "cccl"))) ||
           (strcasestr(flag, "cuda") && name_matches(flag, "*/include */include/ *INC*[)}]"));
}

/*
 * Adds -IDIR/cccl after the toolkit's -IDIR, in the same spelling. Older toolkits lack that
 * directory, which does no harm.
 */
static void add_cccl_folder(Fix *fix, const BuildFile *file, Extent statement)
{
    Arena *arena = file->arena;
    for (Extent rest = statement;
         !fix->edits.len && (rest.start = find_in(file, rest, "-I")) < rest.end; rest.start++) {
        const Extent word = {rest.start,
                             rest.start + strcspn(file->text + rest.start, " \t\r\n\"';")};
        const char *flag = build_file_slice(file, word);
        if (!includes_toolkit(arena, flag))
            continue;
        const char *added = str_format(arena, "%s%scccl", flag, str_ends(flag, "/") ? "" : "/");
        edit_insert(fix, file, word.end, str_format(arena, " %s", added));
        fix->text = str_format(arena, "add %s to the flags in %s", added, fix_place(arena, fix));
    }
}

void edit_flags(Fix *fix, const BuildFile *file, Extent statement)
{
    if (fix->kind == FIX_RAISE_STANDARD)
        raise_standard(fix, file, statement);
    else if (adds_cccl_folder(fix))
        add_cccl_folder(fix, file, statement);
    else
        edit_architectures(fix, file, statement);
}

static size_t find_word(const BuildFile *file, Extent rest, const char *word)
{
    for (; (rest.start = find_in(file, rest, word)) < rest.end; rest.start++)
        if (rest.start && strchr(WORD_ENDS "=", file->text[rest.start - 1]) &&
            strchr(WORD_ENDS, file->text[rest.start + strlen(word)]))
            break;
    return rest.start;
}

void edit_word(Fix *fix, const BuildFile *file, Extent statement)
{
    const size_t length = strlen(fix->name);
    const char *words = strings_join(file->arena, &fix->words, " ");
    const bool has_words = find_word(file, statement, words) < statement.end;
    for (Extent rest = statement; (rest.start = find_word(file, rest, fix->name)) < rest.end;
         rest.start += length) {
        const bool takes_space = has_words && file->text[rest.start - 1] == ' ';
        edit_replace(fix, file, (Extent){rest.start - takes_space, rest.start + length},
                     takes_space ? "" : words);
    }
    if (fix->edits.len)
        fix->text = str_format(file->arena, "replace %s with %s in %s", fix->name, words,
                               fix_place(file->arena, fix));
}
