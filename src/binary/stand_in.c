/*
 * A linker reports an undefined symbol only if a relocation uses it, so .data holds a pointer to
 * each referenced symbol. Before the pointers comes a marker string with the stand-in's number.
 *
 * An .init_array entry points at .data. That protects the object from --gc-sections, and makes a
 * program that contains it crash at once if it is run. If the real code is not
 * position-independent, the stand-in gets a relocation that the linker rejects in the same kinds of
 * output.
 */
#include "binary/stand_in.h"

#include "binary/libelf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define MARKER                                                                                     \
    "\x7f"                                                                                         \
    "cuda-probe stand-in "

#ifdef __aarch64__
enum { HOST_MACHINE = EM_AARCH64 };
#else
enum { HOST_MACHINE = EM_X86_64 };
#endif

enum { DEFINITION_SIZE = 16 }; /* the size of every definition; they all overlap at offset 0 */
/* The sections. An empty object has those before TEXT. */
enum {
    STRINGS = 1,
    SYMBOLS,
    STACK_NOTE,
    TEXT,
    DATA,
    THREAD_DATA,
    INIT_ARRAY,
    TEXT_RELOCATIONS,
    DATA_RELOCATIONS,
    INIT_ARRAY_RELOCATIONS,
    SECTION_COUNT
};
/* The local symbols. */
enum { TEXT_SYMBOL = 1, DATA_SYMBOL, THREAD_SYMBOL };

static const struct {
    const char *name;
    Elf64_Xword flags;
    Elf64_Word type, link, info;
    Elf_Type contents;
} SECTIONS[SECTION_COUNT] = {
    [STRINGS] = {".strtab", .type = SHT_STRTAB},
    [SYMBOLS] = {".symtab", 0, SHT_SYMTAB, STRINGS, 0, ELF_T_SYM},
    [STACK_NOTE] = {".note.GNU-stack", .type = SHT_PROGBITS},
    [TEXT] = {".text", SHF_ALLOC | SHF_EXECINSTR, .type = SHT_PROGBITS},
    [DATA] = {".data", SHF_ALLOC | SHF_WRITE, .type = SHT_PROGBITS},
    [THREAD_DATA] = {".tbss", SHF_ALLOC | SHF_WRITE | SHF_TLS, .type = SHT_NOBITS},
    [INIT_ARRAY] = {".init_array", SHF_ALLOC | SHF_WRITE, .type = SHT_INIT_ARRAY},
    [TEXT_RELOCATIONS] = {".rela.text", SHF_INFO_LINK, SHT_RELA, SYMBOLS, TEXT, ELF_T_RELA},
    [DATA_RELOCATIONS] = {".rela.data", SHF_INFO_LINK, SHT_RELA, SYMBOLS, DATA, ELF_T_RELA},
    [INIT_ARRAY_RELOCATIONS] = {".rela.init_array", SHF_INFO_LINK, SHT_RELA, SYMBOLS, INIT_ARRAY,
                                ELF_T_RELA},
};

typedef struct {
    Arena *arena;
    Buffer sections[SECTION_COUNT];
    size_t section_count;
    Elf64_Half machine;
    Elf64_Word symbol_count, local_count;
} Object;

static void append(Object *object, size_t section, const void *bytes, size_t size)
{
    buffer_add(object->arena, &object->sections[section], bytes, size);
}

static Elf64_Word add_name(Object *object, const char *name)
{
    const size_t offset = object->sections[STRINGS].len;
    append(object, STRINGS, name, strlen(name) + 1);
    return (Elf64_Word)offset;
}

static Elf64_Word add_symbol(Object *object, Elf64_Sym symbol)
{
    append(object, SYMBOLS, &symbol, sizeof symbol);
    object->local_count += ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
    return object->symbol_count++;
}

/* Adds to SECTION a field of SIZE bytes that a relocation of TYPE fills in from SYMBOL. */
static void add_relocated(Object *object, size_t section, size_t size, Elf64_Word type,
                          Elf64_Word symbol)
{
    static const char zeros[DEFINITION_SIZE];
    const Elf64_Rela relocation = {object->sections[section].len, ELF64_R_INFO(symbol, type), 0};
    append(object,
           section == TEXT   ? TEXT_RELOCATIONS
           : section == DATA ? DATA_RELOCATIONS
                             : INIT_ARRAY_RELOCATIONS,
           &relocation, sizeof relocation);
    append(object, section, zeros, size);
}

static void add_unit_symbol(Object *object, const Symbol *symbol)
{
    static const unsigned char bindings[] = {STB_LOCAL, STB_GLOBAL, STB_WEAK};
    static const unsigned char visibilities[] = {STV_DEFAULT, STV_PROTECTED, STV_HIDDEN};
    const int type = symbol->is_thread_local ? STT_TLS
                     : !symbol->is_defined   ? STT_NOTYPE
                     : symbol->is_function   ? STT_FUNC
                                             : STT_OBJECT;
    const Elf64_Section section = symbol->is_common  ? SHN_COMMON
                                  : type == STT_TLS  ? THREAD_DATA
                                  : type == STT_FUNC ? TEXT
                                                     : DATA;
    const char *name = symbol_name_in_object(object->arena, symbol);
    const Elf64_Word number = add_symbol(
        object,
        (Elf64_Sym){
            add_name(object, name), (unsigned char)ELF64_ST_INFO(bindings[symbol->binding], type),
            visibilities[symbol->visibility], symbol->is_defined ? section : SHN_UNDEF,
            symbol->is_common ? DEFINITION_SIZE : 0, symbol->is_defined ? DEFINITION_SIZE : 0});
    if (symbol->is_defined)
        return;
    if (symbol->is_thread_local) {
        append(object, TEXT, "\x48\x8b\x05", 3); /* a mov, which the linker expects to relax */
        add_relocated(object, TEXT, sizeof(Elf64_Word), R_X86_64_GOTTPOFF, number);
    } else {
        add_relocated(object, DATA, sizeof(Elf64_Addr), R_X86_64_64, number);
    }
}

static void add_contents(Object *object, const StandIn *stand_in)
{
    static const char zeros[DEFINITION_SIZE];
    const char *marker = str_format(object->arena, MARKER "%zu;", stand_in->number);
    add_symbol(object,
               (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .st_shndx = TEXT});
    add_symbol(object,
               (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .st_shndx = DATA});
    add_symbol(object, (Elf64_Sym){add_name(object, "stand_in"), ELF64_ST_INFO(STB_LOCAL, STT_TLS),
                                   .st_shndx = THREAD_DATA});
    append(object, TEXT, zeros, DEFINITION_SIZE);
    append(object, THREAD_DATA, zeros, DEFINITION_SIZE);
    append(object, DATA, marker, strlen(marker));
    append(object, DATA, zeros, DEFINITION_SIZE - strlen(marker) % DEFINITION_SIZE);
    add_relocated(object, INIT_ARRAY, sizeof(Elf64_Addr), R_X86_64_64, DATA_SYMBOL);
    add_relocated(object, DATA, sizeof(Elf64_Addr), R_X86_64_64, TEXT_SYMBOL);
    if (stand_in->code == CODE_FOR_PIE)
        add_relocated(object, TEXT, sizeof(Elf64_Word), R_X86_64_TPOFF32, THREAD_SYMBOL);
    if (stand_in->code == CODE_FOR_FIXED_ADDRESS)
        add_relocated(object, TEXT, sizeof(Elf64_Word), R_X86_64_32, DATA_SYMBOL);
    vec_each (symbol, &stand_in->symbols)
        if (symbol->binding == BINDING_LOCAL)
            add_unit_symbol(object, symbol);
    vec_each (symbol, &stand_in->symbols)
        if (symbol->binding != BINDING_LOCAL)
            add_unit_symbol(object, symbol);
}

static bool fill(Object *object, Elf *elf)
{
    Elf64_Word names[SECTION_COUNT];
    Elf64_Ehdr *header = elf64_newehdr(elf);
    if (!header)
        return false;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_REL;
    header->e_machine = object->machine;
    header->e_shstrndx = STRINGS;
    for (size_t i = STRINGS; i < object->section_count; i++)
        names[i] = add_name(object, SECTIONS[i].name);
    for (size_t i = STRINGS; i < object->section_count; i++) {
        Elf_Scn *section = elf_newscn(elf);
        Elf_Data *data = elf_newdata(section);
        Elf64_Shdr *section_header = elf64_getshdr(section);
        if (!data || !section_header)
            return false;
        *section_header =
            (Elf64_Shdr){names[i], SECTIONS[i].type, SECTIONS[i].flags, .sh_link = SECTIONS[i].link,
                         .sh_info = i == SYMBOLS ? object->local_count : SECTIONS[i].info};
        data->d_buf = object->sections[i].at;
        data->d_size = object->sections[i].len;
        data->d_type = SECTIONS[i].contents;
        data->d_align = SECTIONS[i].flags || i == SYMBOLS ? sizeof(Elf64_Addr) : 1;
    }
    return elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool write_object(const char *path, const StandIn *stand_in, Error *error)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail(error, "cannot write %s: %s", path, strerror(errno));
    Object object = {arena_create(), .section_count = stand_in ? SECTION_COUNT : TEXT,
                     stand_in ? EM_X86_64 : HOST_MACHINE};
    add_name(&object, "");
    add_symbol(&object, (Elf64_Sym){0});
    if (stand_in)
        add_contents(&object, stand_in);
    libelf_start();
    Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);
    const bool is_written =
        (elf && fill(&object, elf)) || fail(error, "cannot write %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    arena_destroy(object.arena);
    close(fd);
    return is_written;
}

bool stand_in_write(const char *path, const StandIn *stand_in, Error *error)
{
    return write_object(path, stand_in, error);
}

bool empty_object_write(const char *path, Error *error)
{
    return write_object(path, NULL, error);
}

static bool is_object_or_archive(const char *path)
{
    char start[SELFMAG];
    return file_read_start(path, start, sizeof start) == sizeof start &&
           (memcmp(start, ELFMAG, sizeof start) == 0 ||
            memcmp(start, "!<arch>", sizeof start) == 0);
}

void stand_ins_in(Arena *arena, const char *path, StandInNumbers *numbers)
{
    if (!is_object_or_archive(path))
        return;
    Arena *scratch = arena_create();
    Bytes bytes = {0};
    Error ignored; /* an unreadable file has no stand-ins to report */
    file_map(scratch, path, &bytes, &ignored);
    const unsigned char *at = bytes.data, *end = bytes.size ? at + bytes.size : at;
    while (at != end && (at = memmem(at, (size_t)(end - at), MARKER, strlen(MARKER)))) {
        size_t number = 0;
        for (at += strlen(MARKER); at < end && *at >= '0' && *at <= '9'; at++)
            number = 10 * number + (size_t)(*at - '0');
        if (at < end && *at == ';')
            vec_push(arena, numbers, number);
    }
    arena_destroy(scratch);
}
