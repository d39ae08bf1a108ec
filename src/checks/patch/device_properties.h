/* Ports the members that CUDA 13 removed from cudaDeviceProp. MEMBER is the name token. */
#pragma once

#include "checks/patch/rewriter.h"

/* Returns true if the nearest declaration of the object has the type cudaDeviceProp. */
bool is_member_of_device_properties(const SourceText *source, const Token *member);

/* Replaces the expression as REWRITE says, unless it is assigned to or its address is taken. */
void rewrite_device_property(Rewriter *rewriter, const Token *member, const Rewrite *rewrite);
