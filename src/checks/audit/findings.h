/* Adds the findings of all stages to the report. It applies the allow list, and merges findings. */
#pragma once

#include "checks/audit/state.h"

bool findings_read_allow_list(Audit *audit, Error *error);

/* Returns whether the allow list matches this symbol or library name, and records the match. */
bool is_allowed(Audit *audit, const char *name);
/* Like is_allowed(), for a file: by its name, its shown path or its path in an audited prefix. */
bool is_file_allowed(Audit *audit, const Module *module);

/*
 * Reports a finding about MODULE, unless the allow list matches that file. Findings with the same
 * KEY have the same cause, so a later one only adds its file and symbols to the first.
 */
void findings_add(Audit *audit, const Module *module, const char *key, Finding finding);
/* The library involved in a finding. It decides the fix for a file that an installer put there. */
typedef struct {
    const Image *image;
    const Module *loaded; /* a member of the image; or NULL */
    const char *missing;  /* or else the name of a missing library; or NULL */
    bool has_own_fix;     /* keep the finding's fixes, which need no rebuild */
} LibraryAtFault;

/* Like findings_add(), for a fault that involves MODULE and LIBRARY. */
void findings_add_between(Audit *audit, const Module *module, LibraryAtFault library,
                          const char *key, Finding finding);
void findings_add_unchecked(Audit *audit, const Module *module, const char *why);

/* Returns the name for messages, such as "libx.so" or "component pml-bfo". */
const char *title_of(Arena *arena, const Module *module);
const char *will_not_load(Arena *arena, const Module *module);
/* Returns a phrase such as "once host opens plugin.so", or NULL if MODULE is loaded alone. */
const char *while_loading(Arena *arena, const Image *image, const Module *module);
LoadContext setting_of(const Audit *audit, const Image *image, const Module *module);

/* Returns the array NAME of the JSON report, creating it on first use. */
json_t *findings_json_list(const Audit *audit, const char *name);

/* Saves what findings_close() will need from this tree. */
void findings_close_tree(Audit *audit);
/* Applies --warnings-as-errors, and suggests the configure flag that omits broken components. */
void findings_close(Audit *audit);
