/* What a build system must answer. Only this folder sees it; project.c lists those that we know. */
#pragma once

#include "project/tree.h"
#include "report/fix.h"

struct BuildSystem {
    const char *build_file;    /* the name of those that people edit */
    const char *build_command; /* what they type in the build folder */

    /* Whether DIR is the top of one of its source or build trees. */
    bool (*is_top)(Arena *arena, const char *dir);
    /* Fills in the folders and the arguments of the project whose top is DIR. */
    bool (*open)(Project *project, const char *dir, Error *error);

    /* The build tool, with the option that has it keep going. False if it cannot build there. */
    bool (*command)(Project *project, Strings *argv, Error *error);
    /* As their namesakes in project.h, with paths from the top of the tree. May be NULL. */
    const char *(*setting)(const Project *project, const char *name);
    FixTarget (*target_of)(Project *project, const char *source);
    void (*place_fix)(Project *project, const char *user, const char *output, Fix *fix);
};

extern const BuildSystem automake_system, cmake_system, make_system, meson_system, ninja_system;
