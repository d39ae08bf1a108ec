#include "package/processor.h"

#include <elf.h>

static const Processor processors[] = {
    {"x86_64", "linux-64 amd64 x86_64_v[2-4]", {FORMAT_ELF, EM_X86_64, 64, false}},
    {"i686", "linux-32 i[3-5]86", {FORMAT_ELF, EM_386, 32, false}},
    {"aarch64", "linux-aarch64 arm64", {FORMAT_ELF, EM_AARCH64, 64, false}},
    {"armv7l", "linux-armv[67]l armhf armel armv[5-8]*l", {FORMAT_ELF, EM_ARM, 32, false}},
    {"ppc64le", "linux-ppc64le ppc64el", {FORMAT_ELF, EM_PPC64, 64, false}},
    {"ppc64", "linux-ppc64", {FORMAT_ELF, EM_PPC64, 64, true}},
    {"s390x", "linux-s390x", {FORMAT_ELF, EM_S390, 64, true}},
    {"riscv64", "linux-riscv64", {FORMAT_ELF, EM_RISCV, 64, false}},
    {"loongarch64", "loong64", {FORMAT_ELF, 258 /* EM_LOONGARCH, since glibc 2.36 */, 64, false}},
};

const Processor *processor_named(const char *name)
{
    array_each (processor, processors)
        if (name && (str_eq(name, processor->name) || name_matches(name, processor->aliases)))
            return processor;
    return NULL;
}

const Processor *processor_of(Machine machine)
{
    array_each (processor, processors)
        if (machine_equal(machine, processor->machine))
            return processor;
    return NULL;
}
