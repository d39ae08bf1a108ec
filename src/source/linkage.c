#include "source/linkage.h"

/* Those that say extern "C", for one declaration or for all that follow. */
static const Strings *c_linkage_macros(Sources *sources)
{
    Strings *macros = &sources->c_linkage_macros;
    if (macros->len)
        return macros;
    vec_push(sources->arena, macros, "BEGIN_DECLS"); /* the C library's and GLib's end so */
    vec_push(sources->arena, macros, "EXTERN_C");
    vec_each (source, &sources->all)
        vec_each (entity, &(*source)->outline.entities)
            if (entity->kind == ENTITY_MACRO && token_holds_any(&entity->spelling, "\"C\""))
                strings_add_once(sources->arena, macros, entity->name);
    return macros;
}

bool is_in_c_linkage(Sources *sources, Source *source, const char *place)
{
    if (!source->c_linkage_start) {
        source->c_linkage_start = source->text + strlen(source->text);
        vec_each (macro, c_linkage_macros(sources)) {
            const char *found = strstr(source->text, *macro);
            if (found && found < source->c_linkage_start)
                source->c_linkage_start = found;
        }
    }
    return source->is_in_extern_c || place >= source->c_linkage_start;
}

static SymbolForm form_of(View *view, const Meaning *meaning)
{
    const Entity *entity = meaning->entity;
    const Token *spelling = &entity->spelling;
    if (token_holds_any(spelling, "__device__") && !token_holds_any(spelling, "__host__"))
        return FORM_DEVICE;
    if (entity->is_member)
        return FORM_MANGLED;
    if (entity->is_extern_c || (!entity->is_function && !entity->scope) ||
        str_eq(entity->name, "main"))
        return FORM_PLAIN;
    if (!is_in_c_linkage(view->sources, meaning->source, spelling->text + spelling->length))
        return FORM_MANGLED;
    return meaning->source->is_in_extern_c && !entity->scope ? FORM_PLAIN : FORM_UNKNOWN;
}

static SymbolForm form_in_cxx(View *view, Identifier *identifier)
{
    bool has[FORM_DEVICE + 1] = {0};
    view_each_meaning (meaning, view, identifier) {
        const Entity *entity = meaning->entity;
        const bool is_symbol =
            entity->kind == ENTITY_DECLARATION || entity->kind == ENTITY_DEFINITION;
        if (is_symbol && view_has(view, meaning))
            has[form_of(view, meaning)] = true;
        else if (is_symbol && entity->is_extern_c && meaning->source->is_header)
            has[FORM_UNKNOWN] = true; /* we may have missed an include */
    }
    /* A definition takes the linkage of the declaration before it. */
    if (has[FORM_PLAIN])
        return FORM_PLAIN;
    if (has[FORM_UNKNOWN] || has[FORM_MANGLED] == has[FORM_DEVICE])
        return FORM_UNKNOWN;
    return has[FORM_MANGLED] ? FORM_MANGLED : FORM_DEVICE;
}

SymbolForm symbol_form(View *view, Identifier *identifier)
{
    if (!view->is_cxx)
        return FORM_PLAIN;
    if (!view_identifier(view, identifier)->has_form)
        identifier->form = form_in_cxx(view, identifier);
    identifier->has_form = true;
    return identifier->form;
}
