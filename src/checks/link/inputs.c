/*
 * Asks the linker's model for a command's inputs, and supplies the two kinds that the model cannot
 * read: sources and LTO objects.
 */
#include "checks/link/inputs.h"

#include "base/path.h"
#include "checks/link/trial.h"

InputReader input_reader_create(const Check *check)
{
    BinaryCache *cache = binary_cache_create(check->context);
    return (InputReader){.check = check,
                         .cache = cache,
                         .linker = linker_create(check->context, check->engine, cache)};
}

/*
 * Returns the symbols of an LTO file, which are in the compiler's own format that only nm's plugins
 * can read. Returns NULL if nm cannot.
 */
static const Binary *read_with_nm(const Context *context, const Binary *opaque, const char *path)
{
    Arena *arena = context->arena;
    Error ignored; /* the caller reports why the file is unreadable */
    const char *listing =
        process_output(context, arena, strings_of(arena, "nm", "-P", "--", path), &ignored);
    if (!listing || strstr(listing, "__gnu_lto_slim"))
        return NULL;
    Binary *object = arena_new(arena, Binary);
    *object = (Binary){.path = opaque->path,
                       .kind = BINARY_OBJECT,
                       .machine = opaque->machine,
                       .is_gcc_lto = opaque->is_gcc_lto};
    const Strings lines = str_split(arena, listing, "\n");
    vec_each (line, &lines) {
        const Strings fields = str_split(arena, *line, " ");
        const char *type = fields.len > 1 ? fields.at[1] : "";
        if (strlen(type) == 1)
            vec_push(arena, &object->symbols,
                     (Symbol){.name = fields.at[0],
                              .is_defined = !strchr("Uwv", *type),
                              .is_function = *type == 'T',
                              .binding = strchr("WVwvu", *type) ? BINDING_WEAK
                                         : *type < 'a'          ? BINDING_GLOBAL
                                                                : BINDING_LOCAL});
    }
    if (opaque->kind != BINARY_ARCHIVE)
        return object;
    Binary *archive = arena_new(arena, Binary);
    *archive = (Binary){.path = opaque->path,
                        .kind = BINARY_ARCHIVE,
                        .machine = opaque->machine,
                        .members = {object, 1, 1}};
    return archive;
}

/*
 * Compiles SOURCE again for the linker's model, since the driver has deleted its temporary object.
 */
static void provide_object(InputReader *reader, const CommandLine *line, const Argument *source)
{
    const Context *context = reader->check->context;
    const char *path = path_normalize(context->arena, source->value);
    if (!map_add(context->arena, &reader->seen, path))
        return;
    Error ignored; /* a source that does not compile has its own message */
    Outcome outcome;
    const char *file = trial_compile(context, line, source, &outcome, &ignored);
    Binary *object = file && !outcome.status ? binary_read(context->arena, file, &ignored) : NULL;
    if (!object)
        return;
    object->path = path;
    const Binary *readable = object->opaque ? read_with_nm(context, object, file) : NULL;
    linker_provide(reader->linker, path, readable ? readable : object);
}

static void handle_unreadable(InputReader *reader, const LinkFile *file)
{
    const Check *check = reader->check;
    if (!map_add(check->arena, &reader->seen, file->path))
        return;
    const Binary *readable =
        file->binary ? read_with_nm(check->context, file->binary, file->path) : NULL;
    if (readable)
        linker_provide(reader->linker, file->path, readable);
    else
        report_unchecked(check->report, file->path, file->failure);
}

static void add_binary(Arena *arena, LinkInputs *inputs, LinkInput *input)
{
    const Binary *binary = input->file->binary;
    if (!binary || map_has(&inputs->origins, binary->path))
        return;
    map_put(arena, &inputs->origins, binary->path, input);
    vec_push(arena, &inputs->binaries, binary);
    if (binary->kind != BINARY_ARCHIVE)
        vec_push(arena, &inputs->objects, binary);
    vec_each (member, &binary->members) {
        map_put(arena, &inputs->origins, member->path, input);
        vec_push(arena, &inputs->objects, member);
    }
}

LinkInputs inputs_read(InputReader *reader, const CommandLine *line)
{
    const bool may_run = trial_is_possible(line);
    vec_each (argument, &line->arguments)
        if (argument->is_source && may_run)
            provide_object(reader, line, argument);
    LinkInputs inputs = {.job = linker_job(reader->linker, line, ".", line->tool != TOOL_UNKNOWN)};
    vec_each (input, &inputs.job->inputs) {
        if (input->file->failure)
            handle_unreadable(reader, input->file);
        add_binary(reader->check->arena, &inputs, input);
    }
    return inputs;
}
