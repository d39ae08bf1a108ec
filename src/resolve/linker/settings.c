#include "resolve/linker/settings.h"

#include "resolve/linker/exports.h"

/*
 * The options that are known to leave the outcome of a link alone. Any other that the parser has
 * no meaning for makes it a case for the real linker, so these lists only save time.
 */
#define HARMLESS_TO_LINKER                                                                         \
    "-O* -s -S -x -strip-all -strip-debug -build-id* -hash-style=gnu -hash-style=both "            \
    "-eh-frame-hdr -sort-common -Bsymbolic -Bsymbolic-functions -warn-common"
#define HARMLESS_KEYWORDS                                                                          \
    "now lazy relro norelro defs muldefs nodelete noexecstack execstack origin separate-code"
#define HARMLESS_TO_DRIVER                                                                         \
    "-f* -m* -O* -g* -std=* -pthread -pipe -pedantic* -ansi -w -s -nostdlib -nostartfiles"
#define HARMLESS_TO_LIBTOOL "-no-undefined -avoid-version -no-install -no-fast-install -release*"

/* GNU ld and gold have these built in, and the other linkers have none. */
#define DEFAULT_DIRS "/usr/local/lib64 /lib64 /usr/lib64 /usr/local/lib /lib /usr/lib"

void job_leave_to_linker(LinkJob *job, const char *what)
{
    if (!job->unmodelled)
        job->unmodelled = what;
}

/* Libtool's -version-info CURRENT[:REVISION[:AGE]], where no AGE may exceed CURRENT. */
static bool is_good_version(Arena *arena, const Argument *argument)
{
    if (!str_starts(argument->name, "-version-") || !argument->value ||
        argument->value[strspn(argument->value, "0123456789:")])
        return false;
    const Strings parts = str_split(arena, argument->value, ":");
    return parts.len < 3 || (parts.len == 3 && strverscmp(parts.at[2], parts.at[0]) <= 0);
}

static bool is_modelled(Arena *arena, const Argument *argument)
{
    switch (argument->id) {
    case OPT_KEYWORD:
        return argument->value && str_among(argument->value, HARMLESS_KEYWORDS " undefs");
    case OPT_SCRIPT:
    case OPT_JUST_SYMBOLS:
    case OPT_INPUT_FORMAT:
    case OPT_COPY_NEEDED:
    case OPT_START_LIB:
    case OPT_RELOCATABLE:
    case OPT_IGNORE_UNRESOLVED:
    case OPT_NOINHIBIT_EXEC:
    case OPT_FATAL_WARNINGS:
    case OPT_SYSROOT:
    case OPT_EMULATION:
    case OPT_LIBTOOL_DLOPEN:
        return false;
    case OPT_OTHER:
    case OPT_UNKNOWN:
        break;
    default:
        return true;
    }
    if (argument->traits & TRAIT_COMPILE_ONLY)
        return true;
    const char *text = argument_text(arena, argument);
    if (argument->tool == TOOL_LINKER)
        return name_matches(text + str_starts(text, "--"), HARMLESS_TO_LINKER);
    if (argument->tool == TOOL_LIBTOOL)
        return name_matches(text, HARMLESS_TO_LIBTOOL) || is_good_version(arena, argument);
    return name_matches(text, HARMLESS_TO_DRIVER);
}

static void check_arguments(Arena *arena, LinkJob *job, const CommandLine *line)
{
    vec_each (argument, &line->arguments) {
        job->drops_unused_code |= str_starts(argument->name, "-flto");
        if (!job->unmodelled && !is_modelled(arena, argument))
            job->unmodelled = argument_text(arena, argument);
    }
    if (job->kind == LINKER_LLD && command_find(line, OPT_DYNAMIC_LIST_DATA))
        job_leave_to_linker(job, "--dynamic-list-data, which not every lld has");
    if (line->is_incomplete)
        job_leave_to_linker(job, "a response file that cannot be read");
    if (line->tool == TOOL_NVCC)
        job_leave_to_linker(job, "nvcc's device link");
    if (line->tool == TOOL_UNKNOWN || line->has_unknown_launcher)
        job_leave_to_linker(job, line->words.at[0]);
    if (job->kind == LINKER_GOLD || job->kind == LINKER_MOLD)
        job_leave_to_linker(job, job->kind == LINKER_GOLD ? "gold" : "mold");
}

static const char *read_list(Linker *linker, LinkJob *job, const char *name)
{
    LinkFile *file = linker_file(linker, linker_path(linker, job->dir, name));
    const char *text = file ? linker_text_of(linker, file) : NULL;
    if (!file)
        vec_push(linker->arena, &job->missing, linker_path(linker, job->dir, name));
    else
        vec_push(linker->arena, &job->scripts, file);
    return text;
}

static void read_export_rules(Linker *linker, LinkJob *job, const LinkOptions *options)
{
    Arena *arena = linker->arena;
    ExportRules *rules = &job->exports;
    const LibtoolOptions *libtool = &options->libtool;
    *rules = (ExportRules){.exports_all = options->exports_all,
                           .exports_data = options->exports_data,
                           .excluded_archives = options->excluded_libraries};
    const char *text;
    vec_each (pattern, &options->exported)
        exports_add_dynamic_symbol(arena, rules, *pattern);
    vec_each (name, &options->dynamic_lists)
        if (!(text = read_list(linker, job, *name)) ||
            !exports_add_dynamic_list(arena, rules, text))
            job_leave_to_linker(job, *name);
    vec_each (name, &options->version_scripts) {
        if ((text = read_list(linker, job, *name)))
            exports_add_version_script(arena, rules, text);
        job_leave_to_linker(job, *name); /* its nodes have rules of their own */
    }
    if (libtool->export_list && (text = read_list(linker, job, libtool->export_list)))
        exports_limit_to(arena, rules, text);
    if (libtool->export_regex && !exports_set_regex(arena, rules, libtool->export_regex))
        job_leave_to_linker(job, libtool->export_regex);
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

/* A weak reference here looks for its symbol in archives, and may go without. */
static LinkFile *option_symbols(Linker *linker, LinkJob *job, const LinkOptions *options)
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
        if (!name_matches(*definition + length, "=[0-9] =[0-9]*[0-9]"))
            job_leave_to_linker(job, "an expression of --defsym");
    }
    return file_of_symbols(linker, symbols);
}

static LinkFile *wrapped_symbols(Linker *linker, LinkJob *job, const LinkOptions *options)
{
    static const char *const prefixes[] = {"", "__wrap_", "__real_"};
    Symbols symbols = {0};
    vec_each (name, &options->wrapped)
        array_each (prefix, prefixes)
            vec_push(linker->arena, &symbols,
                     (Symbol){str_format(linker->arena, "%s%s", *prefix, *name),
                              .binding = BINDING_WEAK});
    if (symbols.len && job->kind != LINKER_BFD) /* which members lld takes depends on its release */
        job_leave_to_linker(job, "--wrap");
    return file_of_symbols(linker, symbols);
}

static bool is_ignored(const LinkOptions *options, UnresolvedPolicy policy)
{
    return options->warns_of_unresolved || policy == UNRESOLVED_IGNORE ||
           (policy == UNRESOLVED_DEFAULT && options->kind != LINK_PROGRAM);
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

void job_apply_options(Linker *linker, LinkJob *job, const CommandLine *line,
                       const LinkOptions *options)
{
    job->kind = options->linker;
    job->soname = options->soname;
    job->is_shared = options->kind == LINK_SHARED;
    job->is_static = options->is_static;
    job->allows_undefined = is_ignored(options, options->in_objects);
    job->allows_shlib_undefined = is_ignored(options, options->in_libraries);
    job->allows_duplicates = options->allows_duplicates;
    job->binds_now = options->binds_now;
    job->drops_unused_code = options->collects_sections;
    read_folders(linker, job, options);
    check_arguments(linker->arena, job, line);
    read_export_rules(linker, job, options);
    job->option_symbols = option_symbols(linker, job, options);
    job->wrapped_symbols = wrapped_symbols(linker, job, options);
    if (options->warns_of_unresolved)
        job_leave_to_linker(job, "--warn-unresolved-symbols");
}
