/*
 * Reads the objects and libraries that a log names, so that a finding can be proved. The log may
 * come from another machine, where main.o is a different file. So no local file counts unless the
 * object that the message names exists here and has that undefined symbol.
 */
#include "checks/explain/local_files.h"

#include "base/map.h"
#include "base/path.h"
#include "resolve/linker/search.h"

enum { MAX_FILES = 256 };

typedef struct {
    Arena *arena;
    const LocalFiles *local;
    Map listed; /* the set of real paths of the files in the evidence */
    /* From a referring file, as the log names it, to the set of its demangled undefined symbols. */
    Map undefined;
} FileCollector;

/* Returns NULL unless PATH names an object or library on this machine. */
static const Binary *open_file(const FileCollector *collector, const char *path)
{
    const LocalFiles *local = collector->local;
    if (path && !path_is_file(path))
        path = path_join(collector->arena, local->log_dir, path);
    if (!path || !path_is_file(path) || collector->listed.entries.len >= MAX_FILES)
        return NULL;
    context_trace(local->check->context, "reading %s", path);
    const Binary *binary =
        binary_cache_open(local->cache, path_normalize(collector->arena, path))->binary;
    return binary && binary->kind != BINARY_OTHER ? binary : NULL;
}

static void list_file(FileCollector *collector, const char *path, Binaries *list)
{
    const Binary *binary = open_file(collector, path);
    const char *real = binary ? path_real(collector->arena, binary->path) : NULL;
    if (real && map_add(collector->arena, &collector->listed, real))
        vec_push(collector->arena, list, binary);
}

static void add_undefined(Arena *arena, const Binary *binary, Map *undefined)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_strong_reference(symbol))
            map_add(arena, undefined, parse_symbol_name(arena, symbol->name).readable);
    vec_each (member, &binary->members)
        add_undefined(arena, member, undefined);
}

/* Adds the local file that has the reference UNDEF to LIST. Returns false if there is none. */
static bool list_referrer(FileCollector *collector, const UnresolvedSymbol *undef, Binaries *list)
{
    Arena *arena = collector->arena;
    if (!undef->object)
        return false;
    const char *path = str_slice(arena, undef->object, strcspn(undef->object, "("));
    const Binary *unread = map_has(&collector->undefined, path) ? NULL : open_file(collector, path);
    Map *undefined = map_obtain(arena, &collector->undefined, path, Map);
    if (unread)
        add_undefined(arena, unread, undefined);
    if (!undefined->entries.len ||
        !map_has(undefined, parse_symbol_name(arena, undef->name).readable))
        return false;
    list_file(collector, path, list);
    return true;
}

static void list_link_inputs(FileCollector *collector, const LoggedCommand *link, Binaries *list)
{
    Arena *arena = collector->arena;
    Strings dirs = {0};
    vec_each (dir, &link->library_dirs)
        vec_push(arena, &dirs,
                 path_is_dir(*dir) ? *dir : path_join(arena, collector->local->log_dir, *dir));
    vec_each (input, &link->inputs)
        list_file(collector,
                  str_starts(*input, "-l") ? library_find(arena, &dirs, *input + 2, false) : *input,
                  list);
}

/*
 * Adds the DT_NEEDED libraries that lie beside the project's own libraries. The linker reads them
 * too, so one that hides a name must not be advised as a missing library.
 */
static void list_needed(FileCollector *collector, Binaries *list)
{
    Arena *arena = collector->arena;
    for (size_t i = 0; i < list->len; i++) {
        const Binary *user = list->at[i];
        vec_each (soname, &user->needed)
            if (*user->path != '/')
                list_file(collector, path_join(arena, path_dir(arena, user->path), *soname), list);
    }
}

static void list_folder(FileCollector *collector, const char *dir, Binaries *list)
{
    static const char *const patterns[] = {"*.o", "*.obj", "*.a", "*.lib", "*.so"};
    array_each (pattern, patterns) {
        const Strings paths = file_glob_under(collector->arena, dir, *pattern);
        vec_each (path, &paths)
            list_file(collector, *path, list);
    }
}

/*
 * Adds the files beside a referring object and in relative -L directories. The directory of a
 * library, or an absolute -L directory, could hold all of the system's libraries.
 */
static void list_neighbours(FileCollector *collector, const LoggedCommand *link,
                            const Binary *referrer, Binaries *list)
{
    if (referrer->kind == BINARY_OBJECT)
        list_folder(collector, path_dir(collector->arena, referrer->path), list);
    for (size_t i = 0; link && i < link->library_dirs.len; i++)
        if (*link->library_dirs.at[i] != '/')
            list_folder(collector, link->library_dirs.at[i], list);
}

Diagnoses diagnose_locally(const LocalFiles *local, const Log *log, const Evidence *base,
                           const FailedLink *link)
{
    FileCollector collector = {.arena = local->check->arena, .local = local};
    Evidence evidence = *base;
    evidence.certainty = CERTAINTY_PROVED;
    evidence.logged = NULL;
    UnresolvedSymbols confirmed = {0};
    vec_each (undef, &link->undefs)
        if (list_referrer(&collector, undef, &evidence.in_scope))
            vec_push(collector.arena, &confirmed, *undef);
    if (!evidence.in_scope.at)
        return (Diagnoses){0};
    if (link->command)
        list_link_inputs(&collector, link->command, &evidence.in_scope);
    list_needed(&collector, &evidence.in_scope);
    vec_each (command, &log->commands)
        list_file(&collector, command->action == ACTION_LINK ? NULL : command->output,
                  &evidence.out_of_scope);
    list_neighbours(&collector, link->command, evidence.in_scope.at[0], &evidence.out_of_scope);
    return diagnose(&evidence, &confirmed);
}
