/* The files that the linker was really given, read. */
#pragma once

#include "checks/check.h"
#include "diagnose/diagnose.h"
#include "resolve/linker/linker.h"

/* What all attempts at one link share, so that no file is read or compiled twice. */
typedef struct {
    const Check *check;
    BinaryCache *cache;
    Linker *linker;
    Map seen; /* the sources that were compiled, and the files that could not be read */
} InputReader;

typedef struct {
    LinkJob *job;
    Binaries binaries; /* each once */
    Binaries objects;  /* the same, with each archive replaced by its members */
    Map origins;       /* from the path of any of those to its first LinkInput */
} LinkInputs;

InputReader input_reader_create(const Check *check);

/* What cannot be read goes into the report as unchecked. */
LinkInputs inputs_read(InputReader *reader, const CommandLine *line);

/* The input that is the binary at PATH, or has it as a member; or NULL. */
static inline const LinkInput *inputs_origin(const LinkInputs *inputs, const char *path)
{
    return path ? map_get(&inputs->origins, path) : NULL;
}
