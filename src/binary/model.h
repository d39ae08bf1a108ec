/*
 * The data that the readers produce: a Binary, which is an object, archive, shared library or
 * program, with its symbols as a flat table. The types are the same for every file format.
 */
#pragma once

#include "base/file.h"

#include <stdint.h>

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK } Binding;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_PROTECTED, VISIBILITY_HIDDEN } Visibility;

typedef struct {
    const char *name;    /* without a version */
    const char *version; /* the version node, or NULL */
    uint64_t size;
    uint32_t index; /* its index in the dynamic symbol table, if it is from one */
    /* its version's index, since two libraries may use one version name */
    unsigned version_index : 15;
    Binding binding : 2;
    Visibility visibility : 2;
    bool is_defined : 1;
    bool is_common : 1;
    bool is_absolute : 1;
    bool is_function : 1;
    bool is_thread_local : 1;
    bool is_kernel : 1;      /* a CUDA kernel; meaningful only in a cubin */
    bool is_old_version : 1; /* name@VERSION and not name@@VERSION, so new links cannot use it */
} Symbol;

typedef VEC(Symbol) Symbols;

typedef enum {
    BINARY_OTHER, /* anything else: a script, a linker script, a debug file, data */
    BINARY_OBJECT,
    BINARY_ARCHIVE,
    BINARY_SHARED,
    BINARY_PROGRAM,
} BinaryKind;

typedef enum { FORMAT_NONE, FORMAT_ELF, FORMAT_COFF } Format;

typedef struct {
    Format format;
    uint16_t arch; /* the architecture, as an ELF e_machine value even for COFF */
    uint8_t bits;
    bool is_big_endian;
} Machine;

/* A symbol version that the file requires from a library (DT_VERNEED). */
typedef struct {
    const char *library, *version;
    bool is_weak;
    unsigned index; /* as in Symbol.version_index */
} VersionNeed;

typedef enum {
    DEPENDENCY_NEEDED,
    DEPENDENCY_FILTER,    /* DT_FILTER: its symbols take precedence over the file's own */
    DEPENDENCY_AUXILIARY, /* DT_AUXILIARY: like a filter, but it may be missing */
} DependencyKind;

typedef struct {
    const char *name;
    DependencyKind kind;
} DynamicDependency;

typedef struct Binary Binary;
struct Binary {
    const char *path; /* for a member of an archive, "libx.a(member.o)" */
    Bytes bytes;
    BinaryKind kind;
    Machine machine;
    /* The symbol table of an object, or the dynamic symbols of a shared library or program. */
    Symbols symbols;
    /* Why the symbols cannot be read, as for an object of LLVM bitcode, or else NULL. */
    const char *opaque;
    bool is_gcc_lto;   /* a slim LTO object from gcc -flto, without machine code */
    bool has_sections; /* has ELF section headers, which linking needs and loading does not */

    VEC(Binary) members;

    const char *soname, *rpath, *runpath, *interpreter;
    bool ignores_default_dirs; /* linked with -z nodefaultlib */
    bool refuses_dlopen;       /* linked with -z nodlopen */
    Strings needed;
    VEC(DynamicDependency)
    dependencies;     /* `needed` and the filter libraries, in the order of their tags */
    Strings versions; /* the version nodes that it defines */
    VEC(VersionNeed) version_needs;
    /* The GNU hashes of the dynamic symbols from index `first_hashed` on, or NULL. */
    const uint32_t *name_hashes;
    uint32_t first_hashed;
};

/* Returns the first symbol called NAME, whether defined or not, or NULL. The search is linear. */
const Symbol *binary_symbol(const Binary *binary, const char *name);

/* Returns the name as an object's symbol table spells it: NAME, NAME@OLD or NAME@@DEFAULT. */
const char *symbol_name_in_object(Arena *arena, const Symbol *symbol);

/* Returns the GNU hash of NAME, as the dynamic loader computes it, with the lowest bit set. */
uint32_t loader_hash(const char *name);

/* Returns loader_hash() of a dynamic symbol from the file's hash table, or 0 if it is not there. */
static inline uint32_t binary_recorded_hash(const Binary *binary, const Symbol *symbol)
{
    return binary->name_hashes && symbol->index >= binary->first_hashed
               ? binary->name_hashes[symbol->index - binary->first_hashed] | 1
               : 0;
}

/* When the dynamic loader resolves a symbol. USE_AT_CALL is lazy binding. */
typedef enum {
    USE_NEVER,
    USE_AT_CALL,
    USE_AT_LOAD,
    USE_COPY, /* at load, for a copy relocation of a library's data into a program */
} SymbolUse;

/* Returns whether SYMBOL is a global or weak definition, which other objects can refer to. */
static inline bool symbol_is_extern_definition(const Symbol *symbol)
{
    return symbol->is_defined && symbol->binding != BINDING_LOCAL;
}

/* Returns whether SYMBOL is a definition that a shared library exports, given its visibility. */
static inline bool symbol_is_export(const Symbol *symbol)
{
    return symbol_is_extern_definition(symbol) && symbol->visibility != VISIBILITY_HIDDEN;
}

/* Returns whether SYMBOL is an undefined reference that must be resolved, unlike a weak one. */
static inline bool symbol_is_strong_reference(const Symbol *symbol)
{
    return !symbol->is_defined && symbol->binding == BINDING_GLOBAL;
}

bool machine_equal(Machine a, Machine b);
/* Returns a name for messages, such as "x86-64" or "AArch64". */
const char *machine_name(Arena *arena, Machine machine);
