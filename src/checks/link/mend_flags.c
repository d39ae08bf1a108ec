/* Gives each flag the form that its tool takes, and drops what the tool cannot do. */
#include "checks/link/round.h"

/* nvcc stops at the first flag that it does not know, so those that travel together go together. */
#define HOST_FLAGS                                                                                  \
    "-Wl,* -pthread -rdynamic -static -static-lib* -pie -no-pie -pipe -fPI[CE] -fpi[ce] -fopenmp* " \
    "-fexceptions -flto* -fno-* -fsanitize* -fstack-* -fuse-ld=* -fvisibility* -ffast-math -march=* -mtune=* -mavx* -msse* -Wall -Wextra -pedantic"

static Strings for_nvcc(const Round *round, const char *flag)
{
    const char *list = str_after(flag, "-Wl,");
    return list ? line_for_linker(round->arena, round->line, list)
                : line_for_compiler(round->arena, round->line, flag);
}

static void mend_nvcc_flags(Round *round, const Diagnostic *diagnostic)
{
    const Strings options = line_words_of(round->arena, &round->next, ROLE_OPTION);
    vec_each (flag, &options) {
        const bool is_refused =
            str_eq(*flag, diagnostic->subject) || str_eq(*flag + 1, diagnostic->subject);
        if (is_refused || name_matches(*flag, HOST_FLAGS))
            mend_replace(round, *flag, for_nvcc(round, *flag));
        if (!is_refused && name_matches(*flag, HOST_FLAGS))
            vec_push(round->arena, &round->diagnostics,
                     (Diagnostic){DIAGNOSTIC_BAD_FLAG, STAGE_BUILD, .subject = *flag});
    }
}

static void mend_nvcc_input(Round *round, const Diagnostic *diagnostic)
{
    const char *path = diagnostic->subject;
    const Binary *library =
        strstr(path, ".so.") ? shelf_read(round->nearby->shelf, path, false) : NULL;
    if (library)
        mend_replace(round, path, round_words_for(round, library));
}

static void mend_host_flag(Round *round, const Diagnostic *diagnostic)
{
    Arena *arena = round->arena;
    const Evidence evidence = round_evidence(round);
    Diagnostic copy = *diagnostic;
    const char *flag = diagnostic->subject, *list = str_after(flag, "-Wl,");
    if (!verdicts(&evidence, &(Diagnostics){&copy, 1, 0}).len) /* it is not nvcc's */
        return;
    /* gcc takes this one for a -g, and so does not name it. */
    for (size_t at; (at = line_find(&round->next, "-gencode*")); round->is_mended = true)
        line_remove(arena, &round->next, at);
    const size_t index = line_index(&round->next, flag);
    if (!index)
        return;
    const char *value = index + 1 < round->next.words.len && str_eq(flag, "-Xcompiler")
                            ? round->next.words.at[index + 1]
                            : str_after(flag, "-Xcompiler=");
    line_remove(arena, &round->next, index);
    line_splice(arena, &round->next, index, 0,
                str_split(arena,
                          list    ? list
                          : value ? value
                                  : "",
                          ", "));
    round->is_mended = true;
}

static void mend_host_compiler(Round *round)
{
    const size_t choice = line_find(&round->next, "-ccbin* --compiler-bindir*");
    if (choice) {
        line_remove(round->arena, &round->next, choice);
        round->is_mended = round->is_guess = true;
    }
}

void mend_flags(Round *round)
{
    const Diagnostics diagnostics = round->diagnostics;
    vec_each (diagnostic, &diagnostics) {
        switch (diagnostic->kind) {
        case DIAGNOSTIC_BAD_FLAG:
            mend_nvcc_flags(round, diagnostic);
            break;
        case DIAGNOSTIC_BAD_INPUT:
            mend_nvcc_input(round, diagnostic);
            break;
        case DIAGNOSTIC_BAD_HOST_FLAG:
            mend_host_flag(round, diagnostic);
            break;
        case DIAGNOSTIC_HOST_COMPILER:
            mend_host_compiler(round);
            break;
        default:
            break;
        }
    }
}
