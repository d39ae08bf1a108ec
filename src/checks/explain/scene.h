/* One link that failed, as far as a log shows it. */
#pragma once

#include "base/map.h"
#include "checks/explain/links.h"
#include "checks/explain/log.h"
#include "diagnose/diagnose.h"

typedef struct {
    Arena *arena;
    const Log *log;
    const LoggedCommand *link; /* NULL if the log does not show it */
    Strings linked;            /* the NAME of each library on its line, or added by its driver */
    Strings sources;           /* that went into it; objects where only their names tell */
    Strings left_out;          /* sources that were compiled, and went into nothing */
    Map makers;                /* an output's base name -> the LoggedCommand that made it */
    UnresolvedSymbols undefs;
    Map origins; /* a UnresolvedSymbol.file -> its Diagnostic */
    bool is_msvc;
} Scene;

Scene scene_of(Arena *arena, const Log *log, const FailedLink *failed);

/* The object that holds the reference, else the file that the message names; or NULL. */
const char *scene_holder(const Scene *scene, const UnresolvedSymbol *undef);
/* The source that holds the reference, or the file that tells most about it; or NULL. */
const char *scene_caller(const Scene *scene, const UnresolvedSymbol *undef);
