/*
 * Reports unbound and wrongly bound symbols. It collects the evidence, and diagnose() finds the
 * cause.
 */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/definer_guess.h"
#include "checks/audit/dependencies.h"
#include "checks/audit/findings.h"
#include "diagnose/diagnose.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"

/*
 * Returns whether the symbol's library is already reported for a missing version, the same cause.
 */
static bool is_from_other_release(const BoundImage *bound, const ModuleSymbol *reference)
{
    vec_each (missing, &bound->versions)
        if (missing->needer == reference->module &&
            str_compare(missing->need->library, library_of_version(reference)) == 0)
            return true;
    return false;
}

/*
 * Returns false if the host lacks libraries itself. A host in the tree has its own finding for
 * that; with any other host, the plugin is reported as unchecked.
 */
static bool is_host_complete(Audit *audit, const BoundImage *bound)
{
    const Image *image = bound->image, *host = image->host;
    while (host && !count_missing_libraries(host))
        host = host->host; /* a host that has opened plugins has a host itself */
    if (!host)
        return true;
    if (!host->subject->is_in_tree && bound->unbound.len)
        findings_add_unchecked(audit, image->subject,
                               str_format(audit->arena, "its host %s has missing libraries itself",
                                          host->subject->shown));
    return false;
}

/*
 * A project may split its programs over several packages. If one of those was not given, the real
 * host may be in it, so this reports the plugin as unchecked and returns true.
 */
static bool may_have_absent_host(Audit *audit, const HostedImage *hosted)
{
    const Module *plugin = hosted->bound.image->subject;
    const Package *package = hosted->host == HOST_KNOWN && hosted->bound.unbound.len &&
                                     !audit->options->host_programs.len &&
                                     !module_component(audit->arena, plugin)
                                 ? declaring_package(audit, plugin)
                                 : NULL;
    const Dependency *part = package ? clean_machine_absent_subpackage(audit, package) : NULL;
    if (part)
        findings_add_unchecked(
            audit, plugin,
            str_format(
                audit->arena,
                "no audited program defines all the symbols that it needs, and its host may be in %s; audit the packages together",
                part->requirement->name));
    return part != NULL;
}

/* Opens every library in the loader's cache, since a forgotten library is usually a system one. */
static void read_system_libraries(Audit *audit, const Module *sample)
{
    if (map_add(audit->arena, &audit->done, "system libraries"))
        vec_each (entry, &system_libraries(audit, sample)->entries)
            loader_find_in_system(audit->loader, sample, entry->key);
}

/* Sanitizer runtimes are excluded: they define much of libc and libm only to intercept it. */
static bool is_worth_linking(Arena *arena, const Module *module)
{
    return module_is_library(arena, module) && !name_matches(module_name(module), "lib*san.so*");
}

/*
 * Returns the libraries outside the image that define one of the UNBOUND symbols. For each symbol
 * the tree's libraries come first, because they were opened first, so a fix prefers them.
 */
static Binaries candidate_libraries(Audit *audit, const Image *image, const ModuleSymbols *unbound)
{
    Arena *arena = audit->arena;
    Binaries libraries = {0};
    Map seen = {0};
    vec_each (reference, unbound) {
        const ModuleSymbols *definitions =
            binder_definitions(audit->binder, reference->symbol->name);
        vec_each (definition, definitions) {
            const Module *module = definition->module;
            if (is_worth_linking(arena, module) && map_add(arena, &seen, module->path) &&
                machine_equal(module->binary->machine, reference->module->binary->machine) &&
                !image_has(image, module))
                vec_push(arena, &libraries, module->binary);
        }
    }
    return libraries;
}

/*
 * Returns the component that SYMBOL belongs to, or NULL. A static MCA build puts its components in
 * the core library, where only symbol names identify them. mca_fcoll_two_phase_read belongs to
 * fcoll-two_phase rather than fcoll-two if the library has mca_fcoll_two_phase_component.
 */
static const char *component_inside(Arena *arena, const Module *core, const char *symbol)
{
    const char *component = mca_component_of_symbol(arena, symbol);
    if (!component)
        return NULL;
    const char *rest = symbol + strlen("mca_") + strlen(component);
    for (const char *end = rest; end && (end = strchr(end + 1, '_'));)
        if (binary_symbol(core->binary,
                          str_format(arena, "%.*s_component", (int)(end - symbol), symbol)))
            return str_format(arena, "%s%.*s", component, (int)(end - rest), rest);
    return component;
}

/* Returns whether the fault is in the plugin or its own libraries, so that no host could fix it. */
static bool holds_in_any_host(const Diagnosis *diagnosis)
{
    const Cause cause = diagnosis->finding.cause;
    return diagnosis->undefs.at[0].version || cause == CAUSE_HIDDEN_SYMBOL ||
           cause == CAUSE_CXX_ABI || cause == CAUSE_MISSING_DEVICE_LINK;
}

static const Module *library_named_alike(const Image *image, const Module *plugin, const char *name)
{
    vec_each (needed, &plugin->binary->needed) {
        const Module *library = image_find(image, *needed);
        if (library && !name_matches(*needed, "libc.so*") &&
            module_exports_namespace(library, name))
            return library;
    }
    return NULL;
}

static void note_unknown_host(Audit *audit, const Image *image, const Module *plugin,
                              const Finding *evidence)
{
    Arena *arena = audit->arena;
    Finding note = {
        .severity = SEVERITY_NOTE,
        .cause = CAUSE_UNDEFINED_SYMBOL,
        .message =
            "a plugin imports symbols from a host program that is not among the audited files",
        .fixes =
            manual_fixes(arena, "to check those symbols too, name the host with --host-program")};
    note.references = evidence->references;
    const Module *library = library_named_alike(image, plugin, evidence->references.at[0].name);
    if (library)
        note.why =
            str_format(arena, "their names look like those of %s, which may be too old for it",
                       library->shown);
    findings_add(audit, plugin, library ? plugin->path : path_dir(arena, plugin->path), note);
}

/*
 * A function is bound at its first call, and by then the file may have opened the library itself.
 */
static bool dlopens_library(Arena *arena, const Module *referrer, const Diagnosis *diagnosis)
{
    return diagnosis->finding.cause == CAUSE_MISSING_LIBRARY &&
           diagnosis->finding.fails_at == STAGE_CALL && diagnosis->library &&
           referrer->calls_dlopen &&
           module_mentions(referrer, str_format(arena, "lib%s.so", diagnosis->library));
}

static void note_opened_library(Audit *audit, const Module *referrer, const Diagnosis *diagnosis)
{
    Finding note = {.severity = SEVERITY_NOTE,
                    .cause = CAUSE_MISSING_LIBRARY,
                    .message = str_format(audit->arena, "it opens lib%s, and does not link it",
                                          diagnosis->library),
                    .why = "that works only with RTLD_GLOBAL, and without LD_BIND_NOW"};
    note.references = diagnosis->finding.references;
    findings_add(audit, referrer, note.message, note);
}

static const char *key_of(Arena *arena, const Diagnosis *diagnosis)
{
    Strings words = strings_of(arena, diagnosis->finding.why);
    if (diagnosis->finding.component)
        vec_push(arena, &words, diagnosis->finding.component);
    if (!diagnosis->provider) /* without a provider, only identical symbols share a cause */
        vec_each (reference, &diagnosis->finding.references)
            vec_push(arena, &words, reference->name);
    return strings_join(arena, &words, " ");
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const ModuleSymbol *)a)->symbol->name, ((const ModuleSymbol *)b)->symbol->name);
}

static const char *headline(Arena *arena, const Module *referrer, const Finding *finding)
{
    const char *title = finding->component
                            ? str_format(arena, "%s, with component %s,",
                                         path_base(referrer->shown), finding->component)
                            : title_of(arena, referrer);
    return str_format(arena, "%s %s", title,
                      finding->fails_at == STAGE_LOAD ? "will not load"
                      : referrer->is_runnable         ? "starts, and will fail at a call"
                                                      : "loads, and will fail when called");
}

/* A file with unbound symbols, and the process that it is loaded in. */
typedef struct {
    Audit *audit;
    const HostedImage *hosted;
    const Image *image;
    Module *referrer;
} UnboundFile;

/* Another version of LIBRARY has the symbols, so add a detail that says why this one is loaded. */
static void name_release_in_use(const UnboundFile *file, const char *library, Strings *details)
{
    Arena *arena = file->audit->arena;
    vec_each (member, &file->image->members)
        if (str_compare(library_name_of_file(arena, member->module->path), library) == 0)
            vec_push(arena, details, how_loaded(arena, file->image, member->module));
}

/*
 * Adds a detail if a file of the tree outside this process, such as another plugin, has a symbol.
 */
static void name_definer_elsewhere(const UnboundFile *file, const Finding *finding,
                                   Strings *details)
{
    Arena *arena = file->audit->arena;
    vec_each (reference, &finding->references) {
        const ModuleSymbols *definitions = binder_definitions(file->audit->binder, reference->name);
        const Module *definer = definitions->len ? definitions->at[0].module : NULL;
        if (definer && definer->is_in_tree && !image_has(file->image, definer)) {
            vec_push(arena, details,
                     str_format(arena, "%s defines %s, but is not in its lookup scope",
                                definer->shown,
                                reference->readable ? reference->readable : reference->name));
            return;
        }
    }
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    const UnboundFile *file = data;
    Arena *arena = file->audit->arena;
    const Finding *finding = &diagnosis->finding;
    FindingOverrides overrides = {.message = headline(arena, file->referrer, finding),
                                  .when = while_loading(arena, file->image, file->referrer)};
    if (file->hosted->is_host_guessed)
        overrides.hint = "if it has another host, name that with --host-program";
    if (finding->cause == CAUSE_VERSION_MISMATCH && diagnosis->library)
        name_release_in_use(file, diagnosis->library, &overrides.details);
    if (finding->cause == CAUSE_UNDEFINED_SYMBOL)
        name_definer_elsewhere(file, finding, &overrides.details);
    return overrides;
}

static Diagnoses diagnose_unbound(UnboundFile *file, const ModuleSymbols *unbound)
{
    Audit *audit = file->audit;
    Arena *arena = audit->arena;
    Module *referrer = file->referrer;
    Evidence evidence = {.context = audit->check->context,
                         .engine = audit->check->engine,
                         .certainty =
                             file->hosted->is_host_guessed ? CERTAINTY_LIKELY : CERTAINTY_PROVED,
                         .fails_at = file->hosted->host == HOST_PYTHON ? STAGE_LOAD : STAGE_CALL,
                         .describe = describe,
                         .data = file};
    vec_each (member, &file->image->members)
        vec_push(arena, &evidence.in_scope, member->module->binary);
    if (file->hosted->host != HOST_UNKNOWN) {
        read_system_libraries(audit, referrer);
        evidence.out_of_scope = candidate_libraries(audit, file->image, unbound);
    }
    UnresolvedSymbols undefs = {0};
    vec_each (reference, unbound) {
        const Symbol *symbol = reference->symbol;
        vec_push(
            arena, &undefs,
            (UnresolvedSymbol){.name = symbol->name,
                               .version = symbol->version,
                               .file = referrer->shown,
                               .component = module_is_mca_core(referrer)
                                                ? component_inside(arena, referrer, symbol->name)
                                                : NULL});
        if (module_use(arena, referrer, symbol) != USE_AT_CALL)
            evidence.fails_at = STAGE_LOAD;
    }
    return diagnose(&evidence, &undefs);
}

/*
 * Returns the loaded library that the diagnosis names. Failing that, it guesses a direct dependency
 * from another distribution.
 */
static LibraryAtFault library_at_fault(const Audit *audit, const UnboundFile *file,
                                       const Diagnosis *diagnosis)
{
    const Image *image = file->image;
    vec_each (member, &image->members)
        if (member->module->binary == diagnosis->provider ||
            (diagnosis->library && str_compare(library_name_of_file(audit->arena, member->path),
                                               diagnosis->library) == 0))
            return (LibraryAtFault){.image = image, .loaded = member->module};
    const Distribution *owner = owner_of(audit, file->referrer);
    const char *name = diagnosis->undefs.at[0].name;
    for (size_t i = 0; owner && i < file->referrer->binary->needed.len; i++) {
        const Module *library = image_find(image, file->referrer->binary->needed.at[i]);
        if (library && owner_of(audit, library) != owner &&
            !library_is_runtime(module_name(library)) &&
            (str_starts(name, "_Z") || module_exports_namespace(library, name)))
            return (LibraryAtFault){.image = image, .loaded = library};
    }
    return (LibraryAtFault){0};
}

/* A summary of the libraries that a process lacks, except the driver's. */
typedef struct {
    const char *first;    /* or NULL */
    const char *reported; /* the first that is reported as a fault; or NULL */
    bool is_one_allowed;
} MissingSummary;

static MissingSummary summarize_missing(Audit *audit, const Image *image)
{
    MissingSummary summary = {0};
    vec_each (missing, &image->missing) {
        if (is_absent_driver(missing))
            continue;
        summary.first = summary.first ? summary.first : missing->name;
        if (is_allowed(audit, missing->name))
            summary.is_one_allowed = true;
        else if (!summary.reported && !dependencies_may_bring(audit, image, missing))
            summary.reported = missing->name;
    }
    return summary;
}

/*
 * Weakens a finding about a process that also lacks libraries. While a missing library is reported,
 * that is the fault to fix first, and this finding becomes a note.
 */
static void qualify(Arena *arena, const Module *referrer, const MissingSummary *summary,
                    DefinerGuess guess, Finding *finding)
{
    if (guess == DEFINER_UNLIKELY) {
        finding->certainty = CERTAINTY_LIKELY;
        fixes_add_manual(arena, &finding->fixes,
                         str_format(arena,
                                    "if %s does define these symbols, name them with --allow",
                                    summary->first));
    }
    if (!summary->reported)
        return;
    finding->severity = SEVERITY_NOTE;
    finding->masked_by = summary->reported;
    finding->message = str_format(arena, "%s also lacks symbols that %s is unlikely to have",
                                  title_of(arena, referrer), summary->reported);
}

static void report_unbound(Audit *audit, const HostedImage *hosted, const MissingSummary *summary,
                           DefinerGuess guess, ModuleSymbols *unbound)
{
    Arena *arena = audit->arena;
    UnboundFile file = {audit, hosted, hosted->bound.image, unbound->at[0].module};
    const Module *referrer = file.referrer;
    vec_sort(unbound, by_name);
    const Diagnoses diagnoses = diagnose_unbound(&file, unbound);
    vec_each (diagnosis, &diagnoses) {
        qualify(arena, referrer, summary, guess, &diagnosis->finding);
        if (hosted->host == HOST_UNKNOWN && !holds_in_any_host(diagnosis))
            note_unknown_host(audit, file.image, referrer, &diagnosis->finding);
        else if (!module_component(arena, referrer) && dlopens_library(arena, referrer, diagnosis))
            note_opened_library(audit, referrer, diagnosis);
        else
            findings_add_between(audit, referrer, library_at_fault(audit, &file, diagnosis),
                                 key_of(arena, diagnosis), diagnosis->finding);
    }
}

static void report_misbinding(Audit *audit, const Image *image, const Misbinding *misbinding)
{
    const Module *referrer = misbinding->reference.module;
    LoadContext setting = setting_of(audit, image, referrer);
    setting.message = str_format(audit->arena, "%s loads, and will use the wrong memory",
                                 title_of(audit->arena, referrer));
    const Finding finding = diagnose_misbinding(&setting, misbinding);
    if (!is_allowed(audit, misbinding->reference.symbol->name))
        findings_add(audit, referrer, finding.why, finding);
}

static void note_sibling(Audit *audit, const HostedImage *hosted)
{
    findings_add(
        audit, hosted->bound.image->subject, hosted->sibling->path,
        (Finding){.severity = SEVERITY_NOTE,
                  .cause = CAUSE_UNDEFINED_SYMBOL,
                  .message = str_format(audit->arena, "it imports symbols from the plugin %s",
                                        hosted->sibling->shown),
                  .why =
                      "that works only if its host opens that plugin first, and with RTLD_GLOBAL"});
}

static bool is_explained(Audit *audit, const BoundImage *bound, const ModuleSymbol *reference)
{
    if (is_from_other_release(bound, reference))
        return true;
    const Module *substitute = substitute_for_symbol(audit, bound->image, reference);
    if (substitute)
        dependencies_note_substitute(audit, reference->module, substitute);
    return substitute || is_allowed(audit, reference->symbol->name);
}

/*
 * Reports the unbound symbols for which definer_guess() gives GUESS, in one batch for each file.
 * REPORTED ensures that a symbol which is unbound in many processes is reported once.
 */
static void check_unbound(Audit *audit, const HostedImage *hosted, const MissingSummary *summary,
                          DefinerGuess guess, Map *reported)
{
    Arena *arena = audit->arena;
    const BoundImage *bound = &hosted->bound;
    ModuleSymbols batch = {0};
    vec_each (reference, &bound->unbound) {
        const Module *referrer = reference->module;
        if (definer_guess(audit, bound, reference) == guess &&
            !is_explained(audit, bound, reference) &&
            map_add(arena, reported,
                    str_format(arena, "%d %u %s", hosted->host == HOST_UNKNOWN || summary->reported,
                               referrer->id, reference->symbol->name)))
            vec_push(arena, &batch, *reference);
        if (batch.len &&
            (reference == vec_last(&bound->unbound) || reference[1].module != referrer)) {
            if (!is_file_allowed(audit, referrer))
                report_unbound(audit, hosted, summary, guess, &batch);
            batch = (ModuleSymbols){0};
        }
    }
}

/*
 * Symbols that a missing library is merely unlikely to define are reported only if a missing
 * library is itself reported or is on the allow list, not if a dependency supplies it.
 */
static void check_hosted(Audit *audit, const HostedImage *hosted, Map *reported)
{
    const BoundImage *bound = &hosted->bound;
    if (hosted->sibling)
        note_sibling(audit, hosted);
    if (!is_host_complete(audit, bound) || may_have_absent_host(audit, hosted))
        return;
    const MissingSummary summary = summarize_missing(audit, bound->image);
    if (summary.reported && hosted->host == HOST_UNKNOWN)
        return;
    for (size_t i = 0; !summary.reported && i < bound->misbound.len; i++)
        report_misbinding(audit, bound->image, &bound->misbound.at[i]);
    check_unbound(audit, hosted, &summary, DEFINER_RULED_OUT, reported);
    if (summary.reported || summary.is_one_allowed)
        check_unbound(audit, hosted, &summary, DEFINER_UNLIKELY, reported);
}

void symbols_check(Audit *audit, const HostedImages *hosted_images)
{
    Map reported = {0};
    vec_each (hosted, hosted_images)
        check_hosted(audit, hosted, &reported);
}
