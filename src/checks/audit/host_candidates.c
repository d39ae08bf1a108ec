#include "checks/audit/host_candidates.h"

#include "base/path.h"
#include "package/python.h"

static bool is_fitting_python(const Module *interpreter, const Module *extension)
{
    const unsigned has = python_version_in(path_base(interpreter->path));
    const unsigned wants = python_version_in(extension->path);
    return !has || !wants || has == wants;
}

static HostCandidate *nominate(HostSearch *search, Host *host)
{
    if (!host->candidate_number) {
        const bool is_in_prefix =
            !str_eq(host->prefix, "/") && path_within(search->subject->location, host->prefix);
        vec_push(search->arena, &search->candidates,
                 (HostCandidate){.host = host,
                                 .order = search->candidates.len,
                                 .prefix_length = is_in_prefix ? strlen(host->prefix) : 0});
        host->candidate_number = search->candidates.len;
    }
    return &search->candidates.at[host->candidate_number - 1];
}

static void vote(HostSearch *search, Host *host, size_t voter, const ModuleSymbol *definition)
{
    HostCandidate *candidate = nominate(search, host);
    candidate->own_votes += definition->module == host->image->subject;
    candidate->votes += candidate->last_voter != voter;
    candidate->last_voter = voter;
    if (search->needs_python && !candidate->has_python)
        candidate->has_python =
            is_python_api(definition->symbol->name) &&
            (search->takes_any_python || is_fitting_python(definition->module, search->subject));
}

static void vote_for_loaders(HostSearch *search, size_t voter, ModuleSymbol definition)
{
    const Hosts *programs = map_get(&search->pool->by_member, definition.module->path);
    for (size_t i = 0; programs && i < programs->len; i++)
        vote(search, programs->at[i], voter, &definition);
    if ((search->is_plugin || search->needs_python ||
         module_needs(definition.module, search->subject)) &&
        module_is_library(search->arena, definition.module))
        vote(search, host_pool_library(search->pool, definition.module), voter, &definition);
}

/*
 * Gives a vote to each host that defines NAME. In a store such as Spack's, many prefixes may define
 * it, so the others are skipped if a host in the plugin's own prefix does.
 */
static void let_name_vote(HostSearch *search, const Hosts *in_prefix, size_t voter,
                          const char *name)
{
    Binder *binder = search->pool->audit->binder;
    const ModuleSymbols *definitions = binder_definitions(binder, name);
    bool is_settled = false;
    for (size_t i = 0; in_prefix && in_prefix->len < definitions->len && i < in_prefix->len; i++) {
        const ModuleSymbol *definition =
            binder_definition_in(binder, in_prefix->at[i]->image, name);
        if (definition)
            vote(search, in_prefix->at[i], voter, definition);
        is_settled |= definition != NULL;
    }
    for (size_t i = 0; !is_settled && i < definitions->len; i++)
        vote_for_loaders(search, voter, definitions->at[i]);
}

static void nominate_all(HostSearch *search, const Hosts *hosts)
{
    for (size_t i = 0; hosts && i < hosts->len; i++)
        nominate(search, hosts->at[i]);
}

const Hosts *candidates_of_prefix(const HostSearch *search)
{
    const Hosts *hosts = NULL;
    for (const char *dir = search->subject->location; !hosts && !str_eq(dir, "/");)
        hosts = map_get(&search->pool->by_prefix, dir = path_dir(search->arena, dir));
    return hosts;
}

const Hosts *candidates_of_folder(const HostSearch *search)
{
    return map_get(&search->pool->by_folder, path_dir(search->arena, search->subject->location));
}

static int best_first(const void *left, const void *right)
{
    const HostCandidate *a = left, *b = right;
    const size_t keys[][2] = {
        {a->host->is_named, b->host->is_named},
        {a->votes > 0, b->votes > 0},
        {a->prefix_length, b->prefix_length},
        {a->votes, b->votes},
        {a->host->image->subject->is_runnable, b->host->image->subject->is_runnable},
        {a->own_votes, b->own_votes},
        {b->order, a->order},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] > keys[i][1] ? -1 : 1;
    return 0;
}

void candidates_gather(HostSearch *search)
{
    HostPool *pool = search->pool;
    search->candidates.len = search->programs_in_prefix = 0;
    size_t voter = 0;
    const Hosts *in_prefix = candidates_of_prefix(search);
    vec_each (reference, &search->alone.unbound)
        let_name_vote(search, in_prefix, ++voter, reference->symbol->name);
    if (search->needs_python) /* the subject may not call Python's API itself */
        let_name_vote(search, in_prefix, ++voter, PYTHON_MARK);
    nominate_all(search, &pool->named);
    nominate_all(search, candidates_of_folder(search));
    if (search->is_mca)
        nominate_all(search, &pool->system_cores);
    if (!search->needs_python)
        nominate_all(search, in_prefix);
    for (size_t i = 0; in_prefix && i < in_prefix->len; i++)
        search->programs_in_prefix += in_prefix->at[i]->image->subject->is_runnable;
    vec_each (candidate, &search->candidates)
        candidate->host->candidate_number = 0;
    vec_sort(&search->candidates, best_first);
}
