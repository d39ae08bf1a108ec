/* Reads one package file: its metadata, its members and its checksums. */
#pragma once

#include "package/unpack/job.h"

/* Fills in PACKAGE, whose format and paths must be set. Returns false if it cannot be read. */
bool unpack_package(UnpackJob *job, Package *package, Error *error);
