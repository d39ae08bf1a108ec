/*
 * A package is judged on a clean machine of the kind that it declares: the base system of its
 * format, and what its dependencies bring. That machine is not built. The loader's model searches
 * this one, and passes over every file that the clean one would not have.
 */
#pragma once

#include "checks/audit/state.h"

/* Where a clean machine gets a library from, other than the packages in view. */
typedef enum {
    SUPPLY_NONE,
    SUPPLY_OTHER_RELEASE, /* the dependency that should bring it has another soname */
    SUPPLY_UNKNOWN,       /* a dependency may, of which nothing is known here */
    SUPPLY_BASE,
    SUPPLY_DECLARED,
} SupplyKind;

typedef struct {
    SupplyKind kind;
    bool allows_newer;            /* an installer may choose a release with another soname */
    const Dependency *dependency; /* NULL for the base system, and for none */
} Supply;

/* One that was packed without even a dependency on libc is judged with all others in view. */
bool declares_nothing(const Package *package);

/* NAME is as a file needs it: a soname, or a path. */
Supply clean_machine_supply(Audit *audit, const Package *package, const char *name);
/* Whether NEEDER, in this process, could find a library that a dependency of PACKAGE brings. */
bool clean_machine_reaches(Audit *audit, const Package *package, const Image *image,
                           const Module *needer);
bool has_run_path_to_dependency(const Audit *audit, const Image *image, const Module *needer);
/* What would bring SONAME if the optional dependencies were installed too; or NULL. */
const Dependency *clean_machine_optional_supplier(Audit *audit, const Package *package,
                                                  const char *soname);
/* The dependencies of PACKAGE, of which nothing is known here, that may bring SONAME. */
Strings clean_machine_unknowns(Audit *audit, const Package *package, const char *soname);
/* One that PACKAGE pins to its own version, and that is not in view; or NULL. */
const Dependency *clean_machine_absent_subpackage(Audit *audit, const Package *package);
/* What brings OTHER, which is in view, to the machine of PACKAGE; or NULL. */
const Dependency *clean_machine_dependency(Audit *audit, const Package *package,
                                           const Package *other, bool with_optional);

/* Whether the machine where NEEDER is loaded into this process has OTHER, which is in view. */
bool clean_machine_has_package(Audit *audit, const Image *image, const Module *needer,
                               const Package *other);
/*
 * Whether the installed dependencies of PACKAGE, or with NULL those of Debian's base system, list a
 * library with the file name of NAME. Unless REAL is NULL, the library must also be that file.
 */
bool clean_machine_lists_library(Audit *audit, const Package *package, const char *name,
                                 const char *real);

/* Whether this machine's LIBRARY only stands in for one that NEEDER may get in another release. */
bool is_local_substitute(Audit *audit, const Module *needer, const Module *library);
/* Whether a wheel without a manylinux tag takes it from the compiler that it was built with. */
bool is_from_build_machine(const Package *package, const char *soname);
/* Whether every machine that the package is for has the library. */
bool is_in_base_system(const Distribution *distribution, const char *soname);
bool is_musl_libc(const char *name);
bool is_in_system_folder(const Audit *audit, const char *path);
