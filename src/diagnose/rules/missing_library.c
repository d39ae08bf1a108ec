/* Rules for a library or an object that is on the command line, and that the linker cannot find. */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/library_search.h"
#include "diagnose/rules/local_machine.h"
#include "diagnose/rules/tables.h"
#include "diagnose/rules/wrong_machine.h"
#include "project/files.h"

/* Returns the -lNAME or the path, as it is on the command line. */
static const char *word_of(Arena *arena, const Fault *fault)
{
    return fault->kind == DIAGNOSTIC_NO_LIBRARY ? str_format(arena, "-l%s", fault->subject)
                                                : fault->subject;
}

/* Returns the NAME of the missing library, or NULL if the file is an object. */
static const char *name_of_library(Arena *arena, const Fault *fault)
{
    return fault->kind == DIAGNOSTIC_NO_LIBRARY
               ? fault->subject
               : library_name_of_file(arena, file_name_in_log(fault->subject));
}

static const char *headline(Arena *arena, const Fault *fault)
{
    return str_format(arena, "the linker does not find %s", word_of(arena, fault));
}

static const char *why_not_found(const RuleContext *context, const char *word, const char *path)
{
    Arena *arena = context->arena;
    const LinkEvidence *link = context->evidence->link;
    const char *name = str_after(word, "-l"), *own = library_name_of_file(arena, path);
    if (!name)
        return str_format(arena, "there is no such file, but there is %s", path);
    if (link && link_wants_archive(link, word) && str_compare(own, name) != 0)
        return str_format(arena, "a static link needs an archive, and that is called %s", path);
    if (*name != ':' && str_compare(own, name) != 0)
        return str_format(arena, "the library is %s, which -l calls %s", path, own);
    if (*name != ':' && strstr(path_base(path), ".so."))
        return str_format(arena, "it looks for lib%s.so, and only %s is installed", name, path);
    return str_format(arena, "it is in %s, where the linker does not look%s", path_dir(arena, path),
                      link ? "" : "; LD_LIBRARY_PATH and run paths do not count");
}

static Conclusion found_elsewhere(const RuleContext *context, const char *word, const char *path)
{
    const Fix fix = fix_by_redirecting(context, word, path);
    const bool is_here = local_is_conclusive(context->local);
    return (Conclusion){
        CAUSE_SEARCH_PATH, .why = why_not_found(context, word, path),
        is_here ? NULL : str_format(context->arena, "this machine has %s", path), .fix = fix,
        .other_fix.text =
            str_starts(word, "-l") && strstr(path_base(path), ".so.")
                ? "or install its development package"
            : is_here
                ? NULL
                : "on another machine, or in a cross build, name that toolkit's own directory: $CUDA_HOME/targets/TARGET/lib, or its stubs"};
}

static Conclusion found_unusable(Arena *arena, const Binary *library, Machine target)
{
    return (Conclusion){
        CAUSE_NOT_INSTALLED,
        .why = str_format(arena, "this link cannot use %s, and no other form of it is installed",
                          library->path),
        .fix = {FIX_INSTALL, .name = path_base(library->path),
                .text = binary_suits_machine(library, target)
                            ? "install its static library, or link it without -static or -Bstatic"
                            : str_format(arena, "install its development package for %s",
                                         machine_name(arena, target))}};
}

static Conclusion rule_library_outside_search_path(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *word = word_of(arena, fault);
    const FoundLibraries found =
        name_of_library(arena, fault) ? search_for_library(context, word) : (FoundLibraries){0};
    if (!found.usable && !found.unusable)
        return NO_CONCLUSION;
    const LinkEvidence *link = context->evidence->link;
    /* In a cross build, the host's system libraries are expected not to fit. */
    if (found.unusable && !binary_suits_machine(found.unusable, link->machine) &&
        !is_system_path(found.unusable->path))
        return library_for_another_machine(context, word, found.unusable);
    Conclusion conclusion = found.usable ? found_elsewhere(context, word, found.usable)
                                         : found_unusable(arena, found.unusable, link->machine);
    conclusion.message = headline(arena, fault);
    conclusion.is_about_machine = true;
    return conclusion;
}

static Conclusion rule_misnamed_library(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *meant = library_name_meant(arena, fault->subject);
    if (!meant)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_SEARCH_PATH, headline(arena, fault),
        "the linker adds \"lib\" and the extension itself",
        .fix = {FIX_REPLACE_INPUT, .name = word_of(arena, fault),
                .words = strings_of(arena, str_format(arena, "-l%s", meant)),
                .text = str_format(arena, "write -l%s", shell_quote(arena, meant))}};
}

static Conclusion rule_removed_library(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = name_of_library(arena, fault);
    const ApiChange *change = library_change(name);
    if (!change || library_name_meant(arena, name))
        return NO_CONCLUSION;
    const bool is_helper = change->kind == CHANGE_SDK_HELPER;
    return (Conclusion){
        CAUSE_REMOVED_API,
        headline(arena, fault),
        is_helper ? str_format(arena, "it belonged to %s, and no toolkit has it", change->release)
                  : str_format(arena, "it was removed in %s", change->release),
        .fix = change->successor
                   ? (Fix){FIX_REPLACE_INPUT, .name = word_of(arena, fault),
                           .words = strings_of(arena, str_format(arena, "-l%s", change->successor)),
                           .text = change->advice}
                   : (Fix){.text = change->advice},
        .root = name,
        .cuda_before = is_helper ? NULL : str_after(change->release, "CUDA ")};
}

static Conclusion rule_absent_library(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *file = str_format(arena, "lib%s", fault->subject);
    const KnownLibrary *known = library_named(fault->subject);
    const bool is_here = local_is_conclusive(context->local);
    const char *folder = is_here ? NULL : usual_folder(known);
    const char *install =
        str_format(arena, "install the development package of %s, or add -L with its directory",
                   known ? known->title : file);
    return (Conclusion){
        is_here ? CAUSE_NOT_INSTALLED : CAUSE_SEARCH_PATH, headline(arena, fault),
        is_here ? "it is in no CUDA toolkit or system directory either"
                : "it is in none of the linker's directories, or not installed",
        .fix = folder ? (Fix){.text = str_format(arena, "add -L%s to the link line", folder)}
                      : (Fix){FIX_INSTALL, .name = file, .text = install},
        .other_fix.text = folder  ? install
                          : known ? known->advice
                                  : NULL};
}

static const char *how_to_supply(const RuleContext *context, const char *path, const char *name)
{
    Arena *arena = context->arena;
    const char *found = local_library(context->local, name);
    if (str_ends(path, ".lib"))
        return usual_folder(library_named(name))
                   ? "add $(CUDA_PATH)\\lib\\x64 to the library directories (/LIBPATH), and build for x64"
                   : "build it first, or add its directory to the library directories (/LIBPATH)";
    return found
               ? str_format(arena, "name %s in its place; CMake keeps old paths in CMakeCache.txt",
                            shell_quote(arena, found))
               : "correct the path, or build or install that library first";
}

static Conclusion rule_absent_file(const RuleContext *context, const Fault *fault)
{
    const char *path = fault->subject, *name = name_of_library(context->arena, fault);
    if (name)
        return (Conclusion){CAUSE_SEARCH_PATH, headline(context->arena, fault),
                            "the link names a library that is not there",
                            .fix.text = how_to_supply(context, path, name)};
    if (name_matches(file_name_in_log(path), "*crt*.o"))
        return (Conclusion){
            CAUSE_NOT_INSTALLED, "the C library's start files are missing",
            "no development files are installed for this target",
            .fix.text = "install the C library's development package for it, or set --sysroot"};
    return (Conclusion){
        CAUSE_MISSING_OBJECT, "the link names objects that do not exist",
        "they were not compiled, or went to another directory", .detail = path,
        .fix.text = "look for an earlier compile error, and make the link depend on each object"};
}

static Conclusion rule_empty_glibc_archive(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *path = fault->subject;
    if (!str_among(path_base(path), "libpthread.a librt.a libdl.a libutil.a libanl.a"))
        return NO_CONCLUSION;
    const char *flag = str_format(arena, "-l%s", library_name_of_file(arena, path));
    return (Conclusion){
        CAUSE_BAD_FLAG,
        "nvlink cannot open glibc's empty archives by their path",
        "since glibc 2.34 they have no members, which older releases of nvlink refuse",
        path,
        .fix = {FIX_REPLACE_INPUT, .name = path, .words = strings_of(arena, flag)},
        .other_fix.text =
            "or use a newer toolkit or CMake; in CMake, the path often comes from FindOpenMP, FindMPI or find_library"};
}

static const Rule rules[] = {
    RULE(NO_LIBRARY, rule_library_outside_search_path, OTHER_FILE, ALWAYS),
    RULE(NO_LIBRARY, rule_misnamed_library, NAME, ALWAYS),
    RULE(NO_LIBRARY, rule_removed_library, NAME, ALWAYS),
    RULE(NO_LIBRARY, rule_absent_library, DEFAULT, ALWAYS),
    RULE(NO_INPUT, rule_library_outside_search_path, OTHER_FILE, WITH_LINK),
    RULE(NO_INPUT, rule_removed_library, NAME, ALWAYS),
    RULE(NO_INPUT, rule_absent_file, DEFAULT, ALWAYS),
    RULE(NO_DEVICE_INPUT, rule_empty_glibc_archive, NAME, ALWAYS),
    RULE(NO_DEVICE_INPUT, rule_removed_library, NAME, ALWAYS),
    RULE(NO_DEVICE_INPUT, rule_absent_file, DEFAULT, ALWAYS),
};

const RuleTable missing_library_rules = RULE_TABLE(rules);
