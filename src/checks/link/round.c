#include "checks/link/round.h"

#include "base/path.h"
#include "checks/link/sources.h"
#include "diagnose/libraries.h"

Diagnostics round_take(Round *round, DiagnosticKind kind)
{
    Diagnostics taken = {0}, kept = {0};
    vec_each (diagnostic, &round->diagnostics)
        vec_push(round->arena, diagnostic->kind == kind ? &taken : &kept, *diagnostic);
    round->diagnostics = kept;
    return taken;
}

Finding *round_add(Round *round, Finding finding, const char *fix)
{
    finding.fails_at = STAGE_BUILD;
    if (fix)
        fixes_add_words(round->arena, &finding.fixes, fix);
    vec_push(round->arena, &round->findings, finding);
    return vec_last(&round->findings);
}

Evidence round_evidence(Round *round)
{
    return (Evidence){round->check->context,         round->check->engine,
                      .certainty = CERTAINTY_PROVED, .fails_at = STAGE_BUILD,
                      .locate = sources_locate,      .locate_data = round->nearby};
}

void round_add_verdicts(Round *round)
{
    const Evidence evidence = round_evidence(round);
    const Findings findings = verdicts(&evidence, &round->diagnostics);
    vec_each (finding, &findings)
        if (finding->severity == SEVERITY_ERROR)
            round_add(round, *finding, NULL);
}

static bool is_same_file(Arena *arena, const char *a, const char *b)
{
    const char *real = a && b ? path_real(arena, a) : NULL;
    return real && str_compare(real, path_real(arena, b)) == 0;
}

/* A library's earlier build lies in the way under several names. */
static bool is_own_output(const Round *round, const Binary *binary)
{
    Arena *arena = round->arena;
    const char *output = line_output(round->line);
    const char *own =
        str_ends(output, ".la") ? str_format(arena, "%s.a", path_stem(arena, output)) : output;
    const char *name = library_name_of_file(arena, own);
    return is_same_file(arena, binary->path, output) ||
           (name && str_compare(name, library_name_of_file(arena, binary->path)) == 0);
}

void round_add_at_hand(const Round *round, Binaries candidates, Binaries *at_hand)
{
    Arena *arena = round->arena;
    const Inputs *inputs = round->inputs;
    Map taken = {0};
    const Binaries *const lists[] = {&inputs->binaries, at_hand};
    array_each (list, lists) {
        vec_each (binary, *list) {
            const char *real = path_real(arena, (*binary)->path);
            map_add(arena, &taken, real ? real : (*binary)->path);
        }
    }
    vec_each (binary, &candidates) {
        const char *real = path_real(arena, (*binary)->path);
        if (real && inputs_fit(inputs, *binary) &&
            !(inputs->is_static && (*binary)->kind == BINARY_SHARED) &&
            !is_own_output(round, *binary) && map_add(arena, &taken, real))
            vec_push(arena, at_hand, *binary);
    }
}

/* Whether -lNAME, searched for in DIRS, gives LIBRARY itself or a script that stands for it. */
static bool selects(const Round *round, const Strings *dirs, const char *name,
                    const Binary *library)
{
    const char *path = inputs_find_library(round->arena, round->inputs, dirs, name);
    const Binary *found = path ? shelf_read(round->nearby->shelf, path, false) : NULL;
    return found && (is_same_file(round->arena, path, library->path) ||
                     (found->kind == BINARY_OTHER &&
                      memmem(found->bytes.data, found->bytes.size, path_base(library->path),
                             strlen(path_base(library->path)))));
}

Strings round_words_for(const Round *round, const Binary *library)
{
    Arena *arena = round->arena;
    const char *name = library_name_of_file(arena, library->path),
               *dir = path_dir(arena, library->path);
    const char *flag = str_format(arena, "-l%s", name ? name : ""),
               *folder = str_format(arena, "-L%s", dir);
    const Strings *searched = &round->inputs->search_dirs;
    if (name && selects(round, searched, name, library))
        return strings_of(arena, flag);
    if (name && !inputs_find_library(arena, round->inputs, searched, name) &&
        selects(round, &(Strings){&dir, 1, 0}, name, library))
        return strings_of(arena, folder, flag);
    /* nvcc refuses a file whose name goes on after ".so". */
    if (round->line->driver == DRIVER_NVCC && strstr(path_base(library->path), ".so."))
        return strings_of(arena, folder, str_format(arena, "-l:%s", path_base(library->path)));
    return strings_of(arena, library->path);
}

static Strings without_known_folders(const Round *round, Strings words)
{
    Strings kept = {0};
    vec_each (word, &words)
        if (!str_starts(*word, "-L") || !line_index(&round->next, *word))
            vec_push(round->arena, &kept, *word);
    return kept;
}

/* After -x LANGUAGE, a compiler takes every file for a source. */
static bool forces_language(const Line *line)
{
    return line->driver == DRIVER_COMPILER && line_find(line, "-x*");
}

void mend_append(Round *round, Strings words)
{
    if (forces_language(&round->next) && **vec_last(&words) != '-')
        line_append(round->arena, &round->next, strings_of(round->arena, "-xnone"));
    line_append(round->arena, &round->next, without_known_folders(round, words));
    round->is_mended = true;
}

void mend_add_object(Round *round, const char *path)
{
    const Strings words = strings_of(round->arena, path);
    const size_t library =
        line_find(&round->next, "-l* *--whole-archive *--start-group " LIBRARY_FILES);
    if (line_index(&round->next, path))
        return;
    if (library && !forces_language(&round->next))
        line_splice(round->arena, &round->next, library, 0, words);
    else
        mend_append(round, words);
    round->is_mended = true;
}

bool mend_replace(Round *round, const char *word, Strings words)
{
    const size_t index = line_index(&round->next, word);
    if (index)
        line_splice(round->arena, &round->next, index, 1, without_known_folders(round, words));
    round->is_mended |= index != 0;
    return index != 0;
}
