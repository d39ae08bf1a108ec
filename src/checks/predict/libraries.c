/*
 * A library is looked for twice: as -lNAME when its user is linked, and by its soname whenever that
 * user is in turn linked against or loaded. The second search ignores -L, and so often fails.
 */
#include "checks/predict/tools.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/predict/absence.h"
#include "checks/predict/foresee.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

typedef struct {
    const Survey *survey;
    Graph *graph;
    Map reported;
} Checker;

static bool is_cuda_library(const char *name)
{
    const KnownLibrary *known = name ? library_named(name) : NULL;
    return known ? known->kind == LIBRARY_TOOLKIT || known->kind == LIBRARY_DRIVER
                 : name && (library_change(name) || names_cuda(name, strlen(name)));
}

static const char *makefile_of(const Checker *checker, const Link *link)
{
    return path_join(checker->survey->arena, checker->survey->tree->source_dir,
                     target_of(checker->survey, checker->graph, link).makefile);
}

static void add_places(const Checker *checker, Finding *finding, const Strings *dirs)
{
    Arena *arena = checker->survey->arena;
    Strings places = {0};
    vec_each (dir, dirs) {
        context_trace(checker->graph->context, "searched %s", *dir);
        if (!name_matches(*dir, "/lib* /usr/lib* /usr/local/lib*"))
            strings_add_once(arena, &places,
                             mirror_original(checker->graph->units->make->mirror, *dir));
    }
    vec_push(arena, &places, "the system's folders");
    vec_push(arena, &finding->details,
             str_format(arena, "searched: %s", strings_join(arena, &places, ", ")));
}

static void report_not_found(Checker *checker, const Image *image, const Request *request)
{
    Arena *arena = checker->survey->arena;
    const char *makefile = makefile_of(checker, request->link);
    const char *part = tree_part_of(arena, checker->survey->tree, makefile);
    if (!map_add(arena, &checker->reported,
                 str_format(arena, "-l%s %s", request->name, part ? part : "")))
        return;
    const Diagnostic diagnostics[] = {
        {DIAGNOSTIC_NO_LIBRARY, STAGE_BUILD, .subject = request->name},
        {DIAGNOSTIC_SKIPPED, STAGE_BUILD, request->skipped ? request->skipped->path : "",
         .other = request->name}};
    Finding *finding =
        report_foreseen(checker->survey, makefile, diagnostics, request->skipped ? 2 : 1);
    if (!finding)
        return;
    finding->when = str_format(arena, "linking %s", image_name(arena, image));
    add_places(checker, finding, &request->dirs);
}

static Strings needs_met_by(const Checker *checker, const Binary *object, const Library *library)
{
    Arena *arena = checker->survey->arena;
    Names needs = {0}, offers = {0};
    vec_each (symbol, &object->symbols)
        if (symbol_is_need(symbol))
            vec_push(arena, &needs, name_of(symbol->name, 0));
    vec_each (symbol, &library->binary->symbols)
        if (symbol_is_offer(symbol))
            vec_push(arena, &offers, name_of(symbol->name, 0));
    const uint32_t *matches =
        engine_match(checker->survey->check->engine, arena, &needs, &offers, NULL);
    Strings names = {0};
    for (size_t i = 0; i < needs.len; i++)
        if (matches[i] != NO_MATCH)
            vec_push(arena, &names, needs.at[i].text);
    return names;
}

static bool calls_into(const Source *source, const KnownLibrary *known)
{
    for (size_t i = 0; source && known && i < source->outline.uses.len; i++)
        if (source->outline.uses.at[i].is_call &&
            cuda_library_of_symbol(source->outline.uses.at[i].name) == known)
            return true;
    return false;
}

/* The linker drops a library that nothing calls, so only an object that does proves the need. */
static const Unit *find_witness(const Checker *checker, const Image *image, const Request *request,
                                Strings *symbols)
{
    vec_each (member, &image->members) {
        Unit *unit = member->unit;
        if (!unit->object && calls_into(unit->source, library_named(request->name)) &&
            unit_request(unit, EFFORT_QUICK))
            units_compile(checker->graph->units);
        if (unit->object && (*symbols = needs_met_by(checker, unit->object, request->library)).len)
            return unit;
    }
    return NULL;
}

static bool is_on_line(const Graph *graph, Image *program, const char *soname)
{
    const Scope *scope = scope_of_link(graph, program);
    vec_each (library, &scope->libraries)
        if ((*library)->binary && str_compare((*library)->binary->soname, soname) == 0)
            return true;
    return false;
}

static Strings search_dirs(const Checker *checker, const Image *image, const Image *program,
                           const Library *user)
{
    Arena *arena = checker->survey->arena;
    Strings paths = strings_from(arena, image->line.run_paths.at, image->line.run_paths.len);
    if (program) {
        strings_append(arena, &paths, &program->line.link_paths);
        strings_append(arena, &paths, &program->line.run_paths);
    }
    return outside_needed_dirs(checker->graph->outside, user, &paths);
}

/* What is asked for by its soname, and by whom. */
typedef struct {
    const char *soname;
    Image *image;
    const Request *request;
    const Library *user; /* the outside library that needs it; NULL if IMAGE itself does */
} Dependency;

static bool is_findable(const Checker *checker, const Dependency *dependency, const Image *program)
{
    const Strings dirs = search_dirs(checker, dependency->image, program, dependency->user);
    return outside_find(checker->graph->outside, dependency->soname, &dirs,
                        dependency->image->machine);
}

/* The first program whose link fails for want of DEPENDENCY, or NULL. */
static const Image *failing_program(const Checker *checker, const Dependency *dependency)
{
    vec_each (program, &checker->graph->images) {
        if ((*program)->kind != IMAGE_PROGRAM || (*program)->line.allows_undefined)
            continue;
        const Images closure = image_closure(checker->survey->arena, *program);
        if (images_contain(&closure, dependency->image) &&
            !is_findable(checker, dependency, *program) &&
            !is_on_line(checker->graph, *program, dependency->soname))
            return *program;
    }
    return NULL;
}

static const char *how_to_supply(Arena *arena, const Dependency *dependency)
{
    const char *path = dependency->request->library->path;
    if (!library_is_driver(dependency->soname))
        return str_format(
            arena, "configure again with %s",
            shell_quote(arena, str_format(arena, "LDFLAGS=-Wl,-rpath,%s", path_dir(arena, path))));
    return str_format(
        arena,
        "build where the driver is, or: mkdir -p ~/stub && ln -sf %s ~/stub/%s && make LDFLAGS=-Wl,-rpath-link,$HOME/stub",
        shell_quote(arena, path), shell_quote(arena, dependency->soname));
}

static const char *user_name(Arena *arena, const Dependency *dependency)
{
    return dependency->user ? path_base(dependency->user->path)
                            : image_name(arena, dependency->image);
}

static Finding *report_dependency(const Checker *checker, const Dependency *dependency,
                                  const Image *program, const Unit *witness)
{
    Arena *arena = checker->survey->arena;
    const char *user = user_name(arena, dependency);
    const Diagnostic diagnostic = {DIAGNOSTIC_NO_NEEDED, program ? STAGE_BUILD : STAGE_LOAD,
                                   .subject = dependency->soname};
    Finding *finding = report_foreseen(checker->survey, witness->path, &diagnostic, 1);
    finding->when =
        program ? str_format(arena, "linking %s against %s", image_name(arena, program), user)
                : str_format(arena, "loading %s", user);
    if (!dependency->user) {
        finding->fixes = fixes_in_words(arena, how_to_supply(arena, dependency));
        finding->details = (Strings){0};
    }
    if (library_is_driver(dependency->soname))
        finding->why = "it comes with the GPU driver, which is not installed here";
    const Strings dirs = search_dirs(checker, dependency->image, program, dependency->user);
    add_places(checker, finding, &dirs);
    return finding;
}

static void note_absent_driver(Checker *checker, const Dependency *dependency)
{
    Arena *arena = checker->survey->arena;
    if (map_add(arena, &checker->reported, str_format(arena, "absent %s", dependency->soname)))
        report_add(checker->survey->check->report,
                   &(Finding){SEVERITY_NOTE, CAUSE_LIBRARY_NOT_FOUND,
                              .message = str_format(
                                  arena, "%s needs %s, and will load only where the GPU driver is",
                                  user_name(arena, dependency), dependency->soname)});
}

static void add_references(Arena *arena, Finding *finding, const Strings *symbols)
{
    Strings names = strings_from(arena, symbols->at, symbols->len);
    vec_each (reference, &finding->references)
        vec_push(arena, &names, reference->name);
    strings_sort_unique(&names);
    finding->references.len = 0;
    vec_each (name, &names)
        vec_push(arena, &finding->references, (Reference){.name = *name});
}

static void check_dependency(Checker *checker, const Dependency *dependency)
{
    Arena *arena = checker->survey->arena;
    if (is_findable(checker, dependency, NULL))
        return;
    const Image *program = failing_program(checker, dependency);
    if (!program && library_is_driver(dependency->soname)) {
        note_absent_driver(checker, dependency);
        return;
    }
    Strings symbols;
    const Unit *witness = find_witness(checker, dependency->image, dependency->request, &symbols);
    if (!witness)
        return;
    Finding *finding = map_get(&checker->reported, dependency->soname);
    if (!finding) {
        finding = report_dependency(checker, dependency, program, witness);
        map_put(arena, &checker->reported, dependency->soname, finding);
    } else if (str_compare(finding->component,
                           tree_part_of(arena, checker->survey->tree, witness->path))) {
        finding->component = NULL; /* leaving one out would not help */
    }
    if (!dependency->user)
        add_references(arena, finding, &symbols);
}

static void check_request(Checker *checker, Image *image, const Request *request)
{
    if (!request->library) {
        report_not_found(checker, image, request);
        return;
    }
    const Binary *binary = request->library->binary;
    if (!binary || binary->kind != BINARY_SHARED)
        return;
    check_dependency(checker,
                     &(Dependency){binary->soname ? binary->soname : path_base(binary->path), image,
                                   request, NULL});
    vec_each (soname, &binary->needed)
        check_dependency(checker, &(Dependency){*soname, image, request, request->library});
}

void check_libraries(const Resolver *resolver, bool checks_all)
{
    Checker checker = {.survey = resolver->survey, .graph = resolver->graph};
    vec_each (image, &resolver->graph->images)
        vec_each (request, &(*image)->requests)
            if (!(*image)->failure &&
                (checks_all ? !request->is_implied : is_cuda_library(request->name)))
                check_request(&checker, *image, request);
}
