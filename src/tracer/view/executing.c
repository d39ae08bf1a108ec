/*
 * Handles execve(). The kernel opens a script's interpreter and a program's dynamic loader itself,
 * outside the view. If the view affects those, the call is rewritten to run them explicitly.
 */
#include "tracer/view/executing.h"

#include "binary/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { FIRST_LINE_SIZE = 256, MAX_EXEC_ARGUMENTS = 1 << 20 }; /* FIRST_LINE_SIZE is as in Linux */

typedef struct {
    char line[FIRST_LINE_SIZE];
    const char *interpreter; /* NULL if the file is not a script */
    const char *argument;    /* may be "" */
} ScriptHeader;

static void read_script_header(Call *call, const Node *program, ScriptHeader *header)
{
    struct stat status;
    *header = (ScriptHeader){0};
    const int file = open(node_real_path(program), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    if (fstat(file, &status) == 0 && status.st_mode & S_ISUID && status.st_uid != geteuid())
        call->limitation = "it runs a set-user-id program, which gains no privileges here";
    const bool is_read = read(file, header->line, sizeof header->line - 1) > 0;
    close(file);
    if (!is_read || !str_starts(header->line, "#!"))
        return;
    char *end = header->line + strcspn(header->line, "\n");
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    *end = '\0';
    char *name = header->line + 2 + strspn(header->line + 2, " \t");
    char *after = name + strcspn(name, " \t");
    header->interpreter = *name ? name : NULL;
    header->argument = after + strspn(after, " \t");
    *after = '\0';
}

/*
 * If PROGRAM's dynamic loader was built in the view, the kernel would not find it. HEADER is then
 * filled in as if PROGRAM were a script with the loader as its interpreter.
 */
static void read_private_loader(Call *call, const Node *program, ScriptHeader *header)
{
    Arena *arena = arena_create();
    Error ignored; /* the kernel will refuse the file */
    Lookup loader;
    const Binary *binary = binary_read(arena, program->upper_path, &ignored);
    if (binary && binary->interpreter && strlen(binary->interpreter) < sizeof header->line) {
        call_lookup_path(call, AT_FDCWD, binary->interpreter, true, &loader);
        if (loader.is_redirected)
            *header = (ScriptHeader){.interpreter = header->line, .argument = ""};
        strcpy(header->line, binary->interpreter);
    }
    arena_destroy(arena);
}

static uint64_t push_text(Call *call, const char *text)
{
    return tracee_push(call->task->pid, &call->task->call, text, strlen(text) + 1);
}

/*
 * Rewrites argv as the kernel does for a script, but with the path that the caller used. The kernel
 * would pass the script's path in the upper directory.
 */
static void pass_script_as_argument(Call *call, const ScriptHeader *header)
{
    ViewTask *task = call->task;
    uint64_t *path = &call->arguments[call->spec->first.path], *argv = path + 1;
    Arena *arena = arena_create();
    VEC(uint64_t) words = {0};
    vec_push(arena, &words, push_text(call, header->interpreter));
    if (*header->argument)
        vec_push(arena, &words, push_text(call, header->argument));
    vec_push(arena, &words, *path);
    uint64_t word;
    for (uint64_t i = 0;
         i < MAX_EXEC_ARGUMENTS &&
         tracee_read(task->pid, *argv + i * sizeof word, &word, sizeof word) && word;
         i++)
        if (i)
            vec_push(arena, &words, word);
    vec_push(arena, &words, 0);
    *argv = tracee_push(task->pid, &task->call, words.at, words.len * sizeof *words.at);
    arena_destroy(arena);
}

static bool is_on_noexec_mount(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_flag & ST_NOEXEC;
}

CallOutcome handle_exec(Call *call)
{
    Lookup program, interpreter;
    ScriptHeader header;
    call_lookup_to_read(call, &program);
    if (!program.node || node_type(program.node) != DT_REG)
        return call_pass(call, &program);
    const char *path = node_real_path(program.node);
    if (access(path, X_OK) != 0)
        return program.node->is_private && is_on_noexec_mount(path)
                   ? call_refuse(call, EACCES, "TMPDIR is mounted noexec")
                   : call_pass(call, &program);
    read_script_header(call, program.node, &header);
    if (!header.interpreter && program.node->is_private) {
        call_note_reading(call, program.node);
        if (call_blocks_stand_in(call, program.node))
            return call_fail(call, EACCES);
        read_private_loader(call, program.node, &header);
    }
    if (!header.interpreter)
        return call_pass(call, &program);
    call_lookup_path(call, AT_FDCWD, header.interpreter, true, &interpreter);
    if (!program.is_redirected && !interpreter.is_redirected)
        return CALL_UNCHANGED;
    pass_script_as_argument(call, &header);
    interpreter.is_redirected = true;
    return call_pass(call, &interpreter);
}
