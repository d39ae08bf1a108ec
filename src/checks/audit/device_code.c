/*
 * Checks that each file has device code that the target GPUs can run. A library that selects its
 * kernels at run time has many translation units that are only for other GPUs, so a file is
 * reported as faulty only if none of its kernels can run.
 */
#include "checks/audit/stages.h"
#include "diagnose/system_needs.h"
#include "system/toolkit.h"

#include "checks/audit/findings.h"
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
    const TargetGpus *gpus;
} AuditedDeviceCode;

static bool is_too_new(const AuditedDeviceCode *code, const FatbinEntry *entry)
{
    return entry->kind == DEVICE_PTX && code->gpus->driver &&
           fatbin_entry_release(entry) > code->gpus->driver;
}

/*
 * Returns whether ENTRY can run on SM. In a linked file, the driver cannot use the relocatable
 * machine code that -rdc leaves behind, but it can use the PTX.
 */
static bool serves(const AuditedDeviceCode *code, const FatbinEntry *entry, unsigned sm)
{
    return fatbin_entry_runs_on(entry, sm) && !is_too_new(code, entry) &&
           (entry->kind == DEVICE_PTX || !entry->is_relocatable ||
            !module_is_loadable(code->module));
}

static Severity severity_of(const AuditedDeviceCode *code)
{
    return code->gpus->is_implicit ? SEVERITY_WARNING : SEVERITY_ERROR;
}

/* Sets *FOUND if an entry that can run on SM defines a kernel. With SM 0, any entry counts. */
static bool find_kernel(const AuditedDeviceCode *code, unsigned sm, bool *found, Error *error)
{
    bool is_read = true;
    *found = false;
    for (size_t i = 0; is_read && !*found && i < code->entries.len; i++) {
        if (sm && !serves(code, &code->entries.at[i], sm))
            continue;
        Arena *scratch = arena_create();
        is_read = defines_kernel(scratch, &code->entries.at[i], found, error);
        arena_destroy(scratch);
    }
    return is_read;
}

typedef struct {
    size_t units, served, served_natively;
} DeviceUnitCounts;

static DeviceUnitCounts measure(const AuditedDeviceCode *code, unsigned sm)
{
    DeviceUnitCounts coverage = {0};
    size_t unit = SIZE_MAX, served = SIZE_MAX, native = SIZE_MAX;
    vec_each (entry, &code->entries) {
        coverage.units += entry->container != unit;
        unit = entry->container;
        if (!serves(code, entry, sm))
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

/* Returns the CUDA version of PTX that suits SM but is too new for the driver, or 0. */
static unsigned refused_ptx(const AuditedDeviceCode *code, unsigned sm)
{
    vec_each (entry, &code->entries)
        if (fatbin_entry_runs_on(entry, sm) && is_too_new(code, entry))
            return fatbin_entry_release(entry);
    return 0;
}

static const char *how_to_cover(Arena *arena, const TargetGpus *gpus)
{
    Strings numbers = {0}, flags = {0};
    vec_each (sm, &gpus->sms) {
        vec_push(arena, &numbers, str_format(arena, "%u", *sm));
        vec_push(arena, &flags, str_format(arena, "-gencode arch=compute_%u,code=sm_%u", *sm, *sm));
    }
    return str_format(arena, "add %s to CMAKE_CUDA_ARCHITECTURES, or compile with %s",
                      strings_join(arena, &numbers, ";"), strings_join(arena, &flags, " "));
}

static void report_none(const AuditedDeviceCode *code, const TargetGpus *gpus)
{
    Arena *arena = code->audit->arena;
    const char *unserved = gpus_name(arena, gpus, " or ");
    const unsigned ptx = refused_ptx(code, gpus->sms.at[0]);
    Finding finding = {.severity = severity_of(code),
                       .cause = CAUSE_GPU_ARCHITECTURE,
                       .fails_at = STAGE_CALL,
                       .message = str_format(arena, "no kernel of %s can run on %s%s",
                                             title_of(arena, code->module), unserved,
                                             code->gpus->driver ? ", which this machine has" : ""),
                       .why = str_format(arena, "it has device code only for %s",
                                         strings_join(arena, &code->architectures, ", ")),
                       .when = "with CUDA error 209, no kernel image",
                       .fixes = manual_fixes(arena, how_to_cover(arena, gpus))};
    if (ptx) {
        finding.why = str_format(
            arena, "%s; its PTX is of CUDA %s, and the driver compiles PTX only up to %s",
            finding.why, release_name(arena, ptx), release_name(arena, code->gpus->driver));
        finding.when = "with CUDA error 222, unsupported PTX version";
        fixes_add_manual(
            arena, &finding.fixes,
            str_format(arena, "or update the driver to one for CUDA %s", release_name(arena, ptx)));
    }
    findings_add(code->audit, code->module, str_format(arena, "%s %s", unserved, finding.why),
                 finding);
}

/*
 * Returns false after reporting that the driver is too old. Only the major version matters, because
 * of CUDA's minor version compatibility.
 */
static bool check_driver(const AuditedDeviceCode *code)
{
    Arena *arena = code->audit->arena;
    const unsigned driver = code->gpus->driver;
    const unsigned release = driver ? cuda_release_of(code->module->binary, &code->entries) : 0;
    if (release / 1000 <= driver / 1000)
        return true;
    const char *why =
        str_format(arena, "it is built with CUDA %u, and this machine's driver is for CUDA %s",
                   release / 1000, release_name(arena, driver));
    findings_add_between(
        code->audit, code->module, (LibraryAtFault){.has_own_fix = true}, why,
        (Finding){.severity = severity_of(code),
                  .cause = CAUSE_VERSION_MISMATCH,
                  .fails_at = STAGE_CALL,
                  .message = str_format(arena, "the driver is too old for %s",
                                        title_of(arena, code->module)),
                  .why = why,
                  .when = "with CUDA error 35, insufficient driver",
                  .fixes = manual_fixes(
                      arena,
                      str_format(arena,
                                 "update the driver to one for CUDA %u, or use a build for CUDA %u",
                                 release / 1000, driver / 1000))});
    return false;
}

static void note(const AuditedDeviceCode *code, const char *message, const char *why)
{
    if (!code->gpus->is_implicit)
        findings_add(code->audit, code->module, message,
                     (Finding){.severity = SEVERITY_NOTE,
                               .cause = CAUSE_GPU_ARCHITECTURE,
                               .message = message,
                               .why = why});
}

static bool check_gpu(const AuditedDeviceCode *code, unsigned sm, TargetGpus *unserved,
                      Error *error)
{
    Arena *arena = code->audit->arena;
    const DeviceUnitCounts coverage = measure(code, sm);
    bool can_run = true, has_kernel = true;
    if (coverage.served < coverage.units && !find_kernel(code, sm, &can_run, error))
        return false;
    if (!can_run && !find_kernel(code, 0, &has_kernel, error))
        return false;
    if (!has_kernel)
        return true;
    if (!can_run)
        vec_push(arena, &unserved->sms, sm);
    else if (!coverage.served_natively)
        note(code, str_format(arena, "on sm_%u its kernels run from PTX", sm),
             "the driver compiles them at first use, and must be as recent as the toolkit");
    else if (coverage.served < coverage.units)
        note(
            code, str_format(arena, "part of its device code is not for sm_%u", sm),
            "that is normal if the program selects its kernels by GPU; otherwise an object is out of date");
    return true;
}

static bool has_lost_its_sections(const Module *module)
{
    return module_is_loadable(module) && !module->binary->has_sections &&
           module_mentions(module, FATBIN_OPENING);
}

static void add_to_list(const AuditedDeviceCode *code, json_t *list)
{
    const Report *report = code->audit->check->report;
    json_array_append_new(
        list, json_pack("{so so}", "file", report_json_text(report, code->module->shown),
                        "architectures", report_json_texts(report, &code->architectures)));
}

static bool check_file(Audit *audit, const Module *module, json_t *list, Error *error)
{
    AuditedDeviceCode code = {.audit = audit, .module = module, .gpus = &audit->run->gpus};
    if (has_lost_its_sections(module))
        return fail(error, "its device code cannot be found without its section headers");
    if (!fatbin_read(audit->arena, module->binary, &code.entries, error))
        return false;
    const bool has_driver = check_driver(&code);
    if (!code.entries.len)
        return true;
    code.architectures = fatbin_architecture_names(audit->arena, &code.entries);
    add_to_list(&code, list);
    TargetGpus unserved = {0};
    vec_each (sm, &code.gpus->sms)
        if (has_driver && !check_gpu(&code, *sm, &unserved, error))
            return false;
    if (unserved.sms.len && (!code.gpus->is_implicit || unserved.sms.len == code.gpus->sms.len))
        report_none(&code, &unserved);
    return true;
}

void device_code_check(Audit *audit)
{
    const TargetGpus *gpus = &audit->run->gpus;
    if (!gpus->sms.len)
        return;
    json_t *list = findings_json_list(audit, "device_code");
    Error error;
    vec_each (file, &audit->files)
        if (!is_audited_already(audit, *file) && !check_file(audit, *file, list, &error) &&
            !gpus->is_implicit)
            findings_add_unchecked(audit, *file, error.text);
}
