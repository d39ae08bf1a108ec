#include "binary/elf_writer.h"

#include "binary/libelf.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { ROOM = 16 }; /* that all the definitions of a section share */
enum { NAMES = 1, TEXT, DATA, THREAD_DATA, STACK_NOTE, SYMBOLS, SECTION_COUNT };

static const struct {
    const char *name;
    GElf_Word type;
    GElf_Xword flags;
} SECTIONS[SECTION_COUNT] = {
    [NAMES] = {".strtab", SHT_STRTAB, 0},
    [TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    [DATA] = {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    [THREAD_DATA] = {".tbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
    [STACK_NOTE] = {".note.GNU-stack", SHT_PROGBITS, 0},
    [SYMBOLS] = {".symtab", SHT_SYMTAB, 0},
};

static GElf_Word add_name(Arena *arena, Buffer *names, const char *name)
{
    const size_t offset = names->len;
    buffer_add(arena, names, name, strlen(name) + 1);
    return (GElf_Word)offset;
}

static GElf_Sym raw_symbol(const Symbol *symbol, GElf_Word name)
{
    const int type = symbol->is_thread_local ? STT_TLS
                     : !symbol->is_defined   ? STT_NOTYPE
                     : symbol->is_function   ? STT_FUNC
                                             : STT_OBJECT;
    const GElf_Section section = type == STT_TLS ? THREAD_DATA : type == STT_FUNC ? TEXT : DATA;
    return (GElf_Sym){.st_name = name,
                      .st_info = (unsigned char)GELF_ST_INFO(
                          symbol->binding == BINDING_WEAK ? STB_WEAK : STB_GLOBAL, type),
                      .st_other =
                          symbol->visibility == VISIBILITY_HIDDEN ? STV_HIDDEN : STV_DEFAULT,
                      .st_shndx = symbol->is_defined ? section : SHN_UNDEF,
                      .st_size = symbol->is_defined ? ROOM : 0};
}

static Elf_Data *add_section(Arena *arena, Elf *elf, size_t number, Buffer *names)
{
    Elf_Scn *section = elf_newscn(elf);
    Elf_Data *data = elf_newdata(section);
    GElf_Shdr header = {.sh_name = add_name(arena, names, SECTIONS[number].name),
                        .sh_type = SECTIONS[number].type,
                        .sh_flags = SECTIONS[number].flags,
                        .sh_link = number == SYMBOLS ? NAMES : 0,
                        .sh_info = number == SYMBOLS};
    if (!data || !gelf_update_shdr(section, &header))
        return NULL;
    data->d_size = header.sh_flags ? ROOM : 0;
    data->d_buf = arena_alloc(arena, ROOM, 1);
    data->d_align = header.sh_flags || number == SYMBOLS ? ROOM : 1;
    return data;
}

static bool fill(Arena *arena, Elf *elf, const GElf_Ehdr *like, const Symbols *symbols)
{
    GElf_Ehdr header = {.e_type = ET_REL,
                        .e_machine = like->e_machine,
                        .e_version = EV_CURRENT,
                        .e_flags = like->e_flags,
                        .e_shstrndx = NAMES};
    memcpy(header.e_ident, like->e_ident, EI_OSABI);
    if (!gelf_newehdr(elf, like->e_ident[EI_CLASS]) || !gelf_update_ehdr(elf, &header))
        return false;
    Buffer names = {0};
    add_name(arena, &names, "");
    Elf_Data *data[SECTION_COUNT] = {0};
    for (size_t number = NAMES; number < SECTION_COUNT; number++)
        if (!(data[number] = add_section(arena, elf, number, &names)))
            return false;
    Elf_Data *table = data[SYMBOLS];
    table->d_type = ELF_T_SYM;
    table->d_size = gelf_fsize(elf, ELF_T_SYM, symbols->len + 1, EV_CURRENT);
    table->d_buf = arena_array(arena, GElf_Sym, symbols->len + 1);
    for (size_t i = 0; i < symbols->len; i++) {
        GElf_Sym raw = raw_symbol(&symbols->at[i], add_name(arena, &names, symbols->at[i].name));
        if (!gelf_update_sym(table, (int)i + 1, &raw))
            return false;
    }
    data[NAMES]->d_buf = names.at;
    data[NAMES]->d_size = names.len;
    return elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool read_header(const Binary *binary, GElf_Ehdr *header, Error *error)
{
    Elf *elf = libelf_open(binary->bytes, error);
    const bool is_read =
        elf && (gelf_getehdr(elf, header) || fail(error, "%s is no ELF file", binary->path));
    elf_end(elf);
    return is_read;
}

bool elf_write_symbols(const char *path, const Binary *like, const Symbols *symbols, Error *error)
{
    GElf_Ehdr header;
    if (!read_header(like, &header, error))
        return false;
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail(error, "cannot write %s: %s", path, strerror(errno));
    Arena *arena = arena_create();
    Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);
    const bool is_written = (elf && fill(arena, elf, &header, symbols)) ||
                            fail(error, "cannot write %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    arena_destroy(arena);
    close(fd);
    return is_written;
}
