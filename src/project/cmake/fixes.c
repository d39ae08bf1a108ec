/*
 * Places fixes in CMakeLists.txt files. targets.c finds the target that a fix belongs to. The fix
 * then extends one of that target's commands if there is a suitable one, and otherwise adds a new
 * command after the target's definition.
 */
#include "project/cmake/fixes.h"

#include "base/path.h"
#include "command/tool.h"
#include "project/cmake/targets.h"
#include "project/files.h"
#include "project/flag_edits.h"

/* A fix that is being placed on one target. */
typedef struct {
    Arena *arena;
    Project *project;
    Fix *fix;
    const char *user; /* the source that needs the fix, or NULL */
    const CmakeTarget *target;
    const CmakeCommand *definition; /* the command that defines the target, or NULL */
    const char *spelling;           /* the target's name as that command spells it */
} CmakePlacement;

/* The imported targets that CMake's own Find modules provide for well-known libraries. */
static const struct {
    const char *libraries, *package;
    const char *target; /* if it ends in "::", the library's name is appended */
} imported_targets[] = {
    {"cuda", "CUDAToolkit", "CUDA::cuda_driver"},
    {"nvidia-ml", "CUDAToolkit", "CUDA::nvml"},
    {"cufile", "CUDAToolkit", "CUDA::cuFile"},
    {"cudart cudart_static cublas cublasLt cublas*_static cufft cufftw cufft*_static curand "
     "curand_static cusolver cusolver_static cusparse cusparse_static cupti culibos npp* nvjpeg "
     "nvrtc nvToolsExt",
     "CUDAToolkit", "CUDA::"},
    {"mpi mpich", "MPI", "MPI::MPI_C"},
    {"mpi_cxx mpichcxx", "MPI", "MPI::MPI_CXX"},
    {"mpi_mpifh mpi_usempi* mpichfort", "MPI", "MPI::MPI_Fortran"},
    {"pthread", "Threads", "Threads::Threads"},
    {"z", "ZLIB", "ZLIB::ZLIB"},
    {"OpenCL", "OpenCL", "OpenCL::OpenCL"},
    {"dl", NULL, "${CMAKE_DL_LIBS}"},
};

FixTarget cmake_target_of(Project *project, const char *source)
{
    const CmakeListing listing = cmake_listing_of(project, source);
    return listing.command ? build_file_target(listing.command->file, listing.word->extent.start)
                           : (FixTarget){0};
}

static const char *under_condition(Arena *arena, const char *condition, const char *commands)
{
    return str_format(arena, "if(%s)\n  %s\nendif()", condition,
                      str_replace(arena, commands, "\n", "\n  "));
}

/*
 * Returns the block that lists the source that needs the fix, or else the block of the target's
 * definition.
 */
static const CmakeBlock *block_of_user(const CmakePlacement *p)
{
    const CmakeListing listing =
        p->user ? cmake_listing_for(p->project, p->target, p->user, p->user) : (CmakeListing){0};
    if (listing.command && listing.command->file == p->target->lists &&
        str_eq(path_base(listing.word->text), path_base(p->user)))
        return listing.command->block;
    return p->definition ? p->definition->block : NULL;
}

/*
 * Adds COMMANDS after the target's definition, under the conditions of the source that needs the
 * fix. If the definition was not found, they go at the end of the file, under if(TARGET).
 */
static void add_commands(const CmakePlacement *p, const char *commands)
{
    const CmakeCommands *all = cmake_commands(p->target->lists);
    const CmakeCommand *anchor = p->definition ? p->definition : vec_last(all);
    const char *text = commands;
    if (!p->definition)
        text = under_condition(p->arena, str_format(p->arena, "TARGET %s", p->spelling), text);
    else
        for (const CmakeBlock *block = block_of_user(p); !cmake_block_within(anchor->block, block);
             block = block->outer)
            text = block->condition ? under_condition(p->arena, block->condition, text) : text;
    edit_add_below(p->fix, anchor->file, anchor->extent, text);
    p->fix->text =
        str_format(p->arena, "add %s after %s", str_replace(p->arena, commands, "\n", " and "),
                   fix_place(p->arena, p->fix));
}

/* Returns the source file PATH as an argument in the target's CMakeLists.txt. */
static const char *spelled(const CmakePlacement *p, const char *path)
{
    const char *dir = path_dir(p->arena, p->target->lists->path);
    return cmake_quote(p->arena, *path == '/' ? path : path_relative(p->arena, path, dir));
}

static const char *list_name(const CmakeCommand *command)
{
    if (str_among(command->name, "set list"))
        return cmake_argument(command, str_eq(command->name, "list"));
    return str_format(command->file->arena, "%s(%s)", command->name, cmake_argument(command, 0));
}

static void add_source(const CmakePlacement *p, const char *source)
{
    Arena *arena = p->arena;
    const CmakeListing own = cmake_listing_of(p->project, source);
    if (own.command && own.command->block && !cmake_target_for(p->project, source)) {
        p->fix->target = cmake_target_of(p->project, source);
        p->fix->text = str_format(arena, "build %s whenever %s needs it: see the conditions at %s",
                                  path_base(source), p->target->name, fix_place(arena, p->fix));
        return;
    }
    const CmakeListing beside = cmake_listing_for(p->project, p->target, p->user, source);
    if (!beside.command) {
        add_commands(
            p, str_format(arena, "target_sources(%s PRIVATE %s)", p->spelling, spelled(p, source)));
        return;
    }
    const BuildFile *file = beside.command->file;
    const char *path = cmake_quote(arena, path_relative(arena, source, beside.base));
    const bool is_quoted = *path == '"' || file->text[beside.word->extent.start] == '"';
    const char *entry = is_quoted ? str_format(arena, "\"%s%s%s", beside.prefix,
                                               path + (*path == '"'), *path == '"' ? "" : "\"")
                                  : str_format(arena, "%s%s", beside.prefix, path);
    edit_add_item(p->fix, file, beside.word->extent, "", "", entry);
    p->fix->text = str_format(arena, "add %s to %s in %s", entry, list_name(beside.command),
                              fix_place(arena, p->fix));
}

/*
 * Whether find_package(PACKAGE) is called in the target's directory or above it, so that its
 * imported targets are visible.
 */
static bool is_package_found(const CmakePlacement *p, const char *package)
{
    const BuildFile *own = p->target->lists;
    const Strings lists =
        build_files_above(p->project, path_dir(p->arena, own->path), "CMakeLists.txt");
    vec_each (path, &lists)
        vec_each (command, cmake_commands(build_file_read(p->project, *path)))
            if (str_eq(command->name, "find_package") &&
                str_eq(cmake_argument(command, 0), package))
                return true;
    return false;
}

/*
 * Returns the argument of target_link_libraries() for the fix's library, or NULL. Sets PACKAGE if
 * the argument needs a find_package().
 */
static const char *link_item(const CmakePlacement *p, const char **package)
{
    Arena *arena = p->arena;
    const char *name = p->fix->name;
    const char *path = project_relative(p->project, p->fix->path);
    const CmakeTarget *own = path && *path != '/' ? cmake_target_for(p->project, path) : NULL;
    if (own)
        return own->name;
    if (name && str_among(name, "gomp omp")) {
        *package = "OpenMP";
        return p->user && source_language(p->user) == LANGUAGE_C ? "OpenMP::OpenMP_C"
                                                                 : "OpenMP::OpenMP_CXX";
    }
    array_each (row, imported_targets) {
        if (!name || !name_matches(name, row->libraries))
            continue;
        *package = row->package;
        return str_format(arena, "%s%s", row->target, str_ends(row->target, "::") ? name : "");
    }
    if (name && (!path || is_system_path(path) || str_eq(name, "cudadevrt")))
        return cmake_quote(arena, name);
    if (!path || *path == '/')
        return path ? cmake_quote(arena, path) : NULL;
    const char *relative = spelled(p, path);
    return *relative == '"' ? str_format(arena, "\"${CMAKE_CURRENT_SOURCE_DIR}/%s", relative + 1)
                            : str_format(arena, "${CMAKE_CURRENT_SOURCE_DIR}/%s", relative);
}

/* Returns the last of PUBLIC, PRIVATE and INTERFACE in COMMAND, or NULL. */
static const char *last_scope(const CmakeCommand *command)
{
    const char *scope = NULL;
    vec_each (argument, &command->arguments)
        if (str_among(argument->text, "PUBLIC PRIVATE INTERFACE"))
            scope = argument->text;
    return scope;
}

static void link_library(const CmakePlacement *p)
{
    Arena *arena = p->arena;
    const char *package = NULL, *item = link_item(p, &package), *scope = " PRIVATE";
    if (!item || str_eq(item, p->target->name))
        return;
    const char *find_package = package && !is_package_found(p, package)
                                   ? str_format(arena, "find_package(%s REQUIRED)\n", package)
                                   : "";
    const CmakeBlock *block = block_of_user(p);
    const CmakeCommand *list = NULL;
    vec_each (command, cmake_commands(p->target->lists)) {
        if (!str_eq(command->name, "target_link_libraries") ||
            !cmake_names_target(p->target, command, 0))
            continue;
        /* CMake rejects a mix of calls with and without a scope for one target. */
        scope = last_scope(command) ? scope : "";
        if (!list && command->block == block && str_compare(last_scope(command), "INTERFACE") != 0)
            list = command;
    }
    if (!list || *find_package) {
        add_commands(p, str_format(arena, "%starget_link_libraries(%s%s %s)", find_package,
                                   p->spelling, scope, item));
        return;
    }
    edit_add_item(p->fix, list->file, vec_last(&list->arguments)->extent, "", "", item);
    p->fix->text =
        str_format(arena, "add %s to %s in %s", item, list_name(list), fix_place(arena, p->fix));
}

/* Returns the value that the target's CMakeLists.txt gives to its property NAME, or NULL. */
static const BuildWord *property_value(const CmakePlacement *p, const char *name)
{
    const BuildWord *value = NULL;
    vec_each (command, cmake_commands(p->target->lists)) {
        const BuildWord *found = cmake_find_argument(command, name);
        if (found && found < vec_last(&command->arguments) &&
            str_among(command->name, "set_property set_target_properties") &&
            cmake_names_target(p->target, command, str_eq(command->name, "set_property")))
            value = found + 1;
    }
    return value;
}

/* Sets the target's properties with the space-separated NAMES to ON. */
static void turn_on(const CmakePlacement *p, const char *names)
{
    Arena *arena = p->arena;
    const Strings all = str_split(arena, names, " ");
    Strings unset = {0};
    vec_each (name, &all) {
        const BuildWord *value = property_value(p, *name);
        if (!value) {
            vec_push(arena, &unset, *name);
        } else if (!str_among(value->text, "ON On on TRUE True true YES 1")) {
            edit_replace(p->fix, p->target->lists, value->extent, "ON");
            p->fix->text = str_format(arena, "set %s to ON for %s in %s", *name, p->target->name,
                                      fix_place(arena, p->fix));
        }
    }
    if (unset.len)
        add_commands(p, str_format(arena, "set_target_properties(%s PROPERTIES %s ON)", p->spelling,
                                   strings_join(arena, &unset, " ON ")));
}

static void add_options(const CmakePlacement *p, const char *command, Strings options)
{
    Strings quoted = {0};
    vec_each (option, &options)
        vec_push(p->arena, &quoted, cmake_quote(p->arena, *option));
    add_commands(p, str_format(p->arena, "%s(%s PRIVATE %s)", command, p->spelling,
                               strings_join(p->arena, &quoted, " ")));
}

static void compile_with(const CmakePlacement *p)
{
    const char *flag = p->fix->words.at[0];
    if (str_starts(flag, "-rdc"))
        turn_on(p, "CUDA_SEPARABLE_COMPILATION");
    else if (str_eq(flag, "-fPIC"))
        turn_on(p, "POSITION_INDEPENDENT_CODE");
    else if (str_starts(flag, "-D"))
        add_options(p, "target_compile_definitions", strings_of(p->arena, flag + strlen("-D")));
    else if (str_starts(flag, "-I"))
        add_options(p, "target_include_directories", strings_of(p->arena, flag + strlen("-I")));
}

/* Edits the flag in the nearest CMakeLists.txt that has it, since that overrides the ones above. */
static void change_flags(const CmakePlacement *p)
{
    const Strings lists =
        build_files_above(p->project, path_dir(p->arena, p->target->lists->path), "CMakeLists.txt");
    for (size_t i = 0; i < lists.len && !p->fix->edits.len; i++)
        vec_each (command, cmake_commands(build_file_read(p->project, lists.at[i])))
            if (name_matches(command->name, "set* list string *_options *_features"))
                edit_flags(p->fix, command->file, command->extent);
}

static void replace_library(const CmakePlacement *p)
{
    const char *name = str_after(p->fix->name, "-l");
    vec_each (command, cmake_commands(p->target->lists)) {
        const BuildWord *word = cmake_find_argument(command, p->fix->name);
        word = word || !name ? word : cmake_find_argument(command, name);
        if (!word || word == command->arguments.at || !strstr(command->name, "link_"))
            continue;
        edit_replace(p->fix, command->file, word->extent,
                     strings_join(p->arena, &p->fix->words, " "));
        return;
    }
}

static void place(const CmakePlacement *p)
{
    if (fix_edits_flags(p->fix))
        change_flags(p);
    if (fix_ends_with_flag_edits(p->fix))
        return;
    switch (p->fix->kind) {
    case FIX_ADD_SOURCE:
        add_source(p, project_relative(p->project, p->fix->path));
        break;
    case FIX_LINK_LIBRARY:
    case FIX_MOVE_LIBRARY: /* CMake derives the link order from each target's dependencies */
        link_library(p);
        break;
    /* An archive must do the device link itself if the program has no CUDA sources. */
    case FIX_ADD_DEVICE_LINK:
        turn_on(p, cmake_target_is_archive(p->target)
                       ? "CUDA_SEPARABLE_COMPILATION CUDA_RESOLVE_DEVICE_SYMBOLS"
                       : "CUDA_SEPARABLE_COMPILATION");
        break;
    case FIX_COMPILE_WITH:
        compile_with(p);
        break;
    case FIX_ADD_SEARCH_DIR:
        add_options(p, "target_link_directories", strings_of(p->arena, p->fix->path));
        break;
    case FIX_ADD_LINK_FLAG:
    case FIX_ADD_RUN_PATH:
        add_options(p, "target_link_options", p->fix->words);
        break;
    case FIX_REPLACE_INPUT:
        replace_library(p);
        break;
    default:
        break;
    }
}

/*
 * Chooses the target to edit. A fix for how to link belongs to the target that makes OUTPUT. A fix
 * for what a source needs belongs to the target that compiles USER.
 */
static const CmakeTarget *target_to_change(Project *project, const char *user, const char *output,
                                           const Fix *fix)
{
    const CmakeTarget *linked = output ? cmake_target_for(project, output) : NULL;
    if (fix->kind == FIX_COMPILE_WITH && fix->path)
        user = project_relative(project, fix->path);
    if (!user || (linked && (fix_is_for_link(fix) || cmake_target_compiles(project, linked, user))))
        return linked;
    const CmakeTarget *own = cmake_target_for(project, user);
    return own ? own : linked;
}

void cmake_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    const CmakeTarget *target = target_to_change(project, user, output, fix);
    if (!target || *target->lists->path == '/' || !cmake_commands(target->lists)->len)
        return;
    const CmakeCommand *definition = cmake_definition(target);
    place(&(CmakePlacement){
        project->context->arena, project, fix, user && file_kind(user) == FILE_SOURCE ? user : NULL,
        target, definition,
        definition ? build_file_slice(target->lists, definition->arguments.at[0].extent)
                   : target->name});
}
