/* Objects, archives, shared libraries and programs, as flat tables of symbols. */
#pragma once

#include "base/file.h"

#include <stdint.h>

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK } Binding;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_PROTECTED, VISIBILITY_HIDDEN } Visibility;

typedef struct {
    const char *name;    /* without a version */
    const char *version; /* the version node, or NULL */
    uint64_t size;
    uint32_t index;              /* its place in a dynamic symbol table */
    unsigned version_index : 15; /* there too; two libraries may call a version the same */
    Binding binding : 2;
    Visibility visibility : 2;
    bool is_defined : 1;
    bool is_common : 1;
    bool is_absolute : 1;
    bool is_function : 1;
    bool is_thread_local : 1;
    bool is_kernel : 1;      /* means something in a cubin only */
    bool is_old_version : 1; /* name@VERSION and not name@@VERSION: no new link binds to it */
} Symbol;

typedef VEC(Symbol) Symbols;

typedef enum {
    BINARY_OTHER, /* none that we read: a script, a linker script, a debug file, data */
    BINARY_OBJECT,
    BINARY_ARCHIVE,
    BINARY_SHARED,
    BINARY_PROGRAM,
} BinaryKind;

typedef enum { FORMAT_NONE, FORMAT_ELF, FORMAT_COFF } Format;

typedef struct {
    Format format;
    uint16_t processor; /* ELF's e_machine, for every format */
    uint8_t bits;
    bool is_big_endian;
} Machine;

typedef struct {
    const char *library, *version;
    bool is_weak;
    unsigned index; /* as in Symbol.version_index */
} VersionNeed;

typedef enum {
    DEPENDENCY_NEEDED,
    DEPENDENCY_FILTER,    /* its symbols come before the file's own */
    DEPENDENCY_AUXILIARY, /* the same, and it may be absent */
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
    /* What other files can link to: the dynamic symbols of a shared library or program. */
    Symbols symbols;
    /* Why the symbols cannot be known, as in an object of bitcode only; else NULL. */
    const char *opaque;
    bool is_gcc_lto;   /* it has only GCC's own form of the code, as -flto leaves it */
    bool has_sections; /* ELF's section headers, which a file needs for linking but not to load */

    VEC(Binary) members;

    const char *soname, *rpath, *runpath, *interpreter;
    bool shuns_default_dirs; /* linked with -z nodefaultlib */
    bool refuses_dlopen;     /* linked with -z nodlopen */
    Strings needed;
    VEC(DynamicDependency)
    dependencies;     /* those, and the filters among them, which only the loader opens */
    Strings versions; /* the version nodes that it defines */
    VEC(VersionNeed) version_needs;
    /* For the dynamic symbols from FIRST_HASHED on; see binary_recorded_hash(). */
    const uint32_t *name_hashes;
    uint32_t first_hashed;
};

/* Its symbol called NAME, defined or not; or NULL. */
const Symbol *binary_symbol(const Binary *binary, const char *name);

/* With its version, as an object spells it: "NAME", "NAME@OLD" or "NAME@@DEFAULT". */
const char *symbol_name_in_object(Arena *arena, const Symbol *symbol);

/* The hash by which the loader looks NAME up, made odd. */
uint32_t loader_hash(const char *name);

/* That of one of its dynamic symbols, which spares reading the name; 0 if the file has none. */
static inline uint32_t binary_recorded_hash(const Binary *binary, const Symbol *symbol)
{
    return binary->name_hashes && symbol->index >= binary->first_hashed
               ? binary->name_hashes[symbol->index - binary->first_hashed] | 1
               : 0;
}

/* When the loader looks a symbol up. */
typedef enum {
    USE_NEVER,
    USE_AT_CALL,
    USE_AT_LOAD,
    USE_COPY, /* a program defines it, as room for a copy of a library's data */
} SymbolUse;

/* Whether other objects in the same link can use it. */
static inline bool symbol_is_offer(const Symbol *symbol)
{
    return symbol->is_defined && symbol->binding != BINDING_LOCAL;
}

/* Whether it stays usable from outside the shared library that it ends up in. */
static inline bool symbol_is_export(const Symbol *symbol)
{
    return symbol_is_offer(symbol) && symbol->visibility != VISIBILITY_HIDDEN;
}

/* Whether something else must define it. A weak reference may stay open. */
static inline bool symbol_is_need(const Symbol *symbol)
{
    return !symbol->is_defined && symbol->binding == BINDING_GLOBAL;
}

bool machine_equal(Machine a, Machine b);
/* Such as "x86-64" or "AArch64". */
const char *machine_name(Arena *arena, Machine machine);
