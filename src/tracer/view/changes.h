/*
 * Changes the files of the view. A change is allowed only if the user could make it to the real
 * file, and it is made in the upper directory. All the functions return 0 or an errno.
 */
#pragma once

#include "tracer/view/overlay.h"

/* These prepare a node's upper path, so that the traced process can make the change there. */
int prepare_to_create(Node *node);
int prepare_to_write(Overlay *overlay, Node *file, bool truncates);
/* Prepares for a change of mode, owner, times or extended attributes. */
int prepare_to_change_status(Overlay *overlay, Node *node);
/* Prepares for a change to the entries of DIR, or for an O_TMPFILE file in it. */
int prepare_to_create_in(Node *dir);

/* These make the change in the tracer process. */
int change_remove(Overlay *overlay, Node *node, bool is_dir);
/* FLAGS are those of renameat2(). */
int change_rename(Overlay *overlay, Node *from, Node *to, unsigned flags);
int change_link(Overlay *overlay, Node *from, Node *to);
