/*
 * Each tool reads a stream of words, and forwards some to another tool: Libtool to the driver, nvcc
 * to the host compiler, and any driver to the linker. An option that needs a value stays pending
 * until the next word in its own tool's stream. That is how `-Wl,-rpath -Wl,DIR` becomes one
 * argument.
 */
#include "command/arguments.h"

#include "base/shell.h"
#include "command/response.h"

typedef struct {
    const OptionSpec *spec; /* NULL if no option is pending */
    Argument argument;
} PendingOption;

typedef struct {
    Arena *arena;
    Tool driver;
    Tool forwards_to; /* the tool to which nvcc forwards unknown options */
    PendingOption pending[TOOL_LIBTOOL + 1];
    const char *language; /* the value of the last -x */
    Arguments arguments;
} ArgumentReader;

static void read_word(ArgumentReader *reader, Argument place, const char *word);

static Argument forwarded_to(Tool tool, Argument place)
{
    return (Argument){.tool = tool,
                      .is_via_host =
                          place.is_via_host || (place.tool == TOOL_NVCC && tool == TOOL_COMPILER),
                      .first_word = place.first_word,
                      .end_word = place.end_word};
}

static void forward(ArgumentReader *reader, const Argument *option, const char *item)
{
    const Tool tool = option->id == OPT_TO_LINKER    ? TOOL_LINKER
                      : option->tool == TOOL_LIBTOOL ? reader->driver
                                                     : TOOL_COMPILER;
    /* nvcc runs the next tool through a shell, and escapes only single quotes. */
    const Strings words =
        option->tool == TOOL_NVCC
            ? shell_split(reader->arena, str_replace(reader->arena, item, "'", "\\'"))
            : (Strings){&item, 1, 0};
    vec_each (word, &words)
        read_word(reader, forwarded_to(tool, *option), *word);
}

static void add_option(ArgumentReader *reader, const OptionSpec *spec, Argument option)
{
    Arena *arena = reader->arena;
    const bool is_forwarded = option.id == OPT_TO_LINKER || option.id == OPT_TO_COMPILER;
    const char *whole = option.value;
    const Strings items = !whole || !(spec->forms & VALUE_LIST) ? (Strings){&whole, 1, 0}
                          : option.tool == TOOL_NVCC            ? nvcc_split_list(arena, whole)
                                                                : str_split(arena, whole, ",");
    if (option.id == OPT_LANGUAGE && option.tool == reader->driver)
        reader->language = whole;
    vec_each (item, &items) {
        option.value = *item;
        if (is_forwarded && *item) {
            forward(reader, &option, *item);
            continue;
        }
        if (option.tool == TOOL_NVCC && *item && option.traits & TRAIT_READS)
            option.value = str_replace(arena, *item, "\"", "");
        vec_push(arena, &reader->arguments, option);
    }
}

static void add_file(ArgumentReader *reader, Argument file, const char *path)
{
    const bool is_compiled = file.tool == reader->driver && file.tool != TOOL_LINKER;
    const bool is_forced = reader->language && !str_eq(reader->language, "none");
    file.id = OPT_FILE;
    file.name = "";
    file.value = path;
    file.is_source = is_compiled && (is_forced || file_kind(path) == FILE_SOURCE);
    vec_push(reader->arena, &reader->arguments, file);
}

/* Completes TOOL's pending option with VALUE. Returns false if no option is pending. */
static bool give_value(ArgumentReader *reader, Tool tool, const char *value, size_t end_word)
{
    PendingOption pending = reader->pending[tool];
    if (!pending.spec)
        return false;
    reader->pending[tool].spec = NULL;
    pending.argument.value = value;
    pending.argument.has_separate_value = true;
    pending.argument.end_word = end_word;
    add_option(reader, pending.spec, pending.argument);
    return true;
}

static void read_option(ArgumentReader *reader, Argument option, OptionMatch match,
                        const char *word)
{
    option.name = match.value ? str_slice(reader->arena, word, (size_t)(match.value - word)) : word;
    option.value = match.value;
    option.id = match.spec ? match.spec->id : OPT_UNKNOWN;
    option.traits =
        (match.spec ? match.spec->traits : 0) | (option.tool == TOOL_LINKER ? TRAIT_LINK_ONLY : 0);
    if (!match.spec)
        vec_push(reader->arena, &reader->arguments, option);
    else if (match.needs_value)
        reader->pending[option.tool] = (PendingOption){match.spec, option};
    else
        add_option(reader, match.spec, option);
}

/* PLACE gives the tool that receives WORD, and its position in the command. */
static void read_word(ArgumentReader *reader, Argument place, const char *word)
{
    if (give_value(reader, place.tool, word, place.end_word))
        return;
    const bool is_option = word[0] == '-' && word[1];
    const OptionMatch match = is_option ? option_match(place.tool, word) : (OptionMatch){0};
    if (place.tool == TOOL_LIBTOOL && (!match.spec || reader->pending[reader->driver].spec))
        read_word(reader, forwarded_to(reader->driver, place), word);
    else if (place.tool == TOOL_NVCC && is_option && !match.spec && reader->forwards_to)
        read_word(reader, forwarded_to(reader->forwards_to, place), word);
    else if (is_option)
        read_option(reader, place, match, word);
    /* A compiler forwards files that it cannot compile to the linker, so -Wl,-rpath DIR works. */
    else if (place.tool != TOOL_COMPILER || !give_value(reader, TOOL_LINKER, word, place.end_word))
        add_file(reader, place, word);
}

static Tool forwarding_target(const Strings *words, size_t driver_at)
{
    Tool tool = TOOL_UNKNOWN;
    for (size_t i = driver_at + 1; i < words->len; i++) {
        const char *word = words->at[i];
        const OptionSpec *spec =
            strstr(word, "-forward") ? option_match(TOOL_NVCC, word).spec : NULL;
        if (spec && spec->id == OPT_FORWARD_TO_COMPILER)
            return TOOL_COMPILER;
        if (spec && spec->id == OPT_FORWARD_TO_LINKER)
            tool = TOOL_LINKER;
    }
    return tool;
}

/* ar [--OPTION]... OPERATION [POSITION] [COUNT] ARCHIVE FILE... */
static void read_archiver(ArgumentReader *reader, const Strings *words, size_t driver_at)
{
    const char *operation = NULL;
    size_t skipped = 0;
    bool has_archive = false;
    for (size_t i = driver_at + 1; i < words->len; i++) {
        const char *word = words->at[i];
        Argument argument = {OPT_OTHER, .tool = TOOL_ARCHIVER, .name = word, .first_word = i,
                             .end_word = i + 1};
        if (option_match(TOOL_ARCHIVER, word).needs_value && i + 1 < words->len) {
            argument.value = words->at[++i];
            argument.has_separate_value = true;
            argument.end_word++;
        } else if (!str_starts(word, "--") && (!operation || (*word == '-' && !has_archive))) {
            operation = word;
            argument.id = strpbrk(word, "rq") ? OPT_ARCHIVE : OPT_OTHER;
            skipped += (size_t)(strpbrk(word, "abi") != NULL) + (strchr(word, 'N') != NULL);
        } else if (skipped) {
            skipped--;
        } else if (*word != '-') {
            argument.id = has_archive ? OPT_FILE : OPT_OUTPUT;
            argument.name = "";
            argument.value = word;
            has_archive = true;
        }
        vec_push(reader->arena, &reader->arguments, argument);
    }
}

Arguments arguments_read(Arena *arena, const Strings *words, size_t driver_at, Tool driver,
                         bool via_libtool)
{
    ArgumentReader reader = {
        .arena = arena,
        .driver = driver ? driver : TOOL_COMPILER,
        .forwards_to = driver == TOOL_NVCC ? forwarding_target(words, driver_at) : TOOL_UNKNOWN};
    vec_reserve(arena, &reader.arguments, words->len - driver_at);
    if (driver == TOOL_ARCHIVER) {
        read_archiver(&reader, words, driver_at);
        return reader.arguments;
    }
    const Tool first = via_libtool ? TOOL_LIBTOOL : reader.driver;
    for (size_t i = driver_at + 1; i < words->len; i++)
        read_word(&reader, (Argument){.tool = first, .first_word = i, .end_word = i + 1},
                  words->at[i]);
    array_each (pending, reader.pending) /* options whose value is missing */
        if (pending->spec) {
            pending->argument.id = OPT_UNKNOWN;
            vec_push(arena, &reader.arguments, pending->argument);
        }
    return reader.arguments;
}

const char *argument_text(Arena *arena, const Argument *argument)
{
    if (!argument->value || !*argument->name)
        return argument->value ? argument->value : argument->name;
    if (argument->id == OPT_LIBRARY || argument->id == OPT_LIBRARY_DIR)
        return str_format(arena, "-%c%s", argument->id == OPT_LIBRARY ? 'l' : 'L', argument->value);
    return str_format(arena, "%s%s%s", argument->name, argument->has_separate_value ? " " : "",
                      argument->value);
}
