/*
 * Fuzzes the C parser on a source and its header: once normally, and twice in unconfigured mode, so
 * that the second parse replays the header's summary.
 */
#include "harness.h"

#include "source/parser/parse.h"

void fuzz(Arena *arena, Bytes input)
{
    Preprocessor *preprocessor = preprocessor_create(arena);
    Parser *parser = parser_create(arena);
    const UnitInput exact = input_unit(arena, input, false), open = input_unit(arena, input, true);
    const Preprocessed *unit = preprocess(preprocessor, arena, &exact);
    const ParsedUnit parsed =
        unit->failure ? (ParsedUnit){0} : parse_unit(parser, arena, unit, exact.dialect);
    vec_each (symbol, &parsed.symbols)
        touch(symbol->name);
    for (unsigned i = 0; i < 2; i++) {
        unit = preprocess(preprocessor, arena, &open);
        if (!unit->failure)
            parse_text(parser, arena, unit, open.dialect);
    }
}
