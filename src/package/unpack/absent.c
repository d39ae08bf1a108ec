/* Replaces the unpacking code when the program is built without libarchive. */
#include "package/unpack/archive.h"
#include "package/unpack/unpack.h"

Stream *stream_decompress(Arena *arena, Stream *source, Error *error)
{
    (void)arena, (void)error;
    return source;
}

bool unpack_package(UnpackJob *job, Package *package, Error *error)
{
    (void)job, (void)package;
    return fail(error, "is a package, and this cuda-probe was built without libarchive: unpack it");
}
