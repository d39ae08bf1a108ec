/* Builds a ConfigureLog from the files of Autoconf, CMake or Meson, or from a script's output. */
#include "checks/configure/logs.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/walk.h"
#include "diagnose/configure/findings.h"
#include "diagnose/configure/reader.h"
#include "project/cmake/cache.h"

#define CMAKE_LOGS "CMakeFiles/CMakeConfigureLog.yaml CMakeFiles/CMakeError.log"
/* The words that may appear, besides the package name, in a variable such as CUDA_INCLUDE_DIR. */
#define SEARCH_WORDS                                                                               \
    "cmake include includes dir dirs library libraries lib root path toolkit executable compiler " \
    "driver"

static const char *text_in(Arena *arena, const char *dir, const char *name)
{
    Error ignored; /* an unreadable log is treated as empty */
    const char *text = file_read_text(arena, path_join(arena, dir, name), &ignored);
    return text ? text : "";
}

/*
 * Converts the results in config.status to the format of config.log. The log gets them only when
 * configure exits, which is too late if one of our Autoconf macros is running us.
 */
static const char *results_in_status(Arena *arena, const char *status)
{
    const Strings lines = str_split(arena, status, "\n");
    Strings results = strings_of(arena, "\n## config.status ##");
    vec_each (line, &lines) {
        const char *end = name_matches(*line, "[SD][[]\"*") ? strstr(*line, "\"]=\"") : NULL;
        if (!end)
            continue;
        const char *name = *line + strlen("S[\""), *value = end + strlen("\"]=\"");
        vec_push(arena, &results,
                 str_format(arena, **line == 'S' ? "%.*s='%.*s'" : "#define %.*s%.*s",
                            (int)(end - name), name, (int)strcspn(value, "\""), value));
    }
    return strings_join(arena, &results, "\n");
}

ConfigureLog autoconf_log_in(Arena *arena, const char *dir, const char *top)
{
    const char *text = text_in(arena, dir, "config.log");
    const bool has_ended = strstr(text, "\nconfigure: exit ");
    const char *status = has_ended ? "" : text_in(arena, dir, "config.status");
    ConfigureLog log = configure_log_parse(
        arena, CONFIGURE_AUTOCONF,
        *status ? str_format(arena, "%s%s", text, results_in_status(arena, status)) : text);
    log.has_finished |= *status && !*text;
    log.path =
        path_relative(arena, path_join(arena, dir, *text ? "config.log" : "config.status"), top);
    return log;
}

static int compare_latest_first(const void *a, const void *b)
{
    const int64_t left = path_modified(*(const char *const *)a),
                  right = path_modified(*(const char *const *)b);
    return (left < right) - (left > right);
}

/* Tells a sub-package from an unrelated build directory, by the options that a parent passes. */
static bool is_of_sub_package(const ConfigureLog *log)
{
    vec_each (argument, &log->arguments)
        if (name_matches(*argument, "--disable-option-checking --srcdir=* --cache-file=*"))
            return true;
    return false;
}

ConfigureLogs autoconf_logs_below(Arena *arena, const char *dir)
{
    Strings paths = walk_find(arena, dir, "config.log");
    vec_sort(&paths, compare_latest_first);
    ConfigureLogs logs = {0};
    vec_each (path, &paths) {
        const char *folder = path_dir(arena, *path);
        const ConfigureLog log =
            str_eq(folder, dir) ? (ConfigureLog){0} : autoconf_log_in(arena, folder, dir);
        if (is_of_sub_package(&log))
            vec_push(arena, &logs, log);
    }
    return logs;
}

ConfigureLog meson_log_in(Arena *arena, const char *dir)
{
    ConfigureLog log = configure_log_parse(arena, CONFIGURE_MESON, text_in(arena, dir, MESON_LOG));
    log.path = MESON_LOG;
    return log;
}

/*
 * Reconstructs the user's -D arguments. The cache does not record who set a value, so we take the
 * values that differ from their defaults.
 */
static Strings cmake_arguments(Arena *arena, const char *dir, const char *source_dir)
{
    const CmakeCacheEntries entries =
        cmake_cache_entries(arena, text_in(arena, dir, CMAKE_CACHE_FILE));
    const char *lists = text_in(arena, source_dir, "CMakeLists.txt");
    Strings arguments = {0};
    vec_each (entry, &entries) {
        const char *call = setting_is_on(entry->value) && feature_mentioned(arena, entry->name)
                               ? strcasestr(lists, str_format(arena, "option(%s ", entry->name))
                               : NULL;
        const bool is_off_by_default =
            call &&
            name_matches(str_slice(arena, call, strcspn(call, "\n")), "*[[:blank:]\"]OFF*)* *\")*");
        if (is_off_by_default || str_eq(entry->type, "UNINITIALIZED") ||
            (str_eq(entry->name, "CMAKE_CUDA_COMPILER") && *entry->value == '/'))
            vec_push(arena, &arguments, str_format(arena, "-D%s=%s", entry->name, entry->value));
    }
    return arguments;
}

static bool is_same_test(Arena *arena, const ConfigureTest *printed, const ConfigureTest *logged)
{
    const MissingItem a = missing_item_in_sentence(arena, printed->question);
    const MissingItem b = missing_item_in_sentence(arena, logged->question);
    const char *variable = str_after(printed->question, "Performing Test ");
    return str_eq(printed->question, logged->question) ||
           (variable && strstr(logged->question, str_format(arena, " %s", variable))) ||
           (a.kind && a.kind == b.kind && str_eq(a.name, b.name));
}

ConfigureLog cmake_log_in(Arena *arena, const char *dir, const char *source_dir,
                          const char *console)
{
    const Strings names = str_split(arena, CMAKE_LOGS, " ");
    const char *name = names.at[!path_is_file(path_join(arena, dir, names.at[0]))];
    ConfigureLog file = configure_log_parse(arena, CONFIGURE_CMAKE, text_in(arena, dir, name));
    file.path = name;
    file.has_test_output = true;
    file.arguments = cmake_arguments(arena, dir, source_dir);
    if (!console)
        return file;
    ConfigureLog log = configure_log_parse(arena, CONFIGURE_CMAKE, console);
    vec_each (printed, &log.tests)
        vec_each (logged, &file.tests)
            if (printed->has_failed && logged->has_failed && is_same_test(arena, printed, logged)) {
                printed->command = logged->command;
                printed->output = logged->output;
            }
    log.path = "CMakeLists.txt";
    return log;
}

static const Feature *feature_searched_for(Arena *arena, const char *variable)
{
    const Strings words = text_words(arena, variable);
    const Feature *feature = NULL;
    vec_each (word, &words) {
        const Feature *own =
            feature_named(*word) ? feature_named(*word) : feature_of_library(*word);
        if (own ? feature && own != feature : !str_among(*word, SEARCH_WORDS))
            return NULL;
        feature = own ? own : feature;
    }
    return feature;
}

void add_failed_searches(Arena *arena, const char *dir, ConfigureLog *log)
{
    const CmakeCacheEntries entries =
        cmake_cache_entries(arena, text_in(arena, dir, CMAKE_CACHE_FILE));
    vec_each (entry, &entries) {
        const Feature *feature =
            str_ends(entry->value, "NOTFOUND") ? feature_searched_for(arena, entry->name) : NULL;
        if (!feature)
            continue;
        const char *sought =
            name_matches(entry->name, "*NVCC* *COMPILER")            ? "nvcc"
            : name_matches(entry->name, "*_driver_* CUDA_CUDA_LIB*") ? "-lcuda"
            : name_matches(entry->name, "*LIB*")
                ? str_format(arena, "-l%s", str_split(arena, feature->libraries, " ").at[0])
                : feature->title;
        vec_push(arena, &log->tests,
                 (ConfigureTest){str_format(arena, "looking for %s (%s)", sought, entry->name),
                                 "NOTFOUND", "", "", "", true});
    }
}

static bool may_have_caused_error(Arena *arena, const FailedProbe *probe, const char *error)
{
    const MissingItem absence = missing_item_in_output(arena, probe->messages);
    return absence.feature || str_eq(path_base(probe->argv.at[0]), "nvcc") ||
           (absence.kind && error && strcasestr(error, path_stem(arena, absence.name)));
}

ConfigureLog script_log_of(Arena *arena, const BuildConsole *console)
{
    ConfigureLog log = configure_log_parse(arena, CONFIGURE_SCRIPT, console->text);
    log.path = "configure";
    vec_each (probe, &console->failed_probes)
        if (may_have_caused_error(arena, probe,
                                  log.error ? log.error : last_printed_line(arena, console)))
            vec_push(arena, &log.tests,
                     (ConfigureTest){str_format(arena, "running %s", path_base(probe->argv.at[0])),
                                     "failed", shell_join(arena, &probe->argv), probe->messages, "",
                                     true});
    log.tests_before_error = log.tests.len;
    return log;
}
