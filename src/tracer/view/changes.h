/*
 * Changes to the files of the view. Each is allowed only where the user could make it to the real
 * file, and is made in the upper folder. The functions return 0, or an errno.
 */
#pragma once

#include "tracer/view/overlay.h"

/* These prepare the upper path of a node, for the process itself to make the change there. */
int prepare_to_create(Node *node);
int prepare_to_write(Overlay *overlay, Node *file, bool truncates);
/* Its mode, owner, times or attributes. */
int prepare_to_change_status(Overlay *overlay, Node *node);
/* A file without a name, as O_TMPFILE makes. */
int prepare_to_create_in(Node *dir);

/* These make the change. */
int change_remove(Overlay *overlay, Node *node, bool is_dir);
/* FLAGS are those of renameat2(). */
int change_rename(Overlay *overlay, Node *from, Node *to, unsigned flags);
int change_link(Overlay *overlay, Node *from, Node *to);
