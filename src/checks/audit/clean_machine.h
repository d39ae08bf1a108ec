/*
 * Works out what a package's clean machine has. The clean machine is the system that the package
 * declares: the base system of its format, plus the closure of its dependencies.
 *
 * That machine is never built. The contents of a dependency are known from the packages that the
 * user gave, from the records of this machine's package managers, or from tables of well-known
 * packages. search_filter.h applies the answers to the loader's search.
 */
#pragma once

#include "checks/audit/state.h"

/* How a clean machine gets a library that no given package has, from the worst case to the best. */
typedef enum {
    SUPPLY_NONE,
    SUPPLY_OTHER_RELEASE, /* the dependency is a version with another soname */
    SUPPLY_UNKNOWN,       /* a dependency with unknown contents may supply it */
    SUPPLY_BASE,
    SUPPLY_DECLARED,
} SupplyKind;

typedef struct {
    SupplyKind kind;
    bool allows_newer;            /* an installer may choose a newer version with another soname */
    const Dependency *dependency; /* NULL for SUPPLY_BASE and SUPPLY_NONE */
} Supply;

/* Returns whether PACKAGE lacks even a dependency on libc. It then gets all given packages. */
bool declares_nothing(const Package *package);

/* Returns what supplies the library NAME, a soname or a path, on PACKAGE's clean machine. */
Supply clean_machine_supply(Audit *audit, const Package *package, const char *name);
/* Returns whether NEEDER, in IMAGE, could find a library that a dependency of PACKAGE installs. */
bool clean_machine_reaches(Audit *audit, const Package *package, const Image *image,
                           const Module *needer);
bool has_run_path_to_dependency(const Audit *audit, const Image *image, const Module *needer);
/* Returns the dependency that would supply SONAME if the optional ones were installed, or NULL. */
const Dependency *clean_machine_optional_supplier(Audit *audit, const Package *package,
                                                  const char *soname);
/* Returns the names of PACKAGE's dependencies with unknown contents that may supply SONAME. */
Strings clean_machine_unknowns(Audit *audit, const Package *package, const char *soname);
/* Returns a dependency that is pinned to PACKAGE's own version but was not given, or NULL. */
const Dependency *clean_machine_absent_subpackage(Audit *audit, const Package *package);
/*
 * Returns the dependency that installs the given package OTHER on PACKAGE's clean machine, or NULL.
 * A null PACKAGE means Debian's base system.
 */
const Dependency *clean_machine_dependency(Audit *audit, const Package *package,
                                           const Package *other, bool with_optional);

/* Returns whether the given package OTHER is installed where NEEDER is loaded into IMAGE. */
bool clean_machine_has_package(Audit *audit, const Image *image, const Module *needer,
                               const Package *other);
/*
 * Returns whether the recorded dependencies of PACKAGE list a library with the base name of NAME.
 * Unless REAL is NULL, the library must also be installed here as that file. A null PACKAGE means
 * Debian's base system.
 */
bool clean_machine_lists_library(Audit *audit, const Package *package, const char *name,
                                 const char *real);

/*
 * Returns whether this machine's LIBRARY is only a substitute: NEEDER's clean machine gets the
 * library from a dependency or from its base system, possibly in another version.
 */
bool is_local_substitute(Audit *audit, const Module *needer, const Module *library);
/* Returns whether PACKAGE is a wheel with no manylinux tag, and SONAME a compiler's runtime. */
bool is_from_build_machine(const Package *package, const char *soname);
/* Returns whether every system that DISTRIBUTION is meant for has the library SONAME. */
bool is_in_base_system(const Distribution *distribution, const char *soname);
bool is_musl_libc(const char *name);
bool is_in_system_folder(const Audit *audit, const char *path);
