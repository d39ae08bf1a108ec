/* Opens a libelf handle on bytes in memory. Only files in this directory use it. */
#pragma once

#include "base/file.h"

#include <gelf.h>

/* Initializes libelf, once. libelf_open() calls it, and other users of libelf must too. */
void libelf_start(void);

/* Returns a handle for one thread, since libelf has no locks, or NULL. Free it with elf_end(). */
Elf *libelf_open(Bytes bytes, Error *error);

#define libelf_fail(error, what) fail((error), "is damaged: %s: %s", (what), elf_errmsg(-1))
