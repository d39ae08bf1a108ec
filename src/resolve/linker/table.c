/*
 * GNU ld and gold scan the inputs once, so an archive or an --as-needed library satisfies only the
 * references seen before it. lld and mold record each archive member as lazy, so a later reference
 * extracts it too. Only GNU ld also loads the libraries that other libraries need.
 */
#include "resolve/linker/table.h"

#include "base/path.h"

typedef enum { RANK_NONE, RANK_SHARED, RANK_WEAK, RANK_COMMON, RANK_STRONG } Rank;

static NameState *state_at(const SymbolTable *table, uint32_t number)
{
    NameState *state = &table->linker->states.at[number];
    if (state->link != table->linker->link_count)
        *state = (NameState){.link = table->linker->link_count};
    return state;
}

NameState *table_state(const SymbolTable *table, const LinkFile *file, const Symbol *symbol)
{
    NameState *state = state_at(table, file->name_numbers[symbol - file->binary->symbols.at]);
    return state->wrap_target && !symbol->is_defined ? state_at(table, state->wrap_target - 1)
                                                     : state;
}

const char *link_file_soname(const LinkFile *library)
{
    return library->binary->soname ? library->binary->soname : path_base(library->path);
}

static Rank rank_of(const LinkFile *file, const Symbol *symbol)
{
    if (!symbol)
        return RANK_NONE;
    if (is_shared_library(file))
        return RANK_SHARED;
    return symbol->is_common                 ? RANK_COMMON
           : symbol->binding == BINDING_WEAK ? RANK_WEAK
                                             : RANK_STRONG;
}

/* Returns whether SYMBOL replaces the definition so far. No library can define a hidden name. */
static bool would_win(const NameState *state, const LinkFile *file, const Symbol *symbol)
{
    return rank_of(file, symbol) > rank_of(state->definer, state->definition) &&
           !(is_shared_library(file) && (state->is_hidden || symbol->is_old_version));
}

static void define(const LoadedFile *loaded, const Symbol *symbol, NameState *state)
{
    LinkFile *file = loaded->file;
    if (symbol->is_old_version) {
        state->has_old_version = true;
    } else if (state->lazy_member && is_shared_library(file) && !state->referrer) {
        return; /* the lazy member came first, and so takes precedence */
    } else if (would_win(state, file, symbol)) {
        state->definition = symbol;
        state->definer = file;
        state->archive = loaded->archive;
        state->lazy_member = NULL;
        state->is_indirect = loaded->is_indirect;
    }
}

static void refer(LinkFile *file, const Symbol *symbol, NameState *state)
{
    /*
     * A library's versioned reference was bound when the library was linked, and pulls nothing in.
     */
    if (symbol->binding == BINDING_WEAK || (is_shared_library(file) && symbol->version))
        return;
    state->referrer = state->referrer ? state->referrer : file;
    state->object_needs |= !is_shared_library(file);
    state->library_needs |= is_shared_library(file);
}

static void load_symbols(SymbolTable *table, const LoadedFile *loaded)
{
    LinkFile *file = loaded->file;
    vec_each (symbol, &file->binary->symbols) {
        if (symbol->binding == BINDING_LOCAL)
            continue;
        NameState *state = table_state(table, file, symbol);
        if (symbol->visibility == VISIBILITY_HIDDEN && !is_shared_library(file)) {
            state->is_hidden = true;
            if (!is_defined_by_object(state))
                state->definition = NULL;
        }
        if (symbol->is_defined)
            define(loaded, symbol, state);
        else
            refer(file, symbol, state);
    }
}

/* Returns false if the file is an archive member that is loaded already. */
static bool load_one(SymbolTable *table, LoadedFile loaded)
{
    const LinkFile *file = loaded.file;
    if (loaded.archive && !map_add(table->arena, &table->extracted, file->path))
        return false;
    vec_push(table->arena, &table->loaded, loaded);
    load_symbols(table, &loaded);
    return true;
}

/* A file, and the index of its next symbol to be checked for a lazy member. */
typedef struct {
    const LinkFile *file;
    size_t next;
} SymbolCursor;

/* Loads a file, and then the lazy members that it refers to, depth first as lld does. */
static void load(SymbolTable *table, LoadedFile loaded)
{
    if (!load_one(table, loaded) || table_is_order_sensitive(table))
        return;
    VEC(SymbolCursor) stack = {0};
    vec_push(table->arena, &stack, (SymbolCursor){loaded.file, 0});
    while (stack.len) {
        SymbolCursor *top = vec_last(&stack);
        const LinkFile *file = top->file;
        if (top->next == file->binary->symbols.len) {
            stack.len--;
            continue;
        }
        const Symbol *symbol = &file->binary->symbols.at[top->next++];
        const NameState *state =
            symbol_is_strong_reference(symbol) ? table_state(table, file, symbol) : NULL;
        if (!state || !state->lazy_member || !state->referrer || state->definition)
            continue;
        const LoadedFile member = {state->lazy_member, .archive = state->archive};
        if (load_one(table, member))
            vec_push(table->arena, &stack, (SymbolCursor){member.file, 0});
    }
}

/*
 * Returns the file whose reference extracts MEMBER, or NULL. GNU ld also extracts a member that
 * initializes a common symbol, as Fortran's BLOCK DATA does.
 */
static LinkFile *member_requester(const SymbolTable *table, const LinkFile *member)
{
    vec_each (symbol, &member->binary->symbols) {
        if (!symbol_is_extern_definition(symbol) || symbol->is_old_version)
            continue;
        const NameState *state = table_state(table, member, symbol);
        if (state->definition ? table->job->kind == LINKER_BFD && state->definition->is_common &&
                                    rank_of(member, symbol) == RANK_STRONG && !symbol->is_function
                              : state->referrer != NULL)
            return state->definition ? state->definer : state->referrer;
    }
    return NULL;
}

static void remember_member(const SymbolTable *table, const LinkFile *archive, LinkFile *member)
{
    vec_each (symbol, &member->binary->symbols) {
        NameState *state =
            symbol_is_extern_definition(symbol) ? table_state(table, member, symbol) : NULL;
        if (state && !state->definition && !state->lazy_member) {
            state->lazy_member = member;
            state->archive = archive;
        }
    }
}

static void load_archive(SymbolTable *table, const LinkInput *input)
{
    size_t before;
    do {
        before = table->loaded.len;
        vec_each (each, &input->file->members) {
            LinkFile *member = *each;
            if (map_has(&table->extracted, member->path))
                continue;
            LinkFile *requester =
                input->state.is_whole_archive ? NULL : member_requester(table, member);
            if (input->state.is_whole_archive || requester)
                load(table, (LoadedFile){member, input->file, false, input, requester});
            else if (!table_is_order_sensitive(table))
                remember_member(table, input->file, member);
        }
    } while (table_is_order_sensitive(table) && table->loaded.len > before);
}

/*
 * Returns the file whose reference keeps the --as-needed LIBRARY, or NULL. A reference from another
 * library does not count if LIBRARY is already in a loaded library's DT_NEEDED.
 */
static LinkFile *library_requester(const SymbolTable *table, const LinkFile *library)
{
    const bool is_named = map_has(&table->needed_sonames, link_file_soname(library));
    vec_each (symbol, &library->binary->symbols) {
        const NameState *state =
            symbol_is_extern_definition(symbol) ? table_state(table, library, symbol) : NULL;
        if (state && (state->object_needs || (state->library_needs && !is_named)) &&
            would_win(state, library, symbol))
            return state->referrer;
    }
    return NULL;
}

static void load_library(SymbolTable *table, LoadedFile loaded)
{
    map_put(table->arena, &table->sonames, link_file_soname(loaded.file), loaded.file);
    vec_each (soname, &loaded.file->binary->needed)
        map_add(table->arena, &table->needed_sonames, *soname);
    load(table, loaded);
}

static void load_input(SymbolTable *table, const LinkInput *input, bool is_repeat)
{
    LinkFile *file = input->file;
    if (!file->binary)
        return;
    if (file->binary->kind == BINARY_ARCHIVE) {
        load_archive(table, input);
    } else if (!is_shared_library(file)) {
        if (!is_repeat)
            load(table, (LoadedFile){file, .input = input});
    } else if (!map_has(&table->sonames, link_file_soname(file))) {
        const bool is_optional = input->state.is_as_needed && table_is_order_sensitive(table);
        LinkFile *requester = is_optional ? library_requester(table, file) : NULL;
        if (!is_optional || requester)
            load_library(table, (LoadedFile){file, .input = input, requester});
    }
}

static void load_inputs(SymbolTable *table)
{
    const LinkInput *inputs = table->job->inputs.at;
    for (size_t start = 0, end; start < table->job->inputs.len; start = end) {
        const unsigned group = inputs[start].group;
        for (end = start + 1; group && end < table->job->inputs.len && inputs[end].group == group;)
            end++;
        size_t before, turns = 0;
        do {
            before = table->loaded.len;
            for (size_t i = start; i < end; i++)
                load_input(table, &inputs[i], turns > 0);
            turns++;
        } while (group && table_is_order_sensitive(table) && table->loaded.len > before);
    }
}

static LinkFile *find_needed(const SymbolTable *table, const LinkFile *user, const char *soname)
{
    vec_each (input, &table->job->inputs)
        if (input->file->binary && is_shared_library(input->file) &&
            str_eq(link_file_soname(input->file), soname))
            return input->file;
    return linker_find_needed(table->linker, table->arena, table->job, user, soname).file;
}

static void load_needed_by(SymbolTable *table, const LinkFile *user)
{
    vec_each (soname, &user->binary->needed) {
        if (map_has(&table->sonames, *soname))
            continue;
        LinkFile *file = find_needed(table, user, *soname);
        if (!file || !file->binary)
            continue;
        linker_number_names(table->linker);
        load_library(table, (LoadedFile){file, .is_indirect = true});
        map_put(table->arena, &table->sonames, *soname, file);
    }
}

static void load_options(SymbolTable *table)
{
    const LinkFile *wrapped = table->job->wrapped_symbols;
    for (size_t i = 0; i < wrapped->binary->symbols.len; i += 3) {
        const uint32_t *numbers = wrapped->name_numbers + i;
        state_at(table, numbers[0])->wrap_target = numbers[1] + 1;
        state_at(table, numbers[2])->wrap_target = numbers[0] + 1;
    }
    LinkFile *options = table->job->option_symbols;
    vec_each (symbol, &options->binary->symbols)
        if (!symbol->is_defined)
            table_state(table, options, symbol)->referrer = options;
}

/* Applies --defsym, which overrides a definition in an object. */
static void define_options(const SymbolTable *table)
{
    LinkFile *options = table->job->option_symbols;
    vec_each (symbol, &options->binary->symbols) {
        NameState *state = table_state(table, options, symbol);
        if (symbol->is_defined)
            *state = (NameState){state->link, state->wrap_target, symbol, .definer = options};
    }
}

void table_load(SymbolTable *table)
{
    linker_number_names(table->linker);
    table->linker->link_count++;
    load_options(table);
    define_options(table);
    load_inputs(table);
    const bool follows_needed =
        table->job->kind == LINKER_BFD && !table->job->allows_shlib_undefined;
    for (size_t i = 0; follows_needed && i < table->loaded.len; i++)
        load_needed_by(table, table->loaded.at[i].file);
    define_options(table);
}
