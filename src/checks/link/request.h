/* request */
#pragma once

#include "command/command_line.h"
#include "diagnose/diagnose.h"
#include "project/project.h"

/*
 * What a caller that has seen the whole build can add to the analysis of one command. Relative
 * paths start at the current folder.
 */
typedef struct {
    Project *project;
    /* These two fill in what they know of a symbol or a message of the command LINE. */
    void (*refine_symbol)(void *data, const CommandLine *line, UnresolvedSymbol *undef);
    void (*refine_message)(void *data, const CommandLine *line, Diagnostic *diagnostic);
    void (*refine_evidence)(void *data, const CommandLine *line, Evidence *evidence);
    /* The source of the object at the absolute PATH, which may be a member; or NULL. */
    const char *(*source_of_object)(void *data, const char *path);
    /* The absolute -L folders of all the links so far. */
    Strings (*library_dirs)(void *data);
    void *data;
} TreeKnowledge;

typedef struct {
    const CommandLine *line;
    const char *messages; /* what it printed; "" if that was not kept */
    const char *when;     /* for the findings, or NULL */
    /* If it did link: the names that the loader will not find for its output. Else NULL. */
    const Strings *unresolved;
    Stage fails_at;                 /* if that is not when the link runs */
    const TreeKnowledge *knowledge; /* or NULL */
} LinkRequest;

static inline Project *request_project(const LinkRequest *request)
{
    return request->knowledge ? request->knowledge->project : NULL;
}
