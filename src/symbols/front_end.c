/*
 * Drives the built-in preprocessor and parser for one compile command. It unwraps MPI wrappers and
 * nvcc (wrappers.c), reads the options (compile_options.c), gets the compiler's macros and
 * directories (compiler_profile.c), and then runs the code in src/source.
 */
#include "symbols/front_end.h"

#include "base/path.h"
#include "source/workers.h"
#include "symbols/compile_options.h"
#include "symbols/compiler_profile.h"
#include "symbols/wrappers.h"

/* The header lookups of one generation, with a reference count. */
typedef struct {
    Arena *arena;
    HeaderCache *cache;
    unsigned long generation;
    unsigned users;
} Lookups;

struct FrontEnd {
    const char *scratch_dir;
    Memo profiles, wrappers;
    HeaderContents *contents;
    Workers *workers;
    pthread_mutex_t lock; /* protects `latest` and the reference counts */
    Lookups *latest;
};

static void release_lookups(Lookups *lookups)
{
    if (lookups && !--lookups->users)
        arena_destroy(lookups->arena);
}

void front_end_forget_lookups(FrontEnd *front_end)
{
    release_lookups(front_end->latest);
    front_end->latest = NULL;
}

static void release_all(void *front_end)
{
    front_end_forget_lookups(front_end);
}

FrontEnd *front_end_create(Arena *arena, const char *scratch_dir)
{
    FrontEnd *front_end = arena_new(arena, FrontEnd);
    *front_end = (FrontEnd){scratch_dir,
                            MEMO_INITIALIZER(arena),
                            MEMO_INITIALIZER(arena),
                            header_contents_create(arena),
                            workers_create(arena),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    arena_defer(arena, release_all, front_end);
    return front_end;
}

const char *front_end_scratch_dir(const FrontEnd *front_end)
{
    return front_end->scratch_dir;
}

static Lookups *take_lookups(FrontEnd *front_end, const FrontEndRequest *request)
{
    Lookups *latest = front_end->latest;
    if (request->shares_lookups && latest && latest->generation >= request->generation) {
        latest->users++;
        return latest;
    }
    Arena *arena = arena_create();
    Lookups *lookups = arena_new(arena, Lookups);
    *lookups =
        (Lookups){arena, header_cache_create(arena, front_end->contents), request->generation, 1};
    if (request->shares_lookups) {
        release_lookups(latest);
        front_end->latest = lookups;
        lookups->users++;
    }
    return lookups;
}

static const char *located(Arena *arena, const Preprocessed *unit, const char *reason,
                           const Token *at)
{
    return at->line ? str_format(arena, "%s, at `%s` in %s:%u", reason, token_text(at),
                                 included_path(arena, &unit->files.at[at->file]), at->line)
                    : reason;
}

static FrontEndResult read_unit(const Worker *worker, const ExecContext *exec,
                                const CompileOptions *options, const FrontEndRequest *request,
                                const Preprocessed *unit)
{
    Arena *arena = exec->arena;
    if (unit->failure)
        return (FrontEndResult){.refusal = located(arena, unit, unit->failure, &unit->failure_at)};
    if (request->preprocessed)
        request->preprocessed(request->data, unit, options->input.dialect);
    const ParsedUnit parsed = request->only_preprocesses
                                  ? (ParsedUnit){0}
                                  : parse_unit(worker->parser, arena, unit, options->input.dialect);
    if (parsed.failure)
        return (FrontEndResult){.refusal =
                                    located(arena, unit, parsed.failure, &parsed.failure_at)};
    Error error;
    if (options->dependencies.path &&
        !dependency_file_write(exec, &options->dependencies, unit, &error))
        return (FrontEndResult){.refusal = "a dependency file that cannot be written"};
    return (FrontEndResult){.stand_in.symbols = parsed.symbols, .mentions_pic = unit->mentions_pic};
}

FrontEndResult front_end_check(FrontEnd *front_end, const ExecContext *exec,
                               const CommandLine *line, const FrontEndRequest *request)
{
    Arena *arena = exec->arena;
    const char *source = line->sources.at[0];
    const bool is_cuda = line->tool == TOOL_NVCC && request->only_preprocesses &&
                         source_language(source) == LANGUAGE_CUDA;
    const Language language = is_cuda ? LANGUAGE_CXX : source_language(source);
    const CommandLine inner =
        is_cuda ? without_nvcc(exec, line) : without_mpi_wrapper(&front_end->wrappers, exec, line);
    line = &inner;
    if (line->sources.len != 1 || line->tool != TOOL_COMPILER || line->action != ACTION_COMPILE ||
        !(str_ends(source, ".c") || (language == LANGUAGE_CXX && request->only_preprocesses)))
        return (FrontEndResult){.refusal = "a language other than C"};
    CompileOptions options = compile_options_read(exec, line);
    if (options.refusal)
        return (FrontEndResult){.refusal = str_format(arena, "the option %s", options.refusal)};
    const CompilerProfile *profile =
        compiler_profile(&front_end->profiles, front_end->scratch_dir, exec, command_driver(line),
                         language, &options.dialect_options);
    if (request->only_preprocesses ? !profile->can_preprocess : profile->refusal != NULL)
        return (FrontEndResult){.refusal = profile->refusal};
    options.input.dialect = &profile->dialect;
    strings_append(arena, &options.input.system_dirs, &profile->system_dirs);
    strings_append(arena, &options.input.system_dirs, &options.late_dirs);
    pthread_mutex_lock(&front_end->lock);
    Lookups *lookups = take_lookups(front_end, request);
    pthread_mutex_unlock(&front_end->lock);
    options.input.headers = lookups->cache;
    const Worker worker = workers_take(front_end->workers);
    const Preprocessed *unit = preprocess(worker.preprocessor, arena, &options.input);
    FrontEndResult result = read_unit(&worker, exec, &options, request, unit);
    result.stand_in.code = profile->code;
    result.is_suspect = result.refusal;
    workers_give_back(front_end->workers, worker, unit);
    pthread_mutex_lock(&front_end->lock);
    release_lookups(lookups);
    pthread_mutex_unlock(&front_end->lock);
    return result;
}
