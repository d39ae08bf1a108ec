/* Words for the libraries that an image lacks, and for those that it finds only by luck. */
#include "checks/audit/findings.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

static size_t common_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

/* The file of the audited tree that would do, the nearest if there are several; or NULL. */
static const Module *copy_in_tree(const Audit *audit, const Gap *gap)
{
    const Modules *namesakes = map_get(&audit->by_name, path_base(gap->name));
    const Module *best = NULL;
    for (size_t i = 0; namesakes && i < namesakes->len; i++) {
        const Module *module = namesakes->at[i];
        if (machine_equal(module->binary->machine, gap->needer->binary->machine) &&
            (!best || common_length(module->path, gap->needer->path) >
                          common_length(best->path, gap->needer->path)))
            best = module;
    }
    return best;
}

static const char *origin_to(Arena *arena, const Module *from, const char *dir)
{
    Buffer path = {0};
    buffer_add_text(arena, &path, "$ORIGIN");
    const char *common = path_dir(arena, from->path);
    for (; !path_within(dir, common); common = path_dir(arena, common))
        buffer_add_text(arena, &path, "/..");
    const char *rest = path_within(dir, common);
    return str_eq(rest, ".") ? buffer_text(arena, &path)
                             : path_join(arena, buffer_text(arena, &path), rest);
}

/* The linker records the path that it was given, where the library has no soname. */
static void advise_naming(Arena *arena, const Gap *gap, const Module *copy, const char *entry,
                          Finding *finding)
{
    const char *name = shell_quote(arena, path_base(gap->name));
    const char *file = shell_quote(arena, gap->needer->shown);
    finding->why = str_format(arena, "it names the path %s, and the library is installed as %s",
                              gap->name, copy->shown);
    finding->fixes = fixes_in_words(
        arena,
        str_format(arena, "link the library with -Wl,-soname,%s, and relink %s", name,
                   path_base(gap->needer->shown)),
        str_format(arena,
                   "or run: patchelf --replace-needed %s %s %s && patchelf --add-rpath %s %s",
                   shell_quote(arena, gap->name), name, file, shell_quote(arena, entry), file));
}

static void advise_run_path(Audit *audit, const Gap *gap, const Module *copy, Finding *finding)
{
    Arena *arena = audit->arena;
    const char *dir = path_dir(arena, copy->path);
    const char *link = path_join(arena, dir, path_base(gap->name));
    const char *entry = origin_to(arena, gap->needer, dir);
    if (strchr(gap->name, '/')) {
        advise_naming(arena, gap, copy, entry, finding);
        return;
    }
    if (!root_find(&audit->root, link)) {
        finding->why = str_format(arena, "it needs %s, and the tree has that library only as %s",
                                  gap->name, copy->shown);
        fixes_add_words(arena, &finding->fixes,
                        str_format(arena, "ln -sfn %s %s",
                                   shell_quote(arena, path_base(copy->path)),
                                   shell_quote(arena, link)));
        return;
    }
    finding->why = str_format(arena, "it needs %s, which is in %s, where the loader does not look",
                              gap->name, path_dir(arena, copy->shown));
    if (strings_contain(&audit->search.configured, root_installed(&audit->root, dir)))
        fixes_add_words(arena, &finding->fixes,
                        "run ldconfig: the cache is older than the library");
    fixes_add_words(arena, &finding->fixes,
                    str_format(arena, "link it with %s, or run: patchelf --add-rpath %s %s",
                               shell_quote(arena, str_format(arena, "-Wl,-rpath,%s", entry)),
                               shell_quote(arena, entry), shell_quote(arena, gap->needer->shown)));
}

static const char *other_release(const Audit *audit, const char *name)
{
    const char *suffix = strstr(name, ".so.");
    const Map *maps[] = {&audit->by_name, &audit->search.cache};
    array_each (map, maps)
        vec_each (entry, &(*map)->entries)
            if (suffix &&
                strncmp(entry->key, name, (size_t)(suffix - name) + strlen(".so.")) == 0 &&
                !str_starts(entry->key, name))
                return entry->key;
    return NULL;
}

static void advise_installing(const Audit *audit, const Gap *gap, Finding *finding)
{
    Arena *arena = audit->arena;
    const char *other = other_release(audit, gap->name);
    const char *stem = library_name_of_file(arena, gap->name);
    const ApiChange *change = stem ? library_change(stem) : NULL;
    finding->why = str_format(arena, "it needs %s, which is not found", gap->name);
    if (change)
        fixes_add_words(arena, &finding->fixes,
                        str_format(arena, "lib%s is gone since %s: %s", stem, change->release,
                                   change->advice ? change->advice : "build without it"));
    if (other)
        fixes_add_words(
            arena, &finding->fixes,
            str_format(arena, "rebuild it against %s, which is the release at hand", other));
    fixes_add_words(
        arena, &finding->fixes,
        str_format(
            arena,
            "install %s where the loader looks; if another package brings it, pass --allow %s",
            gap->name, shell_quote(arena, gap->name)));
}

static void explain_runpath(Arena *arena, const Image *image, const Gap *gap, Finding *finding)
{
    const Module *program = image_program(image);
    const char *name = path_base(program->shown);
    if (program == gap->needer)
        return;
    if (program->binary->runpath)
        vec_push(
            arena, &finding->details,
            str_format(arena, "the RUNPATH of %s serves only what %s needs directly", name, name));
    else if (program->binary->rpath && gap->needer->binary->runpath)
        vec_push(arena, &finding->details,
                 str_format(arena, "it has a RUNPATH, so the RPATH of %s does not count", name));
}

static void explain_absent(Audit *audit, const Trial *trial, const Gap *gap, Finding *finding)
{
    const Image *image = trial->shortfall.image;
    const Module *copy = copy_in_tree(audit, gap);
    if (!copy) {
        advise_installing(audit, gap, finding);
        return;
    }
    advise_run_path(audit, gap, copy, finding);
    explain_runpath(audit->arena, image, gap, finding);
    /* A program that we do not see may have the folder on its RPATH, or the library loaded. */
    if (!image->subject->is_runnable && trial->host != HOST_KNOWN) {
        finding->severity = SEVERITY_WARNING;
        finding->message = str_format(audit->arena, "%s loads only if its user supplies %s",
                                      path_base(gap->needer->shown), gap->name);
    }
}

static void explain_foreign(Arena *arena, const Gap *gap, Finding *finding)
{
    const char *wanted = machine_name(arena, gap->needer->binary->machine);
    finding->cause = CAUSE_WRONG_ARCHITECTURE;
    finding->why =
        str_format(arena, "it needs %s for %s, and %s is built for %s", gap->name, wanted,
                   gap->culprit->shown, machine_name(arena, gap->culprit->binary->machine));
    fixes_add_words(arena, &finding->fixes,
                    str_format(arena, "install or rebuild %s for %s", gap->name, wanted));
}

static void explain_unusable(Arena *arena, const Gap *gap, Finding *finding)
{
    const Module *culprit = gap->culprit;
    finding->why =
        str_format(arena, "the search for %s ends at %s, which is %s", gap->name, culprit->shown,
                   culprit->is_runnable ? "a program" : "no shared library");
    fixes_add_words(
        arena, &finding->fixes,
        str_format(
            arena,
            "put the shared library there, or relink %s so that it names that library's soname",
            path_base(gap->needer->shown)));
}

static void report_gap(Audit *audit, const Trial *trial, const Gap *gap)
{
    Arena *arena = audit->arena;
    const Image *image = trial->shortfall.image;
    Finding finding = {.cause = CAUSE_LIBRARY_NOT_FOUND,
                       .fails_at = STAGE_LOAD,
                       .component = component_that_brings(arena, image, gap->needer),
                       .message = will_not_load(arena, gap->needer),
                       .when = while_loading(arena, image, gap->needer)};
    if (gap->kind == GAP_FOREIGN)
        explain_foreign(arena, gap, &finding);
    else if (gap->kind == GAP_UNUSABLE)
        explain_unusable(arena, gap, &finding);
    else
        explain_absent(audit, trial, gap, &finding);
    strings_append(arena, &finding.details, &gap->trail);
    findings_add(audit, gap->needer, finding.why, finding);
}

static void report_driver(Audit *audit, const Gap *gap)
{
    Arena *arena = audit->arena;
    findings_add(audit, gap->needer, gap->name,
                 (Finding){.severity = SEVERITY_NOTE,
                           .cause = CAUSE_NOT_INSTALLED,
                           .message = str_format(
                               arena, "it loads only where the GPU driver brings %s", gap->name),
                           .why = "the driver is not here, so its own symbols are taken on trust"});
}

static void report_luck(Audit *audit, const Member *member)
{
    Arena *arena = audit->arena;
    const SearchDir *dir = &member->found_in;
    findings_add(
        audit, dir->owner, dir->owner->path,
        (Finding){.severity = SEVERITY_WARNING,
                  .cause = CAUSE_SEARCH_PATH,
                  .fails_at = STAGE_LOAD,
                  .message = str_format(arena, "it finds %s only from the current folder",
                                        module_name(member->module)),
                  .why = str_format(arena, "it names the relative path \"%s\"", dir->spelled),
                  .fixes = fixes_in_words(
                      arena, "link it with a run path that is absolute, or starts with $ORIGIN")});
}

/* Made with -pie in place of -shared. */
static void check_plugin_is_shared(Audit *audit, const Module *module)
{
    Arena *arena = audit->arena;
    if (module->binary->kind == BINARY_PROGRAM && module_component(arena, module))
        findings_add(
            audit, module, module->path,
            (Finding){
                .cause = CAUSE_NOT_PIC,
                .fails_at = STAGE_LOAD,
                .message = will_not_load(arena, module),
                .why = "it is linked as a program, which dlopen refuses",
                .fixes = fixes_in_words(
                    arena, "compile it with -fPIC, and link it with -shared and without -pie")});
}

void libraries_check(Audit *audit, const Trial *trial)
{
    const Image *image = trial->shortfall.image;
    check_plugin_is_shared(audit, image->subject);
    vec_each (gap, &image->gaps) {
        if (gap->kind == GAP_DRIVER)
            report_driver(audit, gap);
        else if (gap->kind != GAP_DAMAGED && !is_allowed(audit, gap->name))
            report_gap(audit, trial, gap);
        else if (gap->kind == GAP_DAMAGED && !gap->culprit->is_audited &&
                 map_add(audit->arena, &audit->done, gap->culprit->path))
            findings_add_unchecked(audit, gap->culprit, gap->culprit->problem);
    }
    for (size_t i = image->first_own; i < image->members.len; i++)
        if (image->members.at[i].found_in.is_relative)
            report_luck(audit, &image->members.at[i]);
}
