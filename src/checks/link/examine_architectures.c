/* GPU architectures that nvcc cannot build for, or that the objects were not built for. */
#include "checks/link/device_code.h"
#include "system/nvcc.h"

enum { MOST_OBJECTS_LISTED = 12 };

/* What remains, or else nvcc's default, comes with PTX that any newer GPU can run. */
static void drop_architecture(Round *round, const Diagnostic *diagnostic)
{
    Arena *arena = round->arena;
    Line *next = &round->next;
    const char *number = diagnostic->subject + strcspn(diagnostic->subject, "0123456789");
    for (size_t i = next->words.len;
         *number && next->driver == DRIVER_NVCC && --i > next->driver_at;) {
        if (!name_matches(next->words.at[i], str_format(arena, "*compute_%s *compute_%s,* *sm_%s",
                                                        number, number, number)))
            continue;
        i -= line_role(next, i) == ROLE_VALUE;
        line_remove(arena, next, i);
        round->is_mended = true;
    }
}

static void ask_for_common_architectures(Round *round)
{
    const Strings flags = architecture_flags(round);
    if (!flags.len || round->line->driver != DRIVER_NVCC)
        return;
    for (size_t at;
         (at = line_find(&round->next,
                         "-arch -arch=* -code -code=* -gencode* --gpu-* --generate-code*"));)
        line_remove(round->arena, &round->next, at);
    mend_append(round, flags);
}

static void add_offered(Round *round, Finding *finding)
{
    Arena *arena = round->arena;
    const Line *line = round->line;
    Strings offered = {0};
    Error ignored; /* the finding stands without the list */
    if (line->driver == DRIVER_NVCC &&
        nvcc_architectures(round->check->context, line->words.at[line->driver_at], &offered,
                           &ignored))
        vec_push(arena, &finding->details,
                 str_format(arena, "it builds for %s", strings_join(arena, &offered, " ")));
}

static void add_compiled(Round *round, Finding *finding)
{
    Arena *arena = round->arena;
    Strings details = {0};
    vec_each (holder, &round->inputs->holders) {
        const FatbinEntries entries = relocatable_code(round, *holder);
        Strings names = {0};
        vec_each (entry, &entries)
            strings_add_once(arena, &names, fatbin_entry_name(arena, entry));
        if (names.len && details.len < MOST_OBJECTS_LISTED)
            vec_push(
                arena, &details,
                str_format(arena, "%s has %s", (*holder)->path, strings_join(arena, &names, " ")));
    }
    finding->details = details.len ? details : finding->details;
}

void examine_architectures(Round *round)
{
    const bool is_mismatch = diagnostics_find(&round->diagnostics, DIAGNOSTIC_GPU_MISMATCH);
    if (is_mismatch)
        ask_for_common_architectures(round);
    vec_each (diagnostic, &round->diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_GPU_UNSUPPORTED)
            drop_architecture(round, diagnostic);
    vec_each (finding, &round->findings)
        if (finding->cause == CAUSE_GPU_ARCHITECTURE)
            (is_mismatch ? add_compiled : add_offered)(round, finding);
}
