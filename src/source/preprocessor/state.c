/* The operations on the preprocessor's state that all its other files use. */
#include "source/preprocessor/state.h"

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
    if (!pp->input->unconfigured)
        preprocessor_stop(pp, at, reason);
}

bool preprocessor_count(Preprocessor *pp, size_t count)
{
    pp->result.work += count;
    if (pp->result.work > TOKEN_LIMIT &&
        (!pp->dialect->is_cxx || pp->input->unconfigured || pp->result.work > CXX_TOKEN_LIMIT))
        preprocessor_stop(pp, NULL, "more tokens than the limit");
    return !pp->has_stopped;
}

static void *grow_table(const Preprocessor *pp, const void *items, size_t count, size_t item_size)
{
    void *grown = arena_alloc(pp->persistent, pp->atom_capacity, item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void preprocessor_grow_tables(Preprocessor *pp)
{
    const size_t count = atom_count(), old = pp->atom_capacity;
    if (count <= old)
        return;
    pp->atom_capacity = 2 * count;
    pp->macros = grow_table(pp, pp->macros, old, sizeof *pp->macros);
    pp->is_expanding = grow_table(pp, pp->is_expanding, old, sizeof *pp->is_expanding);
    pp->macro_info = grow_table(pp, pp->macro_info, old, sizeof *pp->macro_info);
    pp->marks = grow_table(pp, pp->marks, old, sizeof *pp->marks);
}

void preprocessor_record_lookup(Preprocessor *pp, Atom name, bool is_tested)
{
    const MacroState state = macro_state(pp, name);
    const bool is_plain = !state.macro && !is_tested;
    /*
     * A name is logged once for each recording. An even mark means that the log only has it as a
     * plain name, so a later #if that tests the name must log it again.
     */
    const uint32_t mark = 2 * pp->recording_number + !is_plain;
    if (pp->marks[name] >= mark)
        return;
    pp->marks[name] = mark;
    pp->recording.is_on &= !(state.macro && state.macro->is_transient);
    vec_push(pp->persistent, &pp->lookups, (MacroLookup){state, is_plain});
}

void preprocessor_define(Preprocessor *pp, Atom name, const Macro *macro)
{
    if (!pp->macros[name])
        vec_push(pp->persistent, &pp->defined, name);
    if (pp->recording.is_on) {
        pp->marks[name] = 2 * pp->recording_number + 1;
        vec_push(pp->persistent, &pp->changed, name);
    }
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
    preprocessor_grow_tables(pp);
    return token;
}

Token preprocessor_string_token(Preprocessor *pp, const Token *site, const char *contents)
{
    Arena *arena = pp->arena;
    const char *text =
        str_format(arena, "\"%s\"",
                   str_replace(arena, str_replace(arena, contents, "\\", "\\\\"), "\"", "\\\""));
    return preprocessor_make_token(pp, site, TOKEN_STRING, text, strlen(text));
}

Token preprocessor_path_token(Preprocessor *pp, const Token *site, const char *path)
{
    const char *mapped = path;
    vec_each (map, &pp->input->prefix_maps) {
        const char *equals = strchr(*map, '=');
        if (strncmp(path, *map, (size_t)(equals - *map)) == 0)
            mapped = str_format(pp->arena, "%s%s", equals + 1, path + (equals - *map));
    }
    return preprocessor_string_token(pp, site, mapped);
}

Atom preprocessor_file_name(Preprocessor *pp)
{
    OpenFile *open = pp->current;
    if (!open->name)
        open->name =
            preprocessor_path_token(pp, &(Token){0},
                                    included_path(pp->arena, &pp->result.files.at[open->number]))
                .atom;
    return open->name;
}
