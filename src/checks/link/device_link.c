/* Builds an nvcc -dlink command from the inputs that contain relocatable device code. */
#include "checks/link/device_link.h"

#include "base/path.h"
#include "binary/fatbin.h"
#include "system/toolkit.h"

/* Returns the relocatable device code in OBJECT. The toolkit's own libraries do not count. */
static FatbinEntries relocatable_code(const LinkFailure *failure, const Binary *object)
{
    FatbinEntries all = {0}, relocatable = {0};
    Error error;
    if (object->machine.format != FORMAT_ELF || object->kind == BINARY_SHARED || object->opaque ||
        name_matches(path_base(object->path), "libcudadevrt.a* libcudart_static.a*"))
        return relocatable;
    if (!fatbin_read(failure->arena, object, &all, &error))
        report_unchecked(failure->reader->check->report, object->path,
                         str_copy(failure->arena, error.text));
    vec_each (entry, &all)
        if (entry->is_relocatable)
            vec_push(failure->arena, &relocatable, *entry);
    return relocatable;
}

Strings common_architecture_flags(const LinkFailure *failure)
{
    Arena *arena = failure->arena;
    Strings common = {0};
    bool is_first = true, has_lto = false;
    vec_each (object, &failure->inputs.objects) {
        const FatbinEntries entries = relocatable_code(failure, *object);
        Strings flags = {0};
        vec_each (entry, &entries) {
            const char *number = strchr(fatbin_entry_name(arena, entry), '_') + 1;
            const char *flag =
                str_format(arena, "-gencode=arch=compute_%s,code=sm_%s", number, number);
            has_lto |= entry->kind == DEVICE_LTO;
            if (is_first || strings_contain(&common, flag))
                strings_add_once(arena, &flags, flag);
        }
        common = entries.len ? flags : common;
        is_first &= !entries.len;
    }
    if (has_lto && common.len)
        vec_push(arena, &common, "-dlto");
    return common;
}

static const char *find_nvcc(const LinkFailure *failure)
{
    if (failure->line->tool == TOOL_NVCC)
        return command_driver(failure->line);
    if (path_find_program(failure->arena, "nvcc"))
        return "nvcc";
    const Toolkits toolkits = toolkits_find(failure->reader->check->context, NULL);
    vec_each (toolkit, &toolkits)
        if (toolkit->nvcc)
            return toolkit->nvcc;
    return NULL;
}

static Strings device_link_command(const LinkFailure *failure, const char *nvcc)
{
    Arena *arena = failure->arena;
    const char *driver = command_driver(failure->line);
    Strings argv = strings_of(arena, nvcc, "-dlink");
    const Strings architectures = common_architecture_flags(failure);
    strings_append(arena, &argv, &architectures);
    if (failure->inputs.job->is_shared)
        vec_push(arena, &argv, "-Xcompiler=-fPIC");
    if (name_matches(path_base(driver), "*-*-g++ *-*-gcc")) /* a cross compiler */
        vec_push(arena, &argv, str_format(arena, "-ccbin=%s", driver));
    vec_each (binary, &failure->inputs.binaries)
        if (relocatable_code(failure, *binary).len)
            vec_push(arena, &argv, (*binary)->path);
    return argv;
}

static bool is_device_link_output(const Binary *binary)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_extern_definition(symbol) &&
            str_starts(symbol->name, "__cudaRegisterLinkedBinary"))
            return binary->kind == BINARY_OBJECT;
    return false;
}

/* Returns the first input that matches one of the PATTERNS, or NULL. */
static const Argument *first_input(const LinkFailure *failure, const char *patterns)
{
    vec_each (argument, &failure->line->arguments)
        if (argument_is_input(argument) &&
            name_matches(argument_text(failure->arena, argument), patterns))
            return argument;
    return NULL;
}

/* Adds libcudadevrt, which the device link may use. It goes before libcudart, which it needs. */
static void add_device_runtime(const LinkFailure *failure, Revision *revision)
{
    Binaries runtimes = {0};
    failure_add_candidates(failure, search_libraries_named(failure->search, "cudadevrt"),
                           &runtimes);
    if (runtimes.len && !first_input(failure, "*cudadevrt*"))
        revision_insert(revision, first_input(failure, "-lcudart* */libcudart*"),
                        failure_words_for(failure, runtimes.at[0]->path));
}

void device_link_add(const LinkFailure *failure, Revision *revision)
{
    Arena *arena = failure->arena;
    const Argument *no_dlink = command_find(failure->line, OPT_NO_DEVICE_LINK);
    const char *nvcc = no_dlink || revision->device_object ? NULL : find_nvcc(failure);
    if (no_dlink)
        revision_replace(revision, no_dlink, (Strings){0});
    if (!nvcc)
        return;
    revision->device_link = device_link_command(failure, nvcc);
    revision->device_object = str_format(arena, "%s.dlink.o", failure->link.output);
    /* Remove an earlier device link that omitted objects. */
    vec_each (binary, &failure->inputs.binaries) {
        const Argument *input =
            is_device_link_output(*binary)
                ? revision_find(revision, inputs_origin(&failure->inputs, (*binary)->path)->word)
                : NULL;
        if (input)
            revision_replace(revision, input, (Strings){0});
    }
    /* The new object refers to members of the archives, so it goes before them. */
    revision_insert(revision, first_input(failure, "*"),
                    strings_of(arena, revision->device_object));
    add_device_runtime(failure, revision);
}
