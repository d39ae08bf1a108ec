#include "resolve/linker/settings.h"

#include "resolve/linker/exports.h"

/* The built-in search path of GNU ld and gold. The other linkers have none. */
#define DEFAULT_DIRS "/usr/local/lib64 /lib64 /usr/lib64 /usr/local/lib /lib /usr/lib"

static void read_export_rules(Linker *linker, LinkJob *job, const LinkOptions *options)
{
    Arena *arena = linker->arena;
    ExportRules *rules = &job->exports;
    const LibtoolOptions *libtool = &options->libtool;
    *rules = (ExportRules){.excluded_archives = options->excluded_libraries};
    const char *text;
    vec_each (name, &options->version_scripts)
        if ((text = linker_read_text(linker, job->dir, *name)))
            exports_add_version_script(arena, rules, text);
    if (libtool->export_list && (text = linker_read_text(linker, job->dir, libtool->export_list)))
        exports_limit_to(arena, rules, text);
    if (libtool->export_regex)
        exports_set_regex(arena, rules, libtool->export_regex);
}

static LinkFile *file_of_symbols(Linker *linker, Symbols symbols)
{
    Binary *binary = arena_new(linker->arena, Binary);
    *binary = (Binary){.path = "the command line", .kind = BINARY_OBJECT, .symbols = symbols};
    LinkFile *file = arena_new(linker->arena, LinkFile);
    *file = (LinkFile){.path = binary->path, .binary = binary};
    vec_push(linker->arena, &linker->unnumbered, file);
    return file;
}

/* -u and -e become weak references: they extract archive members, but may stay undefined. */
static LinkFile *option_symbols(Linker *linker, const LinkOptions *options)
{
    Arena *arena = linker->arena;
    Symbols symbols = {0};
    vec_each (name, &options->required)
        vec_push(arena, &symbols, (Symbol){*name, .binding = BINDING_GLOBAL});
    vec_each (name, &options->undefined)
        vec_push(arena, &symbols, (Symbol){*name, .binding = BINDING_WEAK});
    if (options->entry)
        vec_push(arena, &symbols, (Symbol){options->entry, .binding = BINDING_WEAK});
    vec_each (definition, &options->definitions) {
        const size_t length = strcspn(*definition, "=");
        vec_push(arena, &symbols,
                 (Symbol){str_slice(arena, *definition, length), .binding = BINDING_WEAK,
                          .is_defined = true, .is_absolute = true});
    }
    return file_of_symbols(linker, symbols);
}

static LinkFile *wrapped_symbols(Linker *linker, const LinkOptions *options)
{
    static const char *const prefixes[] = {"", "__wrap_", "__real_"};
    Symbols symbols = {0};
    vec_each (name, &options->wrapped)
        array_each (prefix, prefixes)
            vec_push(linker->arena, &symbols,
                     (Symbol){str_format(linker->arena, "%s%s", *prefix, *name),
                              .binding = BINDING_WEAK});
    return file_of_symbols(linker, symbols);
}

static void read_folders(Linker *linker, LinkJob *job, const LinkOptions *options)
{
    Arena *arena = linker->arena;
    const bool has_defaults = job->kind == LINKER_BFD || job->kind == LINKER_GOLD;
    const Strings defaults = str_split(arena, has_defaults ? DEFAULT_DIRS : "", " ");
    vec_each (dir, &defaults)
        vec_push(
            arena, &job->default_dirs,
            linker_path(linker, job->dir,
                        str_format(arena, "%s%s", options->sysroot ? options->sysroot : "", *dir)));
    vec_each (dir, &options->library_dirs)
        strings_add_once(arena, &job->search_dirs, linker_path(linker, job->dir, *dir));
    vec_each (dir, &job->default_dirs)
        if (!options->has_no_default_dirs)
            strings_add_once(arena, &job->search_dirs, *dir);
    job->run_paths = options->run_paths;
    job->link_paths = options->link_paths;
}

void job_apply_options(Linker *linker, LinkJob *job, const LinkOptions *options)
{
    job->kind = options->linker;
    job->is_shared = options->kind == LINK_SHARED;
    job->is_static = options->is_static;
    job->allows_shlib_undefined =
        options->warns_of_unresolved || options->in_libraries == UNRESOLVED_IGNORE ||
        (options->in_libraries == UNRESOLVED_DEFAULT && options->kind != LINK_PROGRAM);
    read_folders(linker, job, options);
    read_export_rules(linker, job, options);
    job->option_symbols = option_symbols(linker, options);
    job->wrapped_symbols = wrapped_symbols(linker, options);
}
