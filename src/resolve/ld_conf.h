/* /etc/ld.so.conf, which ldconfig and GNU ld read. The loader does not. */
#pragma once

#include "resolve/root.h"

/* The installed paths of the folders that it and its includes list, a DESTDIR's among them. */
Strings ld_conf_dirs(Root *root);
/* Only those that the file at our PATH lists. */
Strings ld_conf_dirs_of(Root *root, const char *path);
/* Only those that a DESTDIR adds. */
Strings ld_conf_staged_dirs(Root *root);
