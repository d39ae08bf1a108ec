#include "checks/audit/host_match.h"

#include "base/path.h"
#include "package/python.h"

#include <ctype.h>

enum { FEW_PROGRAMS = 8 }; /* more than this suggests a whole system's prefix */

bool has_mca_core(const Image *image)
{
    vec_each (member, &image->members)
        if (module_is_mca_core(member->module))
            return true;
    return false;
}

/* A Python interpreter does not count, because its scripts decide what it opens. */
bool is_program_of_prefix(const HostSearch *search, const HostCandidate *candidate, size_t most)
{
    const Module *program = candidate->host->image->subject;
    return candidate->prefix_length && search->programs_in_prefix <= most && program->is_runnable &&
           program->is_in_tree && !python_version_in(path_base(program->path));
}

static bool hosts_a_sibling(const HostSearch *search, const HostCandidate *candidate)
{
    const Hosts *hosts = candidates_of_folder(search);
    for (size_t i = 0; hosts && i < hosts->len; i++)
        if (hosts->at[i] == candidate->host)
            return true;
    return false;
}

bool is_host_by_location(const HostSearch *search, const HostCandidate *candidate)
{
    return is_program_of_prefix(search, candidate, FEW_PROGRAMS) ||
           hosts_a_sibling(search, candidate);
}

/* Counts of the plugin's unbound symbols, except those that a common runtime library defines. */
typedef struct {
    size_t wanted, given;
    size_t given_by_tree;
} SuppliedNames;

static SuppliedNames count_supplied(const HostSearch *search, const Image *host)
{
    SuppliedNames names = {0};
    vec_each (reference, &search->alone.unbound) {
        const ModuleSymbol *definition =
            binder_definition_in(search->pool->audit->binder, host, reference->symbol->name);
        if (definition && library_is_runtime(module_name(definition->module)))
            continue;
        names.wanted++;
        names.given += definition != NULL;
        names.given_by_tree += definition && definition->module->is_in_tree;
    }
    return names;
}

static bool is_all_named_like(const Module *module, const ModuleSymbols *references)
{
    vec_each (reference, references)
        if (!module_exports_namespace(module, reference->symbol->name))
            return false;
    return true;
}

/*
 * Returns whether all remaining symbols have the prefix of HOST's API, or of a library in the tree
 * that both HOST and the plugin link.
 */
static bool expects_its_api(const Image *host, const BoundImage *rest)
{
    vec_each (name, &rest->image->subject->binary->needed) {
        const Module *library = image_find(host, *name);
        if (library && library->is_in_tree && is_all_named_like(library, &rest->unbound))
            return true;
    }
    return is_all_named_like(host->subject, &rest->unbound);
}

static const Map *private_names(HostPool *pool, const Module *module)
{
    Arena *arena = pool->audit->arena;
    const bool is_known = map_has(&pool->private_names, module->path);
    Map *names = map_obtain(arena, &pool->private_names, module->path, Map);
    Symbols all;
    Error ignored; /* a file without a symbol table has no private names */
    if (!is_known && binary_read_all_symbols(arena, module->binary, &all, &ignored))
        vec_each (symbol, &all)
            if (symbol->is_defined && (module->is_runnable || !symbol_is_export(symbol)))
                map_add(arena, names, symbol->name);
    return names;
}

/* Returns whether the host defines a missing symbol without exporting it, as without -rdynamic. */
static bool has_unexported_definition(HostPool *pool, const Image *host, const BoundImage *rest)
{
    vec_each (member, &host->members)
        vec_each (reference, &rest->unbound)
            if (member->module->is_in_tree &&
                map_has(private_names(pool, member->module), reference->symbol->name))
                return true;
    return false;
}

/*
 * Returns whether the plugin is in lib/NAME or lib/NAME-1.2 for the program NAME, or in
 * lib/plugins.
 */
static bool is_in_folder_of(const HostSearch *search, const HostCandidate *candidate)
{
    const char *program = path_base(candidate->host->image->subject->path);
    const char *inside = path_within(search->subject->location, candidate->host->prefix);
    const Strings folders = str_split(search->arena, path_dir(search->arena, inside), "/");
    vec_each (folder, &folders) {
        if (folder_is_for_libraries(*folder) || str_eq(*folder, "libexec"))
            continue;
        const char *rest = str_after(*folder, program);
        return (rest && (!*rest || name_matches(rest, "[0-9]* -[0-9]*"))) ||
               (str_eq(*folder, "plugins") && folder == vec_last(&folders));
    }
    return false;
}

/* Returns whether PROGRAM contains NAME as a whole name, so libmpi.so does not match mpi.so. */
static bool names_file(const Module *program, const char *name)
{
    const Bytes bytes = program->binary->bytes;
    const unsigned char *end = bytes.data + bytes.size;
    for (const unsigned char *at = bytes.data;
         (at = memmem(at + 1, (size_t)(end - at - 1), name, strlen(name) + 1));)
        if (!isalnum(at[-1]) && at[-1] != '_' && at[-1] != '-')
            return true;
    return false;
}

static bool is_certain_in_prefix(const HostSearch *search, const HostCandidate *candidate,
                                 const BoundImage *rest, SuppliedNames names)
{
    const Image *host = candidate->host->image;
    if (is_program_of_prefix(search, candidate, 1) &&
        (names.given || !names.wanted || count_missing_libraries(rest->image) ||
         expects_its_api(host, rest)))
        return true;
    if (!is_program_of_prefix(search, candidate, FEW_PROGRAMS))
        return false;
    /* Scanning whole files is slow, so it is the last resort. */
    return candidate->own_votes || (search->has_looked_outside &&
                                    (names_file(host->subject, path_base(search->subject->path)) ||
                                     has_unexported_definition(search->pool, host, rest)));
}

HostMatch host_match_of(const HostSearch *search, const HostCandidate *candidate,
                        const BoundImage *rest)
{
    const Image *host = candidate->host->image;
    if (candidate->host->is_named || candidate->has_python || image_has(host, search->subject))
        return HOST_MATCH_CERTAIN;
    const SuppliedNames names = count_supplied(search, host);
    const bool gives_most = names.given && 2 * names.given >= names.wanted;
    if (search->is_mca && has_mca_core(host))
        return candidate->prefix_length || gives_most ||
                       image_has(search->alone.image, host->subject)
                   ? HOST_MATCH_CERTAIN
                   : HOST_MATCH_NONE;
    if (is_certain_in_prefix(search, candidate, rest, names))
        return HOST_MATCH_CERTAIN;
    if ((candidate->prefix_length || host->subject->is_in_tree) && gives_most &&
        !count_missing_libraries(rest->image))
        return candidate->own_votes ? HOST_MATCH_CERTAIN : HOST_MATCH_LIKELY;
    if (is_program_of_prefix(search, candidate, FEW_PROGRAMS) &&
        (names.given_by_tree || is_in_folder_of(search, candidate)))
        return HOST_MATCH_LIKELY;
    return hosts_a_sibling(search, candidate) ? HOST_MATCH_LIKELY : HOST_MATCH_NONE;
}

void host_match_note_folder(const HostSearch *search, const HostCandidate *candidate)
{
    Arena *arena = search->arena;
    const Image *host = candidate->host->image;
    const char *folder = path_dir(arena, search->subject->location);
    if (search->is_plugin && !search->needs_python && !folder_is_for_libraries(folder) &&
        host->subject->is_runnable && candidate->prefix_length &&
        !hosts_a_sibling(search, candidate) && count_supplied(search, host).given) {
        Hosts *hosts = map_obtain(arena, &search->pool->by_folder, folder, Hosts);
        vec_push(arena, hosts, candidate->host);
    }
}
