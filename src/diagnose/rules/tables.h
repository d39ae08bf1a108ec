/* The list of all rule tables. Each file of rules defines one, and must be added here. */
#pragma once

#include "diagnose/rules/rule.h"

/* clang-format off */
#define EACH_RULE_TABLE(X) \
    X(api_rules) \
    X(cmake_rules) \
    X(code_generation_rules) \
    X(compile_error_rules) \
    X(device_rules) \
    X(duplicate_rules) \
    X(fallback_rules) \
    X(flag_rules) \
    X(fortran_rules) \
    X(hidden_rules) \
    X(installed_rules) \
    X(known_failure_rules) \
    X(known_library_rules) \
    X(loader_rules) \
    X(logged_commands_rules) \
    X(mangling_rules) \
    X(missing_library_rules) \
    X(name_heuristics_rules) \
    X(needed_library_rules) \
    X(provider_rules) \
    X(toolchain_rules) \
    X(unlinked_definition_rules) \
    X(version_mismatch_rules) \
    X(wrong_machine_rules)
/* clang-format on */

#define DECLARE_RULE_TABLE(name) extern const RuleTable name;
EACH_RULE_TABLE(DECLARE_RULE_TABLE)
