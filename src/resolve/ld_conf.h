/* Parses /etc/ld.so.conf, which ldconfig and GNU ld read. The dynamic loader does not read it. */
#pragma once

#include "resolve/root.h"

/* Returns the installed paths that ld.so.conf and its includes list, a DESTDIR's files included. */
Strings ld_conf_dirs(Root *root);
/* Returns the directories that the configuration file at the local PATH lists. */
Strings ld_conf_dirs_of(Root *root, const char *path);
/* Returns the directories that the DESTDIR's /etc/ld.so.conf.d lists. */
Strings ld_conf_staged_dirs(Root *root);
