/* Which of NVIDIA's packages provides which library, under pip, conda, apt and dnf. */
#pragma once

#include "package/distribution.h"

/* A set of major versions of CUDA, with bit N for CUDA N. */
typedef unsigned CudaMajors;
#define ANY_CUDA_MAJOR (~0U)

/* Returns the majors that a requirement on conda's cuda-version allows; all, for any other. */
CudaMajors nvidia_allowed_majors(Arena *arena, const Requirement *requirement);

typedef enum {
    NVIDIA_UNKNOWN,       /* it is not one of NVIDIA's packages */
    NVIDIA_LACKS,         /* the package has no such library */
    NVIDIA_OTHER_RELEASE, /* it has that library, but with another soname */
    NVIDIA_ALLOWS_NEWER,  /* an allowed version has the soname, but the newest allowed does not */
    NVIDIA_PROVIDES,
} NvidiaSupply;

/* Returns whether installing REQUIREMENT provides SONAME, if CUDA is restricted to MAJORS. */
NvidiaSupply nvidia_supply(Arena *arena, PackageFormat format, const Requirement *requirement,
                           CudaMajors majors, const char *soname);

/* Returns the pip (PACKAGE_WHEEL) or conda package that provides SONAME, or NULL if unknown. */
const char *nvidia_package_with(Arena *arena, PackageFormat installer, const char *soname);
bool library_is_nvidias(const char *soname);
