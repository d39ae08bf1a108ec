/* Objects that must be compiled again with other flags: which, and with what. */
#include "checks/link/round.h"
#include "checks/link/sources.h"
#include "diagnose/spelling.h"

enum { LARGE_SYMBOL = 16 << 20, MOST_LARGE_SYMBOLS = 8 };

static void mend_sources_with(Round *round, const char *flag)
{
    const Strings words = line_for_compiler(round->arena, round->line, flag);
    if (!line_index(&round->next, words.at[0]) && round->line->driver != DRIVER_LINKER) {
        mend_append(round, words);
        round->is_guess = true;
    }
}

static bool is_from_nvcc(const Binary *holder)
{
    return binary_symbol(holder, "__cudaRegisterFatBinary") != NULL;
}

static void add_pic_advice(Round *round, Finding *finding)
{
    Arena *arena = round->arena;
    Fixes fixes = {0};
    Map seen = {0};
    vec_each (diagnostic, &round->diagnostics) {
        const char *file = diagnostic->object ? diagnostic->object : diagnostic->file;
        const Binary *holder =
            diagnostic->kind == DIAGNOSTIC_NOT_PIC && file && map_add(arena, &seen, file)
                ? holder_named(round->inputs, file)
                : NULL;
        const char *source = holder ? source_of_object(round->nearby, holder->path) : NULL;
        if (source)
            fixes_add_words(arena, &fixes,
                            str_format(arena, "recompile %s with %s", source,
                                       is_from_nvcc(holder) || str_ends(source, ".cu")
                                           ? "nvcc -Xcompiler -fPIC"
                                           : "-fPIC"));
    }
    if (fixes.len && fixes.len == seen.entries.len)
        finding->fixes = fixes;
}

static void add_large_symbols(Round *round, Finding *finding)
{
    vec_each (holder, &round->inputs->holders) {
        vec_each (symbol, &(*holder)->symbols)
            if (symbol->is_defined && symbol->size >= LARGE_SYMBOL &&
                (*holder)->kind == BINARY_OBJECT && finding->details.len < MOST_LARGE_SYMBOLS)
                vec_push(round->arena, &finding->details,
                         str_format(round->arena, "%s takes %llu MiB in %s",
                                    spelling_of(round->arena, symbol->name).readable,
                                    (unsigned long long)(symbol->size >> 20), (*holder)->path));
    }
}

static void add_lto_advice(Round *round, Finding *finding)
{
    Strings sources = {0};
    vec_each (holder, &round->inputs->holders) {
        const char *source = (*holder)->kind == BINARY_OBJECT && is_from_nvcc(*holder)
                                 ? source_of_object(round->nearby, (*holder)->path)
                                 : NULL;
        if (source)
            strings_add_once(round->arena, &sources, source);
    }
    if (sources.len)
        finding->fixes = fixes_in_words(
            round->arena,
            str_format(round->arena, "compile %s without -flto, or with -Xcompiler -fno-lto",
                       strings_join(round->arena, &sources, ", ")));
}

void examine_compiles(Round *round)
{
    const bool has_sources = line_find(round->line, SOURCE_FILES);
    vec_each (finding, &round->findings) {
        if (finding->cause == CAUSE_NOT_PIC) {
            add_pic_advice(round, finding);
            if (!line_is_shared(round->line))
                mend_sources_with(round, "-no-pie");
            else if (has_sources)
                mend_sources_with(round, "-fPIC");
        } else if (finding->cause == CAUSE_TOO_LARGE) {
            add_large_symbols(round, finding);
            if (has_sources)
                mend_sources_with(round, "-mcmodel=medium");
        } else if (finding->cause == CAUSE_BAD_FLAG &&
                   diagnostics_find(&round->diagnostics, DIAGNOSTIC_HOST_LTO)) {
            add_lto_advice(round, finding);
            if (has_sources)
                mend_sources_with(round, "-fno-lto");
        }
    }
}
