/* Reads a member to its end, to hash it and perhaps to store it. */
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

/* HEAD has been read from SOURCE already, into a buffer of COPY_BLOCK_BYTES if it is not all. */
bool copy_member(Stream *source, Bytes head, CopyTarget target, Error *error);
/* For the errno of a write to the scratch folder. Always false. */
bool fail_to_store(int reason, Error *error);
