/*
 * The walk starts in the unit's external definitions, and goes through each macro, inline function
 * and static function that they use. What is left at the ends is a need.
 */
#include "source/symbols.h"

#include "source/expansion.h"
#include "source/macros.h"

/* A function or macro whose uses are still to be followed. */
typedef struct {
    Source *source;
    const Entity *carrier; /* NULL for what is outside of them all */
    Truth truth;
    bool is_cuda;
} Reached;

typedef struct {
    Arena *arena, *scratch;
    View view;
    TextSymbols symbols;
    VEC(Reached) pending;
} SymbolWalk;

/* What the unit makes of a name. */
typedef struct {
    Truth is_provided; /* by a macro, a static or a definition: the linker is not asked */
    bool is_declared;
} Binding;

static Identifier *identifier_of_use(SymbolWalk *walk, Use *use)
{
    if (!use->identifier)
        use->identifier = sources_identifier(walk->view.sources, use->name);
    return view_identifier(&walk->view, use->identifier);
}

/* `#define open_file PREFIX(open_file)` changes a symbol's name, and leaves it a symbol. */
static bool is_renaming(const Entity *entity, const Identifier *identifier)
{
    if (entity->kind != ENTITY_MACRO || entity->is_function ||
        !(identifier->is_declared || identifier->is_defined))
        return false;
    return memchr(entity->spelling.text, '(', entity->spelling.length) != NULL;
}

/* Then its definition is renamed with it, and the name as it is written serves for both. */
static bool renames_definition_too(const Entity *macro, const Identifier *identifier)
{
    Lexer lexer = lexer_of_directive(&macro->spelling);
    lexer_next(&lexer);
    const Token open = lexer_next(&lexer), stem = lexer_next(&lexer);
    const size_t length = strlen(identifier->name);
    return identifier->is_defined && token_mark(&open) == '(' && stem.length <= length &&
           token_is(&stem, identifier->name + length - stem.length);
}

static Binding bind(SymbolWalk *walk, Identifier *identifier, const Reached *from, bool is_call)
{
    View *view = &walk->view;
    Binding binding = {0};
    view_each_meaning (meaning, view, identifier) {
        const Entity *entity = meaning->entity;
        if (entity->kind == ENTITY_UNDEF ||
            (entity->kind == ENTITY_MACRO && entity->is_function && !is_call))
            continue;
        Truth truth = view_has(view, meaning);
        if (entity->kind == ENTITY_DECLARATION) {
            binding.is_declared |= truth != TRUTH_NO;
            if (truth && entity->is_member && !binding.is_provided) /* if it is of that class */
                binding.is_provided = TRUTH_MAYBE;
            continue;
        }
        /* An include that we could not follow may lead to any header that is in use. */
        if (!view_sees(view, meaning->source) && meaning->source->is_header &&
            (view->has_computed_include || meaning->source->includers.len) && !binding.is_provided)
            binding.is_provided = TRUTH_MAYBE;
        if (!truth)
            continue;
        if (entity->first_use < entity->end_of_uses)
            vec_push(walk->scratch, &walk->pending,
                     (Reached){meaning->source, entity, truth_and(truth, from->truth),
                               from->is_cuda || entity->guard == GUARD_CUDA});
        if (is_renaming(entity, identifier))
            truth = renames_definition_too(entity, identifier) ? TRUTH_NO : TRUTH_MAYBE;
        else if (!identifier->is_declared && !identifier->is_defined)
            truth = TRUTH_YES; /* the unit compiles, so one of its alternatives is taken */
        if (truth > binding.is_provided)
            binding.is_provided = truth;
    }
    return binding;
}

static void reach_name(SymbolWalk *walk, Identifier *identifier, const Reached *from,
                       const Use *use, bool is_call)
{
    if (identifier->followed >= from->truth) {
        if (identifier->need)
            walk->symbols.needs.at[identifier->need - 1].is_cuda |= from->is_cuda;
        return;
    }
    const Binding binding = bind(walk, identifier, from, is_call);
    /* A bare word that nothing declares is a local variable, or a system header's. */
    if (!is_call && !binding.is_declared && !binding.is_provided)
        return;
    identifier->followed = from->truth;
    if (binding.is_provided == TRUTH_YES || (!is_call && !binding.is_declared))
        return;
    if (!identifier->need) {
        vec_push(walk->scratch, &walk->symbols.needs, (TextNeed){0});
        identifier->need = (unsigned)walk->symbols.needs.len;
    }
    walk->symbols.needs.at[identifier->need - 1] =
        (TextNeed){identifier->name,
                   identifier,
                   from->source,
                   use,
                   truth_and(from->truth, TRUTH_YES - binding.is_provided),
                   from->is_cuda,
                   binding.is_declared,
                   symbol_form(&walk->view, identifier)};
}

/* Whether the arguments of CALL are compiled. Those of assert() and of debugging macros may not be.
 */
static Truth passes_arguments(SymbolWalk *walk, Use *call)
{
    Identifier *identifier = identifier_of_use(walk, call);
    if (!identifier->is_macro)
        return identifier->is_declared || identifier->is_defined || !strstr(call->name, "assert")
                   ? TRUTH_YES
                   : TRUTH_MAYBE;
    if (!identifier->passes_arguments)
        identifier->passes_arguments = macro_keeps_arguments(identifier) ? TRUTH_YES : TRUTH_MAYBE;
    return identifier->passes_arguments;
}

/* As in PREFIX(open)(path): what the macro makes is a function, even if no file spells it out. */
static bool is_called_in_turn(const Use *use)
{
    const char *close = strchr(use->after, ')');
    return close && !memchr(use->after + 1, '(', (size_t)(close - use->after)) &&
           close[1 + strspn(close + 1, " \t\r\n")] == '(';
}

static void reach_pasted_names(SymbolWalk *walk, const Reached *from, Use *use)
{
    Sources *sources = walk->view.sources;
    const bool is_call = is_called_in_turn(use);
    if (!use->pasted) {
        use->pasted = arena_new(sources->arena, Strings);
        const Strings pasted = expand_pastes(walk->scratch, &walk->view, use);
        vec_each (name, &pasted) {
            const Identifier *identifier =
                is_call ? sources_identifier(sources, str_copy(sources->arena, *name))
                        : map_get(&sources->identifiers, *name);
            if (identifier)
                vec_push(sources->arena, use->pasted, identifier->name);
        }
    }
    vec_each (name, use->pasted)
        reach_name(walk, view_identifier(&walk->view, sources_identifier(sources, *name)), from,
                   use, is_call);
}

/*
 * Whether "x.f()" or "y::f()" calls an f of the tree's. The types are not known, so a class must
 * at least be mentioned.
 */
static Truth calls_own_function(SymbolWalk *walk, const Source *source, const Use *use)
{
    const char *word = use->after - strlen(use->name);
    Truth truth = TRUTH_NO;
    if (use->scoping == USE_MEMBER && use->identifier->is_tried_as_member)
        return TRUTH_NO;
    use->identifier->is_tried_as_member |= use->scoping == USE_MEMBER;
    view_each_meaning (meaning, &walk->view, use->identifier) {
        const Entity *entity = meaning->entity;
        if (!entity->scope || !entity->is_function || !view_has(&walk->view, meaning))
            continue;
        const size_t length = strlen(entity->scope) + strlen("::");
        if (use->scoping == USE_QUALIFIED && (size_t)(word - source->text) >= length &&
            str_starts(word - length, entity->scope))
            return TRUTH_YES;
        if (use->scoping == USE_MEMBER && entity->is_member && !truth &&
            strstr(source->text, entity->scope))
            truth = TRUTH_MAYBE;
    }
    return truth;
}

static void reach_use(SymbolWalk *walk, const Reached *carrier, Use *use)
{
    if (use->scoping != USE_PLAIN && !walk->view.is_cxx)
        return;
    Identifier *identifier = identifier_of_use(walk, use);
    if (!use->is_call && !identifier->meanings)
        return;
    Reached from = *carrier;
    from.truth = truth_and(from.truth, view_takes(&walk->view, use->branch));
    from.is_cuda |= branch_guard(use->branch) == GUARD_CUDA;
    if (use->scoping != USE_PLAIN && identifier->followed < from.truth)
        from.truth = truth_and(from.truth, calls_own_function(walk, from.source, use));
    if (!from.truth)
        return;
    /* What a macro statement names is a function of the unit's own, or what the macro defines. */
    if (use->is_at_file_scope)
        from.truth = identifier->own && identifier->own->entity->kind == ENTITY_LOCAL ? from.truth
                                                                                      : TRUTH_MAYBE;
    else if (use->enclosing)
        from.truth = truth_and(
            from.truth, passes_arguments(walk, &from.source->outline.uses.at[use->enclosing - 1]));
    reach_name(walk, identifier, &from, use, use->is_call);
    if (use->is_call && identifier->is_macro && macro_pastes(walk->view.sources, identifier))
        reach_pasted_names(walk, &from, use);
}

static void follow(SymbolWalk *walk, Reached reached)
{
    Outline *outline = &reached.source->outline;
    const Entity *carrier = reached.carrier;
    const size_t end = carrier ? carrier->end_of_uses : outline->uses.len;
    for (size_t i = carrier ? carrier->first_use : 0; i < end; i++) {
        /* A macro may be defined in the middle of a function. */
        const Entity *holder = outline_carrier(outline, &outline->uses.at[i]);
        if (carrier ? holder && holder->name == carrier->name
                    : !holder || holder->kind == ENTITY_DEFINITION)
            reach_use(walk, &reached, &outline->uses.at[i]);
    }
}

/* The name that a plain `#define NAME OTHER` surely gives to this definition, else its own. */
static const char *defined_name(SymbolWalk *walk, const Source *source, const Entity *definition)
{
    View *view = &walk->view;
    if (!definition->identifier->is_macro || token_is(&definition->spelling, "weak")) /* a pragma */
        return definition->name;
    view_each_meaning (meaning, view, view_identifier(view, definition->identifier)) {
        const Entity *macro = meaning->entity;
        if (macro->kind != ENTITY_MACRO || macro->is_function ||
            (meaning->source == source && macro->line > definition->line) ||
            view_has(view, meaning) != TRUTH_YES)
            continue;
        Lexer lexer = lexer_of_directive(&macro->spelling);
        const Token other = lexer_next(&lexer);
        if (other.kind != TOKEN_WORD || lexer_next(&lexer).kind != TOKEN_END)
            break;
        const Identifier *identifier = sources_identifier(
            view->sources, str_slice(view->sources->arena, other.text, other.length));
        return identifier->is_macro ? definition->name : identifier->name;
    }
    return definition->name;
}

static void add_offers(SymbolWalk *walk, Source *source)
{
    vec_each (entity, &source->outline.entities) {
        /* C gives an inline function a symbol if the unit also declares it otherwise. */
        const Truth is_external = entity->kind == ENTITY_DEFINITION         ? TRUTH_YES
                                  : entity->is_inline && !source->is_header ? TRUTH_MAYBE
                                                                            : TRUTH_NO;
        const Truth truth =
            is_external
                ? truth_and(is_external, view_has(&walk->view, &(Meaning){entity, source, NULL}))
                : TRUTH_NO;
        if (truth)
            vec_push(walk->scratch, &walk->symbols.offers,
                     (TextOffer){defined_name(walk, source, entity), source, entity, truth,
                                 symbol_form(&walk->view, entity->identifier)});
    }
}

TextSymbols source_symbols(Arena *arena, Sources *sources, Source *unit,
                           const Assumptions *assumptions)
{
    Arena *scratch = arena_create();
    SymbolWalk walk = {arena, scratch, .view = view_open(scratch, sources, unit, assumptions)};
    vec_each (source, &walk.view.fragments) {
        add_offers(&walk, *source);
        if (!(*source)->is_header)
            follow(&walk, (Reached){*source, NULL, (*source)->visibility, unit->is_cuda_only});
    }
    for (size_t i = 0; i < walk.pending.len; i++)
        follow(&walk, walk.pending.at[i]);
    walk.symbols.has_lost_include = walk.view.has_lost_include;
    vec_move(arena, &walk.symbols.needs);
    vec_move(arena, &walk.symbols.offers);
    arena_destroy(scratch);
    return walk.symbols;
}
