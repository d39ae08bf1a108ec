/*
 * Describes how one compiler, with one set of options, treats source text.
 * symbols/compiler_profile.c fills it in by running that compiler.
 */
#pragma once

#include "base/str.h"

typedef enum { FAMILY_GCC, FAMILY_CLANG } CompilerFamily;

/* Versions of the C standard, as values of __STDC_VERSION__. */
enum { STANDARD_C89 = 0, STANDARD_C99 = 199901, STANDARD_C11 = 201112, STANDARD_C23 = 202311 };

/* Constructs that compilers accept, unless -Werror=NAME forbids them. */
enum {
    FORBID_UNSAFE_FORMAT = 1 << 0, /* printf(text) */
    FORBID_VARIABLE_LENGTH = 1 << 1,
    FORBID_VOID_ARITHMETIC = 1 << 2,
    FORBID_OLD_STYLE = 1 << 3, /* a function without a prototype */
    FORBID_LATE_DECLARATION = 1 << 4,
    FORBID_POINTER_MISMATCH = 1 << 5,
};

typedef struct SourceFile SourceFile;

typedef struct {
    CompilerFamily family;
    unsigned version; /* the major version */
    long standard;
    bool is_cxx;
    bool is_strict; /* -std=c11, and not -std=gnu11 */
    unsigned lexer_mode, forbidden;
    const SourceFile *predefined; /* a #define for each predefined macro */
    Strings builtin_macros;       /* macros without a #define, such as __LINE__ */
    bool has_unsigned_char, has_gnu89_inline, has_float16;
    bool has_wide_compare_and_swap; /* -mcx16 */
    bool has_openmp, has_stack_protector, has_exceptions, is_pic;
    bool has_common_symbols, hides_symbols; /* -fcommon and -fvisibility=hidden */
    /*
     * Returns what QUESTION, such as "__has_builtin(__builtin_trap)", expands to, or NULL if the
     * compiler rejects it.
     */
    const char *(*ask)(void *data, const char *question);
    void *data;
} Dialect;
