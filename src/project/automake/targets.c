/*
 * Follows Automake's naming rules from the primaries (bin_PROGRAMS, lib_LTLIBRARIES and so on) to
 * the sources, libraries and flags of each target.
 */
#include "project/automake/targets.h"

#include "base/path.h"
#include "source/sources.h"

typedef struct {
    Automake *automake;
    Makefile *makefile;
    Map by_name; /* from automake_name() to the AutomakeTarget */
} TargetReader;

bool is_source_or_object(const char *name)
{
    return is_compilable(name) || is_generator_input(name) || file_kind(name) == FILE_OBJECT ||
           str_ends(name, ".$(OBJEXT)");
}

const char *automake_name(Arena *arena, const char *target)
{
    char *name = str_copy(arena, target);
    for (char *at = name; (at = strpbrk(at, "./-+,~:="));)
        *at = '_';
    return name;
}

static const MakeWords *variable_of(const TargetReader *reader, const char *prefix,
                                    const char *name, const char *suffix)
{
    const char *variable = str_format(reader->automake->arena, "%s%s_%s", prefix, name, suffix);
    return map_get(&reader->makefile->variables, variable);
}

static MakeWords expanded(const TargetReader *reader, const MakeWords *value)
{
    return value ? makefile_expand(reader->automake->arena, reader->makefile, value)
                 : (MakeWords){0};
}

static TargetInput input_of(const TargetReader *reader, const MakeWord *word)
{
    const char *path = makefile_path(reader->automake, reader->makefile, word->text);
    return (TargetInput){path ? path : path_base(word->text), word->conditions};
}

/* Whether WORD starts a function call that was split at white space, as `$(wildcard *.c)` is. */
static bool calls_function(const char *word)
{
    const char *open = strrchr(word, '$');
    return open && (open[1] == '(' || open[1] == '{') && !strpbrk(open, ")}");
}

static void read_sources(const TargetReader *reader, AutomakeTarget *target, const char *name)
{
    static const char *const prefixes[] = {"", "dist_", "nodist_", "EXTRA_", "nodist_EXTRA_"};
    Arena *arena = reader->automake->arena;
    bool has_variable = false;
    array_each (prefix, prefixes) {
        const MakeWords *value = variable_of(reader, *prefix, name, "SOURCES");
        const MakeWords words = expanded(reader, value);
        const bool is_extra = strstr(*prefix, "EXTRA");
        has_variable |= value && !is_extra;
        vec_each (word, &words) {
            target->has_unknown_sources |= calls_function(word->text) || strpbrk(word->text, "*@");
            if (is_extra)
                word->conditions =
                    (Conditions){guard_within(word->conditions.guard, GUARD_OTHER), 0, NULL};
            if (is_source_or_object(word->text))
                vec_push(arena, &target->sources, input_of(reader, word));
        }
    }
    if (!has_variable) {
        const int stem = (int)(path_extension(target->path) - target->path);
        vec_push(arena, &target->sources,
                 (TargetInput){str_format(arena, "%.*s.c", stem, target->path),
                               {GUARD_NONE, CASE_BOTH, NULL}});
    }
}

/*
 * Returns the directory of a word such as $(top_builddir)/src/@LIBRARY@, or NULL for any other
 * word.
 */
static const char *folder_of_unexpanded_file(const TargetReader *reader, const char *word)
{
    const char *name = path_base(word);
    return name != word && name_matches(name, "@*@ $(*)")
               ? makefile_path(reader->automake, reader->makefile,
                               str_slice(reader->automake->arena, word, (size_t)(name - word)))
               : NULL;
}

static void read_link_words(const TargetReader *reader, AutomakeTarget *target,
                            const MakeWords *value)
{
    Arena *arena = reader->automake->arena;
    const MakeWords words = expanded(reader, value);
    vec_each (word, &words) {
        const char *text = word->text;
        target->has_computed_link |= calls_function(text);
        target->has_unknown_sources |= calls_function(text) || name_matches(text, "*OBJ*[)}@]");
        if (*text != '-' && is_source_or_object(text))
            vec_push(arena, &target->sources, input_of(reader, word));
        const char *dir = *text == '-' ? NULL : folder_of_unexpanded_file(reader, text);
        if (dir)
            vec_push(arena, &target->libraries,
                     (TargetInput){path_join(arena, dir, path_base(text)), word->conditions});
        else if (*text != '-' && str_among(path_extension(text), ".la .a .so .o"))
            vec_push(arena, &target->libraries, input_of(reader, word));
        else if (str_starts(text, "-l"))
            vec_push(arena, &target->libraries,
                     (TargetInput){str_format(arena, "lib%s.la", text + 2), word->conditions});
        else
            vec_push(arena, &target->flags, text);
    }
}

static void read_generator_flags(const TargetReader *reader, AutomakeTarget *target,
                                 const char *name)
{
    static const char *const suffixes[] = {"LFLAGS", "YFLAGS"};
    array_each (suffix, suffixes) {
        const MakeWords *own = variable_of(reader, "", name, *suffix);
        const MakeWords words =
            expanded(reader, own ? own : variable_of(reader, "", "AM", *suffix));
        vec_each (word, &words)
            vec_push(reader->automake->arena, &target->generator_flags, word->text);
    }
}

/*
 * Adds the -D option WORD to LINES as a #define. If it depends on configure, it goes under `#if @`,
 * whose value is unknown.
 */
static void add_definition(Arena *arena, Buffer *lines, const MakeWord *word)
{
    const char *name = word->text + strlen("-D"), *equals = strchr(name, '=');
    const char *value = !equals ? "1" : strchr(equals, '"') ? "\"\"" : equals + 1;
    const bool is_certain = word->conditions.guard == GUARD_NONE && !makefile_is_unexpanded(value);
    if (!strpbrk(value, "'\\`("))
        buffer_add_text(arena, lines,
                        str_format(arena, "#if %s\n#define %.*s %s\n#endif\n",
                                   is_certain ? "1" : "@", (int)strcspn(name, "="), name, value));
}

static void read_compile_flags(const TargetReader *reader, AutomakeTarget *target, const char *name)
{
    static const char *const suffixes[] = {"CPPFLAGS", "CFLAGS", "CXXFLAGS", "INCLUDES"};
    Arena *arena = reader->automake->arena;
    Buffer lines = {0};
    vec_push(arena, &target->include_dirs, target->dir);
    array_each (suffix, suffixes) {
        const MakeWords *own = variable_of(reader, "", name, *suffix),
                        *shared = variable_of(reader, "", "AM", *suffix);
        const MakeWords words =
            expanded(reader, own      ? own
                             : shared ? shared
                                      : map_get(&reader->makefile->variables, *suffix));
        vec_each (word, &words) {
            const char *dir =
                str_starts(word->text, "-I")
                    ? makefile_path(reader->automake, reader->makefile, word->text + strlen("-I"))
                    : NULL;
            if (dir && word->conditions.guard == GUARD_NONE &&
                path_within(dir, reader->automake->top))
                strings_add_once(arena, &target->include_dirs, dir);
            if (name_matches(word->text, "-D[A-Za-z_]*"))
                add_definition(arena, &lines, word);
        }
    }
    target->definitions = buffer_text(arena, &lines);
}

static bool has_own_rule(const TargetReader *reader, const AutomakeTarget *target)
{
    const char *file = path_within(target->path, target->dir);
    vec_each (word, &reader->makefile->rules)
        if (file && str_starts(word->text, file) &&
            (!word->text[strlen(file)] || str_eq(word->text + strlen(file), "$(EXEEXT)")))
            return true;
    return false;
}

static void read_inputs(const TargetReader *reader, AutomakeTarget *target, const char *name)
{
    const Map *variables = &reader->makefile->variables;
    const bool is_program = target->kind == TARGET_PROGRAM;
    const MakeWords *added = variable_of(reader, "", name, is_program ? "LDADD" : "LIBADD");
    const MakeWords *flags = variable_of(reader, "", name, "LDFLAGS");
    read_sources(reader, target, name);
    read_compile_flags(reader, target, name);
    read_generator_flags(reader, target, name);
    read_link_words(reader, target, added || !is_program ? added : map_get(variables, "LDADD"));
    read_link_words(reader, target, flags ? flags : map_get(variables, "AM_LDFLAGS"));
    read_link_words(reader, target, variable_of(reader, "", name, "LINK"));
    if (target->kind != TARGET_ARCHIVE)
        read_link_words(reader, target, map_get(variables, "LIBS"));
    target->has_own_rule = !target->sources.len && has_own_rule(reader, target);
    if (str_ends(target->path, ".o")) /* it is made by `ld -r` */
        target->kind = TARGET_ARCHIVE;
    if (target->kind == TARGET_ARCHIVE && strings_contain(&target->flags, "-rpath"))
        target->kind = TARGET_LIBRARY;
    if (target->kind == TARGET_LIBRARY && strings_contain(&target->flags, "-module"))
        target->kind = TARGET_PLUGIN;
}

static AutomakeTarget *add_target(TargetReader *reader, const char *file, const char *name)
{
    Arena *arena = reader->automake->arena;
    AutomakeTarget *target = map_obtain(arena, &reader->by_name, name, AutomakeTarget);
    if (!target->path) {
        const char *dir = reader->makefile->dir;
        *target = (AutomakeTarget){path_from(arena, dir, file), dir, reader->makefile->top,
                                   .conditions = {GUARD_NEVER, 0, NULL}, .is_optional = true};
        vec_push(arena, &reader->automake->targets, target);
    }
    return target;
}

static void read_primary(TargetReader *reader, const char *variable, const MakeWords *value)
{
    const bool is_optional = str_starts(variable, "check_") || str_starts(variable, "EXTRA_");
    const bool is_installed = !is_optional && !str_starts(variable, "noinst_");
    const TargetKind kind = str_ends(variable, "PROGRAMS")                      ? TARGET_PROGRAM
                            : is_installed && str_ends(variable, "LTLIBRARIES") ? TARGET_LIBRARY
                                                                                : TARGET_ARCHIVE;
    const MakeWords words = expanded(reader, value);
    vec_each (word, &words) {
        const char *file = str_replace(reader->automake->arena, word->text, "$(EXEEXT)", "");
        if (strchr(file, '$') || (*file == '@' && str_ends(file, "@")))
            continue;
        AutomakeTarget *target =
            add_target(reader, file, automake_name(reader->automake->arena, file));
        target->kind = kind > target->kind ? kind : target->kind;
        target->conditions = conditions_either(target->conditions, word->conditions);
        target->is_optional &= is_optional;
        target->is_installed |= is_installed;
    }
}

/*
 * Adds a library that no primary names literally, because configure supplies the name. Only its
 * _SOURCES VARIABLE shows that it exists.
 */
static void add_unlisted_library(TargetReader *reader, const char *variable)
{
    Arena *arena = reader->automake->arena;
    const char *name = str_slice(arena, variable, strlen(variable) - strlen("_SOURCES"));
    if (map_has(&reader->by_name, name) || name_matches(name, "dist_* nodist_* EXTRA_*"))
        return;
    const int stem = (int)(strlen(name) - strlen("_la"));
    AutomakeTarget *target = add_target(reader, str_format(arena, "%.*s.la", stem, name), name);
    target->conditions = (Conditions){GUARD_OTHER, 0, NULL};
    target->is_optional = false;
}

void targets_read(Automake *automake, Makefile *makefile)
{
    TargetReader reader = {automake, .makefile = makefile};
    vec_each (variable, &makefile->variables.entries)
        if (str_ends(variable->key, "_PROGRAMS") || str_ends(variable->key, "_LTLIBRARIES") ||
            str_ends(variable->key, "_LIBRARIES"))
            read_primary(&reader, variable->key, variable->value);
    vec_each (variable, &makefile->variables.entries)
        if (str_ends(variable->key, "_la_SOURCES"))
            add_unlisted_library(&reader, variable->key);
    vec_each (entry, &reader.by_name.entries)
        read_inputs(&reader, entry->value, entry->key);
}
