#include "symbols/setting.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"

enum { STATUS_NOT_FOUND = 127 };

static const char *find_program(const CommandSetting *setting, const char *name)
{
    return path_find_program_in(setting->arena, name,
                                environment_get(&setting->environment, "PATH"), setting->dir);
}

bool setting_is_script(const CommandSetting *setting, const char *program)
{
    Bytes bytes;
    Error ignored;
    const char *path = find_program(setting, program);
    return !path || !file_map(setting->arena, path, &bytes, &ignored) || !bytes.size ||
           *bytes.data == '#';
}

bool setting_run(const CommandSetting *setting, Strings argv, Outcome *outcome, Error *error)
{
    Arena *arena = setting->arena;
    const Process process = {argv, .program = find_program(setting, argv.at[0]),
                             .dir = setting->dir, .whole_environment = &setting->environment};
    *outcome = (Outcome){0};
    if (process.program && process_run(setting->context, arena, &process, outcome, error))
        return true;
    outcome->status = STATUS_NOT_FOUND;
    return !outcome->has_timed_out;
}

bool setting_succeeds(const CommandSetting *setting, Strings argv)
{
    Outcome outcome;
    Error ignored; /* the build's own command will meet the same */
    return setting_run(setting, argv, &outcome, &ignored) && !outcome.status;
}
