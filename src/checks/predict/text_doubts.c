#include "checks/predict/text_doubts.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/libraries.h"
#include "source/macros.h"

#include <ctype.h>
#include <dlfcn.h>
#include <strings.h>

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

enum { DEEPEST_LIBRARY = 3, MOST_MAIN_PREFIXES = 20 };

/* Up to the first underscore after a letter: "mca_". Empty if there is none. */
static size_t prefix_length(const char *name)
{
    const char *underscore = strchr(name + strspn(name, "_"), '_');
    return underscore ? (size_t)(underscore + 1 - name) : 0;
}

typedef struct {
    size_t definition_count;
    bool is_outside; /* a header that the tree lacks is called after it, as lua.h is after lua_ */
} Prefix;

static void count_prefix(TextDoubts *doubts, const char *name)
{
    const size_t length = prefix_length(name);
    const MapEntry *entry = map_find(&doubts->prefixes, name, length);
    Prefix *prefix = entry ? entry->value : NULL;
    if (!length)
        return;
    if (!prefix) {
        const char *stem = str_slice(doubts->arena, name, length - 1);
        prefix = map_obtain(doubts->arena, &doubts->prefixes,
                            str_slice(doubts->arena, name, length), Prefix);
        vec_each (header, &doubts->plan->prediction->sources->outside_headers.entries)
            prefix->is_outside |= strncasecmp(header->key, stem, length - 1) == 0;
    }
    prefix->definition_count++;
    doubts->definition_count++;
}

TextDoubts text_doubts_create(const TextPlan *plan)
{
    TextDoubts doubts = {plan, .arena = plan->prediction->arena};
    vec_each (unit, &plan->units) {
        bool is_unsure = (*unit)->source->has_unsure_paste;
        vec_each (offer, &(*unit)->symbols.offers) {
            count_prefix(&doubts, offer->name);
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
    /* A header of the tree may declare another library's names. Its own start as its others do. */
    const MapEntry *entry = map_find(&doubts->prefixes, need->name, prefix_length(need->name));
    if (!entry || need->is_declared)
        return entry;
    /* C lets a function be called that nothing declares any more. */
    const Prefix *prefix = entry->value;
    return !need->identifier->meanings && !prefix->is_outside &&
           name_matches(need->name, "*[a-z]*") &&
           prefix->definition_count * MOST_MAIN_PREFIXES >= doubts->definition_count;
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

static void read_compile_flags(TextDoubts *doubts, const char *text)
{
    static const char *const as_cxx[] = {"-x c++",     "-xc++",    "-x cu",   "-x=cu",
                                         "CC = $(CXX", "CC=$(CXX", "CC=$CXX", "CC=\"$CXX",
                                         "CC = @CXX",  "CC=${CXX"};
    array_each (words, as_cxx)
        doubts->may_compile_c_as_cxx |= strstr(text, *words) != NULL;
    for (const char *at = text; (at = strstr(at, "-D")); at++) {
        const size_t length = strcspn(at, " \t\n\"'\\]");
        if (memchr(at, '=', length))
            vec_push(doubts->arena, &doubts->macro_flags, str_slice(doubts->arena, at, length));
    }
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
    if (text && name_matches(base, CONFIGURE_INPUTS " *.am *.mk Makefile.*"))
        read_compile_flags(doubts, text);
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
    strings_sort_unique(&doubts->macro_flags);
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
        if (source_could_make(sources, (*unit)->source, &doubts->macro_flags, name))
            return true;
        vec_each (inclusion, &(*unit)->source->inclusions)
            if (!inclusion->header->is_header &&
                source_could_make(sources, inclusion->header, &doubts->macro_flags, name))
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

static bool has_unknown_library(const TextTarget *target, int depth)
{
    vec_each (library, &target->libraries)
        if (depth && has_unknown_library(*library, depth - 1))
            return true;
    return target->has_unknown_library || target->written->has_computed_link;
}

/* Whether DEFINER may get into the link that lacks it in a way that no Makefile.am shows. */
static bool may_be_linked(const TextDoubts *doubts, const TextUndefined *undefined,
                          const TextTarget *definer)
{
    const TextTarget *linked = undefined->linked;
    const bool is_foreign = !str_eq(definer->written->package, linked->written->package);
    return (linked->has_open_link && (is_foreign || undefined->unit->is_built != TRUTH_YES)) ||
           is_named_by_configure(doubts, definer, DEEPEST_LIBRARY);
}

static bool may_be_linked_unseen(const TextDoubts *doubts, const TextUndefined *undefined)
{
    meaning_each (meaning, doubts->plan->prediction->sources, undefined->need->name) {
        const TextUnit *unit = doubts->plan->unit_of[meaning->source->number];
        for (size_t i = 0;
             unit && meaning->entity->kind == ENTITY_DEFINITION && i < unit->targets.len; i++)
            if (may_be_linked(doubts, undefined, unit->targets.at[i]))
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

/* No Makefile.am builds a header, and the include that does may lead through generated folders. */
static bool is_defined_in_header(const Sources *sources, const char *name)
{
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == ENTITY_DEFINITION && meaning->source->is_header)
            return true;
    return false;
}

static bool has_symbol_version(TextDoubts *doubts, const char *name)
{
    if (!doubts->has_sought_versions)
        vec_each (source, &doubts->plan->prediction->sources->all)
            if ((*source)->text &&
                (strstr((*source)->text, "symver") || strstr((*source)->text, "SYMVER")))
                vec_push(doubts->arena, &doubts->versioning_sources, *source);
    doubts->has_sought_versions = true;
    vec_each (source, &doubts->versioning_sources)
        if (source_names_in_assembly(*source, name))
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
    if (!undefined->need->is_declared && undefined->unit->symbols.has_lost_include)
        return "a header that is not written yet";
    if (undefined->unlike)
        return doubts->may_compile_c_as_cxx ? "a compiler that reads C as C++" : NULL;
    if (has_unknown_library(undefined->linked, DEEPEST_LIBRARY))
        return "a library that a rule builds";
    if (is_defined && may_be_linked_unseen(doubts, undefined))
        return "a library that configure links";
    if (!is_defined && may_be_generated(doubts, undefined))
        return "a source that is not written yet";
    if (is_defined_in_header(sources, name))
        return "a unit that includes its header";
    if (has_symbol_version(doubts, name))
        return "a symbol version";
    return could_be_pasted(doubts, name) ? "a macro" : NULL;
}
