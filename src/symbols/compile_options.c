/* The options that the front end supports. Any other sends the unit to the real compiler. */
#include "symbols/compile_options.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "project/files.h"

/*
 * Options that do not change the language, or whose effect shows in the predefined macros or is
 * handled by compiler_profile.c. They add no symbols beyond those in implied_references.c.
 */
#define DIALECT_OPTIONS                                                                                 \
    "-W* -w -O -O[0-3sgz] -Ofast -g -g[0-3] -ggdb* -gdwarf* -g*record-gcc-switches -gline-tables-only " \
    "-std=* -ansi -pedantic -pipe -pthread -nostdinc -Qunused-arguments -m64 -march=* -mtune=* "        \
    "-mfpmath=sse -msse* -mssse3 -mavx* -mno-avx* -mmmx -mfma -mbmi* -mpopcnt -mlzcnt -mcx16 -maes "    \
    "-mpclmul -mf16c -mrdrnd -mrdseed -msha -mcrc32 -m*omit-leaf-frame-pointer -Wa,--noexecstack "      \
    "-f*diagnostics-* -f*color-diagnostics -fmessage-length=* -fdebug-prefix-map=* -fmax-errors=* "     \
    "--param?ssp-buffer-size=* --param=ssp-buffer-size=* -fvisibility=default -fvisibility=hidden "     \
    "-fcf-protection* -fmax-type-align=* -falign-* -ftls-model=*-dynamic -ftls-model=initial-exec -ffp-contract=* -fexcess-precision=* -fno-builtin* -ftree-* -fno-tree-*"
/* More such options, without their -f or -fno- prefix. */
#define DIALECT_SWITCHES                                                                            \
    "pic PIC pie PIE common strict-aliasing strict-overflow wrapv omit-frame-pointer inline "       \
    "inline-functions unroll-loops function-sections data-sections stack-protector "                \
    "stack-protector-strong stack-protector-all stack-clash-protection plt semantic-interposition " \
    "asynchronous-unwind-tables unwind-tables exceptions signed-char unsigned-char gnu89-inline "   \
    "fast-math math-errno trapping-math delete-null-pointer-checks optimize-sibling-calls ident "   \
    "canonical-system-headers openmp schedule-insns schedule-insns2 visibility-inlines-hidden rtti"
#define REFUSED_OPTIONS "-W[pa],* -ftree-parallelize-loops*"
/* Warnings about constructs that the parser always rejects, so -Werror= changes nothing. */
#define ALWAYS_FORBIDDEN "implicit implicit-function-declaration implicit-int int-conversion"

typedef struct {
    Arena *arena;
    CompileOptions options;
    Buffer definitions;
    bool wants_dependencies;
} OptionReader;

static const char *quoted_for_make(Arena *arena, const char *path)
{
    return strpbrk(path, " $#")
               ? str_replace(arena,
                             str_replace(arena, str_replace(arena, path, "$", "$$"), " ", "\\ "),
                             "#", "\\#")
               : path;
}

/* MACRO is "NAME" or "NAME=VALUE". */
static bool add_macro(OptionReader *reader, const char *macro, bool is_undefined)
{
    buffer_add_text(reader->arena, &reader->definitions,
                    is_undefined ? str_format(reader->arena, "#undef %s\n", macro)
                                 : macro_definition_line(reader->arena, macro));
    return !strchr(macro, '\n') && !strstr(macro, "/*") && !str_ends(macro, "\\");
}

/* Refuses "-I-", and a path that starts at the sysroot. */
static bool add_search_path(const OptionReader *reader, Strings *list, const char *path)
{
    vec_push(reader->arena, list, path);
    return *path && !strchr("-=$", *path);
}

static bool read_dependency_option(OptionReader *reader, OptionId id, const char *value)
{
    DependencyFile *file = &reader->options.dependencies;
    switch (id) {
    case OPT_DEPENDENCIES:
    case OPT_USER_DEPENDENCIES:
        reader->wants_dependencies = true;
        file->has_system_headers |= id == OPT_DEPENDENCIES;
        file->path = value ? value : file->path;
        return !value || !strchr(value, ',');
    case OPT_PHONY_HEADERS:
        file->has_phony_headers = true;
        return true;
    case OPT_DEPENDENCY_FILE:
        file->path = value;
        return true;
    case OPT_DEPENDENCY_TARGET:
    case OPT_QUOTED_TARGET:
        vec_push(reader->arena, &file->targets,
                 id == OPT_QUOTED_TARGET ? quoted_for_make(reader->arena, value) : value);
        return true;
    default:
        return false;
    }
}

static bool is_dialect_option(const char *text)
{
    const char *name = str_starts(text, "-fno-") ? str_after(text, "-fno-") : str_after(text, "-f");
    return (name && str_among(name, DIALECT_SWITCHES)) || str_eq(text, "-Wa,--noexecstack") ||
           (name_matches(text, DIALECT_OPTIONS) && !name_matches(text, REFUSED_OPTIONS));
}

/* Reads an option that has no id of its own. Returns false unless the front end supports it. */
static bool read_other_option(OptionReader *reader, const char *text)
{
    if (name_matches(text, "-Wp,-[DU]?*") && !strchr(text + strlen("-Wp,"), ','))
        return add_macro(reader, text + strlen("-Wp,-D"), str_starts(text, "-Wp,-U"));
    const Strings words = str_split(reader->arena, text, " ");
    strings_append(reader->arena, &reader->options.dialect_options, &words);
    return is_dialect_option(text);
}

static bool read_argument(OptionReader *reader, const Argument *argument)
{
    UnitInput *input = &reader->options.input;
    const char *value = argument->value;
    if (argument->traits & TRAIT_SIDE_OUTPUT)
        return read_dependency_option(reader, argument->id, value);
    /* The compiler ignores linker options, unless -Werror is given. */
    if (argument->is_source || argument->tool == TOOL_LINKER)
        return true;
    switch (argument->id) {
    case OPT_COMPILE:
    case OPT_OUTPUT:
    case OPT_LIBRARY:
    case OPT_LIBRARY_DIR:
        return true;
    case OPT_DEFINE:
    case OPT_UNDEFINE:
        return add_macro(reader, value, argument->id == OPT_UNDEFINE);
    case OPT_INCLUDE_DIR:
        return add_search_path(reader, &input->dirs, value);
    case OPT_QUOTE_DIR:
        return add_search_path(reader, &input->quote_dirs, value);
    case OPT_SYSTEM_DIR:
        return add_search_path(reader, &input->system_dirs, value);
    case OPT_AFTER_DIR:
        return add_search_path(reader, &reader->options.late_dirs, value);
    case OPT_FORCED_INCLUDE:
        return add_search_path(reader, &input->forced_includes, value);
    case OPT_PREFIX_MAP:
        vec_push(reader->arena, &input->prefix_maps, value);
        return strchr(value, '=');
    default:
        return read_other_option(reader, argument_text(reader->arena, argument));
    }
}

static void read_environment(OptionReader *reader, const Strings *environment)
{
    const char *path = environment_get(environment, "CPATH");
    for (const char *at = path && *path ? path : NULL; at;
         at = strchr(at, ':') ? strchr(at, ':') + 1 : NULL) {
        const size_t length = strcspn(at, ":");
        vec_push(reader->arena, &reader->options.input.dirs,
                 length ? str_slice(reader->arena, at, length) : ".");
    }
    vec_each (variable, environment)
        if (strchr("CDS", **variable) &&
            name_matches(*variable,
                         "DEPENDENCIES_OUTPUT=* SUNPRO_DEPENDENCIES=* CCC_OVERRIDE_OPTIONS=*"))
            reader->options.refusal = *variable;
}

CompileOptions compile_options_read(const ExecContext *exec, const CommandLine *line)
{
    Arena *arena = exec->arena;
    OptionReader reader = {arena,
                           .options.input = {.dir = exec->dir, .source = line->sources.at[0]}};
    DependencyFile *dependencies = &reader.options.dependencies;
    vec_each (argument, &line->arguments)
        if (!read_argument(&reader, argument))
            reader.options.refusal = argument_text(arena, argument);
    read_environment(&reader, &exec->environment);
    reader.options.input.definitions = buffer_text(arena, &reader.definitions);
    const char *output = command_output(arena, line);
    if (str_eq(path_from(arena, exec->dir, output),
               path_from(arena, exec->dir, line->sources.at[0])))
        reader.options.refusal = "-o, which names the source";
    if (!reader.wants_dependencies &&
        (dependencies->path || dependencies->targets.len || dependencies->has_phony_headers))
        reader.options.refusal = "an option for dependencies, without -MD";
    if (reader.wants_dependencies && !dependencies->path)
        dependencies->path =
            str_format(arena, "%.*s.d", (int)(path_extension(output) - output), output);
    if (!dependencies->targets.len)
        vec_push(arena, &dependencies->targets, quoted_for_make(arena, output));
    return reader.options;
}

bool compile_options_forbid(const Strings *dialect_options, unsigned *forbidden)
{
    static const struct {
        const char *warning;
        unsigned construct;
    } warnings[] = {{"format-security", FORBID_UNSAFE_FORMAT},
                    {"vla", FORBID_VARIABLE_LENGTH},
                    {"pointer-arith", FORBID_VOID_ARITHMETIC},
                    {"strict-prototypes", FORBID_OLD_STYLE},
                    {"declaration-after-statement", FORBID_LATE_DECLARATION},
                    {"incompatible-pointer-types", FORBID_POINTER_MISMATCH}};
    bool are_all_errors = false, is_understood = true;
    vec_each (option, dialect_options) {
        const char *name = str_after(*option, "-Werror");
        if (str_among(*option, "-Werror -Wno-error"))
            are_all_errors = name;
        if (!name || !*name++)
            continue;
        bool is_known = str_among(name, ALWAYS_FORBIDDEN);
        array_each (each, warnings) {
            is_known |= str_eq(name, each->warning);
            *forbidden |= str_eq(name, each->warning) ? each->construct : 0;
        }
        is_understood &= is_known;
    }
    return is_understood && !are_all_errors;
}

/* Headers in system directories are omitted even with -MD, since no build changes them. */
bool dependency_file_write(const ExecContext *exec, const DependencyFile *file,
                           const Preprocessed *unit, Error *error)
{
    Arena *arena = exec->arena;
    enum { GCC_LINE_WIDTH = 72 };
    size_t line_start = 0;
    Map seen = {0};
    Buffer rule = {0}, phony_rules = {0};
    buffer_add_text(arena, &rule, strings_join(arena, &file->targets, " "));
    buffer_add_text(arena, &rule, ":");
    vec_each (included, &unit->files) {
        const bool is_left_out =
            included->is_system && (!file->has_system_headers || !*included->header->path ||
                                    is_system_path(included->header->path));
        if (is_left_out || !map_add(arena, &seen, included->header->path))
            continue;
        const char *path = quoted_for_make(arena, included_path(arena, included));
        const bool is_full = rule.len - line_start + strlen(path) > GCC_LINE_WIDTH;
        buffer_add_text(arena, &rule, is_full ? " \\\n " : " ");
        line_start = is_full ? rule.len - 1 : line_start;
        buffer_add_text(arena, &rule, path);
        if (file->has_phony_headers && included > unit->files.at) {
            buffer_add_text(arena, &phony_rules, path);
            buffer_add_text(arena, &phony_rules, ":\n");
        }
    }
    buffer_add_text(arena, &rule, "\n");
    buffer_add_text(arena, &rule, buffer_text(arena, &phony_rules));
    return file_write_bytes(path_join(arena, exec->dir, file->path), rule.at, rule.len, error);
}
