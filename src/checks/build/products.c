/* Keeps each product open during the build, so that /proc/self/fd shows where it has moved. */
#include "checks/build/products.h"

#include "base/file.h"
#include "base/path.h"
#include "tracer/tracee.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAX_HELD = 256 };

bool file_is_loadable(const char *path)
{
    Elf32_Ehdr header; /* e_ident and e_type have the same offsets in Elf64_Ehdr */
    return file_read_start(path, &header, sizeof header) == sizeof header &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type != ET_REL &&
           header.e_type != ET_REL << 8;
}

void products_add(Products *products, const BuildStep *step)
{
    if (!file_is_loadable(step->output))
        return;
    Product *product =
        map_obtain(products->check->arena, &products->by_output, step->output, Product);
    if (product->step && product->file >= 0) {
        close(product->file);
        products->held--;
    }
    *product = (Product){
        step, step->target, step->output,
        .file = products->held < MAX_HELD ? open(step->output, O_RDONLY | O_CLOEXEC) : -1};
    products->held += product->file >= 0;
}

void products_add_reused(Products *products, const char *target, const char *path)
{
    if (!map_has(&products->by_output, path) && file_is_loadable(path))
        *map_obtain(products->check->arena, &products->by_output, path, Product) =
            (Product){.target = target, .path = path, .file = -1};
}

/* Recovers a shared object whose directory was deleted, as pip does after packing a wheel. */
static const char *copy_of_removed(const Products *products, const Product *product)
{
    const Context *context = products->check->context;
    Arena *arena = context->arena;
    const char *output = product->step->output;
    Error error;
    if (!command_find(&product->step->line, OPT_SHARED) || path_is_dir(path_dir(arena, output)))
        return NULL;
    const char *top = context_scratch(context, "removed", &error);
    const char *copy = top ? str_format(arena, "%s%s", top, output) : NULL;
    if (copy && dir_make(arena, path_dir(arena, copy), &error) &&
        file_copy(arena, str_format(arena, "/proc/self/fd/%d", product->file), copy, &error))
        return copy;
    report_unchecked(products->check->report, output, str_copy(arena, error.text));
    return NULL;
}

Map products_locate(Products *products)
{
    Arena *arena = products->check->arena;
    Map located = {0};
    vec_each (entry, &products->by_output.entries) {
        Product *product = entry->value;
        const char *moved =
            product->file < 0
                ? ""
                : proc_link(arena, getpid(), str_format(arena, "fd/%d", product->file));
        const char *path = *moved && path_is_file(moved) ? moved : path_real(arena, product->path);
        if (!path && product->file >= 0) {
            path = copy_of_removed(products, product);
            product->is_copy = true;
        }
        if (product->file >= 0)
            close(product->file);
        product->file = -1;
        product->path = path ? path : product->path;
        /* Libtool replaces a program with a wrapper script. */
        if (path && file_is_loadable(path))
            map_put(arena, &located, path, product);
    }
    products->held = 0;
    return located;
}
