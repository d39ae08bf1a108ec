/* The definition of a macro. */
#pragma once

#include "source/token.h"

/* How a macro that has no #define is expanded. */
typedef enum {
    BUILTIN_NONE,
    BUILTIN_FILE,
    BUILTIN_FILE_NAME,
    BUILTIN_LINE,
    BUILTIN_DATE,
    BUILTIN_TIME,
    BUILTIN_PRAGMA,
    BUILTIN_FEATURE_TEST, /* __has_attribute and its like, which the compiler answers */
    /* The rest depend on more than the file and the macros. */
    BUILTIN_BASE_FILE,
    BUILTIN_COUNTER,
    BUILTIN_INCLUDE_LEVEL,
    BUILTIN_HAS_INCLUDE,
    BUILTIN_HAS_INCLUDE_NEXT,
    BUILTIN_UNSUPPORTED,
} BuiltinMacro;

typedef struct {
    TokenRange body; /* in which # and ## have become flags of their operands */
    uint16_t parameter_count;
    bool has_parameters, is_variadic;
    bool is_transient; /* it lasts no longer than its unit */
    BuiltinMacro builtin;
} Macro;

/* Reads the tokens that follow "#define", and changes them to be its body. NULL if it is invalid.
 */
Macro *macro_read(Arena *arena, Token *name, const Token *end);

/* The ")" of the __VA_OPT__ at AT in a macro's body; END if it has none. */
const Token *macro_optional_end(const Token *at, const Token *end);

/* The #define line for what follows a -D: "NAME", or "NAME=VALUE". */
const char *macro_definition_line(Arena *arena, const char *option);

/* The names of all macros without a #define that some compiler has, between spaces. */
extern const char builtin_macro_names[];

/* Returns the built-in macro NAME, or NULL if there is none. */
const Macro *macro_builtin(const char *name);
