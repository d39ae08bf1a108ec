/*
 * Whether each file has device code that a given GPU can run. Libraries that pick a kernel for the
 * GPU at hand have many units that serve other GPUs alone, so only a file with none is at fault.
 */
#include "checks/audit/findings.h"

#include "binary/fatbin.h"

/* Linked machine code is final; of what -rdc leaves behind, the driver can still use the PTX. */
static bool serves(const Module *module, const FatbinEntry *entry, unsigned sm)
{
    return fatbin_entry_runs_on(entry, sm) &&
           (entry->kind == DEVICE_PTX || !entry->is_relocatable || !module_is_loadable(module));
}

static bool defines_kernel(Arena *arena, const FatbinEntry *entry, bool *defines, Error *error)
{
    Bytes code;
    if (entry->kind == DEVICE_PTX) {
        if (!fatbin_unpack(arena, entry, &code, error))
            return false;
        *defines = memmem(code.data, code.size, ".entry", strlen(".entry")) != NULL;
    } else if (entry->kind == DEVICE_CUBIN) {
        const Binary *cubin = fatbin_cubin(arena, entry, "", error);
        if (!cubin)
            return false;
        vec_each (symbol, &cubin->symbols)
            *defines |= symbol->is_kernel && symbol->is_defined;
    }
    return true;
}

typedef struct {
    Audit *audit;
    const Module *module;
    FatbinEntries entries;
    Strings architectures;
} AuditedDeviceCode;

/* Whether an entry that serves SM has a kernel, or with 0, any entry. It stops at the first. */
static bool find_kernel(const AuditedDeviceCode *code, unsigned sm, bool *found, Error *error)
{
    bool is_read = true;
    *found = false;
    for (size_t i = 0; is_read && !*found && i < code->entries.len; i++) {
        if (sm && !serves(code->module, &code->entries.at[i], sm))
            continue;
        Arena *scratch = arena_create();
        is_read = defines_kernel(scratch, &code->entries.at[i], found, error);
        arena_destroy(scratch);
    }
    return is_read;
}

typedef struct {
    size_t units, served, served_natively;
} UnitCounts;

static UnitCounts measure(const AuditedDeviceCode *code, unsigned sm)
{
    UnitCounts coverage = {0};
    size_t unit = SIZE_MAX, served = SIZE_MAX, native = SIZE_MAX;
    vec_each (entry, &code->entries) {
        coverage.units += entry->container != unit;
        unit = entry->container;
        if (!serves(code->module, entry, sm))
            continue;
        coverage.served += served != unit;
        served = unit;
        if (entry->kind == DEVICE_CUBIN) {
            coverage.served_natively += native != unit;
            native = unit;
        }
    }
    return coverage;
}

static void report_none(const AuditedDeviceCode *code, const Gpus *gpus)
{
    Arena *arena = code->audit->arena;
    Strings names = {0}, numbers = {0}, flags = {0};
    vec_each (sm, gpus) {
        vec_push(arena, &names, str_format(arena, "sm_%u", *sm));
        vec_push(arena, &numbers, str_format(arena, "%u", *sm));
        vec_push(arena, &flags, str_format(arena, "-gencode arch=compute_%u,code=sm_%u", *sm, *sm));
    }
    const char *unserved = strings_join(arena, &names, " or ");
    const char *why = str_format(arena, "it has device code only for %s",
                                 strings_join(arena, &code->architectures, ", "));
    findings_add(
        code->audit, code->module, str_format(arena, "%s %s", unserved, why),
        (Finding){
            .cause = CAUSE_GPU_ARCHITECTURE,
            .fails_at = STAGE_CALL,
            .message = str_format(arena, "no kernel of %s can run on %s",
                                  title_of(arena, code->module), unserved),
            .why = why,
            .when = "with CUDA error 209, no kernel image",
            .fixes = fixes_in_words(
                arena,
                str_format(arena, "add %s to CMAKE_CUDA_ARCHITECTURES, or compile with %s",
                           strings_join(arena, &numbers, ";"), strings_join(arena, &flags, " ")))});
}

static void note(const AuditedDeviceCode *code, const char *message, const char *why)
{
    findings_add(code->audit, code->module, message,
                 (Finding){.severity = SEVERITY_NOTE,
                           .cause = CAUSE_GPU_ARCHITECTURE,
                           .message = message,
                           .why = why});
}

static bool check_gpu(const AuditedDeviceCode *code, unsigned sm, Gpus *unserved, Error *error)
{
    Arena *arena = code->audit->arena;
    const UnitCounts coverage = measure(code, sm);
    bool can_run = true, has_kernel = true;
    if (coverage.served < coverage.units && !find_kernel(code, sm, &can_run, error))
        return false;
    if (!can_run && !find_kernel(code, 0, &has_kernel, error))
        return false;
    if (!has_kernel)
        return true;
    if (!can_run)
        vec_push(arena, unserved, sm);
    else if (!coverage.served_natively)
        note(code, str_format(arena, "on sm_%u its kernels run from PTX", sm),
             "the driver compiles them at first use, and must be as recent as the toolkit");
    else if (coverage.served < coverage.units)
        note(code, str_format(arena, "part of its device code is not for sm_%u", sm),
             "that is normal where kernels are picked by GPU; otherwise an object is stale");
    return true;
}

static int by_architecture(const void *left, const void *right)
{
    const FatbinEntry *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind == DEVICE_CUBIN   ? -1
               : b->kind == DEVICE_CUBIN ? 1
                                         : (int)a->kind - (int)b->kind;
    return a->arch.sm != b->arch.sm ? (a->arch.sm > b->arch.sm ? 1 : -1)
                                    : a->arch.suffix - b->arch.suffix;
}

static Strings list_architectures(Arena *arena, const FatbinEntries *entries)
{
    enum { MOST_LISTED = 256 };
    FatbinEntries distinct = {0};
    vec_each (entry, entries) {
        bool is_new = entry->kind != DEVICE_OTHER && distinct.len < MOST_LISTED;
        vec_each (other, &distinct)
            is_new = is_new && by_architecture(entry, other) != 0;
        if (is_new)
            vec_push(arena, &distinct, *entry);
    }
    vec_sort(&distinct, by_architecture);
    Strings names = {0};
    vec_each (entry, &distinct)
        vec_push(arena, &names, fatbin_entry_name(arena, entry));
    return names;
}

static bool has_lost_its_sections(const Module *module)
{
    return module_is_loadable(module) && !module->binary->has_sections &&
           module_mentions(module, FATBIN_OPENING);
}

static bool check_file(Audit *audit, const Module *module, const Gpus *gpus, json_t *list,
                       Error *error)
{
    AuditedDeviceCode code = {.audit = audit, .module = module};
    if (has_lost_its_sections(module))
        return fail(error, "its device code cannot be found without its section headers");
    if (!fatbin_read(audit->arena, module->binary, &code.entries, error))
        return false;
    if (!code.entries.len)
        return true;
    const Report *report = audit->check->report;
    code.architectures = list_architectures(audit->arena, &code.entries);
    json_array_append_new(list, json_pack("{so so}", "file",
                                          report_json_text(report, module->shown), "architectures",
                                          report_json_texts(report, &code.architectures)));
    Gpus unserved = {0};
    vec_each (sm, gpus)
        if (!check_gpu(&code, *sm, &unserved, error))
            return false;
    if (unserved.len)
        report_none(&code, &unserved);
    return true;
}

size_t device_code_check(Audit *audit, const Gpus *gpus)
{
    json_t *list = json_array();
    Error error;
    vec_each (file, &audit->files)
        if (!check_file(audit, *file, gpus, list, &error))
            findings_add_unchecked(audit, *file, error.text);
    json_object_set_new(audit->check->report->extra, "device_code", list);
    return json_array_size(list);
}
