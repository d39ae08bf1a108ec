#include "package/package.h"

#include "base/path.h"
#include "base/pool.h"
#include "package/conda.h"
#include "package/python.h"
#include "package/reader.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 20 };

#define TARBALLS                                                                                   \
    ("*.tar *.t[gx]z *.tbz *.tbz2 *.tzst *.tar.[gxl]z *.tar.bz2 *.tar.zst *.tar.zstd "             \
     "*.tar.lz4 *.tar.lzma *.tar.Z *.zip")
#define SIZE_LIMIT ((uint64_t)PACKAGE_SIZE_LIMIT_GIB << 30)

PackageFormat package_format_of(const char *name)
{
    static const char *const patterns[] = {[PACKAGE_WHEEL] = "*.whl",
                                           [PACKAGE_CONDA] = "*.conda",
                                           [PACKAGE_DEB] = "*.deb *.udeb",
                                           [PACKAGE_RPM] = "*.rpm",
                                           [PACKAGE_TARBALL] = TARBALLS};
    const char *extension = path_extension(name);
    if (!*extension || !strchr("wcdurtgxlbzZ", extension[1])) /* a tree has many names */
        return PACKAGE_NONE;
    for (PackageFormat format = PACKAGE_WHEEL; format <= PACKAGE_TARBALL; format++)
        if (name_matches(path_base(name), patterns[format]))
            return format;
    return PACKAGE_NONE;
}

bool package_is_among_files(const char *path)
{
    const PackageFormat format = package_format_of(path);
    return format && !str_starts(path_base(path), "._") &&
           (format != PACKAGE_TARBALL ||
            !path_has_folder(path, "lib lib32 lib64 libexec share src doc docs test tests testdata "
                                   "data examples var *-packages"));
}

/* What one named file has unpacked so far. One thread works on it. */
typedef struct {
    Arena *arena; /* for the result */
    const char *dir;
    bool keeps_archives;
    unsigned char *buffer;
    uint64_t bytes, members, stored;
    Packages packages;
} UnpackJob;

/* A name that has no bytes of its own, but those of the member called FIRST_NAME. */
typedef struct {
    PackageMember member;
    const char *first_name;
} HardLink;

typedef struct {
    UnpackJob *job;
    Arena *scratch;
    Package *package;
    Map by_name; /* to a copy of the PackageMember that has the bytes */
    VEC(HardLink) hard_links;
    Map placeholders;
    bool has_payload;
    Error error;
} Unpacking;

static bool check_limits(uint64_t members, uint64_t bytes, uint64_t more_bytes, Error *error)
{
    if (members > PACKAGE_MEMBER_LIMIT)
        return fail(error, "has more members than the limit of %d", PACKAGE_MEMBER_LIMIT);
    return (more_bytes <= SIZE_LIMIT && bytes + more_bytes <= SIZE_LIMIT) ||
           fail(error, "unpacks to more than the limit of %d GiB", PACKAGE_SIZE_LIMIT_GIB);
}

/* A zip file's index tells at once what unpacking would take minutes to. */
static bool check_index(Unpacking *u)
{
    PackageReader *reader = package_reader_open(u->scratch, u->package->path, &u->error);
    uint64_t members = u->job->members, bytes = u->job->bytes;
    for (PackageEntry entry; reader && package_reader_next(reader, &entry, &u->error);) {
        if (!entry.name || !package_reader_is_zip(reader))
            return true;
        if (!check_limits(++members, bytes, entry.size, &u->error))
            return false;
        bytes += entry.size;
    }
    return false;
}

/* Contents */

/* The next bufferful. What is counted is what comes, whatever the header has claimed. */
static bool read_block(Unpacking *u, PackageReader *reader, Bytes *block)
{
    UnpackJob *job = u->job;
    block->data = job->buffer;
    return package_reader_read(reader, block->data, BUFFER_BYTES, &block->size, &u->error) &&
           check_limits(job->members, job->bytes += block->size, 0, &u->error);
}

static bool fail_to_store(Unpacking *u)
{
    return fail(&u->error, "cannot be unpacked in TMPDIR: %s", strerror(errno));
}

/* Writes BLOCK and the rest of its member. With no FILE it only reads, which tests the checksum. */
static bool copy_rest(Unpacking *u, PackageReader *reader, Bytes block, FILE *file)
{
    for (;;) {
        if (file && fwrite(block.data, 1, block.size, file) < block.size)
            return fail_to_store(u);
        if (block.size < BUFFER_BYTES)
            return true;
        if (!read_block(u, reader, &block))
            return false;
    }
}

static bool store(Unpacking *u, PackageReader *reader, Bytes head, const char **path)
{
    UnpackJob *job = u->job;
    *path = str_format(job->arena, "%s/%zu", job->dir, (size_t)job->stored++);
    FILE *file = fopen(*path, "wxe");
    if (!file)
        return fail_to_store(u);
    const bool is_copied = copy_rest(u, reader, head, file);
    return (fclose(file) == 0 || fail_to_store(u)) && is_copied;
}

static const char *read_text(Unpacking *u, PackageReader *reader)
{
    Bytes head;
    const char *path;
    Error reason;
    if (!read_block(u, reader, &head) || !store(u, reader, head, &path))
        return NULL;
    const char *text = file_read_text(u->scratch, path, &reason);
    if (!text)
        error_set(&u->error, "is damaged: its metadata %s", reason.text);
    return text;
}

/* Members */

static bool is_metadata(const Unpacking *u, const char *name)
{
    switch (u->package->distribution.format) {
    case PACKAGE_WHEEL:
        return str_ends(name, ".dist-info/METADATA") && strchr(name, '/') == strrchr(name, '/');
    case PACKAGE_DEB:
        return !u->has_payload && str_eq(name, "control");
    case PACKAGE_RPM:
        return false;
    default: /* a tarball that has these is conda's older format */
        return str_among(name, "info/index.json info/paths.json info/has_prefix");
    }
}

static bool read_metadata(Unpacking *u, PackageReader *reader, const char *name)
{
    Arena *arena = u->job->arena;
    Distribution *distribution = &u->package->distribution;
    const char *text = read_text(u, reader);
    if (!text)
        return false;
    if (str_eq(name, "info/index.json"))
        return distribution_read_conda(arena, text, distribution, &(Strings){0}, &u->error);
    if (str_eq(name, "info/paths.json"))
        return conda_read_paths(u->scratch, text, &u->placeholders, &u->error);
    if (str_eq(name, "info/has_prefix"))
        conda_read_has_prefix(u->scratch, text, &u->placeholders);
    else if (str_eq(name, "control"))
        distribution_read_deb(arena, text, distribution);
    else
        distribution_read_wheel(arena, text, distribution);
    return true;
}

static bool is_binary(const Unpacking *u, const char *name, Bytes head)
{
    if (str_among(path_extension(name), ".a .o .lib .obj"))
        return u->job->keeps_archives;
    return file_is_named_as_shared_object(name) ||
           (head.size >= SELFMAG && memcmp(head.data, ELFMAG, SELFMAG) == 0);
}

/* What else has a say in loading. */
static bool is_worth_keeping(const char *name, Bytes head)
{
    return (str_ends(name, ".py") && python_code_loading(head)) || strstr(name, "etc/ld.so.conf") ||
           package_is_among_files(name);
}

static void add_member(Unpacking *u, PackageMember member)
{
    member.name = str_copy(u->job->arena, member.name);
    vec_push(u->job->arena, &u->package->members, member);
}

static bool read_file(Unpacking *u, PackageReader *reader, const PackageEntry *entry,
                      PackageMember member, const char *first_name)
{
    Bytes head;
    if (!read_block(u, reader, &head))
        return false;
    if (entry->symlink) { /* pip makes a file of it, which holds the target's name */
        head.size = strnlen(entry->symlink, PATH_MAX);
        memcpy(head.data, entry->symlink, head.size);
    }
    member.is_binary = is_binary(u, member.name, head);
    if (!member.is_binary && !is_worth_keeping(member.name, head))
        return copy_rest(u, reader, head, NULL);
    if (!store(u, reader, head, &member.stored))
        return false;
    add_member(u, member);
    *map_obtain(u->scratch, &u->by_name, first_name, PackageMember) = member;
    return true;
}

/* As tar does, it drops a leading slash. NULL if NAME leads out. */
static const char *name_inside(Arena *arena, const char *name)
{
    name = path_normalize(arena, name + strspn(name, "/"));
    return path_within(name, "..") || strlen(name) >= PATH_MAX ? NULL : name;
}

static bool read_member(Unpacking *u, PackageReader *reader, const PackageEntry *entry)
{
    Package *package = u->package;
    const char *name = name_inside(u->scratch, entry->name);
    const char *first_name = entry->hardlink ? name_inside(u->scratch, entry->hardlink) : name;
    if (!name || !first_name) {
        if (!package->stray_member)
            package->stray_member = str_copy(u->job->arena, entry->name);
        return true;
    }
    const PackageMember member = {name, .is_set_id = entry->mode & (S_ISUID | S_ISGID)};
    if (entry->symlink && package->distribution.format != PACKAGE_WHEEL)
        add_member(u, (PackageMember){name, .symlink = str_copy(u->job->arena, entry->symlink)});
    else if (S_ISDIR(entry->mode))
        return true;
    else if (!entry->size && (entry->hardlink || entry->has_other_names))
        vec_push(u->scratch, &u->hard_links, (HardLink){member, first_name});
    else if (is_metadata(u, name))
        return read_metadata(u, reader, name);
    else
        return read_file(u, reader, entry, member, first_name);
    return true;
}

typedef bool MemberReader(Unpacking *u, PackageReader *reader, const PackageEntry *entry);

static bool read_members(Unpacking *u, PackageReader *reader, MemberReader *read)
{
    UnpackJob *job = u->job;
    for (PackageEntry entry; reader && package_reader_next(reader, &entry, &u->error);) {
        if (!entry.name)
            return true;
        if (!check_limits(++job->members, job->bytes, entry.size, &u->error) ||
            !read(u, reader, &entry))
            return false;
    }
    return false;
}

/* A deb and a .conda file are two tarballs each: the metadata, and the payload. */
static bool read_part(Unpacking *u, PackageReader *reader, const PackageEntry *entry)
{
    Bytes rest;
    u->has_payload |= name_matches(entry->name, "data.tar* pkg-*.tar*");
    return (!name_matches(entry->name, "*.tar *.tar.*") ||
            read_members(u, package_reader_open_member(u->scratch, reader, &u->error),
                         read_member)) &&
           read_block(u, reader, &rest) && copy_rest(u, reader, rest, NULL);
}

/* Whole packages */

/* In a tarball the first name has the bytes, and in an rpm the last. */
static void add_hard_links(Unpacking *u)
{
    vec_each (link, &u->hard_links) {
        const PackageMember *file = map_get(&u->by_name, link->first_name);
        if (file)
            add_member(u, (PackageMember){link->member.name, file->stored, NULL, file->is_binary,
                                          file->is_set_id});
    }
}

static bool relocate(Unpacking *u, const char *path, const char *placeholder)
{
    struct stat status;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return fail_to_store(u);
    const size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : NULL;
    close(fd);
    if (bytes == MAP_FAILED)
        return fail_to_store(u);
    if (bytes) {
        conda_relocate((Bytes){bytes, size}, placeholder, PACKAGE_PREFIX);
        munmap(bytes, size);
    }
    return true;
}

static bool read_package(Unpacking *u)
{
    Package *package = u->package;
    const PackageFormat format = package->distribution.format;
    const bool has_parts = format == PACKAGE_DEB || format == PACKAGE_CONDA;
    Bytes rpm;
    if (access(package->path, R_OK) != 0)
        return fail(&u->error, "%s", strerror(errno));
    if (format == PACKAGE_WHEEL)
        distribution_read_wheel_name(u->job->arena, path_base(package->shown),
                                     &package->distribution);
    if (format == PACKAGE_RPM &&
        !(file_map(u->scratch, package->path, &rpm, &u->error) &&
          distribution_read_rpm(u->job->arena, rpm, &package->distribution, &u->error)))
        return false;
    if (!check_index(u) ||
        !read_members(u, package_reader_open(u->scratch, package->path, &u->error),
                      has_parts ? read_part : read_member))
        return false;
    if (has_parts && !u->has_payload)
        return fail(&u->error, "is damaged or cut short: it has no tarball of files");
    add_hard_links(u);
    vec_each (member, &package->members) {
        const char *placeholder = map_get(&u->placeholders, member->name);
        if (placeholder && member->is_binary && !relocate(u, member->stored, placeholder))
            return false;
    }
    return true;
}

static void unpack(UnpackJob *job, const char *path, const char *shown, unsigned depth)
{
    Package *package = arena_new(job->arena, Package);
    *package = (Package){
        {package_format_of(shown), .name = path_base(shown)}, path, shown, .problem = NULL};
    vec_push(job->arena, &job->packages, package);
    Unpacking u = {.job = job, .scratch = arena_create(), .package = package};
    if (depth > PACKAGE_DEPTH_LIMIT)
        package->problem =
            str_format(job->arena, "is packed more than the limit of %d deep", PACKAGE_DEPTH_LIMIT);
    else if (!read_package(&u))
        package->problem = str_copy(job->arena, u.error.text);
    arena_destroy(u.scratch);
    if (package->problem)
        package->members.len = 0;
    /* Only a tarball is a way to hand packages around. What the others hold is their data. */
    if (package->distribution.format == PACKAGE_TARBALL)
        vec_each (member, &package->members)
            if (member->stored && package_is_among_files(member->name))
                unpack(job, member->stored, path_join(job->arena, shown, member->name), depth + 1);
}

typedef struct {
    const Context *context;
    const InstalledNames *files;
    UnpackJob *jobs;
    atomic_size_t done;
} UnpackBatch;

static void run_job(void *data, size_t index)
{
    UnpackBatch *batch = data;
    UnpackJob *job = &batch->jobs[index];
    const InstalledName *file = &batch->files->at[index];
    Arena *scratch = arena_create();
    job->buffer = arena_array(scratch, unsigned char, BUFFER_BYTES);
    unpack(job, file->path, file->shown, 1);
    arena_destroy(scratch);
    context_progress(batch->context, "unpacking", ++batch->done, batch->files->len);
}

bool packages_unpack(const Context *context, const InstalledNames *files, bool keeps_archives,
                     Packages *packages, Error *error)
{
    Arena *arena = context->arena;
    UnpackBatch batch = {context, files, arena_array(arena, UnpackJob, files->len), 0};
    for (size_t i = 0; i < files->len; i++) {
        batch.jobs[i] =
            (UnpackJob){arena, package_scratch(context, error), keeps_archives, .buffer = NULL};
        if (!batch.jobs[i].dir)
            return false;
    }
    pool_run(context->jobs, files->len, run_job, &batch);
    for (size_t i = 0; i < files->len; i++)
        vec_each (package, &batch.jobs[i].packages)
            vec_push(arena, packages, *package);
    return true;
}

const char *package_scratch(const Context *context, Error *error)
{
    const char *parent = context_scratch(context, "packages", error);
    if (!parent)
        return NULL;
    char *dir = path_join(context->arena, parent, "XXXXXX");
    const char *real = mkdtemp(dir) ? path_real(context->arena, dir) : NULL;
    if (!real)
        error_set(error, "cannot make a folder in %s: %s", parent, strerror(errno));
    return real;
}
