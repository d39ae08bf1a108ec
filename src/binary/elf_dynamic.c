#include "binary/elf_dynamic.h"

#include <limits.h>

enum { MIN_PAGE_SIZE = 4096, USUAL_TAG_COUNT = 32 };
enum { VERSION_INDEX_MASK = 0x7fff, VERSION_HIDDEN = 0x8000 };

typedef struct {
    const ElfReader *reader;
    VEC(GElf_Phdr) loads;
    VEC(GElf_Dyn) tags;
    Bytes interpreter, strings;
    Strings version_names; /* by version index */
} DynamicSegment;

static uint64_t tag_value(const DynamicSegment *dynamic, GElf_Sxword tag)
{
    vec_each (entry, &dynamic->tags)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static size_t item_size(const DynamicSegment *dynamic, Elf_Type type)
{
    return gelf_fsize(dynamic->reader->elf, type, 1, EV_CURRENT);
}

/*
 * Returns how many bytes of the file a segment maps. The loader maps whole pages, and zeroes the
 * rest of the last page only if a .bss follows.
 */
static uint64_t mapped_size(const DynamicSegment *dynamic, const GElf_Phdr *load)
{
    const uint64_t rest = -(load->p_vaddr + load->p_filesz) % MIN_PAGE_SIZE;
    const uint64_t in_file = dynamic->reader->file.size - load->p_offset;
    if (load->p_memsz > load->p_filesz)
        return load->p_filesz;
    return load->p_filesz + rest < in_file ? load->p_filesz + rest : in_file;
}

/*
 * Sets OFFSET to the file offset of ADDRESS, and returns how many mapped bytes follow it, or 0 if
 * ADDRESS is not mapped. A later segment overrides an earlier one that it overlaps, and extends the
 * earlier one if the two are contiguous both in memory and in the file.
 */
static uint64_t locate(const DynamicSegment *dynamic, uint64_t address, uint64_t *offset)
{
    uint64_t available = *offset = 0;
    vec_each (load, &dynamic->loads) {
        const uint64_t size = mapped_size(dynamic, load);
        if (address >= load->p_vaddr && address - load->p_vaddr < size) {
            *offset = load->p_offset + (address - load->p_vaddr);
            available = size - (address - load->p_vaddr);
        } else if (available && load->p_vaddr > address &&
                   load->p_vaddr - load->p_offset == address - *offset &&
                   load->p_vaddr / MIN_PAGE_SIZE * MIN_PAGE_SIZE <= address + available) {
            available = load->p_vaddr - address + size;
        }
    }
    return available;
}

/* The COUNT for a table of unknown length, which is read up to the end of its segment. */
#define TO_SEGMENT_END UINT64_MAX
/* Returns the COUNT items at ADDRESS in the host's byte order, or NULL with the error set. */
static Elf_Data *table_at(const DynamicSegment *dynamic, uint64_t address, uint64_t count,
                          Elf_Type type)
{
    uint64_t offset;
    const uint64_t available = locate(dynamic, address, &offset), size = item_size(dynamic, type);
    const uint64_t max_size = available < INT_MAX ? available : INT_MAX;
    const uint64_t wanted = count == TO_SEGMENT_END    ? max_size
                            : count <= max_size / size ? count * size
                                                       : 0;
    Elf_Data *table =
        wanted ? elf_getdata_rawchunk(dynamic->reader->elf, (int64_t)offset, (size_t)wanted, type)
               : NULL;
    if (!table)
        error_set(dynamic->reader->error,
                  "is damaged: a table of its dynamic section lies outside the file");
    return table;
}

static bool read_tags(DynamicSegment *dynamic, const GElf_Phdr *segment)
{
    Elf_Data *table = table_at(dynamic, segment->p_vaddr,
                               segment->p_filesz / item_size(dynamic, ELF_T_DYN), ELF_T_DYN);
    if (!table)
        return false;
    vec_reserve(dynamic->reader->arena, &dynamic->tags, USUAL_TAG_COUNT);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++)
        vec_push(dynamic->reader->arena, &dynamic->tags, entry);
    uint64_t offset;
    if (!locate(dynamic, tag_value(dynamic, DT_STRTAB), &offset))
        return fail(dynamic->reader->error, "is damaged: it has no string table");
    return elf_strings_at(dynamic->reader, offset, tag_value(dynamic, DT_STRSZ), &dynamic->strings);
}

/* Reads the program headers and the dynamic tags. A static program has no tags. */
static bool read_segments(DynamicSegment *dynamic)
{
    const ElfReader *reader = dynamic->reader;
    GElf_Phdr segment, tags = {0};
    Bytes contents;
    for (int i = 0; gelf_getphdr(reader->elf, i, &segment); i++) {
        if (!segment.p_filesz)
            continue;
        if ((segment.p_type == PT_LOAD || segment.p_type == PT_INTERP) &&
            !elf_bytes_at(reader, segment.p_offset, segment.p_filesz,
                          segment.p_type == PT_INTERP ? &dynamic->interpreter : &contents))
            return false;
        if (segment.p_type == PT_LOAD)
            vec_push(reader->arena, &dynamic->loads, segment);
        else if (segment.p_type == PT_DYNAMIC)
            tags = segment;
    }
    if (!dynamic->loads.len)
        return fail(reader->error, "is damaged: it has no segment to load");
    return !tags.p_filesz || read_tags(dynamic, &tags);
}

static bool name_at(const DynamicSegment *dynamic, uint64_t offset, const char **name)
{
    return elf_string(dynamic->reader, dynamic->strings, offset, name);
}

static bool read_dependency(const DynamicSegment *dynamic, uint64_t offset, DependencyKind kind,
                            Binary *binary)
{
    const char *name;
    if (!name_at(dynamic, offset, &name))
        return false;
    vec_push(dynamic->reader->arena, &binary->dependencies, (DynamicDependency){name, kind});
    if (kind == DEPENDENCY_NEEDED)
        vec_push(dynamic->reader->arena, &binary->needed, name);
    return true;
}

static bool read_tag(const DynamicSegment *dynamic, const GElf_Dyn *entry, Binary *binary)
{
    const uint64_t value = entry->d_un.d_val;
    switch (entry->d_tag) {
    case DT_NEEDED:
        return read_dependency(dynamic, value, DEPENDENCY_NEEDED, binary);
    case DT_FILTER:
        return read_dependency(dynamic, value, DEPENDENCY_FILTER, binary);
    case DT_AUXILIARY:
        return read_dependency(dynamic, value, DEPENDENCY_AUXILIARY, binary);
    case DT_SONAME:
        return name_at(dynamic, value, &binary->soname);
    case DT_RPATH:
        return name_at(dynamic, value, &binary->rpath);
    case DT_RUNPATH:
        return name_at(dynamic, value, &binary->runpath);
    case DT_FLAGS_1:
        if (value & DF_1_PIE)
            binary->kind = BINARY_PROGRAM;
        binary->ignores_default_dirs = value & DF_1_NODEFLIB;
        binary->refuses_dlopen = value & DF_1_NOOPEN;
        return true;
    default:
        return true;
    }
}

static void name_version(DynamicSegment *dynamic, unsigned index, const char *name)
{
    index &= VERSION_INDEX_MASK;
    while (dynamic->version_names.len <= index)
        vec_push(dynamic->reader->arena, &dynamic->version_names, NULL);
    dynamic->version_names.at[index] = name;
}

/* libelf takes offsets as int. An offset that does not fit becomes -1, which libelf rejects. */
static int as_offset(uint64_t offset)
{
    return offset > INT_MAX ? -1 : (int)offset;
}

static bool read_version_definitions(DynamicSegment *dynamic, Binary *binary)
{
    const uint64_t address = tag_value(dynamic, DT_VERDEF);
    Elf_Data *table = address ? table_at(dynamic, address, TO_SEGMENT_END, ELF_T_VDEF) : NULL;
    GElf_Verdef definition = {.vd_next = 1};
    for (uint64_t at = 0; table && definition.vd_next; at += definition.vd_next) {
        GElf_Verdaux first;
        const char *name;
        if (!gelf_getverdef(table, as_offset(at), &definition) ||
            !gelf_getverdaux(table, as_offset(at + definition.vd_aux), &first))
            return libelf_fail(dynamic->reader->error, "a version definition");
        if (!name_at(dynamic, first.vda_name, &name))
            return false;
        if (!(definition.vd_flags & VER_FLG_BASE)) { /* the base version is just the soname */
            name_version(dynamic, definition.vd_ndx, name);
            vec_push(dynamic->reader->arena, &binary->versions, name);
        }
    }
    return table || !address;
}

static bool read_versions_of_library(DynamicSegment *dynamic, Elf_Data *table, uint64_t at,
                                     const char *library, Binary *binary)
{
    for (GElf_Vernaux version = {.vna_next = 1}; version.vna_next; at += version.vna_next) {
        const char *name;
        if (!gelf_getvernaux(table, as_offset(at), &version) ||
            binary->version_needs.len > VERSION_INDEX_MASK)
            return libelf_fail(dynamic->reader->error, "a version requirement");
        if (!name_at(dynamic, version.vna_name, &name))
            return false;
        name_version(dynamic, version.vna_other, name);
        vec_push(dynamic->reader->arena, &binary->version_needs,
                 (VersionNeed){library, name, version.vna_flags & VER_FLG_WEAK,
                               version.vna_other & VERSION_INDEX_MASK});
    }
    return true;
}

static bool read_version_needs(DynamicSegment *dynamic, Binary *binary)
{
    const uint64_t address = tag_value(dynamic, DT_VERNEED);
    Elf_Data *table = address ? table_at(dynamic, address, TO_SEGMENT_END, ELF_T_VNEED) : NULL;
    GElf_Verneed need = {.vn_next = 1};
    for (uint64_t at = 0; table && need.vn_next; at += need.vn_next) {
        const char *library;
        if (!gelf_getverneed(table, as_offset(at), &need))
            return libelf_fail(dynamic->reader->error, "a version requirement");
        if (!name_at(dynamic, need.vn_file, &library) ||
            !read_versions_of_library(dynamic, table, at + need.vn_aux, library, binary))
            return false;
    }
    return table || !address;
}

/* Relocations */

typedef struct {
    uint32_t symbol;
    SymbolUse use;
} Relocation;

typedef VEC(Relocation) Relocations;

static bool is_copy(uint16_t processor, uint64_t type)
{
    static const struct {
        uint16_t processor, type;
    } copies[] = {{EM_X86_64, R_X86_64_COPY},   {EM_386, R_386_COPY},
                  {EM_AARCH64, R_AARCH64_COPY}, {EM_ARM, R_ARM_COPY},
                  {EM_PPC64, R_PPC64_COPY},     {EM_PPC, R_PPC_COPY},
                  {EM_S390, R_390_COPY},        {EM_RISCV, R_RISCV_COPY}};
    array_each (copy, copies)
        if (copy->processor == processor)
            return copy->type == type;
    return false;
}

typedef struct {
    /* Dynamic tags. `skipped` counts the leading relative relocations, which have no symbol. */
    GElf_Sxword address, size, skipped;
    bool has_addends;
    SymbolUse use;
} RelocationTable;

static bool read_relocation_table(const DynamicSegment *dynamic, uint16_t processor,
                                  const RelocationTable *tags, Relocations *relocations)
{
    const Elf_Type type = tags->has_addends ? ELF_T_RELA : ELF_T_REL;
    const uint64_t count = tag_value(dynamic, tags->size) / item_size(dynamic, type);
    const uint64_t first = tag_value(dynamic, tags->skipped);
    if (first >= count)
        return true;
    Elf_Data *table = table_at(dynamic, tag_value(dynamic, tags->address), count, type);
    for (uint64_t i = first; table && i < count; i++) {
        GElf_Rela rela = {0};
        GElf_Rel rel = {0};
        if (tags->has_addends)
            gelf_getrela(table, (int)i, &rela);
        else
            gelf_getrel(table, (int)i, &rel);
        const uint64_t info = tags->has_addends ? rela.r_info : rel.r_info;
        if (GELF_R_SYM(info))
            vec_push(dynamic->reader->arena, relocations,
                     (Relocation){(uint32_t)GELF_R_SYM(info),
                                  is_copy(processor, GELF_R_TYPE(info)) ? USE_COPY : tags->use});
    }
    return table != NULL;
}

static bool read_relocations(const DynamicSegment *dynamic, uint16_t processor,
                             Relocations *relocations)
{
    bool binds_now =
        (tag_value(dynamic, DT_FLAGS) & DF_BIND_NOW) || (tag_value(dynamic, DT_FLAGS_1) & DF_1_NOW);
    vec_each (entry, &dynamic->tags)
        binds_now |= entry->d_tag == DT_BIND_NOW;
    const RelocationTable tables[] = {
        {DT_RELA, DT_RELASZ, DT_RELACOUNT, true, USE_AT_LOAD},
        {DT_REL, DT_RELSZ, DT_RELCOUNT, false, USE_AT_LOAD},
        {DT_JMPREL, DT_PLTRELSZ, DT_NULL, tag_value(dynamic, DT_PLTREL) == DT_RELA,
         binds_now ? USE_AT_LOAD : USE_AT_CALL},
    };
    array_each (table, tables)
        if (!read_relocation_table(dynamic, processor, table, relocations))
            return false;
    return true;
}

/* Symbols */

/*
 * A DT_GNU_HASH table, which covers the symbols from index `first` on. `buckets` and `chains` are
 * offsets into `words`. A chain holds the hashes of its symbols, and the last one is odd.
 */
typedef struct {
    const uint32_t *words;
    uint64_t size, buckets, chains, first;
} GnuHash;

static bool read_gnu_hash(const DynamicSegment *dynamic, const Binary *binary, GnuHash *hash)
{
    enum { BUCKET_COUNT, FIRST_SYMBOL, FILTER_SIZE, HEADER_WORDS = 4 };
    const uint64_t address = tag_value(dynamic, DT_GNU_HASH);
    const Elf_Data *table = address ? table_at(dynamic, address, TO_SEGMENT_END, ELF_T_WORD) : NULL;
    const uint64_t size = table ? table->d_size / sizeof(uint32_t) : 0;
    if (size < HEADER_WORDS)
        return false;
    const uint32_t *words = table->d_buf;
    const uint64_t buckets =
        HEADER_WORDS + (uint64_t)words[FILTER_SIZE] * binary->machine.bits / 32;
    *hash = (GnuHash){words, size, buckets, buckets + words[BUCKET_COUNT], words[FIRST_SYMBOL]};
    return true;
}

static uint64_t count_by_gnu_hash(const DynamicSegment *dynamic, const Binary *binary)
{
    GnuHash hash;
    if (!read_gnu_hash(dynamic, binary, &hash))
        return 0;
    const uint32_t *words = hash.words;
    const uint64_t size = hash.size, buckets = hash.buckets, chains = hash.chains,
                   first = hash.first;
    uint64_t last = 0;
    for (uint64_t i = buckets; i < chains && i < size; i++)
        last = words[i] > last ? words[i] : last;
    if (last < first)
        return first;
    while (chains + last - first < size && !(words[chains + last - first] & 1))
        last++;
    return last + 1;
}

/*
 * No tag gives the number of symbols. Without section headers, count up to the last symbol that is
 * hashed or relocated, since the loader uses no others.
 */
static bool count_symbols(const DynamicSegment *dynamic, const Binary *binary, uint64_t *count)
{
    GElf_Shdr header;
    if (elf_section_of_type(dynamic->reader, SHT_DYNSYM, &header)) {
        *count = header.sh_size / item_size(dynamic, ELF_T_SYM);
        return true;
    }
    const uint64_t gnu_hash = tag_value(dynamic, DT_GNU_HASH), hash = tag_value(dynamic, DT_HASH);
    const Elf_Data *sizes = hash ? table_at(dynamic, hash, 2, ELF_T_WORD) : NULL;
    *count = gnu_hash ? count_by_gnu_hash(dynamic, binary)
             : sizes  ? ((const uint32_t *)sizes->d_buf)[1]
                      : 0;
    Relocations relocations = {0};
    if (!read_relocations(dynamic, binary->machine.arch, &relocations))
        return false;
    vec_each (relocation, &relocations)
        if (relocation->symbol >= *count)
            *count = (uint64_t)relocation->symbol + 1;
    return true;
}

static void set_version(const DynamicSegment *dynamic, Symbol *symbol, GElf_Versym version)
{
    const size_t index = version & VERSION_INDEX_MASK;
    if (index > VER_NDX_GLOBAL && index < dynamic->version_names.len) {
        symbol->version = dynamic->version_names.at[index];
        symbol->version_index = index & VERSION_INDEX_MASK;
        symbol->is_old_version = version & VERSION_HIDDEN;
    }
}

/* Skips files of the other byte order, for which libelf would convert the whole segment. */
static void read_name_hashes(const DynamicSegment *dynamic, Binary *binary, uint64_t count)
{
    GnuHash hash;
    if (binary->machine.is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ||
        !read_gnu_hash(dynamic, binary, &hash) || hash.first >= count ||
        hash.chains + count - hash.first > hash.size)
        return;
    /* libelf copies a misaligned table, and frees the copy with its handle. */
    if ((uintptr_t)hash.words - (uintptr_t)binary->bytes.data >= binary->bytes.size)
        return;
    binary->name_hashes = hash.words + hash.chains;
    binary->first_hashed = (uint32_t)hash.first;
}

static bool read_symbols(const DynamicSegment *dynamic, Binary *binary)
{
    uint64_t count;
    if (!count_symbols(dynamic, binary, &count))
        return false;
    if (count <= 1)
        return true;
    const uint64_t versions_address = tag_value(dynamic, DT_VERSYM);
    Elf_Data *table = table_at(dynamic, tag_value(dynamic, DT_SYMTAB), count, ELF_T_SYM);
    const Elf_Data *versions =
        versions_address ? table_at(dynamic, versions_address, count, ELF_T_HALF) : NULL;
    if (!table || (versions_address && !versions))
        return false;
    read_name_hashes(dynamic, binary, count);
    Symbols *symbols = &binary->symbols;
    vec_reserve(dynamic->reader->arena, symbols, (size_t)count);
    for (uint32_t i = 1; i < count; i++) {
        Symbol *symbol = &symbols->at[symbols->len];
        if (!elf_symbol(dynamic->reader, table, dynamic->strings, (int)i, symbol))
            return false;
        symbol->index = i;
        if (versions)
            set_version(dynamic, symbol, ((const GElf_Versym *)versions->d_buf)[i]);
        symbols->len += symbol->name != NULL;
    }
    return true;
}

bool elf_read_dynamic(const ElfReader *reader, Binary *binary)
{
    DynamicSegment dynamic = {.reader = reader};
    if (!read_segments(&dynamic))
        return false;
    if (dynamic.interpreter.size)
        binary->interpreter = str_slice(reader->arena, (const char *)dynamic.interpreter.data,
                                        dynamic.interpreter.size);
    vec_each (entry, &dynamic.tags)
        if (!read_tag(&dynamic, entry, binary))
            return false;
    return !dynamic.tags.len ||
           (read_version_definitions(&dynamic, binary) && read_version_needs(&dynamic, binary) &&
            read_symbols(&dynamic, binary));
}

SymbolUse *elf_read_uses(const ElfReader *reader, const Binary *binary)
{
    DynamicSegment dynamic = {.reader = reader};
    Relocations relocations = {0};
    if (!read_segments(&dynamic) || !read_relocations(&dynamic, binary->machine.arch, &relocations))
        return NULL;
    const size_t count = binary->symbols.len ? (size_t)vec_last(&binary->symbols)->index + 1 : 0;
    SymbolUse *uses = arena_array(reader->arena, SymbolUse, count);
    vec_each (relocation, &relocations)
        if (relocation->symbol < count && relocation->use > uses[relocation->symbol])
            uses[relocation->symbol] = relocation->use;
    /* MIPS binds its global offset table without relocations. */
    for (size_t i = 0; binary->machine.arch == EM_MIPS && i < count; i++)
        uses[i] = USE_AT_LOAD;
    return uses;
}
