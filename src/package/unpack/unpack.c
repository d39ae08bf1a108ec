/*
 * Each package format is a nesting of a few archive formats:
 *
 * - A wheel is a zip file.
 * - A .conda file is a zip file of two tarballs, one with the metadata and one with the files.
 * - A deb is an ar file of two such tarballs.
 * - An rpm is two headers followed by a cpio file.
 *
 * This file opens the layers as stacked streams (stream.c), with zip.c for zip files and archive.c
 * for the rest, and passes each member to members.c. That hashes every member that has a checksum
 * (copy.c, manifest.c), but stores only the metadata and the files that affect loading, so a
 * package is verified and unpacked in one pass. The members of a zip file are compressed
 * separately, and so are read in parallel, largest first.
 */
#include "package/unpack/unpack.h"

#include "base/path.h"
#include "base/pool.h"
#include "package/rpm.h"
#include "package/unpack/copy.h"
#include "package/unpack/members.h"
#include "package/unpack/zip.h"
#include "package/wheel.h"

#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The zip index and the rpm headers are read from the mapping, and the rest through FD. */
typedef struct {
    Unpacking unpacking;
    Bytes bytes;
    int fd;
} PackageFile;

static Stream *stream_from(const PackageFile *file, uint64_t offset)
{
    return stream_of_range(file->unpacking.scratch, file->fd, offset, file->bytes.size - offset);
}

static bool read_archive(Unpacking *unpacking, Stream *source, ArchiveKind kind, Error *error)
{
    ArchiveReader *reader = archive_reader_open(unpacking->scratch, source, kind, error);
    for (ArchiveEntry entry; reader && archive_reader_next(reader, &entry, error);) {
        UnpackedMember unpacked;
        if (!entry.name)
            return true;
        if (!members_count(unpacking, &entry, error) ||
            !members_read(unpacking, &entry, archive_reader_contents(reader), &unpacked, error) ||
            !members_add(unpacking, &entry, &unpacked, error))
            return false;
    }
    return false;
}

/* Zip files */

typedef struct {
    const PackageFile *file;
    const ZipMember *member;
    UnpackedMember unpacked;
    const char *failure; /* or NULL */
} ZipTask;

static void run_zip_task(void *tasks, size_t index)
{
    ZipTask *task = ((ZipTask **)tasks)[index];
    const Unpacking *unpacking = &task->file->unpacking;
    Arena *scratch = arena_create();
    Error error;
    Stream *contents = zip_open_member(scratch, task->file->fd, task->member, &error);
    if (!contents ||
        !members_read(unpacking, &task->member->entry, contents, &task->unpacked, &error))
        task->failure = str_copy(unpacking->scratch, error.text);
    arena_destroy(scratch);
}

static int largest_first(const void *left, const void *right)
{
    const uint64_t a = (*(ZipTask *const *)left)->member->entry.size;
    const uint64_t b = (*(ZipTask *const *)right)->member->entry.size;
    return (a < b) - (a > b);
}

/*
 * Reads either a wheel's RECORD or all other members. RECORD must be read first, because it names
 * their hash algorithms.
 */
static bool read_zip_members(PackageFile *file, const ZipMembers *members, bool is_record,
                             Error *error)
{
    Unpacking *unpacking = &file->unpacking;
    VEC(ZipTask) tasks = {0};
    VEC(ZipTask *) by_size = {0};
    vec_each (member, members)
        if (is_in_dist_info(member->entry.name, "RECORD") == is_record)
            vec_push(unpacking->scratch, &tasks, (ZipTask){file, .member = member});
    vec_each (task, &tasks)
        vec_push(unpacking->scratch, &by_size, task);
    vec_sort(&by_size, largest_first);
    pool_run(unpacking->job->threads, by_size.len, run_zip_task, by_size.at);
    vec_each (task, &tasks) {
        if (task->failure)
            return fail(error, "%s", task->failure);
        if (!members_add(unpacking, &task->member->entry, &task->unpacked, error))
            return false;
    }
    return true;
}

static bool read_index(PackageFile *file, ZipMembers *members, Error *error)
{
    return zip_read_index(file->unpacking.scratch, file->bytes, PACKAGE_MEMBER_LIMIT, members,
                          error);
}

static bool read_zip(PackageFile *file, Error *error)
{
    ZipMembers members = {0};
    if (!read_index(file, &members, error))
        return false;
    vec_each (member, &members)
        if (!members_count(&file->unpacking, &member->entry, error))
            return false;
    return read_zip_members(file, &members, true, error) &&
           read_zip_members(file, &members, false, error);
}

/* The formats */

static bool read_conda_part(PackageFile *file, const ZipMembers *members, const char *pattern,
                            Error *error)
{
    vec_each (member, members)
        if (name_matches(member->entry.name, pattern)) {
            Stream *contents = zip_open_member(file->unpacking.scratch, file->fd, member, error);
            return contents && read_archive(&file->unpacking, contents, ARCHIVE_TAR, error);
        }
    return fail(error, "is damaged: it has no %s", pattern);
}

static bool read_conda(PackageFile *file, Error *error)
{
    ZipMembers members = {0};
    return read_index(file, &members, error) &&
           read_conda_part(file, &members, "info-*.tar*", error) &&
           read_conda_part(file, &members, "pkg-*.tar*", error);
}

static bool read_deb(PackageFile *file, Error *error)
{
    static const char start[] = ARMAG "debian-binary";
    Unpacking *unpacking = &file->unpacking;
    if (file->bytes.size < sizeof start || memcmp(file->bytes.data, start, strlen(start)) != 0)
        return fail(error, "is damaged: it does not start as a deb does");
    ArchiveReader *reader =
        archive_reader_open(unpacking->scratch, stream_from(file, 0), ARCHIVE_AR, error);
    for (ArchiveEntry entry; reader && archive_reader_next(reader, &entry, error);) {
        if (!entry.name)
            return unpacking->is_in_payload ||
                   fail(error, "is damaged or truncated: it has no data.tar");
        unpacking->is_in_payload |= str_starts(entry.name, "data.tar");
        if (!members_count(unpacking, &entry, error) ||
            (name_matches(entry.name, "control.tar* data.tar*") &&
             !read_archive(unpacking, archive_reader_contents(reader), ARCHIVE_TAR, error)))
            return false;
    }
    return false;
}

static bool verify_digest(const PackageFile *file, const RpmDigest *expected, Error *error)
{
    Arena *arena = file->unpacking.scratch;
    const CopyTarget target = {digest_start(arena, expected->algorithm), -1, false};
    Stream *range =
        stream_of_range(arena, file->fd, expected->start, expected->end - expected->start);
    Bytes head = {arena_array(arena, unsigned char, COPY_BLOCK_BYTES), 0};
    if (!target.digest)
        return fail(error, "has a digest by %s, which cannot be checked", expected->algorithm);
    if (!stream_fill(range, head.data, COPY_BLOCK_BYTES, &head.size, error) ||
        !copy_member(range, head, target, error))
        return false;
    return str_eq(digest_finish(arena, target.digest), expected->digest) ||
           fail(error, "is damaged: its %s does not have the %s digest that it gives",
                expected->part, expected->algorithm);
}

static bool read_rpm(PackageFile *file, Error *error)
{
    Unpacking *unpacking = &file->unpacking;
    RpmLayout layout;
    if (!rpm_read(unpacking->job->arena, file->bytes, &unpacking->package->distribution, &layout,
                  error))
        return false;
    unpacking->has_metadata = true;
    vec_each (digest, &layout.digests)
        if (!verify_digest(file, digest, error))
            return false;
    if (!read_archive(unpacking, stream_from(file, layout.payload), ARCHIVE_CPIO, error))
        return false;
    vec_each (member, &unpacking->package->members)
        rpm_add_file(unpacking->job->arena, member->name, &unpacking->package->distribution);
    return true;
}

static bool read_tarball(PackageFile *file, Error *error)
{
    const uint64_t before = file->unpacking.job->members;
    const bool is_zip = str_ends(file->unpacking.package->shown, ".zip") ||
                        (file->bytes.size >= 4 && memcmp(file->bytes.data, "PK\3\4", 4) == 0);
    return (is_zip ? read_zip(file, error)
                   : read_archive(&file->unpacking, stream_from(file, 0), ARCHIVE_TAR, error)) &&
           (file->unpacking.job->members > before || fail(error, "is empty, or starts with zeros"));
}

static bool read_package(PackageFile *file, Error *error)
{
    static bool (*const readers[])(PackageFile *, Error *) = {[PACKAGE_WHEEL] = read_zip,
                                                              [PACKAGE_CONDA] = read_conda,
                                                              [PACKAGE_DEB] = read_deb,
                                                              [PACKAGE_RPM] = read_rpm,
                                                              [PACKAGE_TARBALL] = read_tarball};
    Unpacking *unpacking = &file->unpacking;
    Package *package = unpacking->package;
    const PackageFormat format = package->distribution.format;
    if (!file->bytes.size)
        return fail(error, "is empty");
    if (format == PACKAGE_WHEEL)
        wheel_read_name(unpacking->job->arena, path_base(package->shown), &package->distribution);
    if (!readers[format](file, error) || !members_finish(unpacking, error))
        return false;
    if (format != PACKAGE_TARBALL && !unpacking->has_metadata && !package->damage)
        package->damage = "is damaged: it has no metadata, so no installer would take it";
    if (format == PACKAGE_WHEEL && !unpacking->manifest.source && !package->damage)
        package->damage = "is damaged: it has no RECORD, so no installer would take it";
    return true;
}

bool unpack_package(UnpackJob *job, Package *package, Error *error)
{
    Arena *scratch = arena_create();
    PackageFile file = {{job, scratch, package, .manifest.arena = scratch}, .fd = -1};
    const bool is_read = file_map(scratch, package->path, &file.bytes, error) &&
                         ((file.fd = open(package->path, O_RDONLY | O_CLOEXEC)) >= 0 ||
                          fail(error, "%s", strerror(errno))) &&
                         read_package(&file, error);
    if (file.fd >= 0)
        close(file.fd);
    arena_destroy(scratch);
    return is_read;
}
