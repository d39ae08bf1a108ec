#include "project/steps.h"

#include "base/path.h"
#include "diagnose/libraries.h"
#include "source/sources.h"

#define SHELLS "sh bash dash ksh zsh"
#define NO_COMPILERS "echo printf test [ : true mv cp rm ln sed cat touch mkdir sort grep for case"
#define LIBTOOL_COMPILE_OPTIONS "-prefer-pic -prefer-non-pic -shared -static -no-suppress"
#define DEPENDENCY_OPTIONS "-M -MM -MD -MMD -MP -MG"
#define OPTIONS_WITH_OUTPUT "-o -MT -MF -MQ --output-file"

typedef struct {
    Arena *arena;
    Plan *plan;
    const char *dir, *target;
    const char *libtool, *mode;
    RecipeCommand command, launcher;
} Step;

static const char *absolute(const Step *step, const char *path)
{
    return path_normalize(step->arena, path_join(step->arena, step->dir, path));
}

static const char *first_word(const Step *step)
{
    return step->command.len ? step->command.at[0].text : "";
}

static void drop_words(Step *step, size_t count)
{
    step->command.at += count;
    step->command.len -= count;
}

static bool is_assignment(const char *word)
{
    const size_t length = strcspn(word, "=/-");
    return length && word[length] == '=';
}

static void unwrap_libtool(Step *step)
{
    step->libtool = absolute(step, first_word(step));
    for (drop_words(step, 1); str_starts(first_word(step), "--"); drop_words(step, 1)) {
        const char *option = first_word(step);
        if (str_among(option, "--mode --tag") && step->command.len > 1)
            drop_words(step, 1);
        if (str_starts(option, "--mode"))
            step->mode = option[strlen("--mode")] ? option + strlen("--mode=") : first_word(step);
    }
}

/* Peels off what runs the compiler: variables, a shell, depcomp, Libtool, a project's nvcc script.
 */
static void unwrap(Step *step)
{
    while (step->command.len) {
        const char *program = path_base(first_word(step));
        if (is_assignment(first_word(step)) || str_among(program, SHELLS " depcomp compile"))
            drop_words(step, 1);
        else if (str_among(program, "libtool doltlibtool") && !step->libtool)
            unwrap_libtool(step);
        else
            break;
    }
    if (str_among(first_word(step), NO_COMPILERS))
        step->command.len = 0;
    for (size_t i = 1; i < step->command.len && *step->command.at[i].text != '`'; i++)
        if (str_eq(path_base(step->command.at[i].text), "nvcc") &&
            *step->command.at[i].text != '-') {
            drop_words(step, i);
            break;
        }
}

static const char *option_argument(const Step *step, const char *options)
{
    for (size_t i = 0; i + 1 < step->command.len; i++)
        if (*step->command.at[i].text == '-' && str_among(step->command.at[i].text, options))
            return step->command.at[i + 1].text;
    return NULL;
}

static bool has_option(const Step *step, const char *options)
{
    vec_each (word, &step->command)
        if (*word->text == '-' && str_among(word->text, options))
            return true;
    return false;
}

static bool is_source(const Step *step, const RecipeWord *word)
{
    return word != step->command.at && *word->text != '-' && is_compilable(word->text) &&
           !str_among(word[-1].text, OPTIONS_WITH_OUTPUT " -include");
}

/* Automake writes `test -f 'x.c' || echo 'SRCDIR/'`x.c for a file that may be in either place. */
static const char *source_path(const Step *step, const char *word)
{
    const char *echo = str_starts(word, "`test -f ") ? strstr(word, "|| echo '") : NULL;
    const char *name = echo ? strstr(echo, "'`") : NULL;
    if (!name || name < echo + strlen("|| echo '"))
        return absolute(step, word);
    const char *srcdir = echo + strlen("|| echo '"), *here = absolute(step, name + 2);
    const char *there =
        absolute(step, str_format(step->arena, "%.*s%s", (int)(name - srcdir), srcdir, name + 2));
    return !path_is_file(here) && path_is_file(there) ? there : here;
}

static bool is_only_for_linking(const char *word)
{
    return name_matches(
        word, "-l* -L* -Wl,* -shared -export-dynamic [!-]*.o [!-]*.lo [!-]*.a [!-]*.la [!-]*.so");
}

static Strings compile_command(const Step *step, bool is_nvcc, bool is_link)
{
    Strings words = {0};
    vec_reserve(step->arena, &words, step->command.len);
    for (size_t i = 0; i < step->command.len; i++) {
        const RecipeWord *word = &step->command.at[i];
        const bool is_common = str_starts(word->text, "-I") || str_starts(word->text, "-D");
        if (is_common)
            vec_push(step->arena, &words, word->raw);
        else if (str_among(word->text, OPTIONS_WITH_OUTPUT))
            i++;
        else if (!is_source(step, word) && !str_among(word->text, DEPENDENCY_OPTIONS " -c") &&
                 !(step->libtool && str_among(word->text, LIBTOOL_COMPILE_OPTIONS)) &&
                 !(!is_nvcc && str_eq(word->text, "-Xcompiler")) &&
                 !(is_link && is_only_for_linking(word->text)))
            vec_push(step->arena, &words, word->raw);
    }
    return words;
}

static Compile *add_compile(const Step *step, const char *source, bool is_link)
{
    const bool is_nvcc = str_eq(path_base(first_word(step)), "nvcc");
    Compile *compile = arena_new(step->arena, Compile);
    *compile = (Compile){step->dir,
                         source_path(step, source),
                         compile_command(step, is_nvcc, is_link),
                         step->libtool != NULL,
                         is_nvcc,
                         step->plan->compiles.len};
    vec_push(step->arena, &step->plan->compiles, compile);
    return compile;
}

static bool read_compile(const Step *step)
{
    const char *source = NULL;
    vec_each (word, &step->command)
        if (is_source(step, word))
            source = word->text;
    if (!source)
        return false;
    const char *output = option_argument(step, "-o --output-file");
    if (str_among(path_extension(step->target), ".o .lo .obj")) /* a script may rename the output */
        output = step->target;
    const char *object = absolute(
        step, output ? output : str_format(step->arena, "%s.o", path_stem(step->arena, source)));
    if (!map_has(&step->plan->compile_of, object)) /* both branches of an "if" are printed */
        map_put(step->arena, &step->plan->compile_of, object, add_compile(step, source, false));
    return true;
}

static bool read_link(const Step *step, const char *output, bool is_archiver)
{
    const char *path = absolute(step, output);
    if (map_has(&step->plan->link_of, path))
        return true;
    Link *link = arena_new(step->arena, Link);
    *link = (Link){step->dir, path, step->libtool, step->launcher, step->command, {0}, is_archiver};
    vec_each (word, &step->command)
        if (is_source(step, word))
            vec_push(step->arena, &link->own_compiles, add_compile(step, word->text, true));
    vec_push(step->arena, &step->plan->links, link);
    map_put(step->arena, &step->plan->link_of, path, link);
    return true;
}

static bool is_archiving(const Step *step)
{
    return step->command.len > 2 && name_matches(path_base(first_word(step)), "ar *-ar") &&
           strpbrk(step->command.at[1].text, "rq") && str_ends(step->command.at[2].text, ".a");
}

static bool is_linker_driver(const Step *step)
{
    vec_each (word, &step->command) { /* perhaps behind ccache or another launcher */
        if (*word->text == '-' && !str_eq(word->text, "--"))
            break;
        if (name_matches(
                path_base(word->text),
                "*cc *cc-* *CC *cc.* *++ *++-* *cxx *clang* *fort* *flang* *f77 *f90 nvc ic*x ifx ftn"))
            return true;
    }
    return false;
}

bool plan_add_step(Arena *arena, Plan *plan, const char *dir, const char *target,
                   RecipeCommand command)
{
    Step step = {arena, plan, dir, target, NULL, "", command, command};
    unwrap(&step);
    step.launcher.len -= step.command.len;
    if (!step.command.len || has_option(&step, "-E -S -M -MM -ptx -cubin -fatbin --ptx --fatbin"))
        return false;
    if (is_archiving(&step))
        return read_link(&step, step.command.at[2].text, true);
    if (str_eq(step.mode, "compile") || has_option(&step, "-c --compile -dc --device-c"))
        return read_compile(&step);
    const char *output = option_argument(&step, "-o --output-file");
    /* What a partial or a device link makes is one more object, which only make can provide. */
    return output && !str_among(path_extension(output), ".o .lo") &&
           (str_eq(step.mode, "link") || is_linker_driver(&step)) &&
           read_link(&step, output, false);
}
