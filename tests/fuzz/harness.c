/* The libFuzzer entry point, and the helpers that the fuzz targets share. */
#include "harness.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/fatbin.h"
#include "source/lexer.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    fuzz(arena, (Bytes){memcpy(arena_alloc(arena, size, 1), data, size), size});
    arena_destroy(arena);
    return 0;
}

const char *input_text(Arena *arena, Bytes input)
{
    Error error;
    const size_t length = strnlen((const char *)input.data, input.size);
    const int fd = memfd_create("input", 0);
    if (write(fd, input.data, length) != (ssize_t)length)
        die("cannot store the input");
    const char *text = file_read_text(arena, str_format(arena, "/proc/self/fd/%d", fd), &error);
    if (!text)
        die(error.text);
    close(fd);
    return str_copy(arena, text); /* of the exact size, so that an overrun is detected */
}

static const char *answer_yes(void *data, const char *question)
{
    (void)data;
    touch(question);
    return "1";
}

static Assumption assume_nothing(void *data, const char *name)
{
    (void)data;
    touch(name);
    return ASSUMED_UNKNOWN;
}

static HeaderGuess find_nothing(void *data, const IncludedFile *includer, const char *name,
                                bool is_angled, bool is_macro)
{
    (void)data, (void)includer, (void)is_angled, (void)is_macro;
    touch(name);
    return (HeaderGuess){0};
}

UnitInput input_unit(Arena *arena, Bytes input, bool is_unconfigured)
{
    static const UnconfiguredHooks hooks = {assume_nothing, find_nothing, NULL};
    const uint8_t *feed = memchr(input.data, '\f', input.size);
    const size_t header_size = feed ? (size_t)(feed - input.data) : 0;
    Error error;
    if (!file_write_bytes("unit.h", input.data, header_size, &error) ||
        !file_write_bytes("unit.c", input.data + header_size, input.size - header_size, &error))
        die(error.text);
    const unsigned mode = LEX_RAW_STRINGS | LEX_SCOPE_OPERATOR | LEX_UNICODE_STRINGS;
    Dialect *dialect = arena_new(arena, Dialect);
    *dialect = (Dialect){input.size % 2 ? FAMILY_CLANG : FAMILY_GCC,
                         .version = 14,
                         .standard = input.size % 4 < 2 ? STANDARD_C11 : STANDARD_C23,
                         .lexer_mode = mode,
                         .predefined = source_file_read(arena, "", 0, mode, true),
                         .builtin_macros = str_split(arena, builtin_macro_names, " "),
                         .ask = answer_yes};
    return (UnitInput){dialect,
                       header_cache_create(arena, header_contents_create(arena)),
                       path_real(arena, "."),
                       "unit.c",
                       .definitions = "",
                       .forced_includes = strings_of(arena, "unit.h"),
                       .unconfigured = is_unconfigured ? &hooks : NULL};
}

void touch(const char *text)
{
    const volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

void touch_all(const Strings *texts)
{
    vec_each (text, texts)
        touch(*text);
}

static void touch_symbols(const Symbols *symbols, const SymbolUse *uses)
{
    vec_each (symbol, symbols) {
        touch(symbol->name);
        touch(symbol->version);
        const volatile SymbolUse use = uses ? uses[symbol->index] : USE_NEVER;
        (void)use;
    }
}

static void touch_loader_needs(const Binary *binary)
{
    touch(binary->soname);
    touch(binary->rpath);
    touch(binary->runpath);
    touch(binary->interpreter);
    touch_all(&binary->needed);
    touch_all(&binary->versions);
    vec_each (need, &binary->version_needs) {
        touch(need->library);
        touch(need->version);
    }
}

void touch_binary(Arena *arena, const Binary *binary)
{
    if (!binary)
        return;
    Error error;
    const bool is_loaded = binary->kind == BINARY_SHARED || binary->kind == BINARY_PROGRAM;
    touch(machine_name(arena, binary->machine));
    touch_symbols(&binary->symbols, is_loaded ? binary_read_uses(arena, binary, &error) : NULL);
    touch_loader_needs(binary);
    Symbols all = {0};
    if (binary_read_all_symbols(arena, binary, &all, &error))
        touch_symbols(&all, NULL);
    FatbinEntries entries = {0};
    fatbin_read(arena, binary, &entries, &error);
    vec_each (member, &binary->members)
        touch_binary(arena, member);
}
