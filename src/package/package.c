#include "package/package.h"

#include "base/path.h"
#include "base/pool.h"
#include "package/unpack/unpack.h"

#include <errno.h>
#include <stdlib.h>

static void unpack(UnpackJob *job, const char *path, const char *shown, unsigned depth)
{
    Package *package = arena_new(job->arena, Package);
    *package = (Package){
        {package_format_of(shown), .name = path_base(shown)}, path, shown, .problem = NULL};
    vec_push(job->arena, &job->packages, package);
    Error error;
    if (depth > PACKAGE_DEPTH_LIMIT)
        package->problem = str_format(job->arena, "is nested in more packages than the limit of %d",
                                      PACKAGE_DEPTH_LIMIT);
    else if (!unpack_package(job, package, &error))
        package->problem = str_copy(job->arena, error.text);
    if (package->problem)
        package->members.len = 0;
    /* Only tarballs are used to bundle packages. An archive inside another format is data. */
    vec_each (member, &package->members) {
        if (!member->stored || !package_is_among_files(member->name))
            continue;
        if (package->distribution.format == PACKAGE_TARBALL)
            unpack(job, member->stored, path_join(job->arena, shown, member->name), depth + 1);
        else
            vec_push(job->arena, &package->unopened, member->name);
    }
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
    unpack(job, file->path, file->shown, 1);
    context_progress(batch->context, "unpacking", ++batch->done, batch->files->len);
}

bool packages_unpack(const Context *context, const InstalledNames *files, bool keeps_archives,
                     Packages *packages, Error *error)
{
    Arena *arena = context->arena;
    UnpackBatch batch = {context, files, arena_array(arena, UnpackJob, files->len), 0};
    /* Use more threads than jobs: they cost little, and one package often dwarfs the rest. */
    const unsigned threads = files->len < context->jobs || context->jobs < 2 ? context->jobs : 2;
    for (size_t i = 0; i < files->len; i++) {
        batch.jobs[i] =
            (UnpackJob){arena, package_scratch(context, error), keeps_archives, .threads = threads};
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
        error_set(error, "cannot make a directory in %s: %s", parent, strerror(errno));
    return real;
}
