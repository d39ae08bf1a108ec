/* Heuristics for the many ways in which configure scripts say that something was not found. */
#include "diagnose/configure/missing_item.h"

#include "base/path.h"
#include "command/file_type.h"
#include "diagnose/libraries.h"
#include "diagnose/tool_output.h"

#define SEPARATORS " \t\n\"'`<>(),:"

MissingItem missing_library_item(const char *name)
{
    return (MissingItem){ABSENT_LIBRARY, name, feature_of_library(name)};
}

MissingItem missing_header_item(const char *name)
{
    return (MissingItem){ABSENT_HEADER, name, feature_of_header(name)};
}

static MissingItem missing_program_item(const char *name)
{
    return (MissingItem){ABSENT_PROGRAM, name, feature_named(name)};
}

MissingItem missing_item_in_output(Arena *arena, const char *output)
{
    const Diagnostics diagnostics = diagnostics_parse(arena, output);
    const Diagnostic *library = diagnostics_find(&diagnostics, DIAGNOSTIC_NO_LIBRARY);
    const Diagnostic *program = diagnostics_find(&diagnostics, DIAGNOSTIC_NO_PROGRAM);
    const Diagnostic *header = diagnostics_find(&diagnostics, DIAGNOSTIC_NO_HEADER);
    return header    ? missing_header_item(header->subject)
           : library ? missing_library_item(library->subject)
           : program ? missing_program_item(path_base(program->subject))
                     : (MissingItem){0};
}

static bool has_any(const char *text, const char *const *phrases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasestr(text, phrases[i]))
            return true;
    return false;
}

bool mentions_wrong_version(const char *text)
{
    static const char *const phrases[] = {
        "too old",    "or later", "or newer", "or higher", "at least", "unsuitable",
        "or greater", ">=",       "too low",  "too new",   "or above", "supported version"};
    return has_any(text, phrases, COUNT_OF(phrases));
}

const char *failed_download_in(Arena *arena, const char *text)
{
    enum { TAIL = 4000 };
    static const char *const phrases[] = {"resolve host",           "failure in name resolution",
                                          "Network is unreachable", "download failed",
                                          "failed to clone",        "unable to access 'http",
                                          "could not get http",     "Name or service not known",
                                          "failed to connect"};
    const size_t length = strlen(text);
    const Strings lines = str_split(arena, text + (length > TAIL ? length - TAIL : 0), "\n");
    vec_each (line, &lines)
        if (has_any(*line, phrases, COUNT_OF(phrases)))
            return *line;
    return NULL;
}

static const char *word_after(const Strings *words, const char *patterns)
{
    for (size_t i = 0; i + 1 < words->len; i++)
        if (name_matches(words->at[i], patterns))
            return words->at[i + 1];
    return NULL;
}

static const char *library_in(Arena *arena, const char *text, const Strings *words)
{
    vec_each (word, words) {
        const char *file = str_after(path_base(*word), "lib");
        const char *name = file ? str_slice(arena, file, strcspn(file, ".")) : NULL;
        if (name_matches(*word, "-l?*") && !str_starts(*word, "-lib"))
            return *word + strlen("-l");
        if (name && (feature_of_library(name) || name_matches(file, "?*.so* ?*.a ?*.[*]")))
            return name;
    }
    const char *symbol = strstr(text, "library containing ") ? *vec_last(words) : NULL;
    if (symbol)
        return library_of_symbol(symbol) ? library_of_symbol(symbol)->name : NULL;
    if (name_matches(text, "Looking?for*?in?* Determining*exists?in?the*") && words->len <= 9)
        return *vec_last(words);
    return name_matches(text, "*library?[(\\']* Library*found")
               ? word_after(words, "library Library")
               : NULL;
}

static MissingItem file_in(Arena *arena, const char *text, const Strings *words)
{
    static const char *const compilers[] = {"CUDA compiler", "CUDA_COMPILER", "language cuda",
                                            "default CUDA architecture"};
    const char *library = library_in(arena, text, words);
    if (library)
        return missing_library_item(library);
    vec_each (word, words)
        if (is_header(*word))
            return missing_header_item(*word);
    if (!strstr(text, "work") && !strstr(text, "able to compile") &&
        (strcasestr(text, "nvcc") || has_any(text, compilers, COUNT_OF(compilers))))
        return missing_program_item("nvcc");
    return str_starts(text, "Program ") ? missing_program_item(words->at[1]) : (MissingItem){0};
}

static MissingItem package_in(Arena *arena, const char *text, const Strings *words)
{
    const Feature *feature = feature_mentioned(arena, text);
    if (feature && strcasestr(text, "header") && !strcasestr(text, "librar"))
        return missing_header_item(str_split(arena, feature->headers, " ").at[0]);
    if (feature)
        return (MissingItem){ABSENT_PACKAGE, feature->title, feature};
    const char *name = str_starts(text, "Could NOT find ")              ? word_after(words, "find")
                       : strstr(text, "configuration file provided by") ? word_after(words, "by")
                       : name_matches(text, "*[Dd]ependency*found* *[Pp]ackage?\\'*")
                           ? word_after(words, "[Dd]ependency [Pp]ackage")
                       : strings_contain((Strings[]){text_words(arena, text)}, "mpi") &&
                               !strcasestr(text, "MPI requires") && !strcasestr(text, "Open MPI")
                           ? "MPI"
                           : NULL;
    return (MissingItem){name ? ABSENT_PACKAGE : ABSENT_NOTHING, name, NULL};
}

MissingItem missing_item_in_sentence(Arena *arena, const char *text)
{
    static const char *const searches[] = {
        "ing for ", "found",    "find",      "exist",     "Has header", "usability",
        "presence", "missing",  "available", "require",   "locate",     "request",
        "detect",   "language", "need",      "disabling", "not set",    "must be set"};
    /* The text after "NAME is not set" only describes that variable. */
    const char *unset = strstr(text, "not set");
    text = unset ? str_slice(arena, text, (size_t)(unset - text) + strlen("not set")) : text;
    const Strings words = str_split(arena, text, SEPARATORS);
    if (words.len < 2 || !has_any(text, searches, COUNT_OF(searches)) ||
        mentions_wrong_version(text))
        return (MissingItem){0};
    const MissingItem file = file_in(arena, text, &words);
    return file.kind || unset ? file : package_in(arena, text, &words);
}

MissingItem missing_item_of_test(Arena *arena, const ConfigureTest *test)
{
    const MissingItem shown =
        *test->output ? missing_item_in_output(arena, test->output) : (MissingItem){0};
    const bool has_other_error = (strstr(test->output, "error") || strstr(test->output, "fatal") ||
                                  strstr(test->output, "undefined reference")) &&
                                 !strstr(test->output, "could not be found") &&
                                 !strstr(test->output, "default CUDA arch");
    if (shown.kind || has_other_error)
        return shown;
    const MissingItem asked = missing_item_in_sentence(arena, test->question);
    const MissingItem said = missing_item_in_sentence(arena, test->warnings);
    return asked.kind && (asked.kind != ABSENT_PACKAGE || !said.kind) ? asked : said;
}
