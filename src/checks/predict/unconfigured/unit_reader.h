/* Reads a unit with the front end while the results of configure are unknown. Thread-safe. */
#pragma once

#include "checks/predict/prediction.h"
#include "source/text_symbols.h"
#include "system/toolkit.h"

/* A use of a symbol or of a CUDA API name. */
typedef struct {
    const char *name;
    const Source *source; /* the unit itself, or one of the tree's headers */
    unsigned line;
    uint8_t conditions; /* TOKEN_CONDITIONS */
    bool is_declared;   /* this and `form` are as in TextReference */
    SymbolForm form;
} NameUse;

typedef VEC(NameUse) NameUses;

/* What a unit references and defines. A zeroed summary is empty. */
typedef struct {
    NameUses references;
    VEC(TextDefinition) definitions;
    NameUses api_faults;   /* their names are in the format of api_history() */
    bool has_lost_include; /* it includes a file that has yet to be generated */
    const char *failure;   /* why it could not be read completely, or NULL */
} UnitSummary;

typedef struct {
    bool has_cuda;          /* whether to assume that macros such as HAVE_CUDA are defined */
    Strings defined_macros; /* macros that follow from the configure arguments */
    const Toolkit *toolkit; /* the toolkit whose headers are read, or NULL */
} ReaderSettings;

typedef struct UnitReader UnitReader;

UnitReader *unit_reader_create(const Prediction *prediction, ReaderSettings settings);

/* Reads SOURCE with these include DIRS and #define lines, and adds the results to SUMMARY. */
void unit_reader_read(UnitReader *reader, const Source *source, const Strings *dirs,
                      const char *definitions, UnitSummary *summary);

/* Sets of words, collected from all units, that hint at definitions that we could not see. */
typedef struct {
    Map unread_names, unread_pieces; /* see UnreadWords */
    Map outside_headers; /* the base names of the included files that are not in the tree */
} UnparsedNames;

/* Frees the reader's caches. No unit may be read afterwards. */
const UnparsedNames *unit_reader_finish(UnitReader *reader);
