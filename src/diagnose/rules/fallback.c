/* What no other rule explains. */
#include "diagnose/rules/rules.h"

static void add_offers(Arena *arena, const Binary *binary, Names *names)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_offer(symbol))
            vec_push(arena, names, name_of(symbol->name, 0));
    vec_each (member, &binary->members)
        add_offers(arena, member, names);
}

static const char *how_to_define(const Premises *premises, const Need *need)
{
    const Spelling *name = &need->name;
    if (str_starts(name->readable, "vtable for ") || str_starts(name->readable, "typeinfo for "))
        return str_format(
            premises->arena,
            "define the first virtual function of %s that is not inline, and link its object",
            name->qualified);
    if (name->is_template)
        return str_format(
            premises->arena,
            "move the definition of %s into its header, or instantiate it where it is defined",
            name->qualified);
    if (name->linkage == LINKAGE_CXX && strstr(name->qualified, "::") &&
        !strchr(name->readable, '('))
        return str_format(
            premises->arena,
            "define %s in one source file, outside any class: `static` or `extern` in %s only declares it",
            name->qualified, user_source(premises, need, SITE_DECLARATION));
    if (str_among(name->readable, "main WinMain"))
        return "link the object that has main(), or add -shared for a library or -c for an object";
    const bool is_source =
        name_matches(user_name(need), "*.[chfF] *.c[cu] *.[ch]pp *.cxx *.cuh *.[fF]90");
    return need->fails_at >= STAGE_LOAD && !is_source
               ? str_format(
                     premises->arena,
                     "rebuild %s against the libraries that it runs with, or link in what defines " THEM,
                     user_name(need))
               : "define " THEM ", or link the object or library that does";
}

/* What else may be wrong, where a log does not tell. */
static const char *what_to_check(const Premises *premises, const Need *need)
{
    const Spelling *name = &need->name;
    const char *caller = need->undef->source ? need->undef->source : need->undef->file;
    if (!premises->evidence->logged || need->fails_at > STAGE_BUILD || need->undef->component ||
        str_eq(name->raw, "main"))
        return NULL;
    if (name->is_template)
        return caller && language_of_file(caller) == LANGUAGE_CUDA
                   ? "if it is a kernel, under CUDA 13: " LOCAL_STUBS_ADVICE
                   : NULL;
    if (strchr(name->qualified, ':'))
        return NULL;
    return name->linkage == LINKAGE_C
               ? "if a .cu or C++ file has the code, declare it extern \"C\" there"
               : "if the code is linked already, compare the parameters; if it is C, declare it extern \"C\" in the caller";
}

static Conclusion undefined(const Premises *premises, const Need *need, const char *nearest)
{
    Arena *arena = premises->arena;
    const bool is_declared = need->undef->provider.state == PROVIDER_DECLARED_ONLY;
    Conclusion conclusion = {
        CAUSE_UNDEFINED_SYMBOL,
        .why = is_declared ? "the tree declares " THEM ", and no file defines " THEM
                           : "the linked files lack " THEM,
        .fix.text = how_to_define(premises, need), .other_fix.text = what_to_check(premises, need)};
    if (nearest && !str_eq(nearest, need->name.raw)) {
        conclusion.other_fix = conclusion.fix;
        conclusion.fix.text =
            str_format(arena, "if %s is misspelled: the nearest defined name is %s",
                       need->name.readable, spelling_of(arena, nearest).readable);
    }
    return conclusion;
}

/* One search serves them all. */
void conclude_the_rest(const Premises *premises, const Needs *needs, Conclusion *conclusions)
{
    Arena *arena = premises->arena;
    Names queries = {0}, offers = {0};
    for (size_t i = 0; i < needs->len; i++)
        if (!conclusions[i].why)
            vec_push(arena, &queries, name_of(needs->at[i].name.raw, (uint32_t)i));
    if (!queries.len)
        return;
    vec_each (binary, &premises->evidence->in_scope)
        add_offers(arena, *binary, &offers);
    vec_each (name, &premises->evidence->defined_in_text)
        vec_push(arena, &offers, name_of(*name, 0));
    const uint32_t *nearest =
        offers.len ? engine_nearest(premises->evidence->engine, arena, &queries, &offers) : NULL;
    for (size_t i = 0; i < queries.len; i++)
        conclusions[queries.at[i].tag] =
            undefined(premises, &needs->at[queries.at[i].tag],
                      nearest && nearest[i] != NO_MATCH ? offers.at[nearest[i]].text : NULL);
}
