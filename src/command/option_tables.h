/* For options.c. In each table the first row that fits a word wins, and a zeroed row is the end. */
#pragma once

#include "command/options.h"

enum {
    NO_VALUE = 0,
    SHORT_VALUE = VALUE_APART | VALUE_JOINED,
    LONG_VALUE = VALUE_APART | VALUE_EQUALS,
    MAYBE_VALUE = VALUE_EQUALS | VALUE_OPTIONAL,
    ANY_ENDING = VALUE_JOINED | VALUE_OPTIONAL,
};

extern const OptionSpec compiler_options[], nvcc_options[], libtool_options[];
extern const OptionSpec linker_long_options[], linker_short_options[];
