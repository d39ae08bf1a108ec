/*
 * The preprocessor takes a UnitInput, which describes one compile, and returns the tokens that gcc
 * -E or clang -E would print. It has no diagnostics: anything that a compiler would reject, or
 * might read differently, stops it with a reason, and the caller runs the compiler instead.
 *
 * 1. header_cache.c finds each file, and source_file.c tokenizes it and divides it into directives
 *    and runs of text. That is done once for all units and threads, so a #define costs one store
 *    and a skipped branch costs one jump.
 * 2. directives.c walks the parts of the open files and executes the directives, with include.c,
 *    condition.c and pragmas.c.
 * 3. expand.c expands the macros in the text, with substitute.c and builtin_macros.c, and appends
 *    the tokens to the result.
 * 4. chunk_cache.c records the effect of each stretch of a header, so that later units can replay
 *    it and skip steps 2 and 3.
 *
 * This file reads the predefined macros, the -D and -U options, the -include files and the source,
 * in that order. unconfigured.c describes a second mode, for a tree that has not been configured.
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
