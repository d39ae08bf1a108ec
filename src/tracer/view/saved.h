/* What has been written in one view, kept in a folder so that later views can start from it. */
#pragma once

#include "tracer/view/overlay.h"

/* Moves the upper folder into DIR. On failure, DIR holds nothing that could be restored. */
void overlay_save(const Overlay *overlay, const char *dir);
/* For an overlay that is new. DIR stays as it is. False, with errno set, on failure. */
bool overlay_restore(Overlay *overlay, const char *dir);
