/*
 * Files come already tokenized and divided into parts (source_file.h), so a #define is one store
 * and a skipped branch is one jump. directives.c walks the parts, and expand.c turns the text
 * between them into the result. There are no diagnostics: whatever a compiler would refuse, or
 * might read in another way, ends the work with a reason.
 */
#include "source/preprocessor/preprocess.h"

#include "base/path.h"
#include "source/preprocessor/internal.h"

Preprocessor *preprocessor_create(Arena *arena)
{
    Preprocessor *pp = arena_new(arena, Preprocessor);
    pp->persistent = pp->expansions.arena = arena;
    return pp;
}

static void start_unit(Preprocessor *pp, Arena *arena, const UnitInput *input)
{
    vec_each (name, &pp->defined) {
        pp->macros[*name] = NULL;
        pp->macro_info[*name].has_directive = false;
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
    preprocessor_grow_tables(pp);
}

static void define_builtin_macros(Preprocessor *pp)
{
    vec_each (name, &pp->dialect->builtin_macros) {
        const Macro *macro = macro_builtin(*name);
        const Atom atom = macro ? atom_of(*name) : ATOM_NONE;
        preprocessor_grow_tables(pp);
        if (atom && !pp->macros[atom])
            preprocessor_define(pp, atom, macro);
    }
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
    define_builtin_macros(pp);
    vec_each (name, &input->forced_includes) {
        include_forced(pp, *name);
        expand_file(pp);
    }
    read_source(pp);
    pp->result.shared_arena = header_cache_chunks(input->headers)->arena;
    vec_push(pp->persistent, &pp->result.tokens, (Token){0});
    pp->result.tokens.len--;
    return &pp->result;
}
