#include "command/edit.h"

#include <sys/param.h>

Arguments arguments_for(Arena *arena, const CommandLine *line, Tool tool, Strings words)
{
    Strings argv = strings_of(arena, "");
    strings_append(arena, &argv, &words);
    const Arguments arguments = arguments_read(arena, &argv, 0, tool, false);
    vec_each (argument, &arguments) {
        argument->first_word = argument->end_word = 0;
        argument->is_via_host |= line->tool == TOOL_NVCC && argument->tool == TOOL_COMPILER;
    }
    return arguments;
}

Argument argument_with_value(const Argument *argument, const char *value)
{
    Argument changed = *argument;
    changed.value = value;
    changed.first_word = changed.end_word = 0;
    return changed;
}

static Strings own_words(Arena *arena, const Argument *argument)
{
    const bool is_joined = argument->id == OPT_LIBRARY || argument->id == OPT_LIBRARY_DIR;
    return argument->has_separate_value && !is_joined
               ? strings_of(arena, argument->name, argument->value)
               : strings_of(arena, argument_text(arena, argument));
}

static Strings through_compiler(Arena *arena, const Strings *words)
{
    Strings apart = {0};
    bool has_comma = false;
    vec_each (word, words) {
        has_comma |= !**word || strchr(*word, ',');
        vec_push(arena, &apart, "-Xlinker");
        vec_push(arena, &apart, *word);
    }
    return has_comma
               ? apart
               : strings_of(arena, str_format(arena, "-Wl,%s", strings_join(arena, words, ",")));
}

static Strings through_nvcc(Arena *arena, const char *option, const Strings *words)
{
    Strings items = {0};
    const bool obeys_escapes = str_eq(option, "-Xcompiler");
    vec_each (word, words)
        vec_push(arena, &items,
                 strpbrk(*word, obeys_escapes ? " " : " ,")
                     ? str_format(arena, "\"%s\"", *word)
                     : str_replace(arena, *word, ",", "\\,"));
    return strings_of(arena, str_format(arena, "%s=%s", option, strings_join(arena, &items, ",")));
}

Strings argument_words(Arena *arena, const CommandLine *line, const Argument *argument)
{
    Strings words = own_words(arena, argument);
    const bool is_for_linker = argument->tool == TOOL_LINKER && line->tool != TOOL_LINKER;
    if (is_for_linker && (line->tool != TOOL_NVCC || argument->is_via_host))
        words = through_compiler(arena, &words);
    if (line->tool == TOOL_NVCC && (is_for_linker || argument->is_via_host))
        words = through_nvcc(arena, argument->is_via_host ? "-Xcompiler" : "-Xlinker", &words);
    return words;
}

Strings words_for_tool(Arena *arena, const CommandLine *line, Tool tool, Strings words)
{
    const Arguments arguments = arguments_for(arena, line, tool, words);
    Strings spelled = {0};
    vec_each (argument, &arguments) {
        const Strings more = argument_words(arena, line, argument);
        strings_append(arena, &spelled, &more);
    }
    return spelled;
}

/* Arguments that share words, as in -Wl,a,b. Their spelling can be kept only if all are kept. */
typedef struct {
    size_t first, count; /* a range of the line's arguments */
    size_t first_word, end_word;
} ArgumentRun;

/* Returns the runs of LINE, in an array indexed by the first word of each run's first argument. */
static ArgumentRun *find_runs(Arena *arena, const CommandLine *line)
{
    VEC(ArgumentRun) runs = {0};
    for (size_t i = 0; i < line->arguments.len; i++) {
        ArgumentRun run = {i, 1, line->arguments.at[i].first_word, line->arguments.at[i].end_word};
        while (runs.len && vec_last(&runs)->end_word > run.first_word) {
            const ArgumentRun earlier = runs.at[--runs.len];
            run = (ArgumentRun){earlier.first, earlier.count + run.count,
                                MIN(earlier.first_word, run.first_word),
                                MAX(earlier.end_word, run.end_word)};
        }
        vec_push(arena, &runs, run);
    }
    ArgumentRun *by_word = arena_array(arena, ArgumentRun, line->words.len);
    vec_each (run, &runs)
        by_word[line->arguments.at[run->first].first_word] = *run;
    return by_word;
}

static bool is_run_whole(const CommandLine *line, const ArgumentRun *run,
                         const Arguments *arguments, size_t at)
{
    if (!run->count || run->count > arguments->len - at)
        return false;
    for (size_t i = 0; i < run->count; i++) {
        const Argument *old = &line->arguments.at[run->first + i], *new = &arguments->at[at + i];
        if (old->name != new->name || old->value != new->value || old->end_word != new->end_word)
            return false;
    }
    return true;
}

Strings arguments_words(Arena *arena, const CommandLine *line, const Arguments *arguments)
{
    const ArgumentRun *runs = find_runs(arena, line);
    Strings words = {0};
    vec_reserve(arena, &words, arguments->len);
    for (size_t at = 0; at < arguments->len;) {
        const Argument *argument = &arguments->at[at];
        const ArgumentRun *run = &runs[argument->first_word];
        const bool is_whole = is_run_whole(line, run, arguments, at);
        const Strings more = is_whole ? (Strings){line->words.at + run->first_word,
                                                  run->end_word - run->first_word, 0}
                                      : argument_words(arena, line, argument);
        strings_append(arena, &words, &more);
        at += is_whole ? run->count : 1;
    }
    return words;
}

/* Returns whether FILE's words start at WORDS[AT]. Unchanged words keep their addresses. */
static bool response_file_is_at(const Strings *words, size_t at, const CommandLine *line,
                                const ResponseFile *file)
{
    const size_t count = file->end_word - file->first_word;
    return count && count <= words->len - at && words->at[at] == line->words.at[file->first_word] &&
           memcmp(&words->at[at], &line->words.at[file->first_word], count * sizeof *words->at) ==
               0;
}

Strings command_with(Arena *arena, const CommandLine *line, const Arguments *arguments)
{
    const Strings words = arguments_words(arena, line, arguments);
    Strings argv = strings_from(arena, line->words.at, line->driver_at + 1);
    for (size_t at = 0; at < words.len;) {
        const ResponseFile *whole = NULL;
        vec_each (file, &line->response_files)
            if (!whole && response_file_is_at(&words, at, line, file))
                whole = file;
        strings_append(arena, &argv, whole ? &whole->written : &(Strings){&words.at[at], 1, 0});
        at += whole ? whole->end_word - whole->first_word : 1;
    }
    return argv;
}
