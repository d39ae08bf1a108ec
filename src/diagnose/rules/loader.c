/* Why the loader does not get a library, and what would make it. The first rule that fits wins. */
#include "diagnose/loading.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

typedef struct {
    Arena *arena;
    Loader *loader;
    Root *root;
    const Image *image;
    const LibraryEvidence *evidence;
    const MissingLibrary *missing;
    const char *file; /* the needer, quoted for the shell */
    Finding finding;
} LibraryCase;

static void add_fix(LibraryCase *c, const char *text)
{
    fixes_add_words(c->arena, &c->finding.fixes, text);
}

static const char *needer_name(const LibraryCase *c)
{
    return path_base(c->missing->needer->shown);
}

/* A member of a package file has no name that a command could take. */
static bool is_packed(const LibraryCase *c, const Module *module)
{
    return root_is_unpacked(c->root, module->path);
}

/* The library that is wanted, if DIR has it. */
static const Module *library_in(const LibraryCase *c, const char *dir)
{
    const char *real = root_find(c->root, path_join(c->arena, dir, path_base(c->missing->name)));
    const Module *module = real ? loader_open(c->loader, real) : NULL;
    return module && module_is_loadable(module) &&
                   machine_equal(module->binary->machine, c->missing->needer->binary->machine)
               ? module
               : NULL;
}

static const char *absolute_entry(const LibraryCase *c, const char *dir)
{
    return root_installed(c->root, root_find(c->root, dir));
}

/* The run path entry that leads the needer to the real folder DIR. */
static const char *entry_for(const LibraryCase *c, const char *dir)
{
    Arena *arena = c->arena;
    const char *from = root_find(c->root, path_dir(arena, c->missing->needer_path));
    if (c->image->rules.is_secure || !from)
        return absolute_entry(c, dir);
    const char *entry = "$ORIGIN", *to = root_installed(c->root, dir);
    for (from = root_installed(c->root, from); !path_within(to, from); from = path_dir(arena, from))
        entry = path_join(arena, entry, "..");
    const char *rest = path_within(to, from);
    return str_eq(rest, ".") ? entry : path_join(arena, entry, rest);
}

/* Left to itself patchelf makes a RUNPATH of an RPATH, and what inherited that then fails. */
static const char *add_rpath_command(const LibraryCase *c, const char *entry)
{
    const Binary *binary = c->missing->needer->binary;
    const bool keeps_rpath =
        !binary->runpath && (binary->rpath || image_member(c->image, c->missing->needer)->rpath);
    return str_format(c->arena, "patchelf %s--add-rpath %s %s", keeps_rpath ? "--force-rpath " : "",
                      shell_quote(c->arena, entry), c->file);
}

static void advise_run_path(LibraryCase *c, const char *entry)
{
    Arena *arena = c->arena;
    const char *flag = str_format(arena, "-Wl,-rpath,%s", entry);
    const char *text = str_format(arena, "link it with %s", shell_quote(arena, flag));
    if (!is_packed(c, c->missing->needer))
        text = str_format(arena, "%s, or run: %s", text, add_rpath_command(c, entry));
    fixes_add(arena, &c->finding.fixes,
              (Fix){FIX_ADD_RUN_PATH, .path = entry, .words = strings_of(arena, flag),
                    .target.name = needer_name(c), .text = text});
}

static bool rule_foreign(LibraryCase *c)
{
    const MissingLibrary *missing = c->missing;
    if (missing->kind != MISSING_FOREIGN)
        return false;
    const char *wanted = machine_name(c->arena, missing->needer->binary->machine);
    c->finding.cause = CAUSE_WRONG_ARCHITECTURE;
    c->finding.why = str_format(c->arena, "it needs %s for %s, and %s is built for %s",
                                missing->name, wanted, missing->culprit->shown,
                                machine_name(c->arena, missing->culprit->binary->machine));
    add_fix(c, str_format(c->arena, "install or rebuild %s for %s", missing->name, wanted));
    return true;
}

static bool rule_unusable(LibraryCase *c)
{
    const Module *culprit = c->missing->culprit;
    if (c->missing->kind != MISSING_UNUSABLE)
        return false;
    const Binary *binary = culprit->binary;
    const bool is_damaged =
        binary->kind == BINARY_OTHER && !binary->machine.format &&
        (!binary->bytes.size || memchr(binary->bytes.data, 0, binary->bytes.size));
    c->finding.why = str_format(c->arena, "the search for %s ends at %s, which is %s",
                                c->missing->name, culprit->shown,
                                culprit->is_runnable  ? "a program"
                                : !binary->bytes.size ? "empty"
                                                      : "no shared library");
    if (is_damaged) {
        c->finding.cause = CAUSE_DAMAGED_FILE;
        add_fix(c, str_format(c->arena, "install %s again", culprit->shown));
    } else {
        add_fix(c, str_format(c->arena,
                              "put the shared library there, or relink %s so that it names that "
                              "library's soname",
                              needer_name(c)));
    }
    return true;
}

static bool rule_no_dlopen(LibraryCase *c)
{
    if (c->missing->kind != MISSING_NO_DLOPEN)
        return false;
    const char *library = c->missing->culprit->shown;
    c->finding.cause = CAUSE_BAD_FLAG;
    c->finding.why =
        str_format(c->arena, "%s is linked with -z nodlopen, so dlopen refuses it", library);
    add_fix(c, str_format(c->arena, "relink %s without -z nodlopen, or link the host with it",
                          path_base(library)));
    return true;
}

static bool rule_token_in_name(LibraryCase *c)
{
    if (c->missing->kind != MISSING_TOKEN)
        return false;
    c->finding.why = str_format(c->arena, "it names %s, and %s is set-id, which forbids the token",
                                c->missing->name, image_program(c->image)->shown);
    add_fix(c,
            str_format(c->arena,
                       "give the library a plain soname, and relink %s with an absolute run path",
                       needer_name(c)));
    return true;
}

static bool rule_refused_folder(LibraryCase *c)
{
    vec_each (place, &c->missing->trail) {
        if (place->kind != PLACE_REFUSED || !library_in(c, place->path))
            continue;
        c->finding.why =
            str_format(c->arena, "it needs %s, and as %s is set-id, the loader ignores %s in %s",
                       c->missing->name, image_program(c->image)->shown, place->dir.spelled,
                       search_dir_source(c->arena, &place->dir));
        advise_run_path(c, absolute_entry(c, place->path));
        return true;
    }
    return false;
}

/* The linker records the path that it was given, where the library has no soname. */
static bool rule_named_by_path(LibraryCase *c)
{
    Arena *arena = c->arena;
    const Module *copy = c->evidence->copy;
    const char *needed = c->missing->name, *name = shell_quote(arena, path_base(needed));
    if (!copy || !strchr(needed, '/'))
        return false;
    c->finding.why = str_format(arena, "it names the path %s, and the library is installed as %s",
                                needed, copy->shown);
    add_fix(c, str_format(arena, "link the library with -Wl,-soname,%s, and relink %s", name,
                          needer_name(c)));
    if (!is_packed(c, c->missing->needer))
        add_fix(c, str_format(arena, "or run: patchelf --replace-needed %s %s %s && %s",
                              shell_quote(arena, needed), name, c->file,
                              add_rpath_command(c, entry_for(c, path_dir(arena, copy->path)))));
    return true;
}

/* A library's $ORIGIN is the folder of the name that was opened, and not of a symlink's target. */
static bool rule_origin_of_symlink(LibraryCase *c)
{
    const Module *needer = c->missing->needer;
    const char *opened_in = root_find(c->root, path_dir(c->arena, c->missing->needer_path));
    if (str_compare(opened_in, path_dir(c->arena, needer->path)) == 0)
        return false;
    const SearchDirs dirs =
        library_search_run_path(c->loader->search, &c->image->rules, needer->file, needer->path);
    vec_each (dir, &dirs) {
        if (!library_in(c, dir->path))
            continue;
        c->finding.why = str_format(
            c->arena,
            "it needs %s, and it is opened through a symlink, whose folder is its $ORIGIN",
            c->missing->name);
        advise_run_path(c, absolute_entry(c, dir->path));
        return true;
    }
    return false;
}

static bool rule_stale_cache(LibraryCase *c)
{
    Arena *arena = c->arena;
    const char *sysroot = c->root->sysroot;
    if (strchr(c->missing->name, '/'))
        return false;
    vec_each (dir, &c->loader->search->configured) {
        const Module *library = library_in(c, root_place(c->root, *dir));
        /* ldconfig lists a library under its soname, and only if that starts as usual. */
        if (!library || !str_eq(module_name(library), c->missing->name) ||
            !name_matches(c->missing->name, "lib*.so* ld-*.so*") ||
            c->missing->needer->binary->shuns_default_dirs)
            continue;
        c->finding.why = str_format(arena,
                                    "it needs %s, which is in %s; ld.so.conf lists that folder, "
                                    "but the loader reads only the cache",
                                    c->missing->name, *dir);
        add_fix(c, *sysroot ? str_format(arena, "run ldconfig -r %s", shell_quote(arena, sysroot))
                            : "run ldconfig");
        return true;
    }
    return false;
}

static void explain_runpath(LibraryCase *c)
{
    const Module *program = image_program(c->image), *needer = c->missing->needer;
    const char *name = path_base(program->shown);
    if (program != needer && program->binary->runpath)
        vec_push(c->arena, &c->finding.details,
                 str_format(c->arena, "the RUNPATH of %s serves only what %s needs directly", name,
                            name));
    else if (program != needer && program->binary->rpath && needer->binary->runpath)
        vec_push(c->arena, &c->finding.details,
                 str_format(c->arena, "it has a RUNPATH, so the RPATH of %s does not count", name));
}

static bool rule_copy_out_of_reach(LibraryCase *c)
{
    Arena *arena = c->arena;
    const Module *copy = c->evidence->copy;
    if (!copy)
        return false;
    const char *name = c->missing->name, *dir = path_dir(arena, copy->path);
    const char *link = path_join(arena, dir, name);
    if (root_find(c->root, link)) {
        c->finding.why =
            str_format(arena, "it needs %s, which is in %s, where the loader does not look", name,
                       path_dir(arena, copy->shown));
        advise_run_path(c, entry_for(c, dir));
    } else {
        c->finding.why = str_format(arena, "it needs %s, and the tree has that library only as %s",
                                    name, copy->shown);
        add_fix(c, is_packed(c, copy) ? str_format(arena, "pack it under the name %s too", name)
                                      : str_format(arena, "ln -sfn %s %s",
                                                   shell_quote(arena, path_base(copy->path)),
                                                   shell_quote(arena, link)));
    }
    explain_runpath(c);
    return true;
}

static bool rule_not_installed(LibraryCase *c)
{
    Arena *arena = c->arena;
    const char *name = c->missing->name, *stem = library_name_of_file(arena, name);
    const ApiChange *change = stem ? library_change(stem) : NULL;
    c->finding.why = str_format(arena, "it needs %s, which is not found", name);
    if (change)
        add_fix(c, str_format(arena, "lib%s is gone since %s: %s", stem, change->release,
                              change->advice ? change->advice : "build without it"));
    if (c->evidence->other_release)
        add_fix(c, str_format(arena, "rebuild it against %s, which is the release at hand",
                              c->evidence->other_release));
    fixes_add(arena, &c->finding.fixes,
              (Fix){FIX_INSTALL, .is_alternative = c->finding.fixes.len > 0, .name = name,
                    .text = str_format(arena,
                                       "install %s where the loader looks; if another package "
                                       "brings it, pass --allow %s",
                                       name, shell_quote(arena, name))});
    return true;
}

Finding diagnose_missing_library(const LoadSetting *setting, const LibraryEvidence *evidence)
{
    static bool (*const rules[])(LibraryCase *) = {
        rule_foreign,           rule_unusable,      rule_no_dlopen,         rule_token_in_name,
        rule_refused_folder,    rule_named_by_path, rule_origin_of_symlink, rule_stale_cache,
        rule_copy_out_of_reach, rule_not_installed,
    };
    Loader *loader = setting->loader;
    Arena *arena = loader->arena;
    const MissingLibrary *missing = evidence->missing;
    LibraryCase c = {arena,
                     loader,
                     loader->search->root,
                     setting->image,
                     evidence,
                     missing,
                     shell_quote(arena, missing->needer->shown),
                     {.cause = CAUSE_LIBRARY_NOT_FOUND,
                      .fails_at = STAGE_LOAD,
                      .component = setting->component,
                      .file = missing->needer->shown,
                      .message = setting->message,
                      .when = setting->when}};
    array_each (rule, rules)
        if ((*rule)(&c))
            break;
    const Strings places = trail_describe(c.root, &missing->trail);
    strings_append(arena, &c.finding.details, &places);
    /* A program that we do not see may have the folder on its RPATH, or the library loaded. */
    if (missing->kind == MISSING_ABSENT && evidence->copy && evidence->is_user_unseen) {
        c.finding.severity = SEVERITY_WARNING;
        c.finding.message = str_format(arena, "%s loads only if its user supplies %s",
                                       needer_name(&c), missing->name);
    }
    return c.finding;
}
