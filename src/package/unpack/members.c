#include "package/unpack/members.h"

#include "base/path.h"
#include "package/conda.h"
#include "package/deb.h"
#include "package/python.h"
#include "package/unpack/copy.h"
#include "package/wheel.h"
#include "resolve/installed.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The sizes in the headers can be trusted here, because no reader returns more bytes than that. */
bool members_count(Unpacking *unpacking, const ArchiveEntry *entry, Error *error)
{
    const uint64_t limit = (uint64_t)PACKAGE_SIZE_LIMIT_GIB << 30;
    UnpackJob *job = unpacking->job;
    if (++job->members > PACKAGE_MEMBER_LIMIT)
        return fail(error, "has more members than the limit of %d", PACKAGE_MEMBER_LIMIT);
    return (entry->size <= limit && (job->bytes += entry->size) <= limit) ||
           fail(error, "unpacks to more than the limit of %d GiB", PACKAGE_SIZE_LIMIT_GIB);
}

/* Reading */

bool is_in_dist_info(const char *name, const char *file)
{
    const char *rest = strstr(name, ".dist-info/");
    return rest && strchr(name, '/') > rest && str_eq(strchr(name, '/') + 1, file);
}

static bool is_metadata(const Unpacking *unpacking, const char *name)
{
    switch (unpacking->package->distribution.format) {
    case PACKAGE_WHEEL:
        return is_in_dist_info(name, "METADATA") || is_in_dist_info(name, "RECORD");
    case PACKAGE_DEB:
        return !unpacking->is_in_payload && str_among(name, "control md5sums postinst");
    case PACKAGE_RPM:
        return false;
    default: /* a tarball with these members is in conda's older format */
        return str_among(name, "info/index.json info/paths.json info/has_prefix");
    }
}

static bool is_binary(const UnpackJob *job, const char *name, Bytes head)
{
    if (str_among(path_extension(name), ".a .o .lib .obj"))
        return job->keeps_archives;
    return file_is_named_as_shared_object(name) ||
           (head.size >= SELFMAG && memcmp(head.data, ELFMAG, SELFMAG) == 0);
}

/* Returns whether a member that is not a binary can affect loading, or is a nested package. */
static bool is_worth_keeping(const char *name, Bytes head)
{
    return (str_ends(name, ".py") && python_code_loading(head)) || strstr(name, "etc/ld.so.conf") ||
           package_is_among_files(name);
}

/* Normalizes NAME and, like tar, drops leading slashes. Returns NULL if it points outside. */
static const char *name_inside(Arena *arena, const char *name)
{
    name = path_normalize(arena, name + strspn(name, "/"));
    return path_within(name, "..") || strlen(name) >= PATH_MAX ? NULL : name;
}

/* In conda's .tar.bz2 format the checksums may follow the files, so every member is hashed. */
static Digest *start_digest(Arena *arena, const Unpacking *unpacking, const char *name)
{
    const char *algorithm = manifest_algorithm(&unpacking->manifest, name);
    if (!algorithm && str_ends(unpacking->package->shown, ".tar.bz2"))
        algorithm = "sha256";
    return algorithm ? digest_start(arena, algorithm) : NULL;
}

static bool read_contents(Arena *scratch, const Unpacking *unpacking, Stream *contents, Bytes head,
                          UnpackedMember *unpacked, Error *error)
{
    UnpackJob *job = unpacking->job;
    PackageMember *member = &unpacked->member;
    CopyTarget target = {start_digest(scratch, unpacking, member->name), -1, job->threads > 1};
    unpacked->is_metadata = is_metadata(unpacking, member->name);
    member->is_binary = !unpacked->is_metadata && is_binary(job, member->name, head);
    if (unpacked->is_metadata || member->is_binary || is_worth_keeping(member->name, head)) {
        member->stored = str_format(job->arena, "%s/%zu", job->dir, job->stored++);
        target.fd =
            open(member->stored, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (target.fd < 0)
            return fail_to_store(errno, error);
    }
    const bool is_copied = copy_member(contents, head, target, error);
    unpacked->digest = target.digest ? digest_finish(unpacking->scratch, target.digest) : NULL;
    return (target.fd < 0 || close(target.fd) == 0 || fail_to_store(errno, error)) && is_copied;
}

static bool read_file(const Unpacking *unpacking, const ArchiveEntry *entry, Stream *contents,
                      UnpackedMember *unpacked, Error *error)
{
    Arena *scratch = arena_create();
    const size_t room = entry->size < COPY_BLOCK_BYTES ? (size_t)entry->size + 1 : COPY_BLOCK_BYTES;
    Bytes head = {arena_array(scratch, unsigned char, room), 0};
    bool is_read = stream_fill(contents, head.data, room, &head.size, error);
    /* A zip file stores a symlink's target as its contents. pip installs that as a regular file. */
    if (is_read && S_ISLNK(entry->mode) && unpacking->package->distribution.format != PACKAGE_WHEEL)
        unpacked->member.symlink =
            str_slice(unpacking->job->arena, (const char *)head.data, head.size);
    else if (is_read)
        is_read = read_contents(scratch, unpacking, contents, head, unpacked, error);
    arena_destroy(scratch);
    return is_read;
}

bool members_read(const Unpacking *unpacking, const ArchiveEntry *entry, Stream *contents,
                  UnpackedMember *unpacked, Error *error)
{
    const char *name = name_inside(unpacking->scratch, entry->name);
    const char *first_name =
        entry->hardlink ? name_inside(unpacking->scratch, entry->hardlink) : name;
    *unpacked =
        (UnpackedMember){{first_name ? name : NULL, .is_set_id = entry->mode & (S_ISUID | S_ISGID)},
                         .first_name = first_name};
    if (!unpacked->member.name || S_ISDIR(entry->mode))
        return true;
    if (entry->symlink)
        unpacked->member.symlink = str_copy(unpacking->job->arena, entry->symlink);
    else if (!entry->size && (entry->hardlink || entry->has_other_names))
        unpacked->is_hard_link = true;
    else
        return read_file(unpacking, entry, contents, unpacked, error);
    return true;
}

/* Adding */

static bool read_conda_paths(Unpacking *unpacking, const char *text, Error *error)
{
    CondaPaths paths = {0};
    if (!conda_read_paths(unpacking->scratch, text, &paths, error))
        return false;
    vec_each (path, &paths) {
        if (path->placeholder)
            map_put(unpacking->scratch, &unpacking->placeholders, path->path,
                    str_copy(unpacking->scratch, path->placeholder));
        if (path->sha256)
            manifest_add(&unpacking->manifest, path->path, "sha256", path->sha256);
    }
    return true;
}

static bool read_metadata(Unpacking *unpacking, const PackageMember *member, Error *error)
{
    Arena *arena = unpacking->job->arena;
    Distribution *distribution = &unpacking->package->distribution;
    const char *name = path_base(member->name);
    Error reason;
    const char *text = file_read_text(unpacking->scratch, member->stored, &reason);
    if (!text) /* an install script may be a compiled program */
        return str_eq(name, "postinst") || fail(error, "is damaged: its %s %s", name, reason.text);
    unpacking->has_metadata |= str_among(name, "METADATA control index.json");
    if (str_among(name, "RECORD md5sums paths.json"))
        unpacking->manifest.source = name;
    if (str_eq(name, "index.json"))
        return conda_read_index(arena, text, distribution, &(Strings){0}, error);
    if (str_eq(name, "paths.json"))
        return read_conda_paths(unpacking, text, error);
    if (str_eq(name, "has_prefix"))
        conda_read_has_prefix(unpacking->scratch, text, &unpacking->placeholders);
    else if (str_eq(name, "control"))
        deb_read_control(arena, &text, distribution);
    else if (str_eq(name, "md5sums"))
        manifest_read_md5sums(&unpacking->manifest, text);
    else if (str_eq(name, "postinst"))
        distribution->install_script = str_copy(arena, text);
    else if (str_eq(name, "RECORD"))
        manifest_read_record(&unpacking->manifest, text);
    else
        wheel_read_metadata(arena, text, distribution);
    return true;
}

static void add_to_package(const Unpacking *unpacking, PackageMember member)
{
    member.name = str_copy(unpacking->job->arena, member.name);
    vec_push(unpacking->job->arena, &unpacking->package->members, member);
}

bool members_add(Unpacking *unpacking, const ArchiveEntry *entry, const UnpackedMember *unpacked,
                 Error *error)
{
    Arena *scratch = unpacking->scratch;
    Package *package = unpacking->package;
    const PackageMember *member = &unpacked->member;
    if (!member->name) {
        if (!package->damage)
            package->damage =
                str_format(unpacking->job->arena,
                           "has a member whose path leads outside the package: %s", entry->name);
        return true;
    }
    map_put(scratch, &unpacking->manifest.found, member->name, unpacked->digest);
    if (unpacked->is_metadata)
        return read_metadata(unpacking, member, error);
    if (!member->stored && !member->symlink && !S_ISDIR(entry->mode) &&
        package_has_name(member->name))
        vec_push(unpacking->job->arena, &package->unopened,
                 str_copy(unpacking->job->arena, member->name));
    if (unpacked->is_hard_link)
        vec_push(scratch, &unpacking->hard_links, (HardLink){member->name, unpacked->first_name});
    if (member->stored || member->symlink)
        add_to_package(unpacking, *member);
    if (member->stored)
        *map_obtain(scratch, &unpacking->by_name, unpacked->first_name, PackageMember) = *member;
    return true;
}

/* Finishing */

/* The member with the contents is the first of the links in a tarball, and the last in an rpm. */
static void add_hard_links(Unpacking *unpacking)
{
    Map *digests = &unpacking->manifest.found;
    vec_each (link, &unpacking->hard_links) {
        const PackageMember *file = map_get(&unpacking->by_name, link->first_name);
        map_put(unpacking->scratch, digests, link->name, map_get(digests, link->first_name));
        if (file)
            add_to_package(unpacking, (PackageMember){link->name, file->stored, NULL,
                                                      .is_binary = file->is_binary,
                                                      .is_set_id = file->is_set_id});
    }
}

static bool relocate(const char *path, const char *placeholder, Error *error)
{
    struct stat status;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail_to_store(errno, error);
    const size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : NULL;
    close(fd);
    if (bytes == MAP_FAILED)
        return fail_to_store(errno, error);
    if (bytes) {
        conda_relocate((Bytes){bytes, size}, placeholder, PACKAGE_PREFIX);
        munmap(bytes, size);
    }
    return true;
}

bool members_finish(Unpacking *unpacking, Error *error)
{
    Package *package = unpacking->package;
    add_hard_links(unpacking);
    if (!package->damage)
        package->damage = manifest_mismatch(unpacking->job->arena, &unpacking->manifest);
    vec_each (member, &package->members) {
        const char *placeholder = map_get(&unpacking->placeholders, member->name);
        if (placeholder && member->is_binary && !relocate(member->stored, placeholder, error))
            return false;
    }
    return true;
}
