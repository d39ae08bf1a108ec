/* Reads one package file: its metadata, its members, and the checksums that it carries. */
#pragma once

#include "package/unpack/job.h"

/* PACKAGE has its format and its paths, and gets the rest. False if it cannot be read. */
bool unpack_package(UnpackJob *job, Package *package, Error *error);
