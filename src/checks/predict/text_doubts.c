#include "checks/predict/text_doubts.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/libraries.h"
#include "source/macros.h"

#include <ctype.h>
#include <dlfcn.h>

#define PROSE                                                                                      \
    "*.txt *.md *.rst *.html *.js *.tex *.texi *.doxy *.pdf *.png *.xml *.[1-9] *.[1-9]in *.supp " \
    "NEWS* README* ChangeLog* CHANGES* TODO* tags TAGS"
#define COPIES "*~ #* *.orig *.rej *.bak *.old *.save *.patch *.diff *.[ch].[0-9]* *.cu.[0-9]*"
/* What lists symbols without defining them, or repeats what other files say. */
#define DERIVED "*.map *.map.in *.sym *.symbols *.exports *.ver Makefile.in configure aclocal.m4"
#define CONFIGURE_INPUTS "*.m4 configure.ac configure.in"
/* What flex and bison define, after a prefix that replaces "yy". */
#define SCANNER_NAMES                                                                              \
    "lex parse text leng lineno in out restart lval lloc char debug nerrs lex_destroy lex_init "   \
    "lex_init_extra _create_buffer _delete_buffer _flush_buffer _switch_to_buffer _scan_buffer "   \
    "_scan_bytes _scan_string _flex_debug push_buffer_state pop_buffer_state set_* get_*"

/* Up to the first underscore after a letter: "mca_". Empty if there is none. */
static size_t prefix_length(const char *name)
{
    const char *underscore = strchr(name + strspn(name, "_"), '_');
    return underscore ? (size_t)(underscore + 1 - name) : 0;
}

TextDoubts text_doubts_create(const TextPlan *plan)
{
    TextDoubts doubts = {plan, .arena = plan->prediction->arena};
    vec_each (unit, &plan->units) {
        bool is_unsure = (*unit)->source->has_unsure_paste;
        vec_each (offer, &(*unit)->symbols.offers) {
            const size_t length = prefix_length(offer->name);
            if (length && !map_find(&doubts.prefixes, offer->name, length))
                map_add(doubts.arena, &doubts.prefixes,
                        str_slice(doubts.arena, offer->name, length));
            is_unsure |= offer->source->has_unsure_paste || offer->entity->identifier->is_macro;
        }
        vec_each (inclusion, &(*unit)->source->inclusions)
            is_unsure |= inclusion->header->has_unsure_paste && !inclusion->header->is_header;
        if (is_unsure)
            vec_push(doubts.arena, &doubts.unsure_units, *unit);
    }
    return doubts;
}

bool is_own_name(void *data, const TextNeed *need)
{
    const TextDoubts *doubts = data;
    if (need->identifier->is_defined)
        return true;
    /* A header of the tree may declare an outside library's names. Its own start as its others do.
     */
    return need->is_declared && map_find(&doubts->prefixes, need->name, prefix_length(need->name));
}

/* Fortran ignores case, and its compilers add underscores. */
static const char *folded(Arena *arena, const char *name)
{
    char *copy = str_copy(arena, name);
    size_t length = 0;
    for (; copy[length]; length++)
        copy[length] = (char)tolower((unsigned char)copy[length]);
    while (length > 1 && copy[length - 1] == '_')
        copy[--length] = '\0';
    return copy;
}

static void look_for_names(TextDoubts *doubts, char *text)
{
    for (char *at = text; *at;) {
        char *word = at;
        for (; isalnum((unsigned char)*at) || *at == '_'; at++)
            *at = (char)tolower((unsigned char)*at);
        size_t length = (size_t)(at - word);
        at += !length;
        while (length > 1 && word[length - 1] == '_')
            length--;
        /* -DNAME=OTHER renames it. */
        const size_t flag = length > 1 && word > text && word[-1] == '-' && *word == 'd';
        MapEntry *entry =
            length ? map_find(&doubts->spelled_elsewhere, word + flag, length - flag) : NULL;
        if (entry)
            entry->value = doubts;
    }
}

/* x.c.SUFFIX beside x.c is a copy of it, whatever the suffix, unless configure makes x.c from it.
 */
static bool is_copy(const TextDoubts *doubts, const char *path)
{
    const char *extension = path_extension(path);
    return name_matches(path_base(path), COPIES) ||
           (!str_eq(extension, ".in") && map_find(&doubts->plan->prediction->sources->by_path, path,
                                                  (size_t)(extension - path)));
}

static void read_other_file(TextDoubts *doubts, const char *path)
{
    const char *base = path_base(path);
    if (name_matches(base, PROSE " " DERIVED) || is_copy(doubts, path))
        return;
    Arena *scratch = arena_create();
    Error ignored; /* it is no text, and so no input of a generator */
    char *text = file_read_text(scratch, path, &ignored);
    if (text &&
        (name_matches(base, CONFIGURE_INPUTS) || str_among(path_extension(base), ".l .y .ll .yy")))
        vec_push(doubts->arena, &doubts->configure_texts, str_copy(doubts->arena, text));
    if (text)
        look_for_names(doubts, text);
    arena_destroy(scratch);
}

void text_doubts_prepare(TextDoubts *doubts, const TextLink *link)
{
    const Sources *sources = doubts->plan->prediction->sources;
    vec_each (undefined, &link->undefined)
        map_add(doubts->arena, &doubts->spelled_elsewhere,
                folded(doubts->arena, undefined->need->name));
    if (!link->undefined.len)
        return;
    vec_each (path, &sources->others)
        read_other_file(doubts, *path);
    vec_each (path, &sources->makefiles)
        read_other_file(doubts, *path);
}

static bool configure_says(const TextDoubts *doubts, const char *words)
{
    vec_each (text, &doubts->configure_texts)
        if (strstr(*text, words))
            return true;
    return false;
}

static bool is_scanners(const TextDoubts *doubts, const char *name)
{
    for (const char *rest = name + 1; *rest; rest++) {
        if (!name_matches(rest, SCANNER_NAMES))
            continue;
        const char *prefix = str_slice(doubts->arena, name, (size_t)(rest - name));
        if (str_ends(prefix, "yy") ||
            configure_says(doubts, str_format(doubts->arena, "\"%s\"", prefix)) ||
            configure_says(doubts, str_format(doubts->arena, "{%s}", prefix)))
            return true;
        vec_each (target, &doubts->plan->prediction->automake->targets)
            vec_each (flag, &(*target)->generator_flags)
                if (str_ends(*flag, prefix))
                    return true;
    }
    return false;
}

static bool could_be_pasted(const TextDoubts *doubts, const char *name)
{
    Sources *sources = doubts->plan->prediction->sources;
    vec_each (unit, &doubts->unsure_units) {
        if (source_could_make(sources, (*unit)->source, NULL, name))
            return true;
        vec_each (inclusion, &(*unit)->source->inclusions)
            if (!inclusion->header->is_header &&
                source_could_make(sources, inclusion->header, NULL, name))
                return true;
    }
    return false;
}

/* Whether configure's own text names TARGET, or something that links it. */
static bool is_named_by_configure(const TextDoubts *doubts, const TextTarget *target, int depth)
{
    const char *file = path_base(target->written->path), *stem = path_stem(doubts->arena, file);
    if (*path_extension(file) && target->written->kind != TARGET_PLUGIN &&
        (configure_says(doubts, file) ||
         (str_starts(stem, "lib") &&
          configure_says(doubts, str_format(doubts->arena, "-l%s", stem + strlen("lib"))))))
        return true;
    vec_each (dependent, &target->dependents)
        if (depth && is_named_by_configure(doubts, *dependent, depth - 1))
            return true;
    return false;
}

static bool may_be_linked_by_configure(const TextDoubts *doubts, const char *name)
{
    enum { DEEPEST_LIBRARY = 3 };
    meaning_each (meaning, doubts->plan->prediction->sources, name) {
        const TextUnit *unit = doubts->plan->unit_of[meaning->source->number];
        for (size_t i = 0;
             unit && meaning->entity->kind == ENTITY_DEFINITION && i < unit->targets.len; i++)
            if (is_named_by_configure(doubts, unit->targets.at[i], DEEPEST_LIBRARY))
                return true;
    }
    return false;
}

/* Whether make writes a source for the user's own target, or near the name's declaration. */
static bool may_be_generated(const TextDoubts *doubts, const TextUndefined *undefined)
{
    if (undefined->target->has_generated_source || undefined->linked->has_generated_source)
        return true;
    vec_each (library, &undefined->target->libraries)
        if ((*library)->has_generated_source)
            return true;
    meaning_each (meaning, doubts->plan->prediction->sources, undefined->need->name)
        vec_each (target, &doubts->plan->targets)
            if ((*target)->has_generated_source &&
                path_within(meaning->source->path, (*target)->written->dir))
                return true;
    return false;
}

const char *text_doubt(TextDoubts *doubts, const TextUndefined *undefined)
{
    Sources *sources = doubts->plan->prediction->sources;
    const char *name = undefined->need->name;
    const bool is_defined = undefined->need->identifier->is_defined;
    if (name_matches(name, "__real_* __start_* __stop_* _binary_*"))
        return "the linker";
    /* Trees carry stand-ins for parts of the C library, such as getopt.c, for other systems. */
    if (library_of_symbol(name) || dlsym(RTLD_DEFAULT, name))
        return "an outside library";
    if (is_marked_with(sources, name, "weak") || is_marked_with(sources, name, "__weak__") ||
        is_marked_with(sources, name, "__asm__") || is_marked_with(sources, name, "asm"))
        return "an attribute";
    if (map_get(&doubts->spelled_elsewhere, folded(doubts->arena, name)))
        return "a file in another language";
    if (is_scanners(doubts, name))
        return "flex or bison";
    if (is_defined ? may_be_linked_by_configure(doubts, name) : may_be_generated(doubts, undefined))
        return is_defined ? "a library that configure links" : "a source that is not written yet";
    return could_be_pasted(doubts, name) ? "a macro" : NULL;
}
