/* Reads the files that the linker was really given, including those that the driver adds. */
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
    Binaries binaries; /* each input once */
    Binaries objects;  /* the inputs, with each archive replaced by its members */
    Map origins;       /* from the path of an input or member to its first LinkInput */
} LinkInputs;

InputReader input_reader_create(const Check *check);

/* Reads the inputs of LINE. Files that cannot be read are reported as unchecked. */
LinkInputs inputs_read(InputReader *reader, const CommandLine *line);

/*
 * Returns the input that is, or has as a member, the binary at PATH. Returns NULL if there is none.
 */
static inline const LinkInput *inputs_origin(const LinkInputs *inputs, const char *path)
{
    return path ? map_get(&inputs->origins, path) : NULL;
}
