/* Finds up-to-date objects and linked files among the paths that the build tool has looked up. */
#include "checks/predict/configured/reused.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/lafile.h"
#include "tracer/private_view.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICE_LINK_OUTPUTS "*device_link.o *dlink.o *intermediate_link.o"

/* Returns the binary for TARGET. Libtool puts it in .libs, and TARGET is a .la file or a script. */
static const char *linked_file_of(Arena *arena, const char *target)
{
    const char *hidden = path_join(arena, path_dir(arena, target), ".libs");
    if (!str_ends(target, ".la"))
        return file_is_loadable(target) ? target : path_join(arena, hidden, path_base(target));
    Error ignored; /* then there is nothing to audit */
    const char *text = file_read_text(arena, target, &ignored);
    const char *name = text ? libtool_setting(arena, text, "dlname") : "";
    return *name ? path_real(arena, path_join(arena, hidden, name)) : NULL;
}

static bool may_be_linked(const char *path)
{
    const FileKind kind = file_kind(path);
    return kind == FILE_LIBRARY
               ? !str_ends(path, ".a")
               : kind == FILE_OTHER && !is_header(path) && !name_matches(path, "*.P[lo]* *.d") &&
                     access(path, X_OK) == 0;
}

void add_reused_files(const Project *project, Units *units, Products *products)
{
    Arena *arena = products->check->arena;
    const Strings examined = view_examined_files(arena);
    vec_each (path, &examined) {
        if (!path_within(*path, project->build_dir))
            continue;
        const char *linked = may_be_linked(*path) ? linked_file_of(arena, *path) : NULL;
        if (file_kind(*path) == FILE_OBJECT && !name_matches(*path, DEVICE_LINK_OUTPUTS))
            units_add_reused(units, *path);
        else if (linked)
            products_add_reused(products, *path, linked);
    }
}

/* The time is not 0, which make would take to mean that the file does not exist. */
void make_out_of_date(const char *path)
{
    const struct timespec long_ago[] = {{.tv_sec = 2}, {.tv_sec = 2}};
    utimensat(AT_FDCWD, path, long_ago, 0);
}
