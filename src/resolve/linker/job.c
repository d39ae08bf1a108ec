/* Builds a LinkJob from a command: searches for each -l, and expands linker scripts. */
#include "resolve/linker/libtool.h"

#include "base/path.h"
#include "binary/ldscript.h"
#include "resolve/linker/search.h"
#include "resolve/linker/settings.h"

#include <elf.h>

enum { MAX_SCRIPT_DEPTH = 8, MAX_SCRIPTS = 1000 };

typedef struct {
    Linker *linker;
    Arena *arena;
    LinkJob *job;
    const char *sysroot;
    unsigned groups;         /* the highest group number in use */
    unsigned depth, scripts; /* the nesting of linker scripts, and their total count */
} InputFinder;

static void add_library(InputFinder *finder, const char *name, LinkInput input);
static void add_file(InputFinder *finder, LinkFile *file, LinkInput input);

static LinkFile *file_in(const InputFinder *finder, const char *dir, const char *name)
{
    return linker_file(finder->linker, linker_path(finder->linker, dir, name));
}

static void add_script_input(InputFinder *finder, const LinkFile *script, const char *name,
                             LinkInput input)
{
    Arena *arena = finder->arena;
    if (str_starts(name, "-l")) {
        add_library(finder, name + 2, input);
        return;
    }
    if (*name == '/' && finder->sysroot && path_within(script->path, finder->sysroot))
        name = str_format(arena, "%s%s", finder->sysroot, name);
    LinkFile *file = file_in(finder, path_dir(arena, script->path), name);
    if (file || (file = file_in(finder, finder->job->dir, name)))
        add_file(finder, file, input);
    else if (*name != '/')
        add_library(finder, str_format(arena, ":%s", name), input);
}

static void add_script(InputFinder *finder, LinkFile *file, LinkInput input)
{
    LinkJob *job = finder->job;
    const char *text = linker_text_of(finder->linker, file);
    const LinkerScript script = ldscript_parse(finder->arena, text ? text : "");
    if (finder->depth == MAX_SCRIPT_DEPTH || ++finder->scripts > MAX_SCRIPTS)
        return;
    vec_each (dir, &script.search_dirs)
        strings_add_once(finder->arena, &job->search_dirs,
                         linker_path(finder->linker, job->dir, *dir));
    const unsigned groups = finder->groups;
    finder->groups += (unsigned)script.inputs.len;
    finder->depth++;
    vec_each (named, &script.inputs) {
        LinkInput inner = input;
        inner.state.is_as_needed |= named->is_as_needed;
        if (!inner.group && named->group)
            inner.group = groups + named->group;
        add_script_input(finder, file, named->name, inner);
    }
    finder->depth--;
}

static void add_incompatible(const InputFinder *finder, LinkFile *file, LinkInput input)
{
    vec_each (known, &finder->job->incompatible)
        if (known->file == file)
            return;
    input.file = file;
    vec_push(finder->arena, &finder->job->incompatible, input);
}

static void add_file(InputFinder *finder, LinkFile *file, LinkInput input)
{
    input.file = file;
    if (file->binary && file->binary->kind == BINARY_OTHER) {
        add_script(finder, file, input);
    } else if (!link_file_is_compatible(file, finder->job->machine)) {
        add_incompatible(finder, file, input);
    } else {
        vec_push(finder->arena, &finder->job->inputs, input);
    }
}

static NamedLibrary search(const InputFinder *finder, const char *name, LinkInput input)
{
    const LinkJob *job = finder->job;
    NamedLibrary library = {name, .is_static = input.state.is_static};
    const Strings files =
        library_file_names(finder->arena, name, job->machine.format, library.is_static);
    Arena *scratch = arena_create();
    for (size_t i = 0; i < job->search_dirs.len * files.len && !library.found; i++) {
        const char *path =
            path_join(scratch, job->search_dirs.at[i / files.len], files.at[i % files.len]);
        LinkFile *file = linker_file(finder->linker, path_normalize(scratch, path));
        if (file && link_file_is_compatible(file, job->machine)) {
            library.found = file;
        } else if (file) {
            add_incompatible(finder, file, input);
        }
    }
    arena_destroy(scratch);
    return library;
}

static void add_library(InputFinder *finder, const char *name, LinkInput input)
{
    LinkJob *job = finder->job;
    const NamedLibrary library = search(finder, name, input);
    vec_push(finder->arena, &job->libraries, library);
    if (library.found)
        add_file(finder, library.found, input);
}

static void add_input(InputFinder *finder, const LinkerInput *named, const char *word)
{
    const LinkInput input = {NULL, word, named->group, named->state, !named->argument};
    if (named->kind == INPUT_LIBRARY) {
        add_library(finder, named->name, input);
        return;
    }
    const char *path = linker_path(finder->linker, finder->job->dir, named->name);
    LinkFile *file = linker_file(finder->linker, path);
    if (file && (named->kind != INPUT_SOURCE || file->is_provided) && named->kind != INPUT_DATA &&
        named->kind != INPUT_SYMBOLS)
        add_file(finder, file, input);
}

/* Returns the target architecture: that of the compiler's start files, or else of an input. */
static Machine target_machine(const InputFinder *finder, const LinkOptions *options)
{
    /* Without multilib, gcc -m32 falls back on its 64-bit start files. */
    if (str_compare(options->emulation, "elf_i386") == 0)
        return (Machine){FORMAT_ELF, EM_386, 32, false};
    Machine machine = {0};
    vec_each (input, &options->inputs) {
        if (input->kind != INPUT_FILE || (machine.format != FORMAT_NONE && input->argument))
            continue;
        const LinkFile *file = file_in(finder, finder->job->dir, input->name);
        if (file && file->binary && file->binary->machine.format != FORMAT_NONE)
            machine = file->binary->machine;
        if (machine.format != FORMAT_NONE && !input->argument)
            break;
    }
    return machine;
}

LinkJob *linker_job(Linker *linker, const CommandLine *line, const char *dir, bool asks_driver)
{
    Arena *arena = linker->arena;
    const LibtoolLink link =
        line->libtool ? libtool_expand(linker, line, dir) : (LibtoolLink){.line = *line};
    LinkJob *job = arena_new(arena, LinkJob);
    *job = (LinkJob){.dir = dir};
    LinkOptions options;
    Error ignored; /* on failure, the job lacks only the driver's implicit inputs */
    if (asks_driver)
        driver_link_options(&linker->drivers, &link.line, dir, &options, &ignored);
    else
        options = link_options_of(arena, &link.line);
    job_apply_options(linker, job, &options);
    InputFinder finder = {linker, arena, job, options.sysroot,
                          .groups = (unsigned)(line->arguments.len + options.inputs.len)};
    job->machine = target_machine(&finder, &options);
    vec_reserve(arena, &job->inputs, options.inputs.len);
    vec_each (input, &options.inputs) {
        const char *origin = input->argument && link.origins.len
                                 ? link.origins.at[input->argument - link.line.arguments.at]
                                 : NULL;
        add_input(&finder, input,
                  origin                         ? origin
                  : input->kind == INPUT_LIBRARY ? str_format(arena, "-l%s", input->name)
                                                 : input->name);
    }
    return job;
}
