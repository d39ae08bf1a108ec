/* The state that the files of the linker's model share. It is private to this directory. */
#pragma once

#include "command/driver.h"
#include "resolve/linker/linker.h"

/* The symbol table's entry for one name. */
typedef struct {
    uint32_t link;            /* the entry is stale unless this equals Linker.link_count */
    uint32_t wrap_target;     /* under --wrap, 1 + the number of the name that references get */
    const Symbol *definition; /* the prevailing definition so far, or NULL */
    LinkFile *definer;
    const LinkFile *archive; /* the archive of the definer or the lazy member */
    LinkFile *lazy_member;   /* for lld and mold: the member that a reference would extract */
    LinkFile *referrer;      /* the first file with a strong reference */
    bool object_needs : 1, library_needs : 1; /* the kinds of file with a strong reference */
    bool has_old_version : 1;
    bool is_hidden : 1;
    bool is_indirect : 1; /* the definer is not on the command line */
} NameState;

struct Linker {
    Arena *arena;
    Engine *engine;
    BinaryCache *cache;

    Map files; /* from a path to its LinkFile, or to NULL if the file does not exist */
    DriverCache drivers;
    Map real_dirs;
    Map settings;      /* the cached variables of libtool scripts */
    Strings conf_dirs; /* the directories in ld.so.conf */

    LinkFiles unnumbered; /* the files whose symbol names are not interned yet */
    Names names;          /* the interned names; a name's number is its index here and in STATES */
    VEC(NameState) states;
    uint32_t link_count;
};

/* Returns NAME, taken relative to DIR, in the normalized form that is the key of FILES. */
const char *linker_path(Linker *linker, const char *dir, const char *name);

/* Returns the contents of a linker script or a .la file, or NULL if it cannot be read. */
const char *linker_text_of(Linker *linker, LinkFile *file);
/* Like linker_text_of(), for the file NAME relative to DIR. */
const char *linker_read_text(Linker *linker, const char *dir, const char *name);
/* Interns the symbol names of all files read since the last call, and sets their name_numbers. */
void linker_number_names(Linker *linker);

/* Returns whether FILE can be linked for MACHINE. An empty archive suits any machine. */
bool link_file_is_compatible(const LinkFile *file, Machine machine);
