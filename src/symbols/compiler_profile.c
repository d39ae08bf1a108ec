/*
 * Builds a CompilerProfile by running the compiler.
 *
 * The compiler usually runs three times: to list its macros and include directories, to evaluate
 * the __has_* tests that system headers commonly use, and to confirm that it accepts the options.
 * Each other __has_* test takes one more run.
 */
#include "symbols/compiler_profile.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "source/lexer.h"
#include "source/preprocessor/preprocess.h"
#include "symbols/compile_options.h"

#include <stdlib.h>

/* Matched after resolving symlinks. Any other driver may be a wrapper that adds hidden options. */
#define KNOWN_DRIVERS                                                                              \
    "gcc gcc-[0-9]* *-gcc *-gcc-[0-9]* g++ g++-[0-9]* *-g++ *-g++-[0-9]* clang clang-[0-9]* clang++ ccache"
#define OTHER_COMPILERS                                                                            \
    "__INTEL_COMPILER __INTEL_LLVM_COMPILER __NVCOMPILER __CUDACC__ _CRAYC __cray__"
#define BUILTIN_MARK "CUDA_PROBE_HAS"

enum { OLDEST_GCC = 8, OLDEST_CLANG = 10, DRAFT_OF_C23 = 202000 };

static const struct {
    const char *test, *operands;
} usual_questions[] = {
    {"__has_attribute",
     "__nothrow__ __malloc__ __pure__ __const__ __unused__ __used__ __deprecated__ __format_arg__ __format__ "
     "__nonnull__ __returns_nonnull__ __warn_unused_result__ __always_inline__ __artificial__ __copy__ "
     "__indirect_return__ __cold__ __leaf__ __alloc_size__ __alloc_align__ __noreturn__ __fallthrough__ "
     "fallthrough visibility always_inline noinline noreturn unused"},
    {"__has_builtin",
     "__builtin_expect __builtin_fclose __builtin_unreachable __builtin_trap __builtin_va_arg_pack"},
    {"__has_feature",
     "modules address_sanitizer thread_sanitizer memory_sanitizer c_static_assert"},
    {"__has_extension", "c_generic_selections __attribute_deprecated_with_message__"},
};

typedef struct {
    CompilerProfile profile;
    ExecContext exec;
    Strings command; /* the driver and its dialect options */
    pthread_mutex_t lock;
    Map answers; /* the value of each __has_* test; "" if the compiler rejected it */
    const char *file_stem, *extension;
    unsigned runs; /* each run has its own file, or the view would report a race for it */
} ProfileState;

/* Runs the compiler on TEXT with the extra options in ACTION. Returns NULL if it fails. */
static const Outcome *run_on(ProfileState *state, const char *text, Strings action)
{
    Arena *arena = state->exec.arena;
    Outcome *outcome = arena_new(arena, Outcome);
    Strings argv = strings_from(arena, state->command.at, state->command.len);
    Error ignored; /* the original command will hit the same error */
    strings_append(arena, &argv, &action);
    const char *file =
        str_format(arena, "%s-%u.%s", state->file_stem, state->runs++, state->extension);
    vec_push(arena, &argv, file);
    return file_write(file, text, &ignored) && exec_run(&state->exec, argv, outcome, &ignored) &&
                   !outcome->status
               ? outcome
               : NULL;
}

static bool ask_all(ProfileState *state, const Strings *questions)
{
    Arena *arena = state->exec.arena;
    const Outcome *outcome =
        run_on(state, str_format(arena, "%s\n", strings_join(arena, questions, "\n")),
               strings_of(arena, "-E", "-P"));
    const Strings answers = str_split(arena, outcome ? outcome->out : "", " \n");
    for (size_t i = 0; answers.len == questions->len && i < answers.len; i++)
        map_put(arena, &state->answers, questions->at[i],
                str_copy(arena, name_matches(answers.at[i], "[0-9]*") ? answers.at[i] : ""));
    return answers.len == questions->len;
}

/* Evaluates a __has_* test for the preprocessor. The first call also evaluates the usual tests. */
static const char *ask(void *data, const char *question)
{
    ProfileState *state = data;
    Arena *arena = state->exec.arena;
    pthread_mutex_lock(&state->lock);
    if (!map_has(&state->answers, question)) {
        const Strings own = strings_of(arena, str_copy(arena, question));
        Strings all = strings_of(arena, own.at[0]);
        array_each (usual, usual_questions) {
            const Strings operands = str_split(arena, usual->operands, " ");
            for (size_t i = 0; !state->answers.entries.len && i < operands.len; i++)
                if (strings_contain(&state->profile.dialect.builtin_macros, usual->test))
                    vec_push(arena, &all, str_format(arena, "%s(%s)", usual->test, operands.at[i]));
        }
        if (!ask_all(state, &all) && (all.len == 1 || !ask_all(state, &own)))
            map_put(arena, &state->answers, own.at[0], str_copy(arena, ""));
    }
    const char *answer = map_get(&state->answers, question);
    pthread_mutex_unlock(&state->lock);
    return *answer ? answer : NULL;
}

/* Returns the value of NAME in the #define lines of MACROS, or NULL if it is not defined. */
static const char *macro_value(Arena *arena, const char *macros, const char *name)
{
    const char *start = str_format(arena, "#define %s ", name), *line = strstr(macros, start);
    return line ? line + strlen(start) : NULL;
}

static long macro_number(Arena *arena, const char *macros, const char *name)
{
    const char *value = macro_value(arena, macros, name);
    return value ? strtol(value, NULL, 10) : 0;
}

static bool has_any_macro(Arena *arena, const char *macros, const char *names)
{
    const Strings all = str_split(arena, names, " ");
    vec_each (name, &all)
        if (macro_value(arena, macros, *name))
            return true;
    return false;
}

/* Returns true if the last of the options ON and OFF is ON, or USUAL if neither is given. */
static bool is_switched_on(const Strings *options, const char *on, const char *off, bool usual)
{
    vec_each (option, options)
        usual = str_eq(*option, on) || (usual && !str_eq(*option, off));
    return usual;
}

static unsigned lexer_mode_of(const Dialect *dialect)
{
    const bool is_gcc = dialect->family == FAMILY_GCC, is_c23 = dialect->standard >= STANDARD_C23;
    const bool is_gnu99 = !dialect->is_strict && dialect->standard >= STANDARD_C99;
    const unsigned trigraphs = dialect->is_strict ? LEX_REFUSE_TRIGRAPHS : 0;
    if (dialect->is_cxx)
        return LEX_CXX | trigraphs;
    return trigraphs | (is_gnu99 && (is_gcc || dialect->version >= 19) ? LEX_RAW_STRINGS : 0) |
           (is_c23 ? LEX_DIGIT_SEPARATORS : 0) |
           (is_c23 || (is_gcc && dialect->version >= 10 && !dialect->is_strict) ? LEX_SCOPE_OPERATOR
                                                                                : 0) |
           (dialect->standard >= STANDARD_C11 || (is_gcc && is_gnu99) ? LEX_UNICODE_STRINGS : 0) |
           (dialect->is_strict && dialect->standard < STANDARD_C99 ? LEX_STRICT_C89 : 0);
}

static void read_dialect(Arena *arena, const char *macros, const Strings *options, Dialect *dialect)
{
    const bool is_clang = macro_value(arena, macros, "__clang__");
    dialect->family = is_clang ? FAMILY_CLANG : FAMILY_GCC;
    dialect->version =
        (unsigned)macro_number(arena, macros, is_clang ? "__clang_major__" : "__GNUC__");
    dialect->standard = macro_number(arena, macros, "__STDC_VERSION__");
    if (dialect->standard == DRAFT_OF_C23 && !is_clang && dialect->version >= 13)
        dialect->standard = STANDARD_C23;
    dialect->is_cxx = macro_value(arena, macros, "__cplusplus");
    dialect->is_strict = macro_value(arena, macros, "__STRICT_ANSI__");
    dialect->has_unsigned_char = macro_value(arena, macros, "__CHAR_UNSIGNED__");
    dialect->has_gnu89_inline = macro_value(arena, macros, "__GNUC_GNU_INLINE__");
    dialect->has_float16 = macro_value(arena, macros, "__FLT16_MAX__");
    dialect->has_wide_compare_and_swap =
        macro_value(arena, macros, "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16");
    dialect->has_openmp = macro_value(arena, macros, "_OPENMP");
    dialect->has_stack_protector =
        has_any_macro(arena, macros, "__SSP__ __SSP_ALL__ __SSP_STRONG__");
    dialect->is_pic = macro_value(arena, macros, "__PIC__");
    dialect->has_exceptions = is_switched_on(options, "-fexceptions", "-fno-exceptions", false);
    dialect->has_common_symbols = is_switched_on(options, "-fcommon", "-fno-common",
                                                 dialect->version < (is_clang ? 11U : 10U));
    dialect->hides_symbols =
        is_switched_on(options, "-fvisibility=hidden", "-fvisibility=default", false);
    if (dialect->version >= (is_clang ? 16U : 14U))
        dialect->forbidden |= FORBID_POINTER_MISMATCH;
    dialect->lexer_mode = lexer_mode_of(dialect);
    dialect->predefined =
        source_file_read(arena, macros, strlen(macros), dialect->lexer_mode, true);
}

static bool read_system_dirs(Arena *arena, const char *messages, Strings *dirs)
{
    const char *start = strstr(messages, "#include <...> search starts here:\n");
    const Strings lines = str_split(arena, start ? strchr(start, '\n') : "", "\n");
    for (size_t i = 0; i < lines.len && *lines.at[i] == ' '; i++)
        vec_push(arena, dirs, lines.at[i] + 1);
    return start;
}

static const char *list_macros_and_dirs(ProfileState *state)
{
    Arena *arena = state->exec.arena;
    CompilerProfile *profile = &state->profile;
    const Strings builtins = str_split(arena, builtin_macro_names, " ");
    Buffer tests = {0};
    vec_each (name, &builtins)
        buffer_add_text(
            arena, &tests,
            str_format(arena, "#ifdef %s\n#define " BUILTIN_MARK "%s 1\n#endif\n", *name, *name));
    const Outcome *outcome =
        run_on(state, buffer_text(arena, &tests), strings_of(arena, "-E", "-dM", "-v"));
    if (!outcome || !read_system_dirs(arena, outcome->err, &profile->system_dirs))
        return NULL;
    vec_each (name, &builtins)
        if (macro_value(arena, outcome->out, str_format(arena, BUILTIN_MARK "%s", *name)))
            vec_push(arena, &profile->dialect.builtin_macros, *name);
    return outcome->out;
}

/* Fills in the profile. Returns the reason why the front end cannot be used, or NULL. */
static const char *examine(ProfileState *state, const char *driver, const Strings *options)
{
    Arena *arena = state->exec.arena;
    CompilerProfile *profile = &state->profile;
    Dialect *dialect = &profile->dialect;
    const char *found = exec_find_program(&state->exec, driver);
    const char *real = found ? path_real(arena, found) : NULL;
    if (!real || !name_matches(path_base(real), KNOWN_DRIVERS) ||
        exec_is_script(&state->exec, real))
        return "an unknown compiler";
    const char *macros = list_macros_and_dirs(state);
    if (!macros)
        return "options that the compiler refuses";
    read_dialect(arena, macros, options, dialect);
    profile->code = !dialect->is_pic                        ? CODE_FOR_FIXED_ADDRESS
                    : macro_value(arena, macros, "__PIE__") ? CODE_FOR_PIE
                                                            : CODE_FOR_LIBRARY;
    if (dialect->version < (dialect->family == FAMILY_CLANG ? OLDEST_CLANG : OLDEST_GCC) ||
        has_any_macro(arena, macros, OTHER_COMPILERS))
        return "an unknown compiler";
    profile->can_preprocess = true;
    if (dialect->is_cxx || (dialect->standard == DRAFT_OF_C23 && dialect->version > 14))
        return "a language other than C89 to C23";
    if (!macro_value(arena, macros, "__x86_64__") || !macro_value(arena, macros, "__LP64__") ||
        !macro_value(arena, macros, "__linux__"))
        return "a target other than x86-64 Linux";
    if (!compile_options_forbid(options, &dialect->forbidden))
        return "-Werror";
    return run_on(state, "int x;\n", strings_of(arena, "-c", "-o", "/dev/null"))
               ? NULL
               : "options that the compiler refuses";
}

static ProfileState *create_profile(Memo *profiles, const char *scratch_dir,
                                    const ExecContext *exec, const Strings *command,
                                    Language language, const Strings *options)
{
    Arena *arena = profiles->arena;
    ProfileState *state = arena_new(arena, ProfileState);
    *state = (ProfileState){
        {.dialect = {.ask = ask, .data = state}},
        {exec->context, arena, .dir = str_copy(arena, exec->dir)},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .file_stem = str_format(arena, "%s/%zu", scratch_dir, profiles->results.entries.len),
        .extension = language == LANGUAGE_C ? "c" : "cc"};
    vec_each (word, command)
        vec_push(arena, &state->command, str_copy(arena, *word));
    vec_each (variable, &exec->environment)
        if (!str_starts(*variable, "CPATH="))
            vec_push(arena, &state->exec.environment, str_copy(arena, *variable));
    state->profile.refusal = examine(state, command->at[0], options);
    return state;
}

const CompilerProfile *compiler_profile(Memo *profiles, const char *scratch_dir,
                                        const ExecContext *exec, const char *driver,
                                        Language language, const Strings *options)
{
    Arena *arena = exec->arena;
    Strings command =
        strings_of(arena, strchr(driver, '/') ? path_join(arena, exec->dir, driver) : driver);
    strings_append(arena, &command, options);
    const Strings variables = exec_compiler_variables(exec);
    const char *key = str_format(arena, "%d\n%s\n%s", language, strings_join(arena, &command, "\n"),
                                 strings_join(arena, &variables, "\n"));
    pthread_mutex_lock(&profiles->lock);
    ProfileState *state = map_get(&profiles->results, key);
    if (!state) {
        state = create_profile(profiles, scratch_dir, exec, &command, language, options);
        map_put(profiles->arena, &profiles->results, str_copy(profiles->arena, key), state);
    }
    pthread_mutex_unlock(&profiles->lock);
    return &state->profile;
}
