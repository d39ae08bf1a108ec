/*
 * A log may come from another machine, where main.o is another file. So nothing here counts unless
 * the object that the message names is here, and really needs that symbol.
 */
#include "checks/explain/local_files.h"

#include "base/path.h"
#include "diagnose/spelling.h"
#include "system/search_path.h"

enum { MOST_FILES = 256 };

typedef struct {
    Binary *binary; /* NULL if it is absent or unreadable */
    Map needs;      /* by readable name; filled when first asked */
    bool is_listed;
} LocalFile;

typedef struct {
    Arena *arena;
    const Context *context;
    const char *log_dir;
    Map files; /* by real path */
} Shelf;

static const char *locate(const Shelf *shelf, const char *path)
{
    if (path_is_file(path))
        return path;
    path = path_join(shelf->arena, shelf->log_dir, path);
    return path_is_file(path) ? path : NULL;
}

/* NULL unless PATH names an object or library here. */
static LocalFile *open_file(Shelf *shelf, const char *path)
{
    path = path ? locate(shelf, path) : NULL;
    const char *real = path ? path_real(shelf->arena, path) : NULL;
    if (!real || (shelf->files.entries.len >= MOST_FILES && !map_has(&shelf->files, real)))
        return NULL;
    const bool is_new = !map_has(&shelf->files, real);
    LocalFile *file = map_obtain(shelf->arena, &shelf->files, real, LocalFile);
    if (is_new) {
        Error ignored;
        context_trace(shelf->context, "reading %s", path);
        file->binary = binary_read(shelf->arena, path_normalize(shelf->arena, path), &ignored);
    }
    return file->binary && file->binary->kind != BINARY_OTHER ? file : NULL;
}

static void list_file(Shelf *shelf, const char *path, Binaries *list)
{
    LocalFile *file = open_file(shelf, path);
    if (file && !file->is_listed) {
        file->is_listed = true;
        vec_push(shelf->arena, list, file->binary);
    }
}

static void add_needs(Arena *arena, const Binary *binary, Map *needs)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_need(symbol))
            map_add(arena, needs, spelling_of(arena, symbol->name).readable);
    vec_each (member, &binary->members)
        add_needs(arena, member, needs);
}

/* The file here that holds this very reference, or NULL. */
static const Binary *find_holder(Shelf *shelf, const Scene *scene, const UnresolvedSymbol *undef)
{
    Arena *arena = shelf->arena;
    const char *holder = scene_holder(scene, undef);
    LocalFile *file =
        holder ? open_file(shelf, str_slice(arena, holder, strcspn(holder, "("))) : NULL;
    if (!file)
        return NULL;
    if (!file->needs.entries.len)
        add_needs(arena, file->binary, &file->needs);
    return map_has(&file->needs, spelling_of(arena, undef->name).readable) ? file->binary : NULL;
}

static void list_link_inputs(Shelf *shelf, const LoggedCommand *link, Binaries *list)
{
    Arena *arena = shelf->arena;
    Strings dirs = {0};
    vec_each (dir, &link->library_dirs)
        vec_push(arena, &dirs, path_is_dir(*dir) ? *dir : path_join(arena, shelf->log_dir, *dir));
    vec_each (input, &link->inputs)
        list_file(shelf,
                  str_starts(*input, "-l") ? library_find(arena, &dirs, *input + 2, false) : *input,
                  list);
}

static void list_folder(Shelf *shelf, const char *dir, Binaries *list)
{
    static const char *const patterns[] = {"*.o", "*.obj", "*.a", "*.lib", "*.so"};
    array_each (pattern, patterns) {
        const Strings paths = file_glob(shelf->arena, path_join(shelf->arena, dir, *pattern));
        vec_each (path, &paths)
            list_file(shelf, *path, list);
    }
}

/* The project's own folders only: beside a library, or in an absolute -L, lies the whole system. */
static void list_neighbours(Shelf *shelf, const Scene *scene, const Binary *holder, Binaries *list)
{
    if (holder->kind == BINARY_OBJECT)
        list_folder(shelf, path_dir(shelf->arena, holder->path), list);
    for (size_t i = 0; scene->link && i < scene->link->library_dirs.len; i++)
        if (*scene->link->library_dirs.at[i] != '/')
            list_folder(shelf, scene->link->library_dirs.at[i], list);
}

Diagnoses diagnose_locally(const Check *check, const Scene *scene, const char *log_dir)
{
    Arena *arena = check->arena;
    Shelf shelf = {arena, check->context, log_dir, .files = {.slots = NULL}};
    Evidence evidence = {check->context, check->engine, .certainty = CERTAINTY_PROVED,
                         .fails_at = STAGE_BUILD, .linked = scene->linked};
    UnresolvedSymbols confirmed = {0};
    vec_each (undef, &scene->undefs) {
        const Binary *holder = find_holder(&shelf, scene, undef);
        if (holder) {
            vec_push(arena, &confirmed, *undef);
            list_file(&shelf, holder->path, &evidence.in_scope);
        }
    }
    if (!evidence.in_scope.at)
        return (Diagnoses){0};
    if (scene->link)
        list_link_inputs(&shelf, scene->link, &evidence.in_scope);
    vec_each (command, &scene->log->commands)
        list_file(&shelf, command->step == STEP_LINK ? NULL : command->output, &evidence.at_hand);
    list_neighbours(&shelf, scene, evidence.in_scope.at[0], &evidence.at_hand);
    return diagnose(&evidence, &confirmed);
}
