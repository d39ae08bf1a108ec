#include "checks/predict/evidence.h"

#include "diagnose/libraries.h"
#include "resolve/linker/exports.h"
#include "resolve/linker/search.h"
#include "system/toolkit.h"

const char *file_shown(const LinkGraph *graph, const LinkFile *file)
{
    const PlannedObject *object = object_of_file(file);
    return graph_shown_path(graph, object ? object->unit->path : file->path);
}

const char *component_of_object(const LinkGraph *graph, const PlannedObject *object)
{
    return tree_part_of(graph->context->arena, graph->prediction->tree, object->unit->path);
}

const char *component_of_target(const LinkGraph *graph, const LinkTarget *target)
{
    const char *common =
        target->objects.len ? component_of_object(graph, target->objects.at[0]) : NULL;
    vec_each (object, &target->objects)
        if (!common || str_compare(component_of_object(graph, *object), common) != 0)
            return NULL;
    return common;
}

const char *places_searched(const LinkGraph *graph, const Strings *dirs)
{
    Arena *arena = graph->context->arena;
    Strings places = {0};
    vec_each (dir, dirs) {
        context_trace(graph->context, "searched %s", *dir);
        if (!name_matches(*dir, "/lib* /usr/lib* /usr/local/lib*"))
            strings_add_once(arena, &places, mirror_original(graph->build->mirror, *dir));
    }
    vec_push(arena, &places, "the system's folders");
    return str_format(arena, "searched: %s", strings_join(arena, &places, ", "));
}

Evidence evidence_of_plan(const Prediction *prediction)
{
    return (Evidence){prediction->check->context, prediction->check->engine,
                      .certainty = CERTAINTY_PROVED, .is_predicted = true};
}

/* OBJECT under the name of its source. What EXPORTER, if there is one, keeps to itself is local. */
static Binary object_as_seen(const LinkGraph *graph, const PlannedObject *object,
                             const LinkTarget *exporter)
{
    Binary binary = *object->unit->object;
    binary.path = file_shown(graph, object->file);
    if (!exporter)
        return binary;
    binary.kind = BINARY_SHARED;
    vec_move(graph->context->arena, &binary.symbols);
    const ExportRules *rules = &exporter->job->exports;
    vec_each (symbol, &binary.symbols)
        if (symbol->is_defined &&
            (!symbol_is_export(symbol) || exports_hide(rules, symbol->name, "") ||
             (exporter->kind == TARGET_PROGRAM && !exports_ask_for(rules, symbol))))
            symbol->binding = BINDING_LOCAL;
    return binary;
}

static Binary *add_binary(const LinkGraph *graph, Binaries *binaries, Binary binary)
{
    Binary *added = arena_new(graph->context->arena, Binary);
    *added = binary;
    vec_push(graph->context->arena, binaries, added);
    return added;
}

void evidence_add_objects(Evidence *evidence, const LinkGraph *graph, const PlannedObjects *objects)
{
    vec_each (object, objects)
        if ((*object)->unit->object)
            add_binary(graph, &evidence->in_scope, object_as_seen(graph, *object, NULL));
}

static Binary *add_archive(const LinkGraph *graph, Binaries *binaries, const LinkFile *file)
{
    return add_binary(graph, binaries,
                      (Binary){.path = file_shown(graph, file), .kind = BINARY_ARCHIVE});
}

static void add_own_inputs(const LinkGraph *graph, Binaries *binaries, const LinkTarget *target)
{
    Arena *arena = graph->context->arena;
    Map added = {0};
    vec_each (input, &target->job->inputs) {
        const LinkFile *file = input->file;
        const PlannedObject *object = object_of_file(file);
        if (!file->is_provided || !map_add(arena, &added, file->path))
            continue;
        if (object && object->unit->object)
            add_binary(graph, binaries, object_as_seen(graph, object, NULL));
        Binary *archive = file->members.len ? add_archive(graph, binaries, file) : NULL;
        for (size_t i = 0; archive && i < file->members.len; i++)
            if ((object = object_of_file(file->members.at[i])) && object->unit->object)
                vec_push(arena, &archive->members, object_as_seen(graph, object, NULL));
    }
}

/* As an archive of its objects, so that the rules can name the source of a definition. */
static void add_other_target(const LinkGraph *graph, Binaries *binaries, const LinkTarget *target)
{
    Binary *archive = add_archive(graph, binaries, target->output);
    vec_each (object, &target->objects)
        if ((*object)->unit->object)
            vec_push(graph->context->arena, &archive->members,
                     object_as_seen(graph, *object, target));
}

/* The folders that the tree itself uses come first, so that the advice keeps to its toolkit. */
static Strings likely_dirs(const LinkGraph *graph)
{
    Arena *arena = graph->context->arena;
    Strings dirs = {0};
    vec_each (target, &graph->targets)
        vec_each (dir, &(*target)->job->search_dirs)
            strings_add_once(arena, &dirs, mirror_original(graph->build->mirror, *dir));
    const Toolkits toolkits = toolkits_find(graph->context, NULL);
    vec_each (toolkit, &toolkits) {
        const Strings more = toolkit_all_library_dirs(arena, toolkit);
        strings_append(arena, &dirs, &more);
    }
    return dirs;
}

static void add_likely_libraries(const LinkGraph *graph, LinkFiles *files,
                                 const UnresolvedSymbols *undefs)
{
    Arena *arena = graph->context->arena;
    Strings names = {0};
    vec_each (undef, undefs) {
        const KnownLibrary *known = library_of_symbol(undef->name);
        if (known)
            strings_add_once(arena, &names, known->name);
    }
    const Strings dirs = names.len ? likely_dirs(graph) : names;
    vec_each (name, &names) {
        const char *path = library_find(arena, &dirs, *name, false);
        LinkFile *file = path ? linker_file(graph->linker, path) : NULL;
        if (file)
            vec_push(arena, files, file);
    }
}

/* Those, and the libraries from outside that any link of the tree has. */
static LinkFiles libraries_at_hand(const LinkGraph *graph, const LinkTarget *self,
                                   const UnresolvedSymbols *undefs)
{
    Arena *arena = graph->context->arena;
    LinkFiles files = {0};
    add_likely_libraries(graph, &files, undefs);
    vec_each (loaded, &self->resolution.loaded)
        if (loaded->is_indirect)
            vec_push(arena, &files, loaded->file);
    vec_each (target, &graph->targets)
        vec_each (input, &(*target)->job->inputs)
            if (!input->file->is_provided && !input->is_implied)
                vec_push(arena, &files, input->file);
    return files;
}

void evidence_add_scope(Evidence *evidence, const LinkGraph *graph, const SymbolScope *scope,
                        const UnresolvedSymbols *undefs)
{
    Arena *arena = graph->context->arena;
    Map added = {0};
    add_own_inputs(graph, &evidence->in_scope, scope->self);
    vec_each (target, &scope->targets)
        if (*target != scope->self)
            add_other_target(graph, &evidence->in_scope, *target);
    vec_each (library, &scope->libraries)
        if ((*library)->binary && map_add(arena, &added, (*library)->path))
            add_binary(graph, &evidence->in_scope, *(*library)->binary)->path =
                (*library)->binary->kind == BINARY_OBJECT ? file_shown(graph, *library)
                                                          : (*library)->binary->path;
    const LinkFiles others =
        undefs->len ? libraries_at_hand(graph, scope->self, undefs) : (LinkFiles){0};
    vec_each (file, &others) {
        const Binary *binary = (*file)->binary;
        if (binary && !(*file)->is_provided && binary->kind != BINARY_OBJECT &&
            machine_equal(binary->machine, scope->self->job->machine) &&
            map_add(arena, &added, (*file)->path))
            vec_push(arena, &evidence->at_hand, binary);
    }
    evidence->defined_in_text = prediction_names_beside(graph->prediction, undefs);
}
