/* Gives the preprocessor guesses about unknown macros and headers, and summarizes a unit. */
#include "checks/predict/unconfigured/unit_reader.h"

#include "base/path.h"
#include "checks/predict/unconfigured/api_uses.h"
#include "source/cuda_names.h"
#include "source/cxx_symbols.h"
#include "source/header_search.h"
#include "source/lexer.h"
#include "source/workers.h"

#include <malloc.h>

#define THIS_SYSTEM "__linux__ __linux __unix__ __ELF__ __STDC__ HAVE_CONFIG_H"
#define OTHER_SYSTEMS                                                                              \
    "_WIN32 _WIN64 WIN32 __WINDOWS__ _MSC_VER __CYGWIN__ __MINGW32__ __APPLE__ __FreeBSD__ "       \
    "__NetBSD__ __OpenBSD__ __sun _AIX DOXYGEN"
/* A tree may carry replacements for headers in these directories, for use on other systems. */
#define SYSTEM_FOLDERS "sys/* net/* netinet/* arpa/* linux/* asm/*"
/* Toolkit headers are matched by name, since they can share /usr/include with the C library. */
#define TOOLKIT_HEADERS                                                                            \
    "cu*.h cu*.hpp nv*.h nccl*.h npp*.h driver_*.h device_*.h vector_*.h builtin_types.h library_types.h crt/*"

/* We cannot query the compiler for its macros, since configure has not chosen one yet. */
static const char *const predefined[] = {
    [LANGUAGE_C] = "#undef __cplusplus\n#undef c_plusplus\n#undef __CUDACC__\n#undef __NVCC__\n",
    [LANGUAGE_CXX] = "#define __cplusplus CXX_STANDARD\n#undef __CUDACC__\n#undef __NVCC__\n",
    [LANGUAGE_CUDA] =
        "#define __cplusplus CXX_STANDARD\n#define __CUDACC__ 1\n#define __NVCC__ 1\n"};

struct UnitReader {
    const Prediction *prediction;
    ReaderSettings settings;
    const char *release;
    UnconfiguredHooks unknowns;
    Dialect dialects[COUNT_OF(predefined)];
    Arena *cache_arena; /* holds `headers` and `workers`; NULL after unit_reader_finish() */
    HeaderCache *headers;
    Workers *workers;
    pthread_mutex_t lock; /* protects the members below */
    Map toolkit_headers;  /* their paths, by name */
    UnparsedNames unparsed;
};

static Assumption assume(void *data, const char *name)
{
    const ReaderSettings *settings = &((const UnitReader *)data)->settings;
    if (is_cuda_switch_macro(name))
        return settings->has_cuda != is_no_cuda_macro(name) ? ASSUMED_ONE : ASSUMED_UNDEFINED;
    return str_among(name, THIS_SYSTEM) || strings_contain(&settings->defined_macros, name)
               ? ASSUMED_ONE
           : str_eq(name, "__GNUC__")       ? ASSUMED_DEFINED
           : str_among(name, OTHER_SYSTEMS) ? ASSUMED_UNDEFINED
                                            : ASSUMED_UNKNOWN;
}

static const char *toolkit_header(UnitReader *reader, const char *name)
{
    const Toolkit *toolkit = reader->settings.toolkit;
    Arena *arena = reader->prediction->arena;
    if (!toolkit || !name_matches(name, TOOLKIT_HEADERS) ||
        (strchr(name, '/') && !str_starts(name, "crt/")))
        return NULL;
    pthread_mutex_lock(&reader->lock);
    if (!map_has(&reader->toolkit_headers, name)) {
        MapEntry *entry = map_entry(arena, &reader->toolkit_headers, str_copy(arena, name));
        for (size_t i = 0; i < toolkit->include_dirs.len && !entry->value; i++) {
            char *path = path_join(arena, toolkit->include_dirs.at[i], name);
            entry->value = path_is_file(path) ? path : NULL;
        }
    }
    const char *path = map_get(&reader->toolkit_headers, name);
    pthread_mutex_unlock(&reader->lock);
    return path;
}

static HeaderGuess find_header(void *data, const IncludedFile *includer, const char *name,
                               bool is_angled, bool is_macro)
{
    UnitReader *reader = data;
    const HeaderMatch own =
        is_macro || includer->is_system
            ? (HeaderMatch){0}
            : header_search(&reader->prediction->sources->by_name, includer->header->path, name);
    const char *installed =
        own.path && !is_angled ? NULL : toolkit_header(reader, included_header(name, is_macro));
    const bool may_be_system = is_angled &&
                               (!strchr(name, '/') || name_matches(name, SYSTEM_FOLDERS)) &&
                               !str_ends(name, "config.h");
    return installed ? (HeaderGuess){installed, true, true}
                     : (HeaderGuess){own.path, own.is_unique && !may_be_system, false};
}

static void release_caches(void *data)
{
    UnitReader *reader = data;
    if (reader->cache_arena)
        arena_destroy(reader->cache_arena);
    reader->cache_arena = NULL;
}

UnitReader *unit_reader_create(const Prediction *prediction, ReaderSettings settings)
{
    Arena *arena = prediction->arena;
    Arena *caches = arena_create();
    UnitReader *reader = arena_new(arena, UnitReader);
    arena_defer(arena, release_caches, reader);
    const unsigned release = settings.toolkit ? settings.toolkit->release : 0;
    *reader = (UnitReader){prediction,
                           settings,
                           release ? release_name(arena, release) : NULL,
                           {assume, find_header, reader},
                           .cache_arena = caches,
                           .headers = header_cache_create(caches, header_contents_create(caches)),
                           .workers = workers_create(caches),
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    for (Language language = LANGUAGE_C; language <= LANGUAGE_CUDA; language++) {
        const char *text =
            language == LANGUAGE_CUDA && release
                ? str_format(
                      arena,
                      "%s#define __CUDACC_VER_MAJOR__ %u\n#define __CUDACC_VER_MINOR__ %u\n#include <cuda_runtime.h>\n",
                      predefined[language], release / 1000, release % 1000 / 10)
                : predefined[language];
        reader->dialects[language] = (Dialect){
            FAMILY_GCC,
            .standard = STANDARD_C11,
            .is_cxx = language != LANGUAGE_C,
            .lexer_mode = LEX_CXX,
            .predefined = source_file_read(arena, text, strlen(text), LEX_CXX, true),
            .builtin_macros = strings_of(arena, "__FILE__", "__LINE__", "__COUNTER__", "_Pragma")};
    }
    return reader;
}

static NameUse use_at(const UnitReader *reader, Arena *scratch, const Source *source,
                      const Preprocessed *unit, Token place)
{
    const Source *header =
        place.file ? map_get(&reader->prediction->sources->by_path,
                             path_normalize(scratch, unit->files.at[place.file].header->path))
                   : NULL;
    return (NameUse){.source = header ? header : source,
                     place.line,
                     .conditions = place.flags & TOKEN_CONDITIONS};
}

static bool has_toolkit_header(const Preprocessed *unit)
{
    vec_each (file, &unit->files)
        if (file->is_system && *file->header->path)
            return true;
    return false;
}

static void add_words(Arena *arena, UnparsedNames *unparsed, const UnreadWords *words)
{
    vec_each (name, &words->names)
        map_add(arena, &unparsed->unread_names, atom_text(*name));
    vec_each (piece, &words->pieces)
        map_add(arena, &unparsed->unread_pieces, atom_text(*piece));
}

static void add_unparsed_names(UnitReader *reader, const Preprocessed *unit,
                               const TextSymbols *symbols, UnitSummary *summary)
{
    Arena *arena = reader->prediction->arena;
    Map *outside = &reader->unparsed.outside_headers;
    pthread_mutex_lock(&reader->lock);
    add_words(arena, &reader->unparsed, &unit->unread);
    add_words(arena, &reader->unparsed, &symbols->unread);
    for (size_t i = 0; i < unit->missing_quoted_headers.len + unit->missing_angled_headers.len;
         i++) {
        const bool is_lost = i < unit->missing_quoted_headers.len;
        const char *name = path_base(
            is_lost ? unit->missing_quoted_headers.at[i]
                    : unit->missing_angled_headers.at[i - unit->missing_quoted_headers.len]);
        summary->has_lost_include |= is_lost && !str_ends(name, "config.h");
        if (!map_has(outside, name) && !str_ends(name, "config.h"))
            map_add(arena, outside, str_copy(arena, name));
    }
    pthread_mutex_unlock(&reader->lock);
}

/* A reference under an unknown #if is kept only if the condition is about CUDA, for a warning. */
static bool counts(const TextReference *reference)
{
    const unsigned conditions = reference->place.flags & TOKEN_CONDITIONS;
    return !(conditions & TOKEN_IS_UNCERTAIN) ||
           conditions == (TOKEN_UNDER_CUDA | TOKEN_IN_UNKNOWN_BRANCH);
}

static void summarize_unit(UnitReader *reader, Arena *scratch, const Worker *worker,
                           const UnitInput *input, const Preprocessed *unit, UnitSummary *summary)
{
    Arena *arena = reader->prediction->arena;
    const Source *source = map_get(&reader->prediction->sources->by_path, input->source);
    const TextSymbols symbols = input->dialect->is_cxx
                                    ? cxx_symbols(scratch, unit)
                                    : parse_text(worker->parser, scratch, unit, input->dialect);
    const ApiUses refused =
        has_toolkit_header(unit) ? api_uses_refused(scratch, unit, reader->release) : (ApiUses){0};
    size_t count = 0;
    vec_each (reference, &symbols.references)
        count += counts(reference);
    vec_reserve(arena, &summary->references, count);
    vec_each (reference, &symbols.references) {
        if (!counts(reference))
            continue;
        NameUse use = use_at(reader, scratch, source, unit, reference->place);
        use.name = atom_text(reference->name);
        use.is_declared = reference->is_declared;
        use.form = reference->form;
        vec_push(arena, &summary->references, use);
    }
    vec_reserve(arena, &summary->definitions, symbols.definitions.len);
    vec_each (definition, &symbols.definitions)
        vec_push(arena, &summary->definitions, *definition);
    vec_each (use, &refused) {
        vec_push(arena, &summary->api_faults, use_at(reader, scratch, source, unit, use->place));
        vec_last(&summary->api_faults)->name = str_copy(arena, use->name);
    }
    add_unparsed_names(reader, unit, &symbols, summary);
}

/* If a unit cannot be preprocessed, assumes that it defines everything in its outline. */
static void use_outline_definitions(const UnitReader *reader, const Source *source,
                                    const char *failure, UnitSummary *summary)
{
    summary->failure = failure;
    vec_each (entry, &source->outline.entries)
        if (entry->kind == ENTRY_DEFINITION)
            vec_push(reader->prediction->arena, &summary->definitions,
                     (TextDefinition){entry->name.atom, FORM_UNKNOWN});
}

void unit_reader_read(UnitReader *reader, const Source *source, const Strings *dirs,
                      const char *definitions, UnitSummary *summary)
{
    const Language language = source_language(source->path);
    if (source->failure || !is_c_family(source->path) || language < LANGUAGE_C ||
        language > LANGUAGE_CUDA)
        return;
    Arena *scratch = arena_create();
    const Worker worker = workers_take(reader->workers);
    const UnitInput input = {&reader->dialects[language],
                             reader->headers,
                             "/",
                             source->path,
                             .dirs = *dirs,
                             .definitions = definitions,
                             .unconfigured = &reader->unknowns};
    const Preprocessed *unit = preprocess(worker.preprocessor, scratch, &input);
    if (unit->failure)
        use_outline_definitions(reader, source, unit->failure, summary);
    else
        summarize_unit(reader, scratch, &worker, &input, unit, summary);
    workers_give_back(reader->workers, worker, unit);
    arena_destroy(scratch);
}

const UnparsedNames *unit_reader_finish(UnitReader *reader)
{
    release_caches(reader);
    malloc_trim(0); /* memory freed by the worker threads would not be reused */
    return &reader->unparsed;
}
