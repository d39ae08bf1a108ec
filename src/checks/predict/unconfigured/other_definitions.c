/* Heuristics that suppress false reports of undefined names before configure. */
#include "checks/predict/unconfigured/other_definitions.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/libraries.h"

#include <ctype.h>
#include <dlfcn.h>
#include <strings.h>

#define PROSE                                                                                      \
    "*.txt *.md *.rst *.html *.js *.tex *.texi *.doxy *.pdf *.png *.xml *.[1-9] *.[1-9]in *.supp " \
    "NEWS* README* ChangeLog* CHANGES* TODO* tags TAGS"
#define COPIES "*~ #* *.orig *.rej *.bak *.old *.save *.patch *.diff *.[ch].[0-9]* *.cu.[0-9]*"
/* Files that list symbols without defining them, or that are generated from other files. */
#define DERIVED "*.map *.map.in *.sym *.symbols *.exports *.ver Makefile.in configure aclocal.m4"
#define CONFIGURE_INPUTS "*.m4 configure.ac configure.in"
/* The names that flex and bison define, after "yy" or a custom prefix. */
#define SCANNER_NAMES                                                                              \
    "lex parse text leng lineno in out restart lval lloc char debug nerrs lex_destroy lex_init "   \
    "lex_init_extra _create_buffer _delete_buffer _flush_buffer _switch_to_buffer _scan_buffer "   \
    "_scan_bytes _scan_string _flex_debug push_buffer_state pop_buffer_state set_* get_*"

enum { MAX_LIBRARY_DEPTH = 3, MAX_MAIN_PREFIXES = 20, MAX_PIECES_IN_NAME = 3 };

/* Returns the length of a prefix such as "mca_", or 0 if NAME has none. */
static size_t prefix_length(const char *name)
{
    const char *underscore = strchr(name + strspn(name, "_"), '_');
    return underscore ? (size_t)(underscore + 1 - name) : 0;
}

typedef struct {
    size_t definition_count;
    bool is_outside; /* an outside header is named after it, as lua.h is for lua_ */
} Prefix;

static void count_prefix(OtherDefinitions *others, const char *name)
{
    const size_t length = prefix_length(name);
    const MapEntry *entry = map_find(&others->prefixes, name, length);
    Prefix *prefix = entry ? entry->value : NULL;
    if (!length)
        return;
    if (!prefix) {
        const char *stem = str_slice(others->arena, name, length - 1);
        prefix = map_obtain(others->arena, &others->prefixes,
                            str_slice(others->arena, name, length), Prefix);
        vec_each (header, &others->plan->unparsed->outside_headers.entries)
            prefix->is_outside |= strncasecmp(header->key, stem, length - 1) == 0;
    }
    prefix->definition_count++;
    others->definition_count++;
}

OtherDefinitions other_definitions_create(const BuildPlan *plan)
{
    OtherDefinitions others = {plan, .arena = plan->prediction->arena};
    vec_each (unit, &plan->units)
        vec_each (definition, &(*unit)->summary.definitions)
            count_prefix(&others, atom_text(definition->name));
    return others;
}

bool is_own_name(const OtherDefinitions *others, const NameUse *use)
{
    if (sources_with_definition(others->plan->prediction->sources, use->name).len)
        return true;
    /* The tree's headers may declare another library's names, so go by the prefix. */
    const MapEntry *entry = map_find(&others->prefixes, use->name, prefix_length(use->name));
    if (!entry || use->is_declared)
        return entry;
    /* C allows calling an undeclared function. Accept only the tree's main prefixes. */
    const Prefix *prefix = entry->value;
    return !prefix->is_outside && name_matches(use->name, "*[a-z]*") &&
           prefix->definition_count * MAX_MAIN_PREFIXES >= others->definition_count;
}

/* Fortran ignores case, and its compilers add underscores. */
static const char *fortran_key(Arena *arena, const char *name)
{
    char *copy = str_lower(arena, name);
    size_t length = strlen(copy);
    while (length > 1 && copy[length - 1] == '_')
        copy[--length] = '\0';
    return copy;
}

static void look_for_names(OtherDefinitions *others, char *text)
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
            length ? map_find(&others->spelled_elsewhere, word + flag, length - flag) : NULL;
        if (entry)
            entry->value = others;
    }
}

/* Returns true for a backup copy. Any x.c.SUFFIX next to x.c is one, except for x.c.in. */
static bool is_copy(const OtherDefinitions *others, const char *path)
{
    const char *extension = path_extension(path);
    return name_matches(path_base(path), COPIES) ||
           (!str_eq(extension, ".in") && map_find(&others->plan->prediction->sources->by_path, path,
                                                  (size_t)(extension - path)));
}

static void read_compile_flags(OtherDefinitions *others, const char *text)
{
    static const char *const as_cxx[] = {"-x c++",     "-xc++",    "-x cu",   "-x=cu",
                                         "CC = $(CXX", "CC=$(CXX", "CC=$CXX", "CC=\"$CXX",
                                         "CC = @CXX",  "CC=${CXX"};
    array_each (words, as_cxx)
        others->may_compile_c_as_cxx |= strstr(text, *words) != NULL;
}

static void read_other_file(OtherDefinitions *others, const char *path)
{
    const char *base = path_base(path);
    if (name_matches(base, PROSE " " DERIVED) || is_copy(others, path))
        return;
    Arena *scratch = arena_create();
    Error ignored; /* a binary file is not the input of a generator */
    char *text = file_read_text(scratch, path, &ignored);
    if (text && (name_matches(base, CONFIGURE_INPUTS) || is_generator_input(base)))
        vec_push(others->arena, &others->generator_texts, str_copy(others->arena, text));
    if (text && name_matches(base, CONFIGURE_INPUTS " *.am *.mk Makefile.*"))
        read_compile_flags(others, text);
    if (text)
        look_for_names(others, text);
    arena_destroy(scratch);
}

/* Also checks the C library, since trees carry files such as getopt.c for other systems. */
static bool is_of_outside_library(const char *name)
{
    return library_of_symbol(name) || dlsym(RTLD_DEFAULT, name);
}

/* A unit may reach HEADER through a generated header, or through an -I that we do not know. */
static void read_header(OtherDefinitions *others, const Source *header)
{
    vec_each (entry, &header->outline.entries) {
        MapEntry *wanted = entry->kind == ENTRY_DECLARATION || entry->is_member
                               ? NULL
                               : map_find(&others->in_headers, token_text(&entry->name),
                                          atom_length(entry->name.atom));
        if (wanted)
            wanted->value = others;
    }
}

void other_definitions_scan(OtherDefinitions *others, const UndefinedUses *uses)
{
    const Sources *sources = others->plan->prediction->sources;
    vec_each (undefined, uses) {
        if (is_of_outside_library(undefined->use->name))
            continue;
        map_add(others->arena, &others->spelled_elsewhere,
                fortran_key(others->arena, undefined->use->name));
        map_add(others->arena, &others->in_headers, undefined->use->name);
    }
    if (!others->in_headers.entries.len)
        return;
    vec_each (source, &sources->all)
        if (!(*source)->is_compilable)
            read_header(others, *source);
    vec_each (path, &sources->others)
        read_other_file(others, *path);
    vec_each (path, &sources->makefiles)
        read_other_file(others, *path);
}

static bool generator_input_contains(const OtherDefinitions *others, const char *words)
{
    vec_each (text, &others->generator_texts)
        if (strstr(*text, words))
            return true;
    return false;
}

static bool is_scanner_symbol(const OtherDefinitions *others, const char *name)
{
    for (const char *rest = name + 1; *rest; rest++) {
        if (!name_matches(rest, SCANNER_NAMES))
            continue;
        const char *prefix = str_slice(others->arena, name, (size_t)(rest - name));
        if (str_ends(prefix, "yy") ||
            generator_input_contains(others, str_format(others->arena, "\"%s\"", prefix)) ||
            generator_input_contains(others, str_format(others->arena, "{%s}", prefix)))
            return true;
        vec_each (target, &others->plan->prediction->automake->targets)
            vec_each (flag, &(*target)->generator_flags)
                if (str_ends(*flag, prefix))
                    return true;
    }
    return false;
}

/* Returns true if an unknown macro may paste NAME together. Short pieces do not count. */
static bool may_be_made_by_macro(const UnparsedNames *unparsed, const char *name)
{
    const size_t length = strlen(name);
    for (size_t start = 0; start < length; start++)
        for (size_t end = length; end > start && (end - start) * MAX_PIECES_IN_NAME >= length;
             end--)
            if (map_find(&unparsed->unread_pieces, name + start, end - start))
                return true;
    return map_has(&unparsed->unread_names, name);
}

/*
 * Returns true if MATCHES holds for TARGET, or for a target within DEPTH links of it. GOES_UP also
 * follows an archive to the targets that link it.
 */
static bool is_near(const PlannedTarget *target, bool (*matches)(const PlannedTarget *), int depth,
                    bool goes_up)
{
    vec_each (library, &target->libraries)
        if (depth && is_near(*library, matches, depth - 1, false))
            return true;
    for (size_t i = 0;
         goes_up && target->automake->kind == TARGET_ARCHIVE && i < target->dependents.len; i++)
        if (depth && is_near(target->dependents.at[i], matches, depth - 1, true))
            return true;
    return matches(target);
}

static bool has_unknown_library(const PlannedTarget *target)
{
    return target->has_unknown_library || target->automake->has_computed_link;
}

static bool has_generated_source(const PlannedTarget *target)
{
    return target->has_generated_source;
}

/* Returns true if make generates a source near the referencing target or the name's declaration. */
static bool may_be_generated(const OtherDefinitions *others, const UndefinedUse *undefined)
{
    if (is_near(undefined->target, has_generated_source, 2, true))
        return true;
    const Atom name = atom_of(undefined->use->name);
    vec_each (source, &others->plan->prediction->sources->all) {
        if (!(*source)->is_header || !source_entry(*source, name, ENTRY_DECLARATION))
            continue;
        vec_each (target, &others->plan->targets)
            if ((*target)->has_generated_source &&
                path_within((*source)->path, (*target)->automake->dir))
                return true;
    }
    return false;
}

const char *other_definition_of(OtherDefinitions *others, const UndefinedUse *undefined)
{
    const char *name = undefined->use->name;
    if (name_matches(name, "__real_* __start_* __stop_* _binary_*"))
        return "the linker";
    if (is_of_outside_library(name))
        return "an outside library";
    if (map_get(&others->spelled_elsewhere, fortran_key(others->arena, name)))
        return "a file in another language";
    if (is_scanner_symbol(others, name))
        return "flex or bison";
    if (!undefined->use->is_declared && undefined->unit->summary.has_lost_include)
        return "a header that is not written yet";
    if (map_get(&others->in_headers, name))
        return "a header that the unit may include";
    if (may_be_made_by_macro(others->plan->unparsed, name))
        return "an unknown macro";
    if (undefined->other_linkage)
        return others->may_compile_c_as_cxx ? "a compiler that reads C as C++" : NULL;
    if (is_near(undefined->target, has_unknown_library, MAX_LIBRARY_DEPTH, true))
        return "a library that a rule builds";
    if (!sources_with_definition(others->plan->prediction->sources, name).len &&
        may_be_generated(others, undefined))
        return "a source that is not written yet";
    return NULL;
}
