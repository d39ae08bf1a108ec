/* What nm would list for a unit, as far as can be told while its configuration is unknown. */
#pragma once

#include "source/token.h"

typedef enum {
    FORM_UNKNOWN,
    FORM_PLAIN,   /* the symbol is the name itself */
    FORM_MANGLED, /* by C++ */
} SymbolForm;

typedef struct {
    Atom name;
    Token place;      /* of a use, with the TOKEN_CONDITIONS of all that leads to it */
    bool is_declared; /* by the tree. If not, only a header that was not read can know the name */
    SymbolForm form;
} TextReference;

typedef struct {
    Atom name;
    SymbolForm form;
} TextDefinition;

typedef struct {
    VEC(TextReference) references;   /* each name once */
    VEC(TextDefinition) definitions; /* all that it defines in any configuration */
    UnreadWords unread;
} TextSymbols;
