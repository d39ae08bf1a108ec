/* The text of a file that people edit to change the build, by lines. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *path; /* from the top of the source tree */
    Strings lines;    /* none if it cannot be read */
} BuildFile;

BuildFile build_file_read(const Project *project, const char *path);

/* The number of the first line that assigns to VARIABLE with =, += and their like; or 0. */
size_t build_file_assignment(const BuildFile *file, const char *variable);

/* The arguments of a command, as a makefile must spell them. */
const char *make_spelling(Arena *arena, const Strings *arguments);
