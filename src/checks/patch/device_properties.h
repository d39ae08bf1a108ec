/* The members that CUDA 13 has taken out of cudaDeviceProp. MEMBER is the token with the name. */
#pragma once

#include "checks/patch/rewriter.h"

/* The expression before the "." or "->", such as `devices[i].properties`. It may be empty. */
TokenRange object_of_member(const SourceText *source, const Token *member);
/* Whether the nearest declaration of the object's name gives it that type. */
bool is_member_of_device_properties(const SourceText *source, const Token *member);

/* Replaces the expression as REWRITE says, unless it is assigned to or its address is taken. */
void rewrite_device_property(Rewriter *rewriter, const Token *member, const Rewrite *rewrite);
