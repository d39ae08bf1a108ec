#include "source/view.h"

#include "base/path.h"
#include "source/linkage.h"

/* Of includes, of conditionals, and of macros whose values are other macros. */
enum { DEEPEST_NESTING = 200 };

#define THIS_SYSTEM "__linux__ __linux __unix__ __ELF__ __GNUC__ __STDC__"
#define OTHER_SYSTEMS                                                                              \
    "_WIN32 _WIN64 WIN32 __WINDOWS__ _MSC_VER __CYGWIN__ __MINGW32__ __APPLE__ __FreeBSD__ "       \
    "__NetBSD__ __OpenBSD__ __sun _AIX DOXYGEN"

static const MacroValue undefined = {TRUTH_NO, {0}}, undecided = {TRUTH_MAYBE, {0}};

Identifier *view_identifier(const View *view, Identifier *identifier)
{
    if (identifier->view != view->number) {
        identifier->view = view->number;
        identifier->own = NULL;
        identifier->need = 0;
        identifier->followed = TRUTH_NO;
        identifier->has_form = identifier->is_tried_as_member = false;
    }
    return identifier;
}

const Meaning *view_next_meaning(const View *view, Identifier *identifier, const Meaning *meaning)
{
    const Meaning *next = meaning ? meaning->next : view_identifier(view, identifier)->own;
    const bool was_own = !meaning || (meaning->source == view->unit && !view->unit->is_shared);
    return next || !was_own ? next : identifier->includable;
}

Truth view_has(View *view, const Meaning *meaning)
{
    const Truth visibility = view_sees(view, meaning->source);
    return visibility ? truth_and(visibility, view_takes(view, meaning->entity->branch)) : TRUTH_NO;
}

static MacroValue look_up(void *data, const Token *name);

static MacroValue defined_as(View *view, Lexer text)
{
    if (view->depth >= DEEPEST_NESTING)
        return (MacroValue){TRUTH_YES, {0}};
    view->depth += DEEPEST_NESTING / 8; /* a value may name its own macro several times */
    const Constant value = expression_value(&text, look_up, view);
    view->depth -= DEEPEST_NESTING / 8;
    return (MacroValue){TRUTH_YES, value};
}

static MacroValue value_in_flags(View *view, const Token *name)
{
    const Strings *flags = view->assumptions->flags;
    for (size_t i = flags ? flags->len : 0; i-- > 0;) {
        const char *flag = flags->at[i];
        if (flag[0] != '-' || flag[1] != 'D' || strncmp(flag + 2, name->text, name->length) != 0)
            continue;
        const char *rest = flag + 2 + name->length;
        if (!*rest || *rest == '=')
            return defined_as(view, lexer_of_file(*rest ? rest + 1 : "1"));
    }
    return undefined;
}

static MacroValue value_in_text(View *view, Identifier *identifier)
{
    MacroValue found = undefined;
    view_each_meaning (meaning, view, identifier) {
        const EntityKind kind = meaning->entity->kind;
        const Truth truth =
            kind == ENTITY_MACRO || kind == ENTITY_UNDEF ? view_has(view, meaning) : TRUTH_NO;
        if (!truth)
            continue;
        if (kind == ENTITY_UNDEF)
            return undecided;
        if (found.is_defined || truth == TRUTH_MAYBE)
            found = (MacroValue){truth > found.is_defined ? truth : found.is_defined, {0}};
        else
            found = defined_as(view, lexer_of_directive(&meaning->entity->spelling));
    }
    return found;
}

static MacroValue predefined_value(const View *view, const Token *name)
{
    const char *extension = path_extension(view->unit->path);
    if (token_is(name, "__cplusplus") || token_is(name, "c_plusplus"))
        return str_eq(extension, ".c") ? undefined : (MacroValue){TRUTH_YES, {0}};
    if (token_is(name, "__CUDACC__") || token_is(name, "__NVCC__"))
        return str_eq(extension, ".cu") ? (MacroValue){TRUTH_YES, {true, 1}} : undefined;
    if (token_among(name, THIS_SYSTEM))
        return (MacroValue){TRUTH_YES, {!token_is(name, "__GNUC__"), 1}};
    return token_among(name, OTHER_SYSTEMS) ? undefined : undecided;
}

/* A config.h.in has "#undef NAME" for each macro that configure may define. */
static bool is_configures(const Identifier *identifier, const Token *name)
{
    for (const Meaning *meaning = identifier ? identifier->meanings : NULL; meaning;
         meaning = meaning->next)
        if (meaning->entity->kind == ENTITY_UNDEF && !meaning->source->is_compilable)
            return *name->text != '_';
    return str_starts(name->text, "HAVE_");
}

static MacroValue look_up(void *data, const Token *name)
{
    View *view = data;
    const Assumptions *assumptions = view->assumptions;
    const MapEntry *entry = map_find(&view->sources->identifiers, name->text, name->length);
    const MacroValue in_text = entry ? value_in_text(view, entry->value) : undefined;
    if (in_text.is_defined == TRUTH_YES && in_text.value.is_known)
        return in_text;
    MacroValue value = value_in_flags(view, name);
    if (!value.is_defined)
        value = predefined_value(view, name);
    if (value.is_defined == TRUTH_MAYBE && assumptions->assume)
        value = assumptions->assume(assumptions->data, name);
    if (value.is_defined != TRUTH_MAYBE && (value.is_defined || in_text.is_defined != TRUTH_YES))
        return value;
    if (in_text.is_defined)
        return in_text;
    return assumptions->is_configured && !view->has_computed_include &&
                   is_configures(entry ? entry->value : NULL, name)
               ? undefined
               : undecided;
}

Truth view_takes(View *view, Branch *branch)
{
    if (!branch)
        return TRUTH_YES;
    if (branch->view == view->branch_number)
        return branch->truth;
    if (view->depth >= DEEPEST_NESTING)
        return TRUTH_MAYBE;
    /* `#ifndef X / #define X` asks about itself. */
    branch->view = view->branch_number;
    branch->truth = TRUTH_MAYBE;
    view->depth++;
    Truth truth = view_takes(view, branch->outer);
    unsigned count = 0;
    for (const Branch *earlier = branch->earlier; truth && earlier; earlier = earlier->earlier) {
        if (++count == DEEPEST_NESTING) {
            truth = TRUTH_MAYBE;
            break;
        }
        truth = truth_and(truth, TRUTH_YES - directive_truth(&earlier->directive, look_up, view));
    }
    if (truth)
        truth = truth_and(truth, directive_truth(&branch->directive, look_up, view));
    view->depth--;
    return branch->truth = truth;
}

static void include(Arena *arena, View *view, Source *source, Truth truth)
{
    if (source->view != view->number && (!source->is_header || source->has_definition))
        vec_push(arena, &view->fragments, source);
    source->view = view->number;
    source->visibility = truth;
    view->has_computed_include |= source->has_computed_include;
    view->has_lost_include |= source->has_lost_include && truth == TRUTH_YES;
    if (view->depth >= DEEPEST_NESTING)
        return;
    view->depth++;
    vec_each (inclusion, &source->inclusions) {
        Truth inner = inclusion->is_certain ? truth : TRUTH_MAYBE;
        if (view_sees(view, inclusion->header) >= inner)
            continue;
        inner = truth_and(inner, view_takes(view, inclusion->include->branch));
        if (view_sees(view, inclusion->header) >= inner)
            continue;
        inclusion->header->is_in_extern_c =
            view->is_cxx && (inclusion->include->is_extern_c ||
                             is_in_c_linkage(view->sources, source, inclusion->include->place));
        include(arena, view, inclusion->header, inner);
    }
    view->depth--;
}

View view_open(Arena *arena, Sources *sources, Source *unit, const Assumptions *assumptions)
{
    const unsigned number = ++sources->view_count;
    View view = {sources,
                 unit,
                 assumptions,
                 number,
                 .branch_number = number,
                 .is_cxx = unit->is_compilable && !str_ends(unit->path, ".c")};
    unit->is_in_extern_c = false;
    Meaning *own = arena_array(arena, Meaning, unit->outline.entities.len);
    vec_each (entity, &unit->outline.entities) {
        if (!entity->identifier || unit->is_shared)
            continue;
        *own = (Meaning){entity, unit, view_identifier(&view, entity->identifier)->own};
        entity->identifier->own = own++;
    }
    include(arena, &view, unit, TRUTH_YES);
    /* So far, conditions were evaluated with only some of the headers in view. */
    view.branch_number = ++sources->view_count;
    return view;
}
