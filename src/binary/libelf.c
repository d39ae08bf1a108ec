#include "binary/libelf.h"

#include <pthread.h>

static void set_version_once(void)
{
    elf_version(EV_CURRENT);
}

void libelf_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_version_once);
}

Elf *libelf_open(Bytes bytes, Error *error)
{
    libelf_start();
    Elf *elf = elf_memory((char *)bytes.data, bytes.size);
    if (!elf)
        (void)libelf_fail(error, "its header");
    return elf;
}
