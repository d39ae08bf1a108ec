/* Finds the paths in the text of makefiles, scripts and commands, and replaces them. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *from, *to; /* absolute folders */
} Redirection;

typedef VEC(Redirection) Redirections;

/* TEXT with each path at or below a FROM moved to its TO, unless it lies in KEPT_DIR already. */
const char *redirect(Arena *arena, const char *text, const Redirections *redirections,
                     const char *kept_dir);

/* A path that starts with "../" one or more times. */
typedef struct {
    unsigned ups;
    const char *name; /* the first after those; not ended by NUL */
    size_t length;
    bool is_from_top; /* it follows a variable such as $(top_srcdir) */
} UpwardPath;

/* Finds the first in TEXT at or after AT, and returns where to go on; NULL if there is none. */
const char *next_upward_path(const char *text, const char *at, UpwardPath *path);
