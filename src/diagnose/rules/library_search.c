/* Tries the file names that a -l option may have meant, and builds the fix for the file found. */
#include "diagnose/rules/library_search.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/local_machine.h"

#include <ctype.h>

const char *usual_folder(const KnownLibrary *known)
{
    return known && known->kind == LIBRARY_DRIVER    ? "$CUDA_HOME/lib64/stubs"
           : known && known->kind == LIBRARY_TOOLKIT ? "$CUDA_HOME/lib64"
                                                     : NULL;
}

const char *library_name_meant(Arena *arena, const char *written)
{
    if (*written == ':')
        return NULL;
    const char *bare = str_after(written, "lib");
    const char *meant =
        library_name_of_file(arena, bare ? written : str_format(arena, "lib%s", written));
    return meant ? meant : bare && library_named(bare) ? bare : NULL;
}

/* Returns patterns that match NAME in any case, as Windows does, and without its _static. */
static const char *loose_patterns(Arena *arena, const char *name)
{
    Buffer pattern = {0};
    const char *stem = str_replace(arena, name, "_static", "");
    for (const unsigned char *at = (const unsigned char *)stem; *at; at++)
        buffer_add_text(arena, &pattern, str_format(arena, "[%c%c]", tolower(*at), toupper(*at)));
    return library_file_patterns(arena, buffer_text(arena, &pattern));
}

/* Returns the file names that WORD may have meant, as lists of patterns, most likely first. */
static Strings patterns_for(Arena *arena, const char *word)
{
    const char *flagged = str_after(word, "-l");
    const char *file = flagged ? flagged + (*flagged == ':') : path_base(word);
    const char *meant = library_name_meant(arena, file);
    const char *name = meant ? meant : flagged && str_starts(file, "lib") ? file + 3 : file;
    Strings lists =
        strings_of(arena, flagged && *flagged != ':' ? library_file_patterns(arena, file) : file);
    strings_add_once(arena, &lists, library_file_patterns(arena, name));
    vec_push(arena, &lists, loose_patterns(arena, name));
    /* The old sample SDK put the architecture or the word size in its libraries' names. */
    const ApiChange *change = library_change(name);
    if (change && change->kind == CHANGE_SDK_HELPER)
        vec_push(arena, &lists,
                 str_replace(arena, "lib%*.a lib%*.so %*.lib", "%",
                             str_slice(arena, name, strcspn(name, "_D0123456789"))));
    return lists;
}

static FoundLibraries search_near_link(Arena *arena, const LinkEvidence *link, const char *word)
{
    const Strings lists = patterns_for(arena, word);
    FoundLibraries found = {0};
    vec_each (patterns, &lists) {
        const Binaries candidates = link->find_libraries(link->data, *patterns);
        vec_each (binary, &candidates) {
            if (binary_suits_machine(*binary, link->machine) &&
                !((*binary)->kind == BINARY_SHARED && link_wants_archive(link, word)))
                return (FoundLibraries){.usable = (*binary)->path};
            found.unusable = found.unusable ? found.unusable : *binary;
        }
    }
    return found;
}

FoundLibraries search_for_library(const RuleContext *context, const char *word)
{
    const LinkEvidence *link = context->evidence->link;
    FoundLibraries found =
        link ? search_near_link(context->arena, link, word) : (FoundLibraries){0};
    const char *name = str_after(word, "-l");
    if (found.usable || found.unusable || !name)
        return found;
    /* This machine's system directories say nothing about a log from another machine. */
    if (!local_is_conclusive(context->local) && !usual_folder(library_named(name)))
        return found;
    found.usable = local_library(context->local, name);
    if (!found.usable && !library_change(name))
        found.usable = local_release(context->local, name);
    return found;
}

Fix fix_by_redirecting(const RuleContext *context, const char *word, const char *path)
{
    Arena *arena = context->arena;
    const LinkEvidence unknown = {0};
    const LinkEvidence *link = context->evidence->link ? context->evidence->link : &unknown;
    const char *name = str_after(word, "-l"), *dir = path_dir(arena, path);
    const char *there = name ? link_would_find(arena, link, &(Strings){&dir, 1, 0}, name) : NULL;
    if (!there || !str_eq(path_base(there), path_base(path)))
        return (Fix){FIX_REPLACE_INPUT, .name = word, .path = path,
                     .words = strings_of(arena, path)};
    const char *flag = str_format(arena, "-L%s", dir);
    /* The order matters: lld uses the first file of that name, whatever its machine. */
    const bool is_shadowed = link_would_find(arena, link, &link->search_dirs, name);
    return (Fix){FIX_ADD_SEARCH_DIR, .name = name, .path = dir, .words = strings_of(arena, flag),
                 .text = is_shadowed ? str_format(arena, "put %s before the other -L flags",
                                                  shell_quote(arena, flag))
                                     : NULL};
}
