/*
 * Places fixes in meson.build files. Meson's introspection data tells which target has which files,
 * and which meson.build defines it. The fix then edits the arguments of the call that defines the
 * target.
 */
#include "project/meson/fixes.h"

#include "base/path.h"
#include "command/tool.h"
#include "project/files.h"
#include "project/flag_edits.h"
#include "project/meson/syntax.h"

#include <jansson.h>

#define TARGET_FUNCTIONS                                                                           \
    "executable library shared_library static_library shared_module both_libraries "               \
    "extension_module build_target"

typedef struct {
    const char *name, *file;
    Strings outputs; /* base names */
    Map sources;     /* a set of paths, relative to the top of the tree */
    bool is_archive;
} MesonTarget;

typedef VEC(MesonTarget) MesonTargets;

/* A fix that is being placed on one target. */
typedef struct {
    Arena *arena;
    Project *project;
    Fix *fix;
    const char *user; /* the source that needs the fix, or NULL */
    const MesonTarget *target;
    const BuildFile *file;
    const MesonToken *call; /* the opening parenthesis of the call that defines the target */
} MesonPlacement;

static const char *text_of(Arena *arena, const json_t *string)
{
    return str_copy(arena, json_is_string(string) ? json_string_value(string) : "");
}

static MesonTarget read_target(const Project *project, const json_t *record)
{
    Arena *arena = project->context->arena;
    MesonTarget target = {
        text_of(arena, json_object_get(record, "name")),
        project_relative(project, text_of(arena, json_object_get(record, "defined_in"))),
        .is_archive = str_eq(text_of(arena, json_object_get(record, "type")), "static library")};
    size_t i, j;
    const json_t *item, *source;
    json_array_foreach (json_object_get(record, "filename"), i, item)
        vec_push(arena, &target.outputs, path_base(text_of(arena, item)));
    json_array_foreach (json_object_get(record, "target_sources"), i, item)
        json_array_foreach (json_object_get(item, "sources"), j, source)
            map_add(arena, &target.sources, project_relative(project, text_of(arena, source)));
    return target;
}

static const MesonTargets *targets_of(Project *project)
{
    if (project->cache)
        return project->cache;
    Arena *arena = project->context->arena;
    MesonTargets *targets = project->cache = arena_new(arena, MesonTargets);
    json_t *all = json_load_file(
        path_join(arena, project->build_dir, "meson-info/intro-targets.json"), 0, NULL);
    for (size_t i = 0; i < json_array_size(all); i++)
        vec_push(arena, targets, read_target(project, json_array_get(all, i)));
    json_decref(all);
    return targets;
}

/*
 * Returns the target that makes the object, library or program at PATH, or that compiles the source
 * at PATH. Returns NULL if there is none.
 */
static const MesonTarget *target_for(Project *project, const char *path)
{
    Arena *arena = project->context->arena;
    const char *objects = strstr(path, ".p/");
    const char *name = path_base(objects ? str_slice(arena, path, (size_t)(objects - path))
                                         : path_without_member(arena, path));
    vec_each (target, targets_of(project)) {
        if (map_has(&target->sources, path))
            return target;
        vec_each (output, &target->outputs)
            if (str_eq(*output, name) || (strstr(name, ".so") && str_starts(*output, name)))
                return target;
    }
    return NULL;
}

static bool opens_a_target(const MesonToken *token)
{
    return token->partner && meson_is(token, "(") &&
           str_among(token[-1].word.text, TARGET_FUNCTIONS);
}

/*
 * Returns the opening parenthesis of the call that defines TARGET: the call with its name, or else
 * the file's only call whose name is computed. Returns NULL if there is neither.
 */
static const MesonToken *definition_of(Project *project, const MesonTarget *target)
{
    const MesonToken *computed = NULL;
    size_t computed_count = 0;
    vec_each (token, meson_tokens(build_file_read(project, target->file))) {
        if (!opens_a_target(token))
            continue;
        const MesonToken *name = token + 1;
        const bool is_literal = name->is_string && (meson_is(name + 1, ",") || token->partner == 2);
        /* Meson appends a suffix to the name of a Python module. */
        const char *rest = is_literal ? str_after(target->name, name->word.text) : NULL;
        const bool is_program = !strchr(target->outputs.len ? target->outputs.at[0] : "", '.');
        if (rest && (!*rest || *rest == '.') && is_program == meson_is(token - 1, "executable"))
            return token;
        computed = is_literal ? computed : token;
        computed_count += !is_literal;
    }
    return computed_count == 1 ? computed : NULL;
}

static const char *source_named(const BuildFile *file, const MesonToken *token)
{
    Arena *arena = file->arena;
    return token->is_string && file_kind(token->word.text) == FILE_SOURCE
               ? path_from(arena, path_dir(arena, file->path), token->word.text)
               : NULL;
}

FixTarget meson_target_of(Project *project, const char *source)
{
    const Strings paths =
        build_files_above(project, path_dir(project->context->arena, source), "meson.build");
    vec_each (path, &paths) {
        BuildFile *file = build_file_read(project, *path);
        vec_each (token, meson_tokens(file))
            if (str_compare(source_named(file, token), source) == 0)
                return build_file_target(file, token->word.extent.start);
    }
    return (FixTarget){0};
}

static void add_item(const MesonPlacement *p, const BuildFile *file, MesonValue after,
                     const char *text)
{
    edit_add_item(p->fix, file, meson_extent(after), ",", "", text);
}

static void describe(const MesonPlacement *p, const char *text, const char *keyword)
{
    p->fix->text = str_format(p->arena, "add %s to the %s of '%s' in %s", text, keyword,
                              p->target->name, fix_place(p->arena, p->fix));
}

/*
 * Adds TEXT to the target's KEYWORD argument, creating it or turning it into a list if necessary.
 */
static void add_to_keyword(const MesonPlacement *p, const char *keyword, const char *text)
{
    Arena *arena = p->arena;
    const MesonValue value = meson_keyword(p->call, keyword), last = meson_last_item(p->call);
    if (!last.first)
        return;
    if (!value.first) {
        const bool has_blank = strstr(p->file->text, " : ") != NULL;
        add_item(p, p->file, last,
                 str_format(arena, "%s%s: [%s]", keyword, has_blank ? " " : "", text));
    } else if (!meson_is(value.first, "[") || value.first + value.first->partner != value.last) {
        edit_insert(p->fix, p->file, meson_extent(value).start, "[");
        edit_insert(p->fix, p->file, meson_extent(value).end, str_format(arena, ", %s]", text));
    } else if (meson_last_item(value.first).first) {
        add_item(p, p->file, meson_last_item(value.first), text);
    } else {
        edit_insert(p->fix, p->file, value.first->word.extent.end, text);
    }
    describe(p, text, keyword);
}

/* Ranks TOKEN as the item after which to insert SOURCE. Returns -1 if it is unsuitable. */
static int rank_as_neighbour(const MesonPlacement *p, const BuildFile *file,
                             const MesonToken *token, const char *source)
{
    enum { SAME_FOLDER = 1, IS_USER = 2, IN_CALL = 4 };
    const char *listed = source_named(file, token);
    if (!listed || !map_has(&p->target->sources, listed) ||
        !str_among(token[-1].word.text, "( [ ,") || !str_among(token[1].word.text, ") ] ,"))
        return -1;
    return IN_CALL * (file == p->file && token > p->call && token < p->call + p->call->partner) +
           IS_USER * (str_compare(listed, p->user) == 0) +
           SAME_FOLDER * str_eq(path_dir(p->arena, listed), path_dir(p->arena, source));
}

static void add_source(const MesonPlacement *p, const char *source)
{
    Arena *arena = p->arena;
    Strings paths = build_files_above(p->project, path_dir(arena, source), "meson.build");
    strings_add_once(arena, &paths, p->file->path);
    const BuildFile *home = p->file;
    const MesonToken *neighbour = NULL;
    int best_rank = 0;
    vec_each (path, &paths) {
        BuildFile *file = build_file_read(p->project, *path);
        const MesonTokens *tokens = meson_tokens(file);
        for (const MesonToken *token = tokens->at; token < vec_last(tokens); token++) {
            const int rank = rank_as_neighbour(p, file, token, source);
            if (rank >= best_rank) {
                home = file;
                neighbour = token;
                best_rank = rank;
            }
            if (opens_a_target(token) && token != p->call)
                token += token->partner;
        }
    }
    const char *entry =
        meson_quote(arena, path_relative(arena, source, path_dir(arena, home->path)));
    if (!neighbour) {
        add_to_keyword(p, "sources", entry);
        return;
    }
    add_item(p, home, (MesonValue){neighbour, neighbour}, entry);
    describe(p, entry, "sources");
}

/* Returns the name of the variable that TARGET is assigned to, or NULL. */
static const char *variable_of(Project *project, const MesonTarget *target)
{
    const MesonToken *call = definition_of(project, target);
    return call && meson_is(call - 2, "=") ? call[-3].word.text : NULL;
}

static const char *language_of(const MesonPlacement *p)
{
    const Map *sources = &p->target->sources;
    const char *source = p->user ? p->user : sources->entries.len ? sources->entries.at->key : "";
    const Language language = source_language(source);
    return language == LANGUAGE_C ? "c" : language == LANGUAGE_FORTRAN ? "fortran" : "cpp";
}

/* Returns the Meson expression for a dependency on the library NAME. PATH is its file, or NULL. */
static const char *dependency_on(const MesonPlacement *p, const char *name, const char *path)
{
    Arena *arena = p->arena;
    if (name_matches(name, "cuda cudart* cudadevrt cublas* cufft* curand* cusolver* cusparse* "
                           "npp* nvjpeg* nvrtc* nvJitLink* nvToolsExt"))
        return str_format(arena, "dependency('cuda', modules: [%s])", meson_quote(arena, name));
    if (name_matches(name, "mpi mpi_* mpich*"))
        return str_format(arena, "dependency('mpi', language: '%s')", language_of(p));
    if (str_among(name, "pthread gomp omp"))
        return str_eq(name, "pthread") ? "dependency('threads')" : "dependency('openmp')";
    const char *dirs = "";
    if (path && *path != '/')
        dirs = str_format(arena, ", dirs: meson.project_source_root() / %s",
                          meson_quote(arena, path_dir(arena, path)));
    else if (path && !is_system_path(path))
        dirs = str_format(arena, ", dirs: %s", meson_quote(arena, path_dir(arena, path)));
    return str_format(arena, "meson.get_compiler('%s').find_library(%s%s)", language_of(p),
                      meson_quote(arena, name), dirs);
}

static void link_library(const MesonPlacement *p)
{
    const char *path = project_relative(p->project, p->fix->path);
    const MesonTarget *own = path && *path != '/' ? target_for(p->project, path) : NULL;
    const char *variable = own ? variable_of(p->project, own) : NULL;
    if (variable)
        add_to_keyword(p, "link_with", variable);
    else if (!own && p->fix->name && p->fix->kind == FIX_LINK_LIBRARY)
        add_to_keyword(p, "dependencies", dependency_on(p, p->fix->name, path));
}

static void add_arguments(const MesonPlacement *p, const char *keyword)
{
    Strings quoted = {0};
    vec_each (word, &p->fix->words)
        vec_push(p->arena, &quoted, meson_quote(p->arena, *word));
    add_to_keyword(p, keyword, strings_join(p->arena, &quoted, ", "));
}

static void compile_with(const MesonPlacement *p)
{
    const char *flag = p->fix->words.at[0];
    if (str_starts(flag, "-rdc"))
        add_arguments(p, "cuda_args");
    else if (str_starts(flag, "-I") && p->user)
        add_arguments(p, source_language(p->user) == LANGUAGE_C      ? "c_args"
                         : source_language(p->user) == LANGUAGE_CUDA ? "cuda_args"
                                                                     : "cpp_args");
    if (!str_eq(flag, "-fPIC") || !p->target->is_archive)
        return;
    const MesonValue value = meson_keyword(p->call, "pic");
    if (value.first)
        edit_replace(p->fix, p->file, meson_extent(value), "true");
    else
        add_item(p, p->file, meson_last_item(p->call), "pic: true");
    describe(p, "pic: true", "arguments");
}

static void change_flags(const MesonPlacement *p)
{
    const Strings paths =
        build_files_above(p->project, path_dir(p->arena, p->file->path), "meson.build");
    for (size_t i = 0; i < paths.len && !p->fix->edits.len; i++) {
        BuildFile *file = build_file_read(p->project, paths.at[i]);
        vec_each (token, meson_tokens(file))
            if (token->is_string)
                edit_flags(p->fix, file, token->word.extent);
    }
}

static void place(const MesonPlacement *p)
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
    case FIX_MOVE_LIBRARY:
        link_library(p);
        break;
    case FIX_COMPILE_WITH:
        compile_with(p);
        break;
    case FIX_ADD_LINK_FLAG:
    case FIX_ADD_SEARCH_DIR:
    case FIX_ADD_RUN_PATH:
        add_arguments(p, "link_args");
        break;
    default:
        break;
    }
}

void meson_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    if (fix->kind == FIX_COMPILE_WITH && fix->path)
        user = project_relative(project, fix->path);
    const MesonTarget *target = output ? target_for(project, output) : NULL;
    if (user && !(target && (fix_is_for_link(fix) || map_has(&target->sources, user))) &&
        target_for(project, user))
        target = target_for(project, user);
    const MesonToken *call = target ? definition_of(project, target) : NULL;
    if (call && *target->file != '/')
        place(&(MesonPlacement){project->context->arena, project, fix,
                                user && file_kind(user) == FILE_SOURCE ? user : NULL, target,
                                build_file_read(project, target->file), call});
}
