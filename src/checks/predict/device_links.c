#include "checks/predict/device_links.h"

#include "base/path.h"
#include "checks/predict/gencode.h"
#include "checks/predict/trial.h"

/* The host code of each relocatable object calls such a function, which the device link writes. */
#define REGISTRATION "__cudaRegisterLinkedBinary"

static void show(LinkGraph *graph, DeviceLink *device_link, Binary binary)
{
    Binary *shown = arena_new(graph->context->arena, Binary);
    *shown = binary;
    shown->path = device_link->link->output;
    device_link->output = linker_provide(graph->linker, shown->path, shown);
}

void device_links_provide(LinkGraph *graph)
{
    Arena *arena = graph->context->arena;
    vec_each (link, &graph->build->plan->device_links) {
        if (!str_ends((*link)->output, ".o"))
            continue; /* one for Libtool is made by its recipe */
        DeviceLink *device_link = arena_new(arena, DeviceLink);
        device_link->link = *link;
        show(graph, device_link, (Binary){.kind = BINARY_OBJECT});
        map_put(arena, &graph->device_links, (*link)->output, device_link);
    }
}

static void add_input(LinkGraph *graph, DeviceLink *device_link, const char *path)
{
    Arena *arena = graph->context->arena;
    LinkFile *file = linker_file(
        graph->linker, path_normalize(arena, path_join(arena, device_link->link->dir, path)));
    if (!file || file == device_link->output || target_of_file(file))
        return;
    vec_push(arena, &device_link->inputs, file);
    if (object_of_file(file))
        vec_push(arena, &device_link->objects, object_of_file(file));
    vec_each (member, &file->members)
        if (object_of_file(*member))
            vec_push(arena, &device_link->objects, object_of_file(*member));
}

static void find_inputs(LinkGraph *graph, DeviceLink *device_link)
{
    Arena *arena = graph->context->arena;
    const CommandLine line = link_command_line(arena, device_link->link);
    const Strings files = command_values(arena, &line, OPT_FILE),
                  dirs = command_values(arena, &line, OPT_LIBRARY_DIR),
                  names = command_values(arena, &line, OPT_LIBRARY);
    vec_each (file, &files)
        add_input(graph, device_link, *file);
    vec_each (name, &names)
        vec_each (dir, &dirs)
            add_input(graph, device_link, str_format(arena, "%s/lib%s.a", *dir, *name));
}

bool is_relocatable(const PlannedObject *object)
{
    const Binary *binary = object->unit->object;
    for (size_t i = 0; binary && object->unit->compile->is_nvcc && i < binary->symbols.len; i++)
        if (str_starts(binary->symbols.at[i].name, REGISTRATION))
            return true;
    return false;
}

bool request_device_code(const LinkTrial *trial, const PlannedObjects *objects)
{
    bool is_any_new = false;
    const bool lacks_definition =
        diagnostics_find(&trial->diagnostics, DIAGNOSTIC_UNDEFINED_DEVICE);
    vec_each (object, objects)
        if ((lacks_definition && (*object)->unit->language == LANGUAGE_CUDA) ||
            (trial->result == TRIAL_REFUSED && is_relocatable(*object)))
            is_any_new |= unit_request((*object)->unit, EFFORT_EXACT);
    return is_any_new;
}

/* What it would have defined, so that its failure is not reported again by every host link. */
static Binary as_if_linked(Arena *arena, const DeviceLink *device_link)
{
    Binary binary = {.kind = BINARY_OBJECT};
    vec_each (object, &device_link->objects)
        vec_each (symbol, &(*object)->file->binary->symbols)
            if (str_starts(symbol->name, REGISTRATION))
                vec_push(arena, &binary.symbols,
                         (Symbol){symbol->name, .binding = BINDING_WEAK, .is_defined = true});
    return binary;
}

static void run(StandIns *stand_ins, DeviceLink *device_link, size_t revision)
{
    LinkGraph *graph = stand_ins->graph;
    Arena *arena = graph->context->arena;
    const Link *link = device_link->link;
    LinkTrial *trial = &device_link->trial;
    Error error;
    if (stand_ins_place_device_inputs(stand_ins, device_link, &error)) {
        Strings words = link_shell_words(arena, link);
        vec_each (object, &device_link->objects)
            if (is_relocatable(*object) && (*object)->shown == EFFORT_QUICK)
                words = gencode_keep_first(arena, &words, true);
        *trial = trial_run(graph, link, strings_join(arena, &words, " "));
    } else {
        *trial =
            (LinkTrial){TRIAL_FAILED, .reason = mirror_reword(graph->build->mirror, error.text)};
    }
    trial->revision = revision;
    device_link->object_file =
        trial->result == TRIAL_ACCEPTED ? stand_ins_keep(stand_ins, link->output, &error) : NULL;
    const Binary *output =
        device_link->object_file ? binary_read(arena, device_link->object_file, &error) : NULL;
    show(graph, device_link, output ? *output : as_if_linked(arena, device_link));
    stand_ins_remove(stand_ins);
}

bool device_links_run(StandIns *stand_ins)
{
    LinkGraph *graph = stand_ins->graph;
    bool has_news = false;
    vec_each (entry, &graph->device_links.entries) {
        DeviceLink *device_link = entry->value;
        if (!device_link->inputs.len)
            find_inputs(graph, device_link);
        size_t revision = 0;
        vec_each (object, &device_link->objects)
            revision += is_relocatable(*object) ? (*object)->revision : 0;
        if (revision == device_link->trial.revision)
            continue;
        run(stand_ins, device_link, revision);
        has_news |= request_device_code(&device_link->trial, &device_link->objects);
    }
    return has_news;
}
