/*
 * Reads the names from a fat binary's cubins, or from its PTX if a translation unit has no cubin.
 */
#include "checks/diff/device_names.h"

#include "base/pool.h"

#include <ctype.h>

/* The device code of one translation unit, which is the entries of one fat binary container. */
typedef struct {
    const FatbinEntry *begin, *end;
    Names names;
    bool is_readable;
    const char *problem;
} DeviceUnit;

typedef struct {
    Arena *arena;
    VEC(DeviceUnit) units;
} DeviceUnitReader;

/* Collects the names of one unit. Its entries, one for each architecture, mostly repeat them. */
typedef struct {
    Arena *arena;
    Map seen;
    Names names;
} Collector;

/* Whether NAME is a compiler helper, or contains a hash that differs in each build. */
static bool is_private(const char *name)
{
    return *name == '$' || str_starts(name, "__cuda_") || str_starts(name, "__nv_static_") ||
           strstr(name, "_GLOBAL__N_") || strstr(name, "_INTERNAL_");
}

static void collect(Collector *collector, const char *name, RemovedKind kind)
{
    if (!*name || map_has(&collector->seen, name) || is_private(name))
        return;
    name = str_copy(collector->arena, name);
    map_add(collector->arena, &collector->seen, name);
    vec_push(collector->arena, &collector->names, name_of(name, kind));
}

static bool read_cubin(Arena *arena, const FatbinEntry *entry, Collector *collector, Error *error)
{
    const Binary *cubin = fatbin_cubin(arena, entry, "", error);
    if (!cubin)
        return false;
    vec_each (symbol, &cubin->symbols)
        if (symbol->is_defined && symbol->is_kernel)
            collect(collector, symbol->name, NAME_KERNEL);
        else if (symbol->is_function && symbol_is_extern_definition(symbol))
            collect(collector, symbol->name, NAME_DEVICE_FUNCTION);
    return true;
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/*
 * Collects the name if LINE starts a definition: [.visible|.weak] .entry NAME(...), or
 * (.visible|.weak) .func [(RESULT)] NAME.
 */
static void read_ptx_line(Arena *arena, const char *line, Collector *collector)
{
    const char *shared = str_after(line, ".visible");
    shared = shared ? shared : str_after(line, ".weak");
    line = shared ? skip_space(shared) : line;
    const char *kernel = str_after(line, ".entry"), *function = str_after(line, ".func");
    if (!kernel && !(function && shared))
        return;
    const char *name = skip_space(kernel ? kernel : function);
    if (*name == '(')
        name = skip_space(name + strcspn(name, ")\n") + (name[strcspn(name, ")\n")] == ')'));
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_' || name[length] == '$')
        length++;
    collect(collector, str_slice(arena, name, length), kernel ? NAME_KERNEL : NAME_DEVICE_FUNCTION);
}

static bool read_ptx(Arena *arena, const FatbinEntry *entry, Collector *collector, Error *error)
{
    Bytes code;
    if (!fatbin_unpack(arena, entry, &code, error))
        return false;
    const char *text = str_slice(arena, (const char *)code.data, code.size);
    for (; *(text = skip_space(text)); text = strchrnul(text, '\n'))
        if (*text == '.')
            read_ptx_line(arena, text, collector);
    return true;
}

/* Reads the entries of one KIND. Sets is_readable if UNIT has any. */
static void read_entries(Arena *arena, DeviceUnit *unit, DeviceCodeKind kind, Collector *collector)
{
    for (const FatbinEntry *entry = unit->begin; entry < unit->end && !unit->problem; entry++) {
        if (entry->kind != kind)
            continue;
        Arena *unpacked = arena_create();
        Error error;
        if (!(kind == DEVICE_CUBIN ? read_cubin : read_ptx)(unpacked, entry, collector, &error))
            unit->problem = str_copy(arena, error.text);
        unit->is_readable = true;
        arena_destroy(unpacked);
    }
}

static void read_unit(void *data, size_t index)
{
    const DeviceUnitReader *reader = data;
    DeviceUnit *unit = &reader->units.at[index];
    Collector collector = {.arena = arena_create()};
    read_entries(reader->arena, unit, DEVICE_CUBIN, &collector);
    if (!unit->is_readable) /* PTX is many times longer, and has the same names */
        read_entries(reader->arena, unit, DEVICE_PTX, &collector);
    vec_each (name, &collector.names)
        name->text = str_copy(reader->arena, name->text);
    unit->names = collector.names;
    vec_move(reader->arena, &unit->names);
    arena_destroy(collector.arena);
}

bool device_names_read(const Context *context, Arena *arena, const FatbinEntries *entries,
                       DeviceSymbols *symbols, Error *error)
{
    DeviceUnitReader reader = {.arena = arena};
    vec_each (entry, entries) {
        if (entry == entries->at || entry->container != entry[-1].container)
            vec_push(arena, &reader.units, (DeviceUnit){.begin = entry});
        vec_last(&reader.units)->end = entry + 1;
    }
    pool_run(context->jobs, reader.units.len, read_unit, &reader);
    *symbols = (DeviceSymbols){0};
    vec_each (unit, &reader.units) {
        if (unit->problem)
            return fail(error, "%s", unit->problem);
        symbols->is_partial |= !unit->is_readable;
        vec_each (name, &unit->names)
            vec_push(arena, &symbols->names, *name);
    }
    return true;
}
