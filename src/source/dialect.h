/* What one compiler, with one set of options, makes of source text. The compiler itself is asked.
 */
#pragma once

#include "base/str.h"

typedef enum { FAMILY_GCC, FAMILY_CLANG } CompilerFamily;

/* Of C, as __STDC_VERSION__ has them. */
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
    unsigned version; /* the major one */
    long standard;
    bool is_cxx;
    bool is_strict; /* -std=c11, and not -std=gnu11 */
    unsigned lexer_mode, forbidden;
    const SourceFile *predefined; /* a #define for each macro that it starts with */
    Strings builtin_macros; /* those that have no #define, such as __LINE__ and __has_builtin */
    bool has_unsigned_char, has_gnu89_inline, has_float16;
    bool has_wide_compare_and_swap; /* -mcx16 */
    bool has_openmp, has_stack_protector, has_exceptions, is_pic;
    bool has_common_symbols, hides_symbols; /* -fcommon and -fvisibility=hidden */
    /* What QUESTION, such as "__has_builtin(__builtin_trap)", expands to; NULL if it is refused. */
    const char *(*ask)(void *data, const char *question);
    void *data;
} Dialect;
