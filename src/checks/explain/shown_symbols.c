/* Parses nm listings in a log, and presents the symbols as objects. */
#include "checks/explain/shown_symbols.h"

#include "base/map.h"
#include "diagnose/messages/span.h"

/* Returns the type letter in a line of nm such as "0000000000000016 T name", or NULL. */
static const char *listed_type(const char *line)
{
    const size_t digits = strspn(line, "0123456789abcdef");
    const char *type = line + digits + 1;
    return (digits == 8 || digits == 16) && type[-1] == ' ' && *type &&
                   strchr("TWDBRtdbr", *type) && type[1] == ' '
               ? type
               : NULL;
}

void shown_symbols_read(Arena *arena, const char *text, ShownSymbols *symbols)
{
    for (const char *line = text; *line; line += *line == '\n') {
        const char *type = listed_type(line);
        const Span name = type ? symbol_at(type + 1) : (Span){0};
        if (name.start) {
            char *unversioned = str_slice(arena, name.start, span_length(name));
            unversioned[*unversioned == '?' ? span_length(name) : strcspn(unversioned, "@")] = '\0';
            vec_push(arena, symbols, (ShownSymbol){unversioned, NULL, *type >= 'a'});
        }
        line = strchrnul(line, '\n');
    }
}

Binaries shown_symbols_as_objects(Arena *arena, const ShownSymbols *symbols)
{
    Map by_file = {0};
    Binaries objects = {0};
    vec_each (symbol, symbols) {
        const char *file = symbol->file ? symbol->file : "the listed file";
        Binary *object = map_obtain(arena, &by_file, file, Binary);
        if (!object->path) {
            *object = (Binary){.path = file, .kind = BINARY_OBJECT};
            vec_push(arena, &objects, object);
        }
        vec_push(arena, &object->symbols,
                 (Symbol){.name = symbol->name,
                          .binding = symbol->is_local ? BINDING_LOCAL : BINDING_GLOBAL,
                          .is_defined = true});
    }
    return objects;
}
