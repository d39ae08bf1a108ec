/* Reads a unit with the front end, while what configure will find out is unknown. For any thread.
 */
#pragma once

#include "checks/predict/prediction.h"
#include "source/text_symbols.h"
#include "system/toolkit.h"

typedef struct {
    const char *name;
    const Source *source; /* where it is written: the unit, or a header of the tree */
    unsigned line;
    uint8_t conditions; /* TOKEN_CONDITIONS */
    bool is_declared;   /* these two are as in TextReference, for a symbol */
    SymbolForm form;
} NameUse;

typedef VEC(NameUse) NameUses;

/* A zeroed one has nothing. */
typedef struct {
    NameUses references;
    VEC(TextDefinition) definitions;
    NameUses api_faults;   /* with names as api_history() takes them */
    bool has_lost_include; /* it includes a file of the tree's that is not there yet */
    const char *failure;   /* why it could not be read to its end; or NULL */
} UnitSummary;

typedef struct {
    bool has_cuda;          /* the macros that say that CUDA is on are defined, or else undefined */
    Strings defined_macros; /* by the options that configure is given */
    const Toolkit *toolkit; /* whose headers are read; or NULL */
} ReaderSettings;

typedef struct UnitReader UnitReader;

UnitReader *unit_reader_create(const Prediction *prediction, ReaderSettings settings);

/* Adds to FACTS what SOURCE has with these include DIRS, and these #define lines. */
void unit_reader_read(UnitReader *reader, const Source *source, const Strings *dirs,
                      const char *definitions, UnitSummary *summary);

/* Of all units so far, each as a set of texts. */
typedef struct {
    Map unread_names, unread_pieces; /* see UnreadWords */
    Map outside_headers;             /* the base names of the included files that the tree lacks */
} UnparsedNames;

/* No unit may be read afterwards. */
const UnparsedNames *unit_reader_finish(UnitReader *reader);
