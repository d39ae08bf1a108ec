/* What the installed headers of a library, such as CUDA's, offer to the code that includes them. */
#pragma once

#include "source/expression.h"

typedef struct Api Api;
typedef struct ApiHeader ApiHeader;

/* Nothing is read until it is included. */
Api *api_open(Arena *arena, const Strings *include_dirs);
/* Reads the header that `#include <NAME>` finds, and those that it includes. NULL if there is none.
 */
ApiHeader *api_include(Api *api, const char *name);

/* Whether a header that has been read has a function, type, enumerator or macro of that name. */
bool api_declares(const Api *api, const Token *name);
/* TRUTH_MAYBE if TYPE is not known to be a struct or union. */
Truth api_has_field(Api *api, const Token *type, const Token *field);

typedef struct {
    size_t least, most;    /* how many arguments it takes */
    unsigned long structs; /* a bit for each parameter that is a struct, and no pointer to one */
} Signature;

typedef VEC(Signature) Signatures;

/* Those of the function NAME in C, or in C++ with its overloads; none if NAME is no function. */
Signatures api_signatures(Api *api, const Token *name, bool is_cxx);

/* Starts a unit, which includes no header so far. */
void api_start_unit(Api *api);
void api_add_to_unit(Api *api, ApiHeader *header);
/* What NAME is in an #if of that unit. Unknown unless one of its headers defines it, in one way. */
MacroValue api_macro(Api *api, const Token *name);
