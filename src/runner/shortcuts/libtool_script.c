/* Parses the configuration sections of a libtool script, and reads and writes .lo and .la files. */
#include "runner/shortcuts/libtool_script.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/lafile.h"

#include <unistd.h>

#define KNOWN_RELEASES "2.4.[2-7]* 2.5.[0-4]*"
#define USUAL_ARCHIVE_COMMANDS "$AR $AR_FLAGS $oldlib$oldobjs~$RANLIB $tool_oldlib"

typedef struct {
    Arena *arena;
    const char *general, *tagged; /* the main configuration, and the overrides of one tag */
} ScriptSections;

/* Returns the lines from "# ### BEGIN LIBTOOL NAME" to the next "# ### END", or NULL. */
static const char *section_of(Arena *arena, const char *text, const char *name)
{
    const char *start = strstr(text, str_format(arena, "\n# ### BEGIN LIBTOOL %s\n", name));
    const char *end = start ? strstr(start, "\n# ### END LIBTOOL") : NULL;
    return end ? str_slice(arena, start, (size_t)(end - start)) : NULL;
}

static const char *setting_of(const ScriptSections *script, const char *name)
{
    const bool is_tagged = strstr(script->tagged, str_format(script->arena, "\n%s=", name));
    return libtool_setting(script->arena, is_tagged ? script->tagged : script->general, name);
}

static bool is_set_to(const ScriptSections *script, const char *name, const char *value)
{
    return str_eq(setting_of(script, name), value);
}

static void add_words(Arena *arena, Strings *words, const ScriptSections *script, const char *name)
{
    const Strings more = str_split(arena, setting_of(script, name), " \t");
    strings_append(arena, words, &more);
}

static bool is_usual(const ScriptSections *script)
{
    return name_matches(setting_of(script, "macro_version"), KNOWN_RELEASES) &&
           str_starts(setting_of(script, "host_os"), "linux") &&
           is_set_to(script, "objdir", ".libs") && is_set_to(script, "compiler_c_o", "yes") &&
           is_set_to(script, "lt_sysroot", "") && !is_set_to(script, "pic_mode", "no") &&
           !strpbrk(setting_of(script, "pic_flag"), "$`'\"\\");
}

static const LibtoolSettings *settings_of(Arena *arena, const ScriptSections *script)
{
    LibtoolSettings *settings = arena_new(arena, LibtoolSettings);
    *settings = (LibtoolSettings){str_copy(arena, setting_of(script, "macro_version")),
                                  is_set_to(script, "build_libtool_libs", "yes"),
                                  .builds_static = is_set_to(script, "build_old_libs", "yes")};
    const char *archiver = setting_of(script, "AR");
    if (is_set_to(script, "old_archive_cmds", USUAL_ARCHIVE_COMMANDS) &&
        libtool_is_plain_word(archiver) && tool_named(archiver) == TOOL_ARCHIVER)
        settings->archiver = str_copy(arena, archiver);
    settings->is_always_pic = is_set_to(script, "pic_mode", "yes");
    add_words(arena, &settings->pic_flags, script, "pic_flag");
    add_words(arena, &settings->search_dirs, script, "compiler_lib_search_dirs");
    add_words(arena, &settings->search_dirs, script, "sys_lib_search_path_spec");
    add_words(arena, &settings->implied_inputs, script, "predeps");
    add_words(arena, &settings->implied_inputs, script, "postdeps");
    add_words(arena, &settings->implied_inputs, script, "compiler_lib_search_path");
    return settings;
}

static const LibtoolSettings *read_script(Arena *arena, const char *path, const char *tag)
{
    Arena *scratch = arena_create();
    Error ignored; /* the shell will report it */
    const char *text = file_read_text(scratch, path, &ignored);
    const ScriptSections script = {
        scratch, text ? section_of(scratch, text, "CONFIG") : NULL,
        !text || str_eq(tag, "CC")
            ? ""
            : section_of(scratch, text, str_format(scratch, "TAG CONFIG: %s", tag))};
    const LibtoolSettings *settings =
        script.general && script.tagged && is_usual(&script) ? settings_of(arena, &script) : NULL;
    arena_destroy(scratch);
    return settings;
}

/* The build may regenerate the script, so its modification time is part of the key. */
static const LibtoolSettings *settings_for(Memo *scripts, Arena *arena, const char *path,
                                           const char *tag)
{
    const char *key = str_format(arena, "%s %s %lld", path, tag, (long long)path_modified(path));
    pthread_mutex_lock(&scripts->lock);
    const LibtoolSettings **known = map_get(&scripts->results, key);
    if (!known) {
        known = memo_add(scripts, key, const LibtoolSettings *);
        *known = read_script(scripts->arena, path, tag);
    }
    pthread_mutex_unlock(&scripts->lock);
    return *known;
}

bool libtool_call_read(Memo *scripts, const ExecContext *exec, const Strings *argv,
                       LibtoolCall *call)
{
    const char *tag = NULL;
    size_t at = 2;
    *call = (LibtoolCall){0};
    for (; at < argv->len && *argv->at[at] == '-'; at++) {
        const char *word = argv->at[at];
        if (!tag && name_matches(word, "--tag=CC --tag=CXX --tag=FC --tag=F77"))
            tag = str_after(word, "--tag=");
        else if (!call->mode && str_starts(word, "--mode="))
            call->mode = str_after(word, "--mode=");
        else if (!str_among(word, "--silent --quiet"))
            return false;
    }
    if (!tag || !call->mode || at == argv->len)
        return false;
    call->command = (Strings){argv->at + at, argv->len - at, 0};
    call->settings =
        settings_for(scripts, exec->arena, path_from(exec->arena, exec->dir, argv->at[1]), tag);
    return call->settings;
}

const char *libtool_file_read(Arena *arena, const char *path)
{
    Error ignored; /* Libtool will report it */
    const char *text = file_read_text(arena, path, &ignored);
    const char *second_line = text ? strchr(text, '\n') : NULL;
    return second_line && str_starts(second_line, "\n# Generated by libtool") ? text : NULL;
}

bool libtool_file_write(Arena *arena, const LibtoolSettings *settings, const char *path,
                        const char *kind, const char *body)
{
    Error ignored; /* Libtool will hit the same error */
    unlink(path);
    return file_write(path,
                      str_format(arena,
                                 "# %s - a libtool %s file\n"
                                 "# Generated by libtool (GNU libtool) %s\n%s",
                                 path_base(path), kind, settings->version, body),
                      &ignored);
}

bool libtool_is_plain_word(const char *word)
{
    return *word && !strpbrk(word, " \t\n\"'\\$`*?[]{}()<>|&;#~!^");
}
