/* NVIDIA's libraries, and the packages that bring them under pip, conda, apt and dnf. */
#pragma once

#include "package/distribution.h"

/* A set of major releases of CUDA, with bit N for CUDA N. */
typedef unsigned CudaMajors;
#define ANY_CUDA_MAJOR (~0U)

/* Those that a requirement on conda's cuda-version allows; any, for another requirement. */
CudaMajors nvidia_allowed_majors(Arena *arena, const Requirement *requirement);

typedef enum {
    NVIDIA_UNKNOWN,       /* it is not one of their packages */
    NVIDIA_LACKS,         /* it has no such library */
    NVIDIA_OTHER_RELEASE, /* it has that library only under another soname */
    NVIDIA_ALLOWS_NEWER,  /* one release has it, but the newest that it allows has another soname */
    NVIDIA_BRINGS,
} NvidiaSupply;

/* What the installer of FORMAT gets of SONAME for REQUIREMENT, if it is held to these MAJORS. */
NvidiaSupply nvidia_supply(Arena *arena, PackageFormat format, const Requirement *requirement,
                           CudaMajors majors, const char *soname);

/* What to ask pip (PACKAGE_WHEEL) or conda for, to get SONAME; NULL if it is not NVIDIA's. */
const char *nvidia_package_with(Arena *arena, PackageFormat installer, const char *soname);
bool library_is_nvidias(const char *soname);
