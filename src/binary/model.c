#include "binary/model.h"

#include <elf.h>

const Symbol *binary_symbol(const Binary *binary, const char *name)
{
    vec_each (symbol, &binary->symbols)
        if (str_eq(symbol->name, name))
            return symbol;
    return NULL;
}

const char *symbol_name_in_object(Arena *arena, const Symbol *symbol)
{
    return symbol->version ? str_format(arena, "%s%s%s", symbol->name,
                                        symbol->is_old_version ? "@" : "@@", symbol->version)
                           : symbol->name;
}

uint32_t loader_hash(const char *name)
{
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return hash | 1;
}

bool machine_equal(Machine a, Machine b)
{
    return a.format == b.format && a.arch == b.arch && a.bits == b.bits &&
           a.is_big_endian == b.is_big_endian;
}

const char *machine_name(Arena *arena, Machine machine)
{
    static const struct {
        uint16_t processor;
        uint8_t usual_bits;
        const char *name;
    } known[] = {
        {EM_X86_64, 64, "x86-64"},   {EM_386, 32, "i386"},     {EM_AARCH64, 64, "AArch64"},
        {EM_ARM, 32, "ARM"},         {EM_PPC64, 64, "ppc64"},  {EM_PPC, 32, "PowerPC"},
        {EM_S390, 64, "s390"},       {EM_RISCV, 64, "RISC-V"}, {EM_MIPS, 32, "MIPS"},
        {EM_CUDA, 64, "NVIDIA GPU"},
    };
    const char *name = str_format(arena, "processor number %u", machine.arch);
    array_each (entry, known)
        if (entry->processor == machine.arch)
            name = entry->usual_bits == machine.bits
                       ? entry->name
                       : str_format(arena, "%u-bit %s", machine.bits, entry->name);
    if (machine.arch == EM_PPC64 && !machine.is_big_endian)
        return "ppc64le";
    return machine.format == FORMAT_COFF ? str_format(arena, "%s Windows", name) : name;
}
