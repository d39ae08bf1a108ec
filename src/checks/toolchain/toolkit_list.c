/* Lists every toolkit that was found, with the host compilers and the GPUs that it supports. */
#include "base/path.h"
#include "checks/toolchain/state.h"
#include "system/host_compilers.h"
#include "system/nvcc.h"

static const char *base_names(Arena *arena, const Strings *paths)
{
    Strings names = {0};
    vec_each (path, paths)
        strings_add_once(arena, &names, path_base(*path));
    return names.len ? strings_join(arena, &names, ", ") : "none of the installed compilers";
}

static json_t *describe(const Toolchain *tools, Report *report, const Toolkit *toolkit,
                        const Strings *installed)
{
    Arena *arena = tools->arena;
    const bool is_chosen = toolkit == tools->toolkit;
    const char *release = release_name(arena, toolkit->release);
    Strings architectures = {0};
    Error too_old;
    const Strings compilers =
        toolkit->nvcc ? host_compilers_accepted(tools->context, toolkit, installed) : (Strings){0};
    if (toolkit->nvcc)
        nvcc_architectures(tools->context, toolkit->nvcc, &architectures, &too_old);
    add_fact(report, report->facts.len ? "" : "toolkit", "%sCUDA %s in %s (%s)",
             is_chosen ? "" : "not chosen: ", release, toolkit->root, toolkit->origin);
    if (toolkit->nvcc)
        add_fact(report, "", "  takes %s%s%s", base_names(arena, &compilers),
                 architectures.len ? "; builds for " : "",
                 strings_join(arena, &architectures, " "));
    return json_pack("{so so sb so so so}", "root", report_json_text(report, toolkit->root),
                     "release", report_json_text(report, release), "chosen", is_chosen, "nvcc",
                     report_json_text(report, toolkit->nvcc), "host_compilers",
                     report_json_texts(report, &compilers), "architectures",
                     report_json_texts(report, &architectures));
}

void list_toolkits(Toolchain *tools, Report *report)
{
    const Strings installed = host_compilers_installed(tools->arena, tools->request->host);
    json_t *list = json_array();
    if (tools->toolkit)
        json_array_append_new(list, describe(tools, report, tools->toolkit, &installed));
    vec_each (other, &tools->others)
        json_array_append_new(list, describe(tools, report, other, &installed));
    json_object_set_new(report->extra, "toolkits", list);
}
