/* Words for the symbols that stay unbound. The causes are diagnose()'s. */
#include "checks/audit/findings.h"

#include "base/path.h"
#include "diagnose/diagnose.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"

static bool is_from_driver(Arena *arena, const Gap *gap, const char *symbol)
{
    const char *name = library_name_of_file(arena, gap->name);
    const KnownLibrary *driver = library_named(name), *owner = library_of_symbol(symbol);
    if (owner)
        return owner == driver;
    if (str_eq(name, "cuda")) /* a family that is newer than our table */
        return name_matches(symbol, "cu[A-Z]* cudbg*");
    /* Of the driver's other libraries, only the look of the names is known. */
    return !driver && name_matches(symbol, "*[nN][vV]* cudbg* __cuda* optix* rt[A-Z]*");
}

static bool is_excused_by_driver(Arena *arena, const Image *image, const char *symbol)
{
    for (; image; image = image->host)
        vec_each (gap, &image->gaps)
            if (gap->kind == GAP_DRIVER && is_from_driver(arena, gap, symbol))
                return true;
    return false;
}

void symbols_excuse_driver(Arena *arena, Shortfall *shortfall)
{
    size_t kept = 0;
    vec_each (reference, &shortfall->unbound)
        if (!is_excused_by_driver(arena, shortfall->image, reference->symbol->name))
            shortfall->unbound.at[kept++] = *reference;
    shortfall->unbound.len = kept;
}

static const char *library_of_version(const Occurrence *reference)
{
    vec_each (need, &reference->module->binary->version_needs)
        if (need->index == reference->symbol->version_index)
            return need->library;
    return NULL;
}

/* That library has its finding, and whatever else it lacks has the same cause. */
static bool is_from_other_release(const Shortfall *shortfall, const Occurrence *reference)
{
    vec_each (missing, &shortfall->versions)
        if (missing->needer == reference->module &&
            str_compare(missing->need->library, library_of_version(reference)) == 0)
            return true;
    return false;
}

/* A library that is not there may define anything. The tree's own gaps have their findings. */
static bool is_scope_complete(Audit *audit, const Shortfall *shortfall)
{
    const Image *image = shortfall->image, *host = image->host;
    if (!host || !image_count_gaps(host))
        return !image_count_gaps(image);
    if (!host->subject->is_audited && shortfall->unbound.len)
        findings_add_unchecked(audit, image->subject,
                               str_format(audit->arena, "its host %s lacks libraries of its own",
                                          host->subject->shown));
    return false;
}

/* A library that was forgotten is most often one of the system's. */
static void read_system_libraries(Audit *audit, const Module *sample)
{
    if (map_add(audit->arena, &audit->done, "system libraries"))
        vec_each (entry, &audit->search.cache.entries)
            search_system(&audit->search, sample, entry->key);
}

/* A sanitizer's runtime defines half of libc and libm, only to intercept them. */
static bool is_worth_linking(Arena *arena, const Module *module)
{
    return module_is_library(arena, module) && !name_matches(module_name(module), "lib*san.so*");
}

/* Those of the tree were read first, and so come first: a fix should name one of them. */
static Binaries libraries_at_hand(Audit *audit, const Image *image, const Occurrences *unbound)
{
    Arena *arena = audit->arena;
    Binaries at_hand = {0};
    Map seen = {0};
    vec_each (reference, unbound) {
        const Occurrences *definitions = binder_definitions(audit->binder, reference->symbol->name);
        vec_each (definition, definitions) {
            const Module *module = definition->module;
            if (is_worth_linking(arena, module) && map_add(arena, &seen, module->path) &&
                machine_equal(module->binary->machine, reference->module->binary->machine) &&
                !image_has(image, module))
                vec_push(arena, &at_hand, module->binary);
        }
    }
    return at_hand;
}

/*
 * A static build folds its components into the core library, where only their names tell. That of
 * mca_fcoll_two_phase_read is not fcoll-two, if there is an mca_fcoll_two_phase_component.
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

static const char *keep_text(Arena *arena, const char *text)
{
    return text ? str_copy(arena, text) : NULL;
}

static Fixes keep_fixes(Arena *arena, const Fixes *fixes)
{
    Fixes kept = {0};
    vec_each (fix, fixes)
        fixes_add_words(arena, &kept, str_copy(arena, fix->text));
    return kept;
}

static Strings keep_texts(Arena *arena, const Strings *texts)
{
    Strings kept = {0};
    vec_each (text, texts)
        vec_push(arena, &kept, str_copy(arena, *text));
    return kept;
}

static Diagnosis keep_diagnosis(Arena *arena, const Diagnosis *diagnosis)
{
    const Finding *finding = &diagnosis->finding;
    Diagnosis kept = {.finding = {.cause = finding->cause,
                                  .certainty = finding->certainty,
                                  .fails_at = finding->fails_at,
                                  .component = finding->component,
                                  .why = str_copy(arena, finding->why),
                                  .details = keep_texts(arena, &finding->details),
                                  .fixes = keep_fixes(arena, &finding->fixes)},
                      .provider = diagnosis->provider,
                      .library = keep_text(arena, diagnosis->library)};
    vec_push(arena, &kept.undefs, diagnosis->undefs.at[0]);
    vec_each (reference, &finding->references)
        vec_push(arena, &kept.finding.references,
                 (Reference){reference->name, keep_text(arena, reference->readable),
                             reference->file, 0});
    return kept;
}

/* A diagnosis lists all names of the process, and a tree may have thousands of broken files. */
static Diagnoses diagnose_in_scratch(Evidence evidence, const UnresolvedSymbols *undefs)
{
    Arena *arena = evidence.context->arena;
    Context scratch = *evidence.context;
    scratch.arena = arena_create();
    evidence.context = &scratch;
    const Diagnoses diagnoses = diagnose(&evidence, undefs);
    Diagnoses kept = {0};
    vec_each (diagnosis, &diagnoses)
        vec_push(arena, &kept, keep_diagnosis(arena, diagnosis));
    arena_destroy(scratch.arena);
    return kept;
}

static Diagnoses diagnose_unbound(Audit *audit, const Trial *trial, const Occurrences *unbound)
{
    Arena *arena = audit->arena;
    const Image *image = trial->shortfall.image;
    Module *holder = unbound->at[0].module;
    Evidence evidence = {.context = audit->check->context,
                         .engine = audit->check->engine,
                         .certainty = trial->is_host_guessed ? CERTAINTY_LIKELY : CERTAINTY_PROVED,
                         .fails_at = STAGE_CALL};
    vec_each (member, &image->members)
        vec_push(arena, &evidence.in_scope, member->module->binary);
    if (trial->host != HOST_UNKNOWN) {
        read_system_libraries(audit, holder);
        evidence.at_hand = libraries_at_hand(audit, image, unbound);
    }
    UnresolvedSymbols undefs = {0};
    vec_each (reference, unbound) {
        const Symbol *symbol = reference->symbol;
        vec_push(arena, &undefs,
                 (UnresolvedSymbol){.name = symbol->name,
                                    .version = symbol->version,
                                    .file = holder->shown,
                                    .component = module_is_mca_core(holder)
                                                     ? component_inside(arena, holder, symbol->name)
                                                     : NULL});
        if (module_use(arena, holder, symbol) != USE_AT_CALL)
            evidence.fails_at = STAGE_LOAD;
    }
    return diagnose_in_scratch(evidence, &undefs);
}

/* What no host could mend: the fault shows in the libraries that the plugin links itself. */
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
        .message = "a plugin takes symbols from a host that is not in view",
        .fixes = fixes_in_words(arena, "to check those too, name the host with --host-program")};
    note.references = evidence->references;
    const Module *library = library_named_alike(image, plugin, evidence->references.at[0].name);
    if (library)
        note.why = str_format(arena, "they are named as those of %s, which may be too old for it",
                              library->shown);
    findings_add(audit, plugin, library ? plugin->path : path_dir(arena, plugin->path), note);
}

/* A function is bound at its first call, and by then the file may have opened the library itself.
 */
static bool opens_it_itself(Arena *arena, const Module *holder, const Diagnosis *diagnosis)
{
    return diagnosis->finding.cause == CAUSE_MISSING_LIBRARY &&
           diagnosis->finding.fails_at == STAGE_CALL && diagnosis->library &&
           holder->calls_dlopen &&
           module_mentions(holder, str_format(arena, "lib%s.so", diagnosis->library));
}

static void note_opened_library(Audit *audit, const Module *holder, const Diagnosis *diagnosis)
{
    Finding note = {.severity = SEVERITY_NOTE,
                    .cause = CAUSE_MISSING_LIBRARY,
                    .message = str_format(audit->arena, "it opens lib%s, and does not link it",
                                          diagnosis->library),
                    .why = "that works only with RTLD_GLOBAL, and without LD_BIND_NOW"};
    note.references = diagnosis->finding.references;
    findings_add(audit, holder, note.message, note);
}

static const char *key_of(Arena *arena, const Diagnosis *diagnosis)
{
    Strings words = strings_of(arena, diagnosis->finding.why);
    if (diagnosis->finding.component)
        vec_push(arena, &words, diagnosis->finding.component);
    if (!diagnosis->provider) /* with nobody to blame, only the same names have the same cause */
        vec_each (reference, &diagnosis->finding.references)
            vec_push(arena, &words, reference->name);
    return strings_join(arena, &words, " ");
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Occurrence *)a)->symbol->name, ((const Occurrence *)b)->symbol->name);
}

static const char *headline(Arena *arena, const Module *holder, const Finding *finding)
{
    const char *title = finding->component
                            ? str_format(arena, "%s, with component %s,", path_base(holder->shown),
                                         finding->component)
                            : title_of(arena, holder);
    return str_format(arena, "%s %s", title,
                      finding->fails_at == STAGE_LOAD ? "will not load"
                      : holder->is_runnable           ? "starts, and will fail at a call"
                                                      : "loads, and will fail when called");
}

/* Where another release has the names, say what hides it. */
static void name_release_in_use(Arena *arena, const Image *image, const char *library,
                                Finding *finding)
{
    vec_each (member, &image->members)
        if (str_compare(library_name_of_file(arena, member->module->path), library) == 0)
            vec_push(arena, &finding->details, how_loaded(arena, image, member->module));
}

/* Such as a sibling component, or a program other than the one that fails. */
static void name_definers_elsewhere(Audit *audit, const Image *image, Finding *finding)
{
    vec_each (reference, &finding->references) {
        const Occurrences *definitions = binder_definitions(audit->binder, reference->name);
        const Module *definer = definitions->len ? definitions->at[0].module : NULL;
        if (definer && definer->is_audited && !image_has(image, definer)) {
            vec_push(audit->arena, &finding->details,
                     str_format(audit->arena, "%s defines %s, but is out of its reach",
                                definer->shown,
                                reference->readable ? reference->readable : reference->name));
            return;
        }
    }
}

static void report_unbound(Audit *audit, const Trial *trial, Occurrences *unbound)
{
    Arena *arena = audit->arena;
    const Image *image = trial->shortfall.image;
    const Module *holder = unbound->at[0].module;
    vec_sort(unbound, by_name);
    const Diagnoses diagnoses = diagnose_unbound(audit, trial, unbound);
    vec_each (diagnosis, &diagnoses) {
        Finding finding = diagnosis->finding;
        if (trial->host == HOST_UNKNOWN && !holds_in_any_host(diagnosis)) {
            note_unknown_host(audit, image, holder, &finding);
            continue;
        }
        if (!module_component(arena, holder) && opens_it_itself(arena, holder, diagnosis)) {
            note_opened_library(audit, holder, diagnosis);
            continue;
        }
        if (trial->is_host_guessed)
            fixes_add_words(arena, &finding.fixes,
                            "if it has another host, name that with --host-program");
        if (finding.cause == CAUSE_MISSING_DEVICE_LINK) /* a constructor makes that call */
            finding.fails_at = STAGE_LOAD;
        if (finding.cause == CAUSE_VERSION_MISMATCH && diagnosis->library)
            name_release_in_use(arena, image, diagnosis->library, &finding);
        if (finding.cause == CAUSE_UNDEFINED_SYMBOL)
            name_definers_elsewhere(audit, image, &finding);
        finding.when = while_loading(arena, image, holder);
        finding.message = headline(arena, holder, &finding);
        findings_add(audit, holder, key_of(arena, diagnosis), finding);
    }
}

static void note_sibling(Audit *audit, const Trial *trial)
{
    findings_add(
        audit, trial->shortfall.image->subject, trial->sibling->path,
        (Finding){.severity = SEVERITY_NOTE,
                  .cause = CAUSE_UNDEFINED_SYMBOL,
                  .message = str_format(audit->arena, "it takes symbols from the plugin %s",
                                        trial->sibling->shown),
                  .why = "that works only if its host opens that one first, and with RTLD_GLOBAL"});
}

/* The references of each file come together. One that many processes lack is reported once. */
static void check_trial(Audit *audit, const Trial *trial, Map *reported)
{
    Arena *arena = audit->arena;
    const Shortfall *shortfall = &trial->shortfall;
    if (trial->sibling)
        note_sibling(audit, trial);
    if (!is_scope_complete(audit, shortfall))
        return;
    Occurrences batch = {0};
    vec_each (reference, &shortfall->unbound) {
        const Module *holder = reference->module;
        const char *name = reference->symbol->name;
        if (!is_from_other_release(shortfall, reference) && !is_allowed(audit, name) &&
            map_add(arena, reported,
                    str_format(arena, "%d %u %s", trial->host == HOST_UNKNOWN, holder->id, name)))
            vec_push(arena, &batch, *reference);
        if (batch.len &&
            (reference == vec_last(&shortfall->unbound) || reference[1].module != holder)) {
            if (!is_file_allowed(audit, holder))
                report_unbound(audit, trial, &batch);
            batch = (Occurrences){0};
        }
    }
}

void symbols_check(Audit *audit, const Trials *trials)
{
    Map reported = {0};
    vec_each (trial, trials)
        check_trial(audit, trial, &reported);
}
