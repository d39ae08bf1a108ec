/* A libelf handle on bytes in memory. Private to this folder. */
#pragma once

#include "base/file.h"

#include <gelf.h>

/* Call it before any function of libelf, unless libelf_open() is the first. */
void libelf_start(void);

/* libelf has no locks, so a handle belongs to one thread. End it with elf_end(). */
Elf *libelf_open(Bytes bytes, Error *error);

#define libelf_fail(error, what) fail((error), "is damaged: %s: %s", (what), elf_errmsg(-1))
