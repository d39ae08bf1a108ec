/* Finds missing files in error messages, to detect wrong order and follow-on errors. */
#include "checks/build/missing_files.h"

#include "base/path.h"
#include "diagnose/tool_output.h"

#include <unistd.h>

#define MISSING_FILE_MESSAGES                                                                      \
    "*No?such?file* *not?found* *[Cc]an*t?find* *[Cc]an*t?open* *unable?to?find* *not?a?valid*"

static Strings library_file_names(Arena *arena, const char *name)
{
    return strings_of(arena, str_format(arena, "lib%s.so", name),
                      str_format(arena, "lib%s.a", name), str_format(arena, "lib%s.la", name));
}

static const char *if_made(const char *path)
{
    return access(path, R_OK) == 0 ? path : NULL;
}

static const char *late_library(Arena *arena, const BuildStep *step, const char *name)
{
    const Strings dirs = command_values(arena, &step->line, OPT_LIBRARY_DIR);
    const Strings files = library_file_names(arena, name);
    vec_each (dir, &dirs) {
        vec_each (file, &files) {
            const char *path = path_from(arena, step->dir, path_join(arena, *dir, *file));
            const int64_t modified = path_modified(path);
            /* A library that existed before the link started was rejected for some other reason. */
            if (modified >= 0 && modified >= step->started_at)
                return path;
        }
    }
    return NULL;
}

const char *failure_late_input(Arena *arena, const BuildFailure *failure)
{
    if (failure->tool_message.missing)
        return if_made(path_from(arena, failure->dir, failure->tool_message.missing));
    if (!failure->step || !step_links(failure->step))
        return NULL;
    const Diagnostics diagnostics = diagnostics_parse(arena, failure->messages);
    vec_each (diagnostic, &diagnostics) {
        const char *path = diagnostic->kind == DIAGNOSTIC_NO_INPUT
                               ? if_made(path_from(arena, failure->dir, diagnostic->subject))
                           : diagnostic->kind == DIAGNOSTIC_NO_LIBRARY
                               ? late_library(arena, failure->step, diagnostic->subject)
                               : NULL;
        if (path)
            return path;
    }
    return NULL;
}

/* A Fortran module is a side effect of a compile, so make seldom knows about it. */
static bool names_unmade_file(Arena *arena, const char *word, const Map *unmade)
{
    const char *library = str_after(word, "-l");
    const Strings names =
        library ? library_file_names(arena, library) : strings_of(arena, path_base(word));
    vec_each (name, &names)
        if (map_has(unmade, *name) || str_ends(*name, ".mod"))
            return true;
    return false;
}

bool failure_lacks_unmade_file(Arena *arena, const BuildFailure *failure, const Map *unmade)
{
    /* A makefile has no rule for a file that is made in another directory. */
    if (failure->tool_message.missing)
        return failure->tool_message.target &&
               (file_kind(failure->tool_message.missing) >= FILE_OBJECT ||
                name_matches(failure->tool_message.missing, "/* ../*"));
    const Strings lines = str_split(arena, failure->messages, "\n");
    vec_each (line, &lines) {
        const Strings words = name_matches(*line, MISSING_FILE_MESSAGES)
                                  ? str_split(arena, *line, " :'`\"\xe2\x80\x98\x99")
                                  : (Strings){0};
        vec_each (word, &words)
            if (names_unmade_file(arena, *word, unmade) &&
                str_compare(*word, failure->tool_message.target) != 0)
                return true;
    }
    return false;
}
