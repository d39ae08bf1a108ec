/* Rules for a file that is built for another architecture, word size or system than the link. */
#include "diagnose/rules/wrong_machine.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/library_search.h"
#include "diagnose/rules/tables.h"

static Fix fix_by_getting(Arena *arena, const char *file, Machine target)
{
    const char *name = library_name_of_file(arena, file), *machine = machine_name(arena, target);
    if (!usual_folder(library_named(name)))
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
                     arena, "install CUDA's libraries for %s, and point -L at their directory (%s)",
                     machine, target.format == FORMAT_COFF ? "lib/x64" : "targets/TARGET/lib")};
}

static Conclusion wrong_machine(Arena *arena, const Binary *binary, Machine target)
{
    return (Conclusion){
        CAUSE_WRONG_ARCHITECTURE,
        str_format(arena, "%s is built for another machine", path_base(binary->path)),
        str_format(arena, "it is for %s, and the link is for %s",
                   machine_name(arena, binary->machine), machine_name(arena, target)),
        .key = binary->path,
        .file = binary->path,
        .is_about_machine = true};
}

Conclusion library_for_another_machine(const RuleContext *context, const char *word,
                                       const Binary *library)
{
    Arena *arena = context->arena;
    const Machine target = context->evidence->link->machine;
    const char *right = search_for_library(context, word).usable;
    Conclusion conclusion = wrong_machine(arena, library, target);
    conclusion.fix = right ? fix_by_redirecting(context, word, right)
                           : fix_by_getting(arena, path_base(library->path), target);
    if (right)
        conclusion.detail = str_format(arena, "%s is for %s", right, machine_name(arena, target));
    return conclusion;
}

/* All such objects of a link share one finding. */
static Conclusion objects_for_another_machine(Arena *arena, const LinkEvidence *link)
{
    const Binary *first = NULL;
    Strings others = {0};
    vec_each (input, &link->foreign) {
        const Binary *object = input->binary;
        if (object->kind != BINARY_OBJECT || object == first)
            continue;
        if (first)
            strings_add_once(arena, &others,
                             str_format(arena, "%s is for %s", object->path,
                                        machine_name(arena, object->machine)));
        first = first ? first : object;
    }
    if (!first)
        return NO_CONCLUSION;
    Conclusion conclusion = wrong_machine(arena, first, link->machine);
    if (others.len)
        conclusion.message =
            str_format(arena, "%zu objects are built for another machine", others.len + 1);
    conclusion.more_details = others;
    conclusion.fix.text = str_format(
        arena,
        "remove the old objects and compile them for %s, or link with the compiler and flags for %s",
        machine_name(arena, link->machine), machine_name(arena, first->machine));
    return conclusion;
}

static Conclusion rule_input_for_other_machine(const RuleContext *context, const Fault *fault)
{
    const LinkEvidence *link = context->evidence->link;
    vec_each (input, &link->foreign)
        if (str_eq(input->binary->path, fault->subject))
            return input->binary->kind == BINARY_OBJECT
                       ? objects_for_another_machine(context->arena, link)
                       : library_for_another_machine(context, input->word, input->binary);
    return NO_CONCLUSION;
}

static Conclusion rule_incompatible_file_error(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *file = file_name_in_log(fault->subject), *name = library_name_of_file(arena, file);
    const bool is_cuda = usual_folder(library_named(name));
    return (Conclusion){
        CAUSE_WRONG_ARCHITECTURE, "a file is built for another architecture or word size",
        "everything in a program must be built for the same target", .detail = fault->subject,
        .fix.text =
            !name
                ? "remove the old objects, and compile them with the compiler and -m32 or -m64 of the link"
            : !is_cuda
                ? str_format(arena, "use a %s built for the target, and give its directory with -L",
                             file)
            : str_ends(file, ".lib")
                ? "build for x64, with the libraries in $(CUDA_PATH)\\lib\\x64"
                : "point -L at the target's CUDA libraries: $CUDA_HOME/lib64 for a 64-bit native build, "
                  "$CUDA_HOME/targets/TARGET/lib (such as aarch64-linux) for a cross build"};
}

static Conclusion rule_uncompiled_cuda_source(const RuleContext *context, const Fault *fault)
{
    return (Conclusion){CAUSE_MISSING_OBJECT, "CUDA sources reach the linker uncompiled",
                        "the host compiler does not know .cu files, and passes them on",
                        .fix.text =
                            str_format(context->arena, "run nvcc -c %s, and link its object",
                                       shell_quote(context->arena, fault->subject))};
}

static const Rule rules[] = {
    RULE(WRONG_MACHINE, rule_input_for_other_machine, LINKED_FILE, WITH_LINK),
    RULE_FOR(WRONG_MACHINE, "*.cu", rule_uncompiled_cuda_source, NAME, ALWAYS),
    RULE(WRONG_MACHINE, rule_incompatible_file_error, DEFAULT, ALWAYS),
    RULE(SKIPPED, rule_incompatible_file_error, DEFAULT, ALWAYS),
};

const RuleTable wrong_machine_rules = RULE_TABLE(rules);
