/* Indexes the inputs of a logged link, and checks their order. */
#include "diagnose/rules/logged_files.h"

#include "base/shell.h"

#include <stdint.h>

/* The limit on symbols times files, above which file names are not compared with symbols. */
enum { MAX_COMPARISONS = 2000000 };

static LoggedFile logged_file(Arena *arena, const char *path)
{
    const char *name = file_name_in_log(path), *library = input_library(arena, path);
    return (LoggedFile){path,
                        str_slice(arena, name, strcspn(name, ".")),
                        language_of_file(path),
                        library,
                        library_named(library),
                        0};
}

static size_t *position_of(Arena *arena, LoggedFileIndex *index, const LoggedFile *file)
{
    const char *key =
        file->library ? str_format(arena, "-l%s", file->library) : file_name_in_log(file->path);
    return map_obtain(arena, &index->positions, key, size_t);
}

const LoggedFileIndex *logged_files_index(Arena *arena, const LoggedLink *link, size_t symbol_count)
{
    LoggedFileIndex *index = arena_new(arena, LoggedFileIndex);
    for (size_t i = 0; i < link->inputs.len; i++) {
        const LoggedFile file = logged_file(arena, link->inputs.at[i]);
        vec_push(arena, &index->inputs, file);
        *position_of(arena, index, &file) = i;
        index->last_object = file.library ? index->last_object : i;
    }
    vec_each (file, &index->inputs)
        file->last = *position_of(arena, index, file);
    vec_each (path, &link->sources) {
        const LoggedFile file = logged_file(arena, *path);
        vec_push(arena, &index->sources[file.language], file);
    }
    vec_each (path, &link->left_out)
        vec_push(arena, &index->left_out, logged_file(arena, *path));
    index->compares_names =
        symbol_count * (link->inputs.len + link->sources.len + link->left_out.len) <=
        MAX_COMPARISONS;
    return index;
}

size_t caller_position(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoggedFileIndex *index = context->logged_files;
    const char *object = fault->undef->object ? fault->undef->object : "";
    const char *file = str_slice(arena, object, strcspn(object, "("));
    const char *archive = input_library(arena, file);
    const size_t *position = map_get(&index->positions, archive ? str_format(arena, "-l%s", archive)
                                                                : file_name_in_log(file));
    return position ? *position : archive ? 0 : index->last_object;
}

Conclusion logged_too_early(const RuleContext *context, const Strings *words, size_t position,
                            const char *why)
{
    Arena *arena = context->arena;
    const char *referrer = context->logged_files->inputs.at[position].path;
    return (Conclusion){
        CAUSE_LIBRARY_ORDER, .why = why,
        .fix = {FIX_MOVE_LIBRARY, .name = words->at[0], .value = referrer,
                .words = strings_from(arena, words->at, words->len),
                .text = str_format(arena, "move %s to the end of the link line, after %s",
                                   shell_join(arena, words), shell_quote(arena, referrer))}};
}

const char *known_library_too_early(const RuleContext *context, const Fault *fault)
{
    const LoggedLink *link = context->evidence->logged;
    if (!link || !link->has_command || link->ignores_order || fault->fails_at >= STAGE_LOAD)
        return NULL;
    size_t last = SIZE_MAX; /* libraries that the compiler driver adds come last */
    vec_each (input, &context->logged_files->inputs)
        if (input->known && input->known == fault->library)
            last = (size_t)(input - context->logged_files->inputs.at);
    return last < caller_position(context, fault) ? link->inputs.at[last] : NULL;
}
