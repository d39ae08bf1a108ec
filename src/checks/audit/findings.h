/* Between the checks and the report: the allow list, and one finding for each cause. */
#pragma once

#include "checks/audit/state.h"

bool findings_read_allow_list(Audit *audit, Error *error);

/* Whether the allow list has this symbol or library name. */
bool is_allowed(Audit *audit, const char *name);
/* Whether it has the file: by its name, its path as shown, or its path inside an audited prefix. */
bool is_file_allowed(Audit *audit, const Module *module);

/*
 * Reports a finding about the file MODULE, unless that is allowed. A later one with the same KEY
 * has the same cause: it only adds its file and its symbols to the first.
 */
void findings_add(Audit *audit, const Module *module, const char *key, Finding finding);
/* The same where the fault lies between MODULE and a library, which decides an installer's fix. */
typedef struct {
    const Image *image;
    const Module *loaded; /* a member of the image; or NULL */
    const char *missing;  /* or the name of one that is not found */
    bool has_own_fix;     /* the finding's is one that anybody can apply */
} LibraryAtFault;

void findings_add_between(Audit *audit, const Module *module, LibraryAtFault library,
                          const char *key, Finding finding);
void findings_add_unchecked(Audit *audit, const Module *module, const char *why);

/* "libx.so", or "component pml-bfo". */
const char *title_of(Arena *arena, const Module *module);
const char *will_not_load(Arena *arena, const Module *module);
/* "once host opens plugin.so", or the like; NULL where the finding's own file says it all. */
const char *while_loading(Arena *arena, const Image *image, const Module *module);
LoadSetting setting_of(const Audit *audit, const Image *image, const Module *module);

/* The array of this NAME in the JSON report, which is made at the first call. */
json_t *findings_json_list(const Audit *audit, const char *name);

/* Keeps what findings_close() will need of this tree. */
void findings_close_tree(Audit *audit);
/* Applies --warnings-as-errors, and advises the flag that leaves broken components out. */
void findings_close(Audit *audit);
