/* Saves the files that were written in a view, so that later views can start from them. */
#pragma once

#include "tracer/view/overlay.h"

/* Moves the upper directory into DIR. On failure, overlay_restore() fails for DIR. */
void overlay_save(const Overlay *overlay, const char *dir);
/* Copies the files saved in DIR into a new overlay. Returns false, with errno set, on failure. */
bool overlay_restore(Overlay *overlay, const char *dir);
