/* The definition of a macro. */
#pragma once

#include "source/token.h"

/* The kinds of built-in macro. */
typedef enum {
    BUILTIN_NONE,
    BUILTIN_FILE,
    BUILTIN_FILE_NAME,
    BUILTIN_LINE,
    BUILTIN_DATE,
    BUILTIN_TIME,
    BUILTIN_PRAGMA,
    BUILTIN_FEATURE_TEST, /* __has_attribute and similar, which the compiler evaluates */
    /* The rest depend on more than the file and the macros, so a chunk cannot record them. */
    BUILTIN_BASE_FILE,
    BUILTIN_COUNTER,
    BUILTIN_INCLUDE_LEVEL,
    BUILTIN_HAS_INCLUDE,
    BUILTIN_HAS_INCLUDE_NEXT,
    BUILTIN_UNSUPPORTED,
} BuiltinMacro;

typedef struct {
    TokenRange body; /* # and ## have been replaced by flags on their operands */
    uint16_t parameter_count;
    bool has_parameters, is_variadic;
    bool is_transient; /* it is freed with its unit, so no chunk may refer to it */
    BuiltinMacro builtin;
} Macro;

/*
 * Parses the tokens that follow "#define", and rewrites them in place to form the macro's body.
 * Returns NULL if the definition is invalid.
 */
Macro *macro_read(Arena *arena, Token *name, const Token *end);

/* Returns the ")" that closes the __VA_OPT__ at AT in a macro's body, or END if there is none. */
const Token *macro_optional_end(const Token *at, const Token *end);

/* Returns the #define line for the argument of a -D option, "NAME" or "NAME=VALUE". */
const char *macro_definition_line(Arena *arena, const char *option);

/* The names of all built-in macros that any compiler has, separated by spaces. */
extern const char builtin_macro_names[];

/* Returns the built-in macro NAME, or NULL if there is none. */
const Macro *macro_builtin(const char *name);
