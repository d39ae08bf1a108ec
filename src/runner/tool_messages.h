/* The lines in which GNU make and ninja say what has failed. */
#pragma once

#include "base/str.h"

typedef enum {
    TOOL_MESSAGE_NONE,
    TOOL_RECIPE_FAILED,
    TOOL_RECIPE_IGNORED, /* it failed, and its line starts with "-" */
    TOOL_NO_RULE,
    TOOL_OTHER_ERROR, /* any other of its own, as in a makefile's syntax */
} ToolMessageKind;

/* Members are NULL or 0 where the message does not say. Paths are as the tool has them. */
typedef struct {
    ToolMessageKind kind;
    const char *text; /* without the tool's name and its marks */
    const char *file; /* the makefile */
    unsigned line;
    const char *target;  /* whose recipe has failed, or that needs the missing file */
    const char *missing; /* the file that there is no rule for */
    int status;          /* of the recipe; 0 if a signal ended it */
} ToolMessage;

ToolMessage tool_message_read(Arena *arena, const char *line);

/* Where the tool works, if it is started in DIR with ARGV. */
const char *tool_working_dir(Arena *arena, const Strings *argv, const char *dir);
