/* Where the files of the failed link are still on this machine, their symbols settle the matter. */
#pragma once

#include "checks/check.h"
#include "checks/explain/scene.h"

/*
 * Diagnoses the unresolved symbols whose object is here. Relative names are looked up in the
 * current folder, then in LOG_DIR.
 */
Diagnoses diagnose_locally(const Check *check, const Scene *scene, const char *log_dir);
