/*
 * The device link. Host symbol tables mislead here: the caller of a __device__ function has no
 * entry for it, and its definer has a host one. So the cubins inside the objects are read.
 */
#include "base/shell.h"
#include "checks/link/device_code.h"
#include "checks/link/sources.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

static const Binary *first_with(const Binaries *holders, const char *name, bool is_defined)
{
    vec_each (holder, holders) {
        const Symbol *symbol = binary_symbol(*holder, name);
        if (symbol && symbol->is_defined == is_defined)
            return *holder;
    }
    return NULL;
}

/* Why nvlink does not see what HOLDER has a host symbol for. */
static void blame_definer(Round *round, const Binary *holder, const Spelling *name,
                          Finding *finding)
{
    Arena *arena = round->arena;
    const char *source = sources_locate(round->nearby, holder->path, name, SITE_DEFINITION);
    const char *file = source_of_object(round->nearby, holder->path), *fix;
    FatbinEntries code = {0};
    Error ignored;
    source = source ? source : str_format(arena, "the source of %s", holder->path);
    if (holder->kind == BINARY_SHARED) {
        finding->why =
            str_format(arena, "%s is a shared library, and device code cannot be linked from one",
                       holder->path);
        fix = str_format(arena,
                         "compile %s with nvcc -dc, and link it as an object or a static library",
                         source);
    } else if (fatbin_read(arena, holder, &code, &ignored) && code.len &&
               !relocatable_code(round, holder).len) {
        finding->why = str_format(
            arena, "%s was compiled without -rdc=true, so its device code is closed to other files",
            holder->path);
        fix = str_format(arena, "compile %s with nvcc -dc (CMake: CUDA_SEPARABLE_COMPILATION)",
                         file ? file : source);
    } else {
        finding->why = str_format(arena, "%s defines it for the host only", holder->path);
        fix =
            str_format(arena, "mark %s __host__ __device__ in %s, and compile that with nvcc -dc%s",
                       name->qualified, source, code.len ? "" : " -x cu");
    }
    fixes_add_words(arena, &finding->fixes, fix);
}

static bool find_in_project(Round *round, const Spelling *name, Finding *finding)
{
    Arena *arena = round->arena;
    Binaries at_hand = {0};
    round_add_at_hand(round, nearby_project_binaries(round->nearby), &at_hand);
    vec_each (binary, &at_hand) {
        const Binaries cubins = cubins_of(round, &(Binaries){binary, 1, 0});
        if (!first_with(&cubins, name->raw, true))
            continue;
        const Strings words = strings_of(arena, (*binary)->path);
        if (round->next.device_object && !strings_contain(&round->next.device_link, words.at[0]))
            vec_push(arena, &round->next.device_link, words.at[0]);
        if (!line_index(&round->next, words.at[0]))
            mend_append(round, words);
        finding->why =
            str_format(arena, "%s has the device code, and is not linked", (*binary)->path);
        fixes_add_words(arena, &finding->fixes,
                        str_format(arena, "add %s to the link", shell_join(arena, &words)));
        return true;
    }
    const Place *place =
        sources_defining(round->nearby, &round->nearby->project.sources, name, 1, false);
    if (!place->path)
        return false;
    finding->why = str_format(
        arena, "%s defines it, and the device link has no such code from that file", place->path);
    fixes_add_words(
        arena, &finding->fixes,
        str_format(
            arena,
            "compile %s with nvcc -dc, and link its object; there, %s must be __device__ and not inline",
            place->path, name->qualified));
    return true;
}

/* The shared rules know a wrong signature or linkage in a cubin as well as anywhere. */
static bool find_lookalike(Round *round, const Binaries *cubins, const UnresolvedSymbol *undef,
                           Finding *finding)
{
    Evidence evidence = round_evidence(round);
    evidence.in_scope = *cubins;
    UnresolvedSymbol copy = *undef;
    const Finding found = diagnose(&evidence, &(UnresolvedSymbols){&copy, 1, 0}).at[0].finding;
    if (found.cause != CAUSE_SIGNATURE_MISMATCH && found.cause != CAUSE_C_LINKAGE &&
        found.cause != CAUSE_HIDDEN_SYMBOL)
        return false;
    finding->why = found.why;
    finding->details = found.details;
    finding->fixes = found.fixes;
    return true;
}

static void add_or_join(Round *round, const Finding *finding)
{
    vec_each (earlier, &round->findings) {
        if (str_compare(earlier->why, finding->why) != 0)
            continue;
        vec_push(round->arena, &earlier->references, finding->references.at[0]);
        vec_each (fix, &finding->fixes)
            fixes_add_words(round->arena, &earlier->fixes, fix->text);
        return;
    }
    round_add(round, *finding, NULL);
}

/* False if we have nothing to add to the message. */
static bool examine_device_symbol(Round *round, const Binaries *cubins,
                                  const Diagnostic *diagnostic)
{
    Arena *arena = round->arena;
    const Spelling name = spelling_of(arena, diagnostic->subject);
    const Binary *user = first_with(cubins, name.raw, false);
    const Binary *definer = first_with(&round->inputs->holders, name.raw, true);
    Finding finding = {.cause = CAUSE_DEVICE_SYMBOL,
                       .file = user ? user->path : diagnostic->file,
                       .message = "the device linker finds no definition"};
    if (cuda_library_of_symbol(name.qualified) || first_with(cubins, name.raw, true))
        return false;
    if (definer)
        blame_definer(round, definer, &name, &finding);
    else if (!find_lookalike(round, cubins, &(UnresolvedSymbol){name.raw, .file = finding.file},
                             &finding) &&
             !find_in_project(round, &name, &finding))
        return false;
    vec_push(arena, &finding.references,
             (Reference){name.raw, demangle(arena, name.raw), finding.file, 0});
    add_or_join(round, &finding);
    return true;
}

void examine_device_code(Round *round)
{
    const Diagnostics undefined = round_take(round, DIAGNOSTIC_UNDEFINED_DEVICE);
    /* nvlink passes over an object that lacks its architecture, and then misses what that defines.
     */
    if (diagnostics_find(&round->diagnostics, DIAGNOSTIC_GPU_MISMATCH) || !undefined.len)
        return;
    const bool compiles_whole_programs =
        round->line->driver == DRIVER_NVCC && line_find(round->line, "*.cu") &&
        !line_find(round->line, "-rdc -rdc=true --relocatable-device-code*");
    if (compiles_whole_programs)
        mend_append(round, strings_of(round->arena, "-rdc=true"));
    const Binaries cubins = cubins_of(round, &round->inputs->binaries);
    vec_each (diagnostic, &undefined)
        if (compiles_whole_programs || !examine_device_symbol(round, &cubins, diagnostic))
            vec_push(round->arena, &round->diagnostics, *diagnostic);
}
