/* Reads a member to its end, and optionally hashes it and writes it to a file. */
#pragma once

#include "base/file.h"
#include "package/unpack/digest.h"
#include "package/unpack/stream.h"

enum { COPY_BLOCK_BYTES = 256 << 10 };

typedef struct {
    Digest *digest; /* or NULL */
    int fd;         /* or -1 */
    bool may_use_thread;
} CopyTarget;

/*
 * Copies HEAD, which was already read from SOURCE, and then the rest. If HEAD has COPY_BLOCK_BYTES,
 * its buffer is reused; if it is shorter, it is the whole member.
 */
bool copy_member(Stream *source, Bytes head, CopyTarget target, Error *error);
/* Sets ERROR for a write to the scratch directory that failed with errno REASON. Returns false. */
bool fail_to_store(int reason, Error *error);
