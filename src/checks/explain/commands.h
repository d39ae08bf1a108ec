/* The compile, archive and link commands that a log shows. They are never run. */
#pragma once

#include "command/command_line.h"
#include "diagnose/logged_link.h"
#include "diagnose/messages/span.h"

typedef struct {
    Action action;
    const char *driver;
    Language language;  /* the language of the driver */
    const char *output; /* or NULL */
    Strings inputs;     /* sources, objects, libraries and -lNAME words, in the linker's order */
    Strings library_dirs;
    bool ignores_order;
    size_t offset; /* in the log */
} LoggedCommand;

typedef VEC(LoggedCommand) LoggedCommands;

/* Adds the commands in the cleaned TEXT, which starts at offset BASE of the log. */
void commands_read(Arena *arena, const char *text, size_t base, LoggedCommands *commands);

/* Returns a name for the first .cu file that TEXT mentions, or NULL. */
const char *cuda_source_in(Arena *arena, const char *text);

bool is_compiler(Span word);

/*
 * Returns a key that identifies FILE across commands. a.c, a.o and a.lo share a key, as do libx.a
 * and -lx.
 */
const char *input_key(Arena *arena, const char *file);
/*
 * Maps one of nvcc's temporary files, such as tmpxft_..._a.cudafe1.cpp, to a.cu. Returns NULL for
 * any other file.
 */
const char *source_of_nvcc_temporary(Arena *arena, const char *path);
