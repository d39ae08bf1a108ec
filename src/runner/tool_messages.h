/* Parses the error messages of GNU make and ninja. */
#pragma once

#include "base/str.h"

typedef enum {
    TOOL_MESSAGE_NONE,
    TOOL_RECIPE_FAILED,
    TOOL_RECIPE_IGNORED, /* it failed, but make ignores that, as for a line with "-" */
    TOOL_NO_RULE,
    TOOL_OTHER_ERROR, /* such as a syntax error in a makefile */
} ToolMessageKind;

/* Members that the message does not give are NULL or 0. Paths are as the tool printed them. */
typedef struct {
    ToolMessageKind kind;
    const char *text; /* without the tool's name and the "***" */
    const char *file; /* the makefile */
    unsigned line;
    const char *target;  /* the target that failed, or that needs the missing file */
    const char *missing; /* the file that there is no rule for */
    int status;          /* the recipe's exit status; 0 if a signal ended it */
} ToolMessage;

ToolMessage tool_message_read(Arena *arena, const char *line);

/* Returns the directory in which the tool works if it is started in DIR with ARGV. */
const char *tool_working_dir(Arena *arena, const Strings *argv, const char *dir);
