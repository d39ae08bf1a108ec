/* Fuzzes the zip reader: reads the index, and then each member that the index lists. */
#include "harness.h"

#include "package/unpack/zip.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz(Arena *arena, Bytes input)
{
    enum { MAX_MEMBERS = 20 };
    Error error;
    ZipMembers members = {0};
    if (!zip_read_index(arena, input, MAX_MEMBERS, &members, &error))
        return;
    const int fd = memfd_create("input.zip", MFD_CLOEXEC);
    if (fd < 0 || write(fd, input.data, input.size) != (ssize_t)input.size)
        abort();
    vec_each (member, &members) {
        touch(member->entry.name);
        Stream *contents = zip_open_member(arena, fd, member, &error);
        char block[16 << 10];
        size_t size = 1;
        while (contents && size && stream_fill(contents, block, sizeof block, &size, &error))
            continue;
    }
    close(fd);
}
