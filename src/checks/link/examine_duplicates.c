/* Symbols that are defined twice: by which inputs, and from which line of which file. */
#include "base/path.h"
#include "checks/link/round.h"
#include "checks/link/sources.h"
#include "diagnose/spelling.h"

enum { MOST_DUPLICATES_PLACED = 8, MOST_DEFINERS = 4 };

static void mend_repeated_inputs(Round *round)
{
    Map seen = {0};
    for (size_t i = 0; i < round->next.words.len; i++) {
        const char *word = round->next.words.at[i];
        const char *real = line_role(&round->next, i) >= ROLE_FILE &&
                                   name_matches(word, OBJECT_FILES " " SOURCE_FILES)
                               ? path_real(round->arena, word)
                               : NULL;
        if (real && !map_add(round->arena, &seen, real)) {
            line_remove(round->arena, &round->next, i--);
            round->is_mended = true;
        }
    }
}

/* The objects that define a name, and where their sources do. */
typedef struct {
    Spelling name;
    Strings objects, descriptions;
    Strings places; /* each once */
    size_t placed;  /* how many of the objects have one */
    bool is_function;
} Definers;

static Definers definers_of(Round *round, const char *name)
{
    Arena *arena = round->arena;
    Definers definers = {.name = spelling_of(arena, name)};
    vec_each (holder, &round->inputs->holders) {
        const char *path = (*holder)->path;
        const Symbol *symbol =
            (*holder)->kind == BINARY_OBJECT ? binary_symbol(*holder, name) : NULL;
        if (!symbol || !symbol_is_offer(symbol) || definers.objects.len == MOST_DEFINERS)
            continue;
        const char *source = source_of_object(round->nearby, path);
        const Place place =
            source ? source_find(round->nearby, source, &definers.name, SITE_DEFINITION)
                   : (Place){0};
        definers.is_function |= symbol->is_function;
        definers.placed += place.path != NULL;
        vec_push(arena, &definers.objects, path);
        vec_push(arena, &definers.descriptions,
                 place.path ? str_format(arena, "%s (%s)", path, place_text(arena, place)) : path);
        if (place.path)
            strings_add_once(arena, &definers.places, place_text(arena, place));
    }
    return definers;
}

/* NULL where the sources do not show more than the general advice says. */
static const char *how_to_part(Arena *arena, const Definers *definers)
{
    const char *name = definers->name.qualified;
    if (definers->placed < definers->objects.len || str_eq(name, "main"))
        return NULL;
    if (definers->places.len > 1)
        return str_format(arena, "keep one %s of those in %s, or make the others `static`", name,
                          strings_join(arena, &definers->places, " and "));
    const char *place = definers->places.at[0];
    if (name_matches(str_slice(arena, place, (size_t)(strrchr(place, ':') - place)), SOURCE_FILES))
        return str_format(
            arena, "%s is compiled twice: list that file once, and #include it nowhere", place);
    return str_format(arena,
                      definers->is_function
                          ? "in %s, make %s `static` or `inline`, or move it to one source file"
                          : "in %s, declare %s `extern`, and define it in one source file",
                      place, name);
}

static void add_definers(Round *round, Finding *finding)
{
    Arena *arena = round->arena;
    Strings details = {0};
    Fixes fixes = {0};
    for (size_t i = 0; i < finding->references.len && i < MOST_DUPLICATES_PLACED; i++) {
        const Definers definers = definers_of(round, finding->references.at[i].name);
        /* nvcc makes a stub of each kernel, which goes with it. */
        if (definers.objects.len < 2 || strstr(definers.name.raw, "__device_stub_"))
            continue;
        /* The message may name a temporary file of nvcc's. */
        if (!details.len && !(finding->file && path_is_file(finding->file)))
            finding->file = definers.objects.at[1];
        vec_push(arena, &details,
                 str_format(arena, "%s: %s", definers.name.qualified,
                            strings_join(arena, &definers.descriptions, " and ")));
        const char *fix = how_to_part(arena, &definers);
        if (fix)
            fixes_add_words(arena, &fixes, fix);
    }
    finding->details = details.len ? details : finding->details;
    finding->fixes = fixes.len ? fixes : finding->fixes;
    finding->references_label = "twice";
}

void examine_duplicates(Round *round)
{
    vec_each (finding, &round->findings) {
        if (finding->cause != CAUSE_DUPLICATE_SYMBOL)
            continue;
        add_definers(round, finding);
        vec_each (reference, &finding->references)
            if (reference->file && !path_is_file(reference->file))
                *reference = (Reference){reference->name, reference->readable, NULL, 0};
        mend_repeated_inputs(round);
    }
}
