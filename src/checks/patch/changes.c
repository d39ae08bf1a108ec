/* Turns the fixes of findings into edits of build files and ports of sources. */
#include "checks/patch/changes.h"

#include "base/path.h"
#include "base/walk.h"
#include "checks/patch/port.h"
#include "command/file_type.h"
#include "diagnose/history.h"
#include "project/build_file.h"
#include "project/files.h"
#include "project/flag_search.h"

enum { MAX_FILES_TRIED = 3 }; /* for one flag */

typedef struct {
    Fixes fixes;
    FindingList faults;
} PortRequest;

typedef struct {
    Arena *arena;
    Project *project;
    const Strings *passed;
    const Map *rejected;
    Map ports;    /* the PortRequest for each source, by path */
    Map searches; /* caches project_search_for_flag(), by fix and directory */
    Changes changes;
} ChangeCollector;

/* Returns false if CHANGE is empty or was rejected. A change with the same edits is merged. */
static bool add_change(ChangeCollector *collector, Change change)
{
    Arena *arena = collector->arena;
    change.key = text_edits_key(arena, &change.edits);
    if (!change.edits.len || map_has(collector->rejected, change.key))
        return false;
    vec_each (earlier, &collector->changes) {
        if (!str_eq(earlier->key, change.key))
            continue;
        vec_each (fault, &change.faults)
            vec_push(arena, &earlier->faults, *fault);
        return true;
    }
    vec_push(arena, &collector->changes, change);
    return true;
}

static Change change_of(Arena *arena, const Finding *finding)
{
    Change change = {0};
    vec_push(arena, &change.faults, finding);
    return change;
}

static void add_fix(const ChangeCollector *collector, Change *change, const Fix *fix)
{
    Arena *arena = collector->arena;
    vec_each (edit, &fix->edits)
        vec_push(arena, &change->edits, *edit);
    vec_push(arena, &change->titles, fix->text);
    if (fix->kind == FIX_ADD_SOURCE)
        change->source = project_relative(collector->project, fix->path);
}

static bool add_searched_change(ChangeCollector *collector, const Finding *finding, const Fix *fix)
{
    Arena *arena = collector->arena;
    const char *key =
        str_format(arena, "%s\n%s", fix->text, finding->file ? path_dir(arena, finding->file) : "");
    if (!map_has(&collector->searches, key))
        *map_obtain(arena, &collector->searches, key, Fixes) =
            project_search_for_flag(collector->project, finding->file, fix);
    const Fixes *found = map_get(&collector->searches, key);
    for (size_t i = 0; i < found->len && i < MAX_FILES_TRIED; i++) {
        Change change = change_of(arena, finding);
        add_fix(collector, &change, &found->at[i]);
        if (add_change(collector, change))
            return true;
    }
    return false;
}

/* Prefers the edits attached to the finding's fixes, and otherwise searches for the flag. */
static void add_build_change(ChangeCollector *collector, const Finding *finding)
{
    Change placed = change_of(collector->arena, finding);
    vec_each (fix, &finding->fixes)
        if (!fix->is_alternative && fix->edits.len)
            add_fix(collector, &placed, fix);
    if (add_change(collector, placed))
        return;
    /* A patch cannot change the configure command, so the alternatives to that fix count too. */
    const bool prefers_configure =
        finding->fixes.len && finding->fixes.at[0].kind == FIX_CONFIGURE_WITH;
    vec_each (fix, &finding->fixes)
        if ((!fix->is_alternative || prefers_configure) &&
            add_searched_change(collector, finding, fix))
            return;
}

static void request_port(ChangeCollector *collector, const char *path, const Finding *finding,
                         Fix fix)
{
    PortRequest *request = map_obtain(collector->arena, &collector->ports, path, PortRequest);
    vec_push(collector->arena, &request->fixes, fix);
    vec_push(collector->arena, &request->faults, finding);
}

/* Returns the word that a source must contain to use NAME, an entry of the API tables. */
static const char *word_of(Arena *arena, const char *name)
{
    const Strings parts = str_split(arena, name, *name == '<' ? "<>" : ".()");
    return *vec_last(&parts);
}

static void request_ports_by_name(ChangeCollector *collector, const Strings *paths,
                                  const Finding *finding, Fix fix)
{
    const char *word = word_of(collector->arena, fix.name);
    fix.target.line = 0;
    vec_each (path, paths) {
        const BuildFile *file = build_file_read(collector->project, *path);
        if (*file->path != '/' && strstr(file->text, word))
            request_port(collector, file->path, finding, fix);
    }
}

static void request_ports(ChangeCollector *collector, const Finding *finding, const Fix *fix)
{
    Arena *arena = collector->arena;
    /* patch does not follow a symlink. */
    const char *top = collector->project->source_dir;
    const char *real = path_real(arena, path_from(arena, top, fix->target.file));
    if (!real || !path_within(real, top))
        return;
    const BuildFile *file = build_file_read(collector->project, path_within(real, top));
    request_port(collector, file->path, finding, *fix);
    if (fix->kind == FIX_ADD_INCLUDE)
        return;
    /* The name may come from a macro in a header. */
    if (!strstr(file->text, word_of(arena, fix->name))) {
        const Strings paths = walk_find(arena, collector->project->source_dir, "*.*");
        Strings headers = {0};
        vec_each (path, &paths)
            if (is_c_family(*path) && !source_language(*path))
                vec_push(arena, &headers, *path);
        request_ports_by_name(collector, &headers, finding, *fix);
    }
    /* The linker reports an undefined function only once, though other sources may call it too. */
    Strings sources = {0};
    vec_each (path, collector->passed)
        if (!finding->is_from_compiler && name_matches(*path, "*.c"))
            vec_push(arena, &sources, *path);
    request_ports_by_name(collector, &sources, finding, *fix);
}

static const char *title_of_port(Arena *arena, const char *path, const Fix *fix)
{
    if (fix->kind == FIX_ADD_INCLUDE)
        return str_format(arena, "include <%s> in %s", fix->value, path);
    const ApiHistory *history = api_history(fix->name);
    return str_format(arena, "port %s to %s %s in %s", fix->name, history->product,
                      api_was_removed(history) ? history->after : history->first, path);
}

static void add_port(ChangeCollector *collector, const char *path, const PortRequest *request)
{
    Change change = {.edits = port_source(collector->project, path, &request->fixes),
                     request->faults,
                     .source = path,
                     .is_port = true};
    vec_each (fix, &request->fixes)
        strings_add_once(collector->arena, &change.titles,
                         title_of_port(collector->arena, path, fix));
    add_change(collector, change);
}

Changes changes_for(const Project *project, const Patch *patch, const Report *report,
                    const Strings *passed, const Map *rejected)
{
    ChangeCollector collector = {project->context->arena, patch_applied_to(project, patch), passed,
                                 .rejected = rejected};
    vec_each (each, &report->findings) {
        const Finding *finding = *each;
        if (finding->severity == SEVERITY_NOTE)
            continue;
        add_build_change(&collector, finding);
        vec_each (fix, &finding->fixes)
            if ((fix->kind == FIX_PORT_SOURCE || fix->kind == FIX_ADD_INCLUDE) && fix->target.file)
                request_ports(&collector, finding, fix);
    }
    vec_each (entry, &collector.ports.entries)
        add_port(&collector, entry->key, entry->value);
    return collector.changes;
}
