#include "checks/predict/stand_ins.h"

#include "base/path.h"
#include "base/shell.h"
#include "binary/elf_writer.h"
#include "checks/predict/objects.h"
#include "command/edit.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool clear_place(Arena *arena, const char *path, Error *error)
{
    unlink(path);
    return dir_make(arena, path_dir(arena, path), error);
}

static bool place_symlink(Arena *arena, const char *path, const char *file, Error *error)
{
    return clear_place(arena, path, error) &&
           (symlink(file, path) == 0 || fail(error, "cannot make %s: %s", path, strerror(errno)));
}

static bool place_text(Arena *arena, const char *path, const char *text, Error *error)
{
    return clear_place(arena, path, error) && file_write(path, text, error);
}

static bool is_template(const Binary *binary)
{
    return binary && binary->bytes.size && binary->machine.format == FORMAT_ELF &&
           binary->kind != BINARY_ARCHIVE;
}

/* Some real file, if possible of TARGET's link, from which to take the processor and the ABI. */
static const Binary *template_for(const LinkGraph *graph, const LinkTarget *target)
{
    for (size_t i = 0; target && i < target->job->inputs.len; i++)
        if (is_template(target->job->inputs.at[i].file->binary))
            return target->job->inputs.at[i].file->binary;
    vec_each (unit, &graph->units->all)
        if (is_template((*unit)->object))
            return (*unit)->object;
    return NULL;
}

static const char *new_file(StandIns *stand_ins, Error *error)
{
    const LinkGraph *graph = stand_ins->graph;
    const char *dir = mirror_scratch(graph->build->mirror, "stand-ins", error);
    return dir ? str_format(graph->context->arena, "%s/s%zu.o", dir, stand_ins->file_count++)
               : NULL;
}

const char *stand_ins_keep(StandIns *stand_ins, const char *path, Error *error)
{
    const char *kept = new_file(stand_ins, error);
    if (kept && rename(path, kept) == 0)
        return kept;
    error_set(error, "cannot move %s: %s", path, strerror(errno));
    return NULL;
}

static const char *write_object(StandIns *stand_ins, const LinkTarget *target,
                                const Symbols *symbols, Error *error)
{
    const char *path = new_file(stand_ins, error);
    const Binary *like = template_for(stand_ins->graph, target);
    if (path && !like)
        error_set(error, "no ELF file shows what a stand-in for its objects should look like");
    return path && like && elf_write_symbols(path, like, symbols, error) ? path : NULL;
}

/* A need that only the text suspects must not be why the linker refuses. */
static Symbols credible(const StandIns *stand_ins, Arena *arena, const Symbols *symbols)
{
    Symbols kept = {0};
    vec_each (symbol, symbols)
        if (symbol->is_defined ||
            !(map_has(&stand_ins->omitted, symbol->name) || is_unmangled(symbol->name)))
            vec_push(arena, &kept, *symbol);
    return kept;
}

/* The file in the scratch folder that has this object's symbols. */
static const char *file_for(StandIns *stand_ins, const LinkTarget *target, PlannedObject *object,
                            Error *error)
{
    if (object->unit->object)
        return object->unit->object_file;
    Arena *scratch = arena_create();
    const Symbols symbols = credible(stand_ins, scratch, &object->expected);
    const char *path = write_object(stand_ins, target, &symbols, error);
    arena_destroy(scratch);
    return path;
}

/* The same for any object, such as a member of an archive. */
static const char *any_file_for(StandIns *stand_ins, const LinkTarget *target, const LinkFile *file,
                                Error *error)
{
    const DeviceLink *device_link = map_get(&stand_ins->graph->device_links, file->path);
    if (object_of_file(file))
        return file_for(stand_ins, target, object_of_file(file), error);
    if (!device_link)
        return file->binary->path;
    return device_link->object_file
               ? device_link->object_file
               : write_object(stand_ins, target, &file->binary->symbols, error);
}

static bool place_object(StandIns *stand_ins, const LinkTarget *target, PlannedObject *object,
                         Error *error)
{
    Arena *arena = stand_ins->graph->context->arena;
    const char *path = object->file->path;
    if (!map_has(&stand_ins->graph->build->plan->compile_of, path))
        return true; /* the link command compiles it */
    const char *file = file_for(stand_ins, target, object, error);
    if (!file)
        return false;
    vec_push(arena, &stand_ins->placed, path);
    if (!str_ends(path, ".lo"))
        return place_symlink(arena, path, file, error);
    const char *name = str_format(arena, ".libs/%s.o", path_stem(arena, path));
    const char *quoted = shell_quote(arena, name);
    vec_push(arena, &stand_ins->placed, path_join(arena, path_dir(arena, path), name));
    return place_symlink(arena, *vec_last(&stand_ins->placed), file, error) &&
           place_text(arena, path,
                      str_format(arena,
                                 "# Generated by libtool\npic_object=%s\nnon_pic_object=%s\n",
                                 quoted, quoted),
                      error);
}

static bool run(const StandIns *stand_ins, const char *dir, const Strings *argv, Error *error)
{
    const LinkGraph *graph = stand_ins->graph;
    Arena *arena = graph->context->arena;
    Outcome outcome;
    return process_run(graph->context, arena, &(Process){.argv = *argv, .dir = dir}, &outcome,
                       error) &&
           (outcome.status == 0 || fail(error, "%s", outcome_reason(arena, &outcome)));
}

/* Libtool writes this table for a library with -dlpreopen, when that is linked into another. */
static Symbols preloaded_symbols(Arena *arena, const LinkFile *archive)
{
    Symbols symbols = {0};
    vec_each (member, &archive->members)
        vec_each (symbol, &(*member)->binary->symbols)
            if (symbol_is_need(symbol) && str_starts(symbol->name, "lt_lib") &&
                str_ends(symbol->name, "_LTX_preloaded_symbols"))
                vec_push(arena, &symbols,
                         (Symbol){symbol->name, .binding = BINDING_WEAK, .is_defined = true});
    return symbols;
}

static bool place_archive(StandIns *stand_ins, const LinkTarget *target, const LinkStep *step,
                          Error *error)
{
    Arena *arena = stand_ins->graph->context->arena;
    const LinkFile *archive = step->archive;
    if (strings_contain(&stand_ins->placed_archives, archive->path))
        return true;
    const bool is_ar = step->line.tool == TOOL_ARCHIVER;
    Strings argv =
        strings_of(arena, is_ar ? command_driver(&step->line) : "ar", "qcs", archive->path);
    vec_each (member, &archive->members) {
        vec_push(arena, &argv, any_file_for(stand_ins, target, *member, error));
        if (!*vec_last(&argv))
            return false;
    }
    const Symbols preloaded = preloaded_symbols(arena, archive);
    if (preloaded.len)
        vec_push(arena, &argv, write_object(stand_ins, target, &preloaded, error));
    vec_push(arena, &stand_ins->placed_archives, archive->path);
    stand_ins_place_symlinks(stand_ins, step->link->output);
    return *vec_last(&argv) && clear_place(arena, archive->path, error) &&
           run(stand_ins, step->link->dir, &argv, error);
}

static bool place_file(StandIns *stand_ins, const LinkTarget *target, const LinkFile *file,
                       Error *error)
{
    Arena *arena = stand_ins->graph->context->arena;
    PlannedObject *object = object_of_file(file);
    const LinkStep *step = step_of_file(file);
    if (object)
        return place_object(stand_ins, target, object, error);
    if (map_has(&stand_ins->graph->device_links, file->path)) {
        const char *made = any_file_for(stand_ins, target, file, error);
        vec_push(arena, &stand_ins->placed, file->path);
        return made && place_symlink(arena, file->path, made, error);
    }
    if (!step) {
        mirror_restore(stand_ins->graph->build->mirror, file->path);
        return true;
    }
    if (file == step->archive)
        return place_archive(stand_ins, target, step, error);
    if (file != step->description || (step->target && step->target->disk_revision))
        return true;
    stand_ins_place_symlinks(stand_ins, file->path);
    return place_text(arena, file->path, file->text, error);
}

/* Those of -dlopen and -dlpreopen, which are no inputs to the model. */
static bool place_modules(StandIns *stand_ins, const LinkTarget *target, const Strings *words,
                          Error *error)
{
    const LinkGraph *graph = stand_ins->graph;
    Arena *arena = graph->context->arena;
    vec_each (word, words) {
        const LinkFile *file =
            str_ends(*word, ".la")
                ? linker_file(graph->linker,
                              path_normalize(arena, path_join(arena, target->job->dir, *word)))
                : NULL;
        const LinkStep *step = file ? step_of_file(file) : NULL;
        if (step && !(place_file(stand_ins, target, file, error) &&
                      (step->target || place_archive(stand_ins, target, step, error))))
            return false;
    }
    return true;
}

bool stand_ins_place_inputs(StandIns *stand_ins, const LinkTarget *target, Error *error)
{
    Arena *arena = stand_ins->graph->context->arena;
    vec_each (input, &target->job->inputs)
        if (!place_file(stand_ins, target, input->file, error))
            return false;
    vec_each (script, &target->job->scripts)
        if (!place_file(stand_ins, target, *script, error))
            return false;
    return place_modules(stand_ins, target, &target->step->options.libtool.dlopened, error) &&
           dir_make(arena, path_dir(arena, target->step->link->output), error);
}

bool stand_ins_place_device_inputs(StandIns *stand_ins, const DeviceLink *link, Error *error)
{
    vec_each (input, &link->inputs)
        if (!place_file(stand_ins, NULL, *input, error))
            return false;
    return clear_place(stand_ins->graph->context->arena, link->link->output, error);
}

/* The options that choose the compiler's target. Any other could be why the real link failed. */
static Strings bare_compiler(Arena *arena, const CommandLine *line)
{
    Strings argv = strings_of(arena, command_driver(line));
    vec_each (argument, &line->arguments) {
        if (argument->tool != line->tool ||
            !name_matches(argument->name, "-m32 -m64 -target --target* --sysroot* -ccbin*"))
            continue;
        const Strings words = argument_words(arena, line, argument);
        strings_append(arena, &argv, &words);
    }
    return argv;
}

static Strings linker_words(Arena *arena, const LinkTarget *library)
{
    const Binary *output = library->output->binary;
    Strings words = strings_of(arena, "--no-as-needed", "-soname",
                               output->soname ? output->soname : target_name(library));
    vec_each (dir, &library->job->run_paths) {
        vec_push(arena, &words, "-rpath");
        vec_push(arena, &words, *dir);
    }
    vec_each (loaded, &library->resolution.loaded)
        if (loaded->is_needed)
            vec_push(arena, &words, loaded->file->path);
    return words;
}

bool stand_ins_place_library(StandIns *stand_ins, const LinkTarget *library, Error *error)
{
    Arena *arena = stand_ins->graph->context->arena;
    const LinkStep *step = library->step;
    const Symbols symbols = credible(stand_ins, arena, &library->output->binary->symbols);
    vec_each (loaded, &library->resolution.loaded)
        if (loaded->is_needed && !loaded->file->is_provided)
            mirror_restore(stand_ins->graph->build->mirror, loaded->file->path);
    const char *object = write_object(stand_ins, library, &symbols, error);
    if (!object || !clear_place(arena, library->output->path, error))
        return false;
    Strings argv = bare_compiler(arena, &step->line);
    const Strings rest = strings_of(arena, "-shared", "-o", library->output->path, object);
    strings_append(arena, &argv, &rest);
    if (step->line.tool == TOOL_COMPILER)
        vec_push(arena, &argv, "-nostdlib");
    const Strings words = linker_words(arena, library);
    vec_each (word, &words) {
        if (step->line.tool != TOOL_LINKER)
            vec_push(arena, &argv, "-Xlinker");
        vec_push(arena, &argv, *word);
    }
    stand_ins_place_symlinks(stand_ins, step->link->output);
    return run(stand_ins, step->link->dir, &argv, error) &&
           (!step->description ||
            place_text(arena, step->description->path, step->description->text, error));
}

/* A folder on the way to either may be a symlink itself. */
static bool is_same_entry(Arena *arena, const char *path, const char *other)
{
    const char *dir = path_real(arena, path_dir(arena, path));
    const char *other_dir = path_real(arena, path_dir(arena, other));
    return str_eq(path, other) || (dir && other_dir && str_eq(dir, other_dir) &&
                                   str_eq(path_base(path), path_base(other)));
}

void stand_ins_place_symlinks(StandIns *stand_ins, const char *output)
{
    const LinkGraph *graph = stand_ins->graph;
    const LinkFile *file = linker_file(graph->linker, output);
    Error ignored; /* the linker will say what it misses */
    vec_each (entry, &graph->build->plan->symlinks.entries)
        if (file_kind(entry->key) == FILE_LIBRARY &&
            linker_file(graph->linker, entry->key) == file &&
            !is_same_entry(graph->context->arena, entry->key, output))
            place_symlink(graph->context->arena, entry->key, output, &ignored);
}

void stand_ins_remove(StandIns *stand_ins)
{
    vec_each (path, &stand_ins->placed)
        unlink(*path);
    vec_each (path, &stand_ins->placed_archives)
        unlink(*path);
    stand_ins->placed.len = stand_ins->placed_archives.len = 0;
}
