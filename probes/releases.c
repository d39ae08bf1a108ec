/* Prints the version of each library of an MPI stack. The arguments are their paths. */
#include <dlfcn.h>
#include <stdio.h>

enum { FI_TYPE_VERSION = 18 }; /* of libfabric's enum fi_type */

static void report(int number, void *library)
{
    const char *(*text)(void);
    const char *(*describe)(const void *, int);
    void (*numbers)(int *, int *);
    int major = 0, minor = 0;
    if ((*(void **)&text = dlsym(library, "ucc_get_version_string")) ||
        (*(void **)&text = dlsym(library, "ucp_get_version_string"))) {
        printf("probe: release%d=%s\n", number, text());
    } else if ((*(void **)&describe = dlsym(library, "fi_tostr"))) {
        printf("probe: release%d=%s\n", number, describe(&major, FI_TYPE_VERSION));
    } else if ((*(void **)&numbers = dlsym(library, "gdr_runtime_get_version"))) {
        numbers(&major, &minor);
        printf("probe: release%d=%d.%d\n", number, major, minor);
    }
    fflush(stdout);
}

int main(int argc, char **argv)
{
    int i;
    for (i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_LAZY);
        if (library)
            report(i, library);
    }
    return 0;
}
