/* Rewrites the paths in findings, and makes titles for steps. */
#include "checks/build/reporter.h"

#include "base/path.h"

const char *reporter_path(const Reporter *reporter, const char *path)
{
    if (reporter->tree)
        return project_relative(reporter->tree, path);
    const char *here = path_real(reporter->check->arena, ".");
    const char *inside = here ? path_within(path, here) : NULL;
    return inside ? inside : path;
}

const char *reporter_title(const Reporter *reporter, const BuildStep *step)
{
    Arena *arena = reporter->check->arena;
    const bool links = step_links(step), has_source = !links && step->line.sources.len;
    const char *verb = links ? "linking" : "compiling";
    const char *subject =
        has_source ? step->line.sources.at[0] : command_output(arena, &step->line);
    if (subject && reporter->tree)
        return str_format(arena, "%s %s", verb, path_base(subject));
    const char *dir = reporter_path(reporter, step->dir);
    return str_format(arena, "%s %s%s%s", verb, subject ? subject : "a file",
                      str_eq(dir, ".") ? "" : " in ", str_eq(dir, ".") ? "" : dir);
}

/* Returns FILE relative to the top of the tree. An object is replaced by its source. */
static const char *file_from_top(const Reporter *reporter, const char *dir, const char *file)
{
    const BuildHooks *hooks = reporter->hooks;
    if (!file)
        return NULL;
    const char *path = path_from(reporter->check->arena, dir, file);
    const char *source = file_kind(path) == FILE_OBJECT || str_ends(path, ")")
                             ? hooks->source_of_object(hooks->data, path)
                             : NULL;
    return reporter_path(reporter, source ? source : path);
}

static const char *text_from_top(const Reporter *reporter, const char *text)
{
    Arena *arena = reporter->check->arena;
    const char *source_dir = reporter->tree->source_dir, *build_dir = reporter->tree->build_dir;
    const bool is_build_inner = strlen(build_dir) > strlen(source_dir);
    const char *const tops[] = {is_build_inner ? build_dir : source_dir,
                                is_build_inner ? source_dir : build_dir};
    char *spaced = text ? str_format(arena, " %s", text) : NULL;
    for (size_t i = 0; spaced && i < COUNT_OF(tops); i++)
        spaced = str_replace(arena, spaced, str_format(arena, " %s/", tops[i]), " ");
    return spaced ? spaced + 1 : NULL;
}

void reporter_adjust_paths(const Reporter *reporter, const char *dir, Finding *finding)
{
    if (!reporter->tree) {
        if (finding->file && !finding->source)
            finding->source = path_from(reporter->check->arena, dir, finding->file);
        return;
    }
    finding->source = NULL;
    finding->file = file_from_top(reporter, dir, finding->file);
    References *const lists[] = {&finding->references, &finding->repeats};
    array_each (list, lists)
        vec_each (reference, *list)
            reference->file = file_from_top(reporter, dir, reference->file);
    vec_each (file, &finding->other_files)
        *file = file_from_top(reporter, dir, *file);
    finding->message = text_from_top(reporter, finding->message);
    finding->why = text_from_top(reporter, finding->why);
    vec_each (detail, &finding->details)
        *detail = text_from_top(reporter, *detail);
    vec_each (fix, &finding->fixes) {
        if (fix->target.file && fix->kind == FIX_MANUAL && !fix->edits.len)
            fix->target.file =
                path_is_file(path_join(reporter->check->arena, dir, fix->target.file))
                    ? file_from_top(reporter, dir, fix->target.file)
                    : fix->target.file;
        if (finding->cause == CAUSE_MISSING_OBJECT || finding->cause == CAUSE_HIDDEN_SYMBOL)
            fix->text = text_from_top(reporter, fix->text);
    }
}

const char *reporter_build_file(const Reporter *reporter, const BuildStep *link)
{
    for (size_t i = 0; reporter->tree && i < link->line.arguments.len; i++) {
        const Argument *input = &link->line.arguments.at[i];
        if (input->id == OPT_FILE && (input->is_source || file_kind(input->value) == FILE_OBJECT))
            return project_target_of(reporter->tree,
                                     file_from_top(reporter, link->dir, input->value))
                .file;
    }
    return NULL;
}
