/* The compile, archive and link commands that a log shows. They are only ever read. */
#pragma once

#include "command/command_line.h"
#include "diagnose/logged_link.h"
#include "diagnose/messages/span.h"

typedef struct {
    Action action;
    const char *driver;
    Language language;  /* whose compiler that is */
    const char *output; /* or NULL */
    Strings inputs;     /* sources, objects, libraries and -lNAME words, in the linker's order */
    Strings library_dirs;
    bool ignores_order;
    size_t offset; /* in the log */
} LoggedCommand;

typedef VEC(LoggedCommand) LoggedCommands;

/* Adds those in the cleaned TEXT, which stands at offset BASE of the log. */
void commands_read(Arena *arena, const char *text, size_t base, LoggedCommands *commands);

/* What to call the first .cu file that TEXT speaks of, or NULL. */
const char *cuda_source_in(Arena *arena, const char *text);

bool is_compiler(Span word);

/* What a file goes by in every command: a.c, a.o and a.lo are one, as are libx.a and -lx. */
const char *input_key(Arena *arena, const char *file);
/* nvcc compiles a.cu by way of tmpxft_..._a.cudafe1.cpp. NULL for any other file. */
const char *source_of_nvcc_temporary(Arena *arena, const char *path);
