/* What nm would list for a unit, as far as its text tells when the tree is not configured. */
#pragma once

#include "source/token.h"

typedef enum {
    FORM_UNKNOWN,
    FORM_PLAIN,   /* the symbol is the name itself */
    FORM_MANGLED, /* the symbol is a C++ mangled name */
} SymbolForm;

typedef struct {
    Atom name;
    Token place;      /* a use, with the TOKEN_CONDITIONS of the whole chain that reaches it */
    bool is_declared; /* false if no file of the tree declares it, so a missing header must */
    SymbolForm form;
} TextReference;

typedef struct {
    Atom name;
    SymbolForm form;
} TextDefinition;

typedef struct {
    VEC(TextReference) references;   /* each name once */
    VEC(TextDefinition) definitions; /* the union over all configurations */
    UnreadWords unread;
} TextSymbols;
