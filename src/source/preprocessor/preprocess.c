/*
 * Files come already tokenized and divided into parts (source_file.h), so a #define is one store
 * and a skipped branch is one jump. directives.c walks the parts, and expand.c turns the text
 * between them into the result. There are no diagnostics: whatever a compiler would refuse, or
 * might read in another way, ends the work with a reason.
 */
#include "source/preprocessor/state.h"

#include "base/path.h"

Preprocessor *preprocessor_create(Arena *arena)
{
    Preprocessor *pp = arena_new(arena, Preprocessor);
    pp->lasting = pp->expansions.arena = arena;
    return pp;
}

void preprocessor_stop(Preprocessor *pp, const Token *at, const char *reason)
{
    if (!pp->result.failure) {
        pp->result.failure = reason;
        pp->result.failure_at = at ? *at : (Token){0};
    }
    pp->has_stopped = true;
    pp->recording.is_on = false;
}

void preprocessor_fail(Preprocessor *pp, const Token *at, const char *reason)
{
    if (!pp->input->unknowns)
        preprocessor_stop(pp, at, reason);
}

bool preprocessor_count(Preprocessor *pp, size_t count)
{
    pp->result.work += count;
    if (pp->result.work > TOKEN_LIMIT &&
        (!pp->dialect->is_cxx || pp->input->unknowns || pp->result.work > CXX_TOKEN_LIMIT))
        preprocessor_stop(pp, NULL, "more tokens than the limit");
    return !pp->has_stopped;
}

static void *with_more_room(const Preprocessor *pp, const void *items, size_t count,
                            size_t item_size)
{
    void *grown = arena_alloc(pp->lasting, pp->atom_room, item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void preprocessor_make_room(Preprocessor *pp)
{
    const size_t count = atom_count(), old = pp->atom_room;
    if (count <= old)
        return;
    pp->atom_room = 2 * count;
    pp->macros = with_more_room(pp, pp->macros, old, sizeof *pp->macros);
    pp->is_expanding = with_more_room(pp, pp->is_expanding, old, sizeof *pp->is_expanding);
    pp->knowledge = with_more_room(pp, pp->knowledge, old, sizeof *pp->knowledge);
    pp->marks = with_more_room(pp, pp->marks, old, sizeof *pp->marks);
}

void preprocessor_define(Preprocessor *pp, Atom name, const Macro *macro)
{
    if (!pp->macros[name])
        vec_push(pp->lasting, &pp->defined, name);
    if (pp->recording.is_on)
        passage_note_change(pp, name);
    pp->macros[name] = macro;
}

Token preprocessor_make_token(Preprocessor *pp, const Token *site, TokenKind kind, const char *text,
                              size_t length)
{
    const Token token = {atom_intern(text, length), site->line, site->file, (uint8_t)kind,
                         site->flags & (TOKEN_AFTER_SPACE | TOKEN_CONDITIONS)};
    if (!token.atom)
        preprocessor_stop(pp, site, "more distinct tokens than the limit");
    preprocessor_count(pp, length / sizeof token);
    preprocessor_make_room(pp);
    return token;
}

const char *included_path(Arena *arena, const IncludedFile *file)
{
    return *file->name == '/' || !*file->dir
               ? file->name
               : str_format(arena, "%s%s%s", file->dir, str_ends(file->dir, "/") ? "" : "/",
                            file->name);
}

static void start_unit(Preprocessor *pp, Arena *arena, const UnitInput *input)
{
    vec_each (name, &pp->defined) {
        pp->macros[*name] = NULL;
        pp->knowledge[*name].is_mentioned = false;
    }
    vec_each (frame, &pp->frames)
        pp->is_expanding[frame->macro] = false;
    pp->conditionals.len = pp->macro_words.len = pp->defined.len = pp->frames.len = pp->stack.len =
        0;
    pp->result = (Preprocessed){.tokens = {pp->result.tokens.at, 0, pp->result.tokens.cap}};
    const size_t kept = offsetof(Preprocessor, arena);
    memset((char *)pp + kept, 0, sizeof *pp - kept);
    pp->arena = arena;
    pp->input = input;
    pp->dialect = input->dialect;
    vec_push(arena, &pp->result.files, (IncludedFile){.dir = "", .name = input->source});
    preprocessor_make_room(pp);
}

static void read_definitions(Preprocessor *pp, const SourceFile *file)
{
    Header *header = arena_new(pp->arena, Header);
    *header = (Header){"", .file = file};
    include_enter(pp, (IncludedFile){header, "", "<command line>", .is_system = true}, NO_NEXT_DIR);
    expand_file(pp);
}

static void read_source(Preprocessor *pp)
{
    const UnitInput *input = pp->input;
    Header *header = arena_new(pp->arena, Header);
    *header = header_read_once(pp->arena, path_join(pp->arena, input->dir, input->source),
                               pp->dialect->lexer_mode);
    if (!header->file)
        preprocessor_stop(pp, NULL, "a file that cannot be read, or is too large");
    header->folder = header_cache_folder(input->headers, pp->search.working_dir,
                                         path_dir(pp->arena, input->source));
    include_enter(pp, (IncludedFile){header, "", .name = input->source}, NO_NEXT_DIR);
    pp->result.files.at->header = header;
    expand_file(pp);
}

const Preprocessed *preprocess(Preprocessor *pp, Arena *arena, const UnitInput *input)
{
    start_unit(pp, arena, input);
    include_set_search_path(pp);
    read_definitions(pp, input->dialect->predefined);
    read_definitions(pp, header_cache_text(input->headers, input->definitions,
                                           strlen(input->definitions), input->dialect->lexer_mode));
    pp->result.mentions_pic = false;
    builtin_macros_define(pp);
    vec_each (name, &input->forced_includes) {
        include_forced(pp, *name);
        expand_file(pp);
    }
    read_source(pp);
    pp->result.shared_arena = header_cache_passages(input->headers)->arena;
    vec_push(pp->lasting, &pp->result.tokens, (Token){0});
    pp->result.tokens.len--;
    return &pp->result;
}
