/* What a check passes to the analysis of a failed command. */
#pragma once

#include "command/command_line.h"
#include "diagnose/diagnose.h"
#include "project/project.h"

/*
 * Callbacks by which a check that has seen the whole build adds to the analysis of one command.
 * Relative paths start at the current directory.
 */
typedef struct {
    Project *project;
    /*
     * These three add what the check knows about a symbol, a message or the evidence of the command
     * LINE.
     */
    void (*refine_symbol)(void *data, const CommandLine *line, UnresolvedSymbol *undef);
    void (*refine_message)(void *data, const CommandLine *line, Diagnostic *diagnostic);
    void (*refine_evidence)(void *data, const CommandLine *line, Evidence *evidence);
    /* Returns the source of the object or archive member at the absolute PATH, or NULL. */
    const char *(*source_of_object)(void *data, const char *path);
    /* Returns the absolute -L directories of all the links so far. */
    Strings (*library_dirs)(void *data);
    void *data;
} BuildHooks;

typedef struct {
    const CommandLine *line;
    const char *messages; /* what the command printed; "" if that was not kept */
    const char *when;     /* the `when` of the findings, or NULL */
    /*
     * If the link succeeded, the symbols that the loader will not find for its output. Otherwise
     * NULL.
     */
    const Strings *unresolved;
    Stage fails_at;          /* when the fault shows, if not during the link */
    const BuildHooks *hooks; /* or NULL */
} LinkRequest;

static inline Project *request_project(const LinkRequest *request)
{
    return request->hooks ? request->hooks->project : NULL;
}
