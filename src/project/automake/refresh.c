#include "project/automake/refresh.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/make/dry_run.h"
#include "project/rules/rules.h"

/* The rule for Makefile.in. With maintainer mode off, a "#" hides its prerequisites. */
#define TEMPLATE_RULE "\n$(srcdir)/Makefile.in:"

/* One with a configure script of its own. Paths are the mirror's. */
typedef struct {
    const char *source_dir, *automake;
    Strings templates, makefiles; /* the stale ones of each, as configure names them */
} AutomakePackage;

typedef struct {
    Arena *arena;
    const char *dir, *text;
} GeneratedMakefile;

static const char *setting(const GeneratedMakefile *makefile, const char *name)
{
    return make_variable(makefile->arena, makefile->text, name);
}

/* The files in a list of Automake's, which ends with its line. Other variables are passed over. */
static Strings files_in(const GeneratedMakefile *makefile, const char *list)
{
    Arena *arena = makefile->arena;
    const char *end = strchrnul(list, '\n');
    while (*end && end > list && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    const char *text = str_slice(arena, list, (size_t)(end - list));
    text = str_slice(arena, text, strcspn(text, "#"));
    text = str_replace(arena, text, "$(srcdir)", setting(makefile, "srcdir"));
    text = str_replace(arena, text, "$(top_srcdir)", setting(makefile, "top_srcdir"));
    const Strings words = str_split(arena, text, " \t\n\\");
    Strings paths = {0};
    vec_each (word, &words)
        if (!strchr(*word, '$'))
            vec_push(arena, &paths, path_normalize(arena, path_join(arena, makefile->dir, *word)));
    return paths;
}

static Strings files_after(const GeneratedMakefile *makefile, const char *lead)
{
    const char *line = strstr(makefile->text, lead);
    return line ? files_in(makefile, line + strlen(lead)) : (Strings){0};
}

static const char *newer_than(const GeneratedMakefile *makefile, const char *output, Strings inputs)
{
    return rule_changed_file(&(Rule){.outputs = files_in(makefile, output), .inputs = inputs});
}

/* A file for whose sake make would run configure again, or NULL. */
static const char *changed_configuration(const GeneratedMakefile *makefile)
{
    static const char script[] = "$(top_srcdir)/configure";
    const bool tracks_sources = files_after(makefile, TEMPLATE_RULE).len > 0;
    /* Open MPI's autogen.pl removes Libtool's macros once it has used them. */
    const Strings named = files_after(makefile, "\nam__aclocal_m4_deps =");
    Strings macros = {0};
    vec_each (path, &named)
        if (path_is_file(*path))
            vec_push(makefile->arena, &macros, *path);
    const char *changed = tracks_sources ? newer_than(makefile, script, macros) : NULL;
    return changed ? changed : newer_than(makefile, "config.status", files_in(makefile, script));
}

static void note_change(PlannedBuild *build, const char *path)
{
    if (!build->changed_file)
        build->changed_file = str_copy(build->context->arena, mirror_original(build->mirror, path));
}

static void check_makefile(PlannedBuild *build, const GeneratedMakefile *makefile, Map *packages)
{
    static const char template[] = "$(srcdir)/Makefile.in";
    Arena *arena = build->context->arena;
    const char *subdir = setting(makefile, "subdir");
    const char *changed = str_eq(subdir, ".") ? changed_configuration(makefile) : NULL;
    if (changed) {
        build->changed_file = NULL;
        note_change(build, changed);
        build->why_stale = "make will run configure again";
        return;
    }
    const char *source = newer_than(makefile, template, files_after(makefile, TEMPLATE_RULE));
    changed = source ? source : newer_than(makefile, "Makefile", files_in(makefile, template));
    const Strings tops = files_in(
        makefile, str_format(arena, "%s $(top_srcdir)", setting(makefile, "top_builddir")));
    if (!changed || tops.len != 2)
        return;
    note_change(build, changed);
    AutomakePackage *package =
        map_obtain(arena, packages, str_copy(arena, tops.at[0]), AutomakePackage);
    const char *name = path_normalize(arena, path_join(arena, subdir, "Makefile"));
    package->source_dir = str_copy(arena, tops.at[1]);
    vec_push(arena, &package->makefiles, name);
    if (!source)
        return;
    /* The strictness that configure.ac does not set is only in this rule. */
    const bool is_foreign = strstr(makefile->text, "$(AUTOMAKE) --foreign ") != NULL;
    package->automake =
        str_format(arena, "%s%s", setting(makefile, "AUTOMAKE"), is_foreign ? " --foreign" : "");
    vec_push(arena, &package->templates, name);
}

static bool refresh_package(PlannedBuild *build, const char *dir, const AutomakePackage *package)
{
    Arena *arena = build->context->arena;
    const char *line =
        str_format(arena, "$SHELL ./config.status %s", shell_join(arena, &package->makefiles));
    if (package->templates.len)
        line = str_format(arena, "(cd %s && %s %s) && %s", shell_quote(arena, package->source_dir),
                          package->automake, shell_join(arena, &package->templates), line);
    Process process = build_shell(build, arena, "Automake", dir, line);
    process.environment = strings_of(arena, "SHELL=/bin/sh");
    if (!build_regenerate(build, &process))
        return false;
    vec_each (name, &package->makefiles)
        mirror_adapt(build->mirror, path_join(arena, dir, *name));
    return true;
}

void automake_refresh(PlannedBuild *build)
{
    Arena *arena = build->context->arena;
    const Mirror *mirror = build->mirror;
    Map packages = {0};
    for (size_t i = 0; i < mirror->scripts.len && !build->why_stale; i++) {
        if (!str_ends(mirror->scripts.at[i], "/Makefile") ||
            !path_within(mirror->scripts.at[i], build->project->build_dir))
            continue;
        Arena *scratch = arena_create();
        Error ignored; /* make will say so */
        const char *path = mirror_path(mirror, mirror->scripts.at[i]);
        const char *text = file_read_text(scratch, path, &ignored);
        if (text && strstr(text, TEMPLATE_RULE))
            check_makefile(build, &(GeneratedMakefile){scratch, path_dir(scratch, path), text},
                           &packages);
        arena_destroy(scratch);
    }
    build->update_command =
        str_format(arena, "make -C %s%s", shell_quote(arena, build->project->build_dir),
                   build->why_stale ? " am--refresh" : "");
    vec_each (entry, &packages.entries)
        if (build->why_stale || !refresh_package(build, entry->key, entry->value))
            return;
}
