/* What the files of the linker's model share, and nothing else may see. */
#pragma once

#include "command/driver.h"
#include "resolve/linker/linker.h"

/* What the link in progress knows of one name. */
typedef struct {
    uint32_t link;            /* the link that the rest belongs to; an older one means "unseen" */
    uint32_t wrap_target;     /* under --wrap, one more than the name that a reference gets */
    const Symbol *definition; /* the one that wins so far, or NULL */
    LinkFile *definer;
    const LinkFile *archive;                  /* that the definer, or else the lazy member, is in */
    LinkFile *lazy_member;                    /* to lld, the member that a reference would take */
    LinkFile *referrer;                       /* the first with a reference that is not weak */
    bool object_needs : 1, library_needs : 1; /* not weakly */
    bool has_old_version : 1;
    bool is_hidden : 1;
    bool is_indirect : 1; /* the definer is not on the command line */
} NameState;

struct Linker {
    Arena *arena;
    Engine *engine;
    BinaryCache *cache;

    Map files; /* from a path to its LinkFile, or to NULL if there is none */
    DriverCache drivers;
    Map real_dirs;
    Map settings;      /* of the libtool scripts */
    Strings conf_dirs; /* of ld.so.conf */

    LinkFiles unnumbered; /* whose names have yet to go through the core */
    Names names;          /* each once; a name's number is its place here */
    VEC(NameState) states;
    uint32_t link_count;
};

/* NAME as seen from DIR, in the spelling that files are known by. */
const char *linker_path(Linker *linker, const char *dir, const char *name);

/* The contents of a script or a .la file; NULL if it cannot be read. */
const char *linker_text_of(Linker *linker, LinkFile *file);
/* The same for the file NAME as seen from DIR. */
const char *linker_read_text(Linker *linker, const char *dir, const char *name);
/* Gives every file that is known so far its name_numbers. */
void linker_number_names(Linker *linker);

/* Whether FILE can take part in a link for MACHINE. An empty archive suits any. */
bool link_file_is_compatible(const LinkFile *file, Machine machine);
