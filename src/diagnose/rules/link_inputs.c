/* Libraries that a link does not find, or finds built for another machine. */
#include "diagnose/link_inputs.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/groups.h"
#include "diagnose/history.h"
#include "project/files.h"
#include "resolve/linker/search.h"

#include <ctype.h>

typedef struct {
    Arena *arena;
    const Premises *premises;
    const LinkEvidence *link;
    Map groups;
    Map foreign_words; /* those that are reported as such */
} InputRules;

const char *library_file_patterns(Arena *arena, const char *name)
{
    return str_replace(
        arena, "lib%.so lib%.so.[0-9]* lib%.a lib%_static.a lib%.dll.a %.lib lib%.lib", "%", name);
}

bool binary_fits(const Binary *binary, Machine machine)
{
    return binary->machine.format == FORMAT_NONE || machine.format == FORMAT_NONE ||
           machine_equal(binary->machine, machine);
}

static Group *conclude(InputRules *rules, Conclusion conclusion, const char *file)
{
    const char *key = str_format(rules->arena, "%s\n%s", conclusion.message, file ? file : "");
    return group_join(rules->premises, &rules->groups, key, &conclusion,
                      &(Finding){.fails_at = STAGE_BUILD, .file = file}, NULL);
}

static Binaries matching(const InputRules *rules, const char *patterns)
{
    return rules->link->find_libraries(rules->link->data, patterns);
}

static Binaries named(const InputRules *rules, const char *name)
{
    return matching(rules, library_file_patterns(rules->arena, name));
}

static bool wants_archive(const LinkEvidence *link, const char *word)
{
    return link->is_static || strings_contain(&link->static_words, word);
}

const char *link_would_find(Arena *arena, const LinkEvidence *link, const Strings *dirs,
                            const char *name)
{
    const Strings files = library_file_names(arena, name, link->machine.format,
                                             wants_archive(link, str_format(arena, "-l%s", name)));
    vec_each (dir, dirs)
        vec_each (file, &files)
            if (path_is_file(path_join(arena, *dir, *file)))
                return path_join(arena, *dir, *file);
    return NULL;
}

static const Binary *first_usable(const InputRules *rules, const char *word,
                                  const Binaries *candidates)
{
    vec_each (binary, candidates)
        if (binary_fits(*binary, rules->link->machine) &&
            !((*binary)->kind == BINARY_SHARED && wants_archive(rules->link, word)))
            return *binary;
    return NULL;
}

/* The old sample SDK put the processor or the word size in its libraries' names, in many ways. */
static Binaries sdk_variants(const InputRules *rules, const char *name)
{
    const ApiChange *change = library_change(name);
    if (!change || change->kind != CHANGE_SDK_HELPER)
        return (Binaries){0};
    const char *stem = str_slice(rules->arena, name, strcspn(name, "_D0123456789"));
    return matching(rules, str_replace(rules->arena, "lib%*.a lib%*.so %*.lib", "%", stem));
}

/* A name as Windows would take it, or that of a static form which this toolkit lacks. */
static Binaries near_misses(const InputRules *rules, const char *name)
{
    Arena *arena = rules->arena;
    Buffer pattern = {0};
    const char *stem = str_replace(arena, name, "_static", "");
    for (const unsigned char *at = (const unsigned char *)stem; *at; at++)
        buffer_add_text(arena, &pattern, str_format(arena, "[%c%c]", tolower(*at), toupper(*at)));
    return named(rules, buffer_text(arena, &pattern));
}

/* The libraries that WORD, a -lNAME or a path, may have meant. People write -llibx.so for -lx. */
static Binaries candidates_for(const InputRules *rules, const char *word)
{
    Arena *arena = rules->arena;
    const char *flagged = str_after(word, "-l"),
               *file = flagged ? flagged + (*flagged == ':') : path_base(word);
    Binaries found = flagged && *flagged != ':' ? named(rules, file) : matching(rules, file);
    const char *name = library_name_of_file(
        arena, str_starts(file, "lib") ? file : str_format(arena, "lib%s", file));
    name = name ? name : flagged ? str_after(file, "lib") : NULL;
    if (!first_usable(rules, word, &found) && name)
        found = named(rules, name);
    name = name ? name : file;
    found = found.len ? found : near_misses(rules, name);
    return found.len ? found : sdk_variants(rules, name);
}

/* Makes WORD give LIBRARY: by naming its folder if that is enough. */
static Fix fix_by_redirecting(const InputRules *rules, const char *word, const Binary *library)
{
    Arena *arena = rules->arena;
    const LinkEvidence *link = rules->link;
    const char *name = str_after(word, "-l"), *dir = path_dir(arena, library->path);
    const char *there = name ? link_would_find(arena, link, &(Strings){&dir, 1, 0}, name) : NULL;
    if (!there || !str_eq(path_base(there), path_base(library->path)))
        return (Fix){FIX_REPLACE_INPUT, .name = word, .path = library->path,
                     .words = strings_of(arena, library->path)};
    const char *flag = str_format(arena, "-L%s", dir);
    /* lld takes the first file of the name, whatever its machine. */
    const bool is_shadowed = link_would_find(arena, link, &link->search_dirs, name);
    return (Fix){FIX_ADD_SEARCH_DIR, .name = name, .path = dir, .words = strings_of(arena, flag),
                 .text = is_shadowed ? str_format(arena, "put %s before the other -L flags",
                                                  shell_quote(arena, flag))
                                     : NULL};
}

static Fix fix_by_getting(Arena *arena, const char *file, Machine target)
{
    const char *name = library_name_of_file(arena, file), *machine = machine_name(arena, target);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    if (!known || known->kind > LIBRARY_DRIVER)
        return (Fix){
            .text = str_format(arena, "rebuild %s for %s, with the compiler and flags of this link",
                               file, machine)};
    if (target.bits == 32)
        return (Fix){.text = str_format(
                         arena,
                         "build for 64 bits, or point -L at the libraries of an old toolkit for %s",
                         machine)};
    return (Fix){FIX_INSTALL, .name = file,
                 .text = str_format(
                     arena, "install CUDA's libraries for %s, and point -L at their folder (%s)",
                     machine, target.format == FORMAT_COFF ? "lib/x64" : "targets/TARGET/lib")};
}

static Conclusion for_another_machine(const InputRules *rules, const Binary *binary)
{
    Arena *arena = rules->arena;
    return (Conclusion){
        CAUSE_WRONG_ARCHITECTURE,
        str_format(arena, "%s is built for another machine", path_base(binary->path)),
        .why = str_format(arena, "it is for %s, and the link is for %s",
                          machine_name(arena, binary->machine),
                          machine_name(arena, rules->link->machine))};
}

static void conclude_foreign_library(InputRules *rules, const char *word, const Binary *library)
{
    Arena *arena = rules->arena;
    const Machine target = rules->link->machine;
    const Binaries candidates = candidates_for(rules, word);
    const Binary *right = first_usable(rules, word, &candidates);
    Conclusion conclusion = for_another_machine(rules, library);
    conclusion.fix = right ? fix_by_redirecting(rules, word, right)
                           : fix_by_getting(arena, path_base(library->path), target);
    if (right)
        conclusion.detail =
            str_format(arena, "%s is for %s", right->path, machine_name(arena, target));
    conclude(rules, conclusion, library->path);
}

static void conclude_foreign_objects(InputRules *rules, const Binaries *objects)
{
    Arena *arena = rules->arena;
    Conclusion conclusion = for_another_machine(rules, objects->at[0]);
    Strings others = {0};
    for (size_t i = 1; i < objects->len; i++)
        vec_push(arena, &others,
                 str_format(arena, "%s is for %s", objects->at[i]->path,
                            machine_name(arena, objects->at[i]->machine)));
    if (others.len)
        conclusion.message =
            str_format(arena, "%zu objects are built for another machine", objects->len);
    conclusion.detail = strings_join(arena, &others, NEXT_DETAIL);
    conclusion.fix.text = str_format(
        arena,
        "remove the old objects and compile them for %s, or link with the compiler and flags for %s",
        machine_name(arena, rules->link->machine), machine_name(arena, objects->at[0]->machine));
    conclude(rules, conclusion, objects->at[0]->path);
}

static bool is_refused(const Diagnostics *diagnostics, const Binary *binary)
{
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_WRONG_MACHINE &&
            strstr(diagnostic->subject, path_base(binary->path)))
            return true;
    return false;
}

static void conclude_foreign_inputs(InputRules *rules, const Diagnostics *diagnostics)
{
    Binaries objects = {0};
    vec_each (input, &rules->link->foreign) {
        if ((input->was_passed_over && !is_refused(diagnostics, input->binary)) ||
            !map_add(rules->arena, &rules->foreign_words, input->word))
            continue;
        if (input->binary->kind == BINARY_OBJECT)
            vec_push(rules->arena, &objects, input->binary);
        else
            conclude_foreign_library(rules, input->word, input->binary);
    }
    if (objects.len)
        conclude_foreign_objects(rules, &objects);
}

static const char *why_not_found(const InputRules *rules, const char *word, const Binary *library)
{
    Arena *arena = rules->arena;
    const char *name = str_after(word, "-l"), *own = library_name_of_file(arena, library->path);
    if (!name)
        return str_format(arena, "there is no such file, but there is %s", library->path);
    if (wants_archive(rules->link, word) && str_compare(own, name) != 0)
        return str_format(arena, "a static link needs an archive, and that is called %s",
                          library->path);
    if (*name != ':' && str_compare(own, name) != 0)
        return str_format(arena, "the library is %s, which -l calls %s", library->path, own);
    if (*name != ':' && strstr(path_base(library->path), ".so."))
        return str_format(arena, "it looks for lib%s.so, and only %s is installed", name,
                          library->path);
    return str_format(arena, "it is in %s, where the linker does not look",
                      path_dir(arena, library->path));
}

/* False if the files have nothing to add to the message. */
static bool conclude_not_found(InputRules *rules, const char *word)
{
    Arena *arena = rules->arena;
    const Machine target = rules->link->machine;
    const Binaries candidates = candidates_for(rules, word);
    if (!candidates.len)
        return false;
    const char *message = str_format(arena, "the linker does not find %s", word);
    const Binary *library = first_usable(rules, word, &candidates), *other = candidates.at[0];
    if (library)
        conclude(rules,
                 (Conclusion){CAUSE_SEARCH_PATH, message, why_not_found(rules, word, library),
                              .fix = fix_by_redirecting(rules, word, library)},
                 NULL);
    /* The host's own libraries say nothing about a cross build's. */
    else if (!binary_fits(other, target) && !is_system_path(other->path))
        conclude_foreign_library(rules, word, other);
    else
        conclude(
            rules,
            (Conclusion){
                CAUSE_NOT_INSTALLED, message,
                str_format(arena, "this link cannot use %s, and no other form of it is installed",
                           other->path),
                .fix =
                    {FIX_INSTALL, .name = path_base(other->path),
                     .text =
                         binary_fits(other, target)
                             ? "install its static library, or link it without -static or -Bstatic"
                             : str_format(arena, "install its development package for %s",
                                          machine_name(arena, target))}},
            NULL);
    return true;
}

/* The word of the library that the linker says it does not find, or NULL. */
static const char *word_not_found(Arena *arena, const Diagnostic *diagnostic)
{
    if (diagnostic->kind == DIAGNOSTIC_NO_LIBRARY)
        return str_format(arena, "-l%s", diagnostic->subject);
    return diagnostic->kind == DIAGNOSTIC_NO_INPUT &&
                   library_name_of_file(arena, diagnostic->subject)
               ? diagnostic->subject
               : NULL;
}

static Diagnostics conclude_all_not_found(InputRules *rules, const Diagnostics *diagnostics)
{
    /* gold goes on without an input, and then misses what that would have defined. */
    const bool lacks_input = diagnostics_find(diagnostics, DIAGNOSTIC_NO_LIBRARY) ||
                             diagnostics_find(diagnostics, DIAGNOSTIC_NO_INPUT) ||
                             diagnostics_find(diagnostics, DIAGNOSTIC_NO_INDEX);
    Diagnostics rest = {0};
    vec_each (diagnostic, diagnostics) {
        const char *word = word_not_found(rules->arena, diagnostic);
        /* With the wrong machine, the compiler's own libraries are as likely to be missed. */
        const bool only_follows = rules->foreign_words.entries.len
                                      ? diagnostic->kind != DIAGNOSTIC_NO_LIBRARY ||
                                            map_has(&rules->foreign_words, word) ||
                                            !map_has(&rules->link->words, word)
                                      : lacks_input && diagnostic->kind == DIAGNOSTIC_UNDEFINED;
        if (!only_follows && !(word && conclude_not_found(rules, word)))
            vec_push(rules->arena, &rest, *diagnostic);
    }
    return rest;
}

static const Binary *library_with_soname(const InputRules *rules, const char *soname)
{
    const char *name = library_name_of_file(rules->arena, soname);
    const Binaries candidates = name ? named(rules, name) : matching(rules, soname);
    vec_each (binary, &candidates)
        if (binary_fits(*binary, rules->link->machine) && (*binary)->kind == BINARY_SHARED &&
            str_eq((*binary)->soname ? (*binary)->soname : path_base((*binary)->path), soname))
            return *binary;
    return NULL;
}

/* GNU ld opens the libraries that a shared library needs by their sonames, and never through -L. */
static Conclusion needed_not_found(Arena *arena, const char *soname, const Binary *library)
{
    const char *dir = path_dir(arena, library->path);
    const bool is_named_so = path_is_file(path_join(arena, dir, soname));
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        str_format(arena, "the linker does not find %s, which this library needs", soname),
        is_named_so
            ? str_format(arena, "it is in %s, and -L does not count for a library's own needs", dir)
            : str_format(arena,
                         "%s stands in for it under another name, so -rpath-link cannot find it",
                         library->path),
        .fix = is_named_so && !library_is_stub(arena, library)
                   ? (Fix){FIX_ADD_LINK_FLAG, .path = dir,
                           .words = strings_of(arena, str_format(arena, "-Wl,-rpath-link,%s", dir))}
                   : (Fix){FIX_LINK_LIBRARY, .name = library_name_of_file(arena, library->path),
                           .path = library->path, .words = strings_of(arena, library->path)}};
}

/* Whoever builds a tree on a machine without the driver need not edit it. */
static Conclusion with_renamed_stub(const InputRules *rules, const Binary *stub,
                                    Conclusion conclusion)
{
    Arena *arena = rules->arena;
    const char *build_command = rules->premises->evidence->build_command;
    if (!build_command || !stub->soname || !library_is_driver(stub->soname))
        return conclusion;
    conclusion.why = "it comes with the GPU driver, which is not installed here";
    conclusion.other_fix = conclusion.fix;
    conclusion.fix = (Fix){
        .text = str_format(
            arena,
            "build where the driver is, or: mkdir -p ~/stub && ln -sf %s ~/stub/%s && LD_LIBRARY_PATH=~/stub${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} %s",
            shell_quote(arena, stub->path), shell_quote(arena, stub->soname), build_command)};
    return conclusion;
}

/* The linker only warns of NEEDED. It is a fault if symbols are undefined for want of LIBRARY. */
static Diagnostics conclude_needed(InputRules *rules, const Diagnostic *needed,
                                   const Binary *library, const Diagnostics *diagnostics)
{
    Arena *arena = rules->arena;
    Map defined = {0};
    vec_each (symbol, &library->symbols)
        if (symbol->is_defined)
            map_add(arena, &defined, symbol->name);
    Diagnostics rest = {0};
    Group *group = NULL;
    vec_each (diagnostic, diagnostics) {
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED && diagnostic->file &&
            strstr(path_base(diagnostic->file), ".so") && map_has(&defined, diagnostic->subject)) {
            group =
                group
                    ? group
                    : conclude(rules,
                               with_renamed_stub(rules, library,
                                                 needed_not_found(arena, needed->subject, library)),
                               needed->file);
            group_add_reference(arena, group,
                                (Reference){diagnostic->subject, .file = diagnostic->file});
        } else if (diagnostic->kind != DIAGNOSTIC_NO_NEEDED ||
                   !str_eq(diagnostic->subject, needed->subject)) {
            vec_push(arena, &rest, *diagnostic);
        }
    }
    return rest;
}

/* A library that is linked as a program lacks main(), and all that its host would supply. */
static bool conclude_library_as_program(InputRules *rules, const Diagnostics *diagnostics)
{
    Arena *arena = rules->arena;
    const char *output = rules->link->output;
    bool lacks_main = false;
    vec_each (diagnostic, diagnostics)
        lacks_main |= diagnostic->kind == DIAGNOSTIC_UNDEFINED &&
                      str_among(diagnostic->subject, "main WinMain");
    if (!lacks_main || !name_matches(path_base(output), "*.so *.so.[0-9]* *.dll"))
        return false;
    const Conclusion conclusion = {
        CAUSE_UNDEFINED_SYMBOL, "main is undefined",
        str_format(arena, "%s is named like a library, and linked as a program", output),
        .fix = {FIX_ADD_LINK_FLAG, .words = strings_of(arena, "-shared")}};
    group_add_reference(arena, conclude(rules, conclusion, NULL), (Reference){.name = "main"});
    return true;
}

Diagnoses diagnose_link_inputs(const Evidence *evidence, const LinkEvidence *link,
                               Diagnostics *diagnostics)
{
    Arena *arena = arena_create();
    const Premises premises = {arena, evidence, .local = local_libraries_create(arena, evidence)};
    InputRules rules = {.arena = arena, .premises = &premises, .link = link};
    conclude_foreign_inputs(&rules, diagnostics);
    const Diagnostics found = conclude_all_not_found(&rules, diagnostics);
    Diagnostics rest = found;
    vec_each (diagnostic, &found) {
        const Binary *library = diagnostic->kind == DIAGNOSTIC_NO_NEEDED
                                    ? library_with_soname(&rules, diagnostic->subject)
                                    : NULL;
        if (library)
            rest = conclude_needed(&rules, diagnostic, library, &rest);
    }
    if (conclude_library_as_program(&rules, &rest))
        rest.len = 0;
    vec_move(evidence->context->arena, &rest);
    *diagnostics = rest;
    const Diagnoses diagnoses = groups_finish(&premises, &rules.groups);
    arena_destroy(arena);
    return diagnoses;
}
