/*
 * Makes a Libtool object (.lo). Libtool compiles a source twice, with and without PIC. Here the
 * static object is a hard link to the PIC object where possible, which saves one compile.
 */
#include "runner/shortcuts/libtool_compile.h"

#include "base/file.h"
#include "base/path.h"

#include <unistd.h>

/* Options that Libtool omits from the PIC compile, and options that it handles itself. */
#define PIE_OPTIONS "-pie -fpie -fPIE"
#define LIBTOOL_OPTIONS "-shared -static -prefer-* -no-suppress -Xcompiler -Wc,*"

typedef struct {
    UnitCompiler *compiler;
    const ExecContext *exec;
    const LibtoolSettings *settings;
    Error *error;
    Strings command; /* without -o and the pie_flags */
    Strings pie_flags;
    const char *output; /* x.lo, as written in the command */
} LibtoolCompile;

static bool read_command(const LibtoolCall *call, LibtoolCompile *compile)
{
    const Strings *words = &call->command;
    for (size_t i = 0; i < words->len; i++) {
        if (name_matches(words->at[i], LIBTOOL_OPTIONS) || !*words->at[i])
            return false;
        if (str_among(words->at[i], PIE_OPTIONS))
            vec_push(compile->exec->arena, &compile->pie_flags, words->at[i]);
        else if (!str_eq(words->at[i], "-o"))
            vec_push(compile->exec->arena, &compile->command, words->at[i]);
        else if (compile->output || ++i == words->len)
            return false;
        else
            compile->output = words->at[i];
    }
    return compile->output && str_ends(compile->output, ".lo") &&
           libtool_is_plain_word(compile->output) && compile->command.len &&
           (tool_named(words->at[0]) == TOOL_NVCC || !exec_is_script(compile->exec, words->at[0]));
}

/* Returns the path of x.o for x.lo, in the subdirectory FOLDER, which is "" or ends in a slash. */
static const char *object_in(const LibtoolCompile *compile, const char *folder)
{
    Arena *arena = compile->exec->arena;
    const char *name = path_base(compile->output);
    return str_format(arena, "%.*s%s%s.o", (int)(name - compile->output), compile->output, folder,
                      path_stem(arena, name));
}

static const char *absolute(const LibtoolCompile *compile, const char *path)
{
    return path_from(compile->exec->arena, compile->exec->dir, path);
}

static CompileResult compile_to(const LibtoolCompile *compile, const char *object, bool is_pic)
{
    Arena *arena = compile->exec->arena;
    Strings argv = strings_from(arena, compile->command.at, compile->command.len);
    strings_append(arena, &argv, is_pic ? &compile->settings->pic_flags : &compile->pie_flags);
    vec_push(arena, &argv, "-o");
    vec_push(arena, &argv, object);
    unlink(absolute(compile, object));
    return unit_compile(compile->compiler, compile->exec, argv, absolute(compile, compile->output),
                        compile->error);
}

static CompileResult make_objects(const LibtoolCompile *compile)
{
    const LibtoolSettings *settings = compile->settings;
    const char *shared = object_in(compile, ".libs/"), *plain = object_in(compile, "");
    CompileResult made = {.result = SHORTCUT_DECLINED};
    if (settings->builds_shared) {
        if (dir_make(compile->exec->arena,
                     path_dir(compile->exec->arena, absolute(compile, shared)), compile->error))
            made = compile_to(compile, shared, true);
        if (made.result != SHORTCUT_DONE || !settings->builds_static)
            return made;
        unlink(absolute(compile, plain));
        if (made.may_be_copied && link(absolute(compile, shared), absolute(compile, plain)) == 0) {
            units_add_reduction(compile->compiler->units, made.unit,
                                settings->is_always_pic ? 0 : REDUCED_TO_PIC);
            return made;
        }
    }
    return compile_to(compile, plain, settings->is_always_pic);
}

ShortcutResult libtool_compile(UnitCompiler *compiler, const ExecContext *exec,
                               const LibtoolCall *call, Error *error)
{
    Arena *arena = exec->arena;
    const LibtoolSettings *settings = call->settings;
    LibtoolCompile compile = {compiler, exec, settings, .error = error};
    if (!read_command(call, &compile))
        return SHORTCUT_DECLINED;
    const CompileResult made = make_objects(&compile);
    if (made.result != SHORTCUT_DONE)
        return made.result;
    const char *name = path_base(object_in(&compile, ""));
    const char *body =
        str_format(arena, "pic_object=%s\nnon_pic_object=%s\n",
                   settings->builds_shared ? str_format(arena, "'.libs/%s'", name) : "none",
                   settings->builds_static ? str_format(arena, "'%s'", name) : "none");
    return libtool_file_write(arena, settings, absolute(&compile, compile.output), "object", body)
               ? SHORTCUT_DONE
               : SHORTCUT_FAILED;
}
