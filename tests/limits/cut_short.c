/* A library for LD_PRELOAD that truncates the file $CUT to one page as soon as it is mapped. */
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

long mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    const long mapping = syscall(SYS_mmap, address, size, protection, flags, fd, offset);
    const char *path = fd < 0 ? NULL : getenv("CUT");
    struct stat mapped, named;
    if (path && fstat(fd, &mapped) == 0 && stat(path, &named) == 0 &&
        mapped.st_ino == named.st_ino && truncate(path, getpagesize()) != 0)
        abort();
    return mapping;
}
