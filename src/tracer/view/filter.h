/* Builds a seccomp filter, one rule at a time. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

enum { MAX_INSTRUCTIONS = 256 };

typedef struct {
    struct sock_filter code[MAX_INSTRUCTIONS];
    unsigned short length;
} Filter;

/* A call that is caught only for some values of one argument. */
typedef struct {
    int number;
    unsigned argument;
    unsigned short test; /* BPF_JSET or BPF_JEQ */
    unsigned values[2];
    bool is_caught_on_match;
} CallCondition;

/* Starts a filter. It kills a 32-bit program with SIGSYS, since those number calls differently. */
void filter_start(Filter *filter);

/* Applies ACTION, a SECCOMP_RET_*, to each call whose number passes the BPF TEST against NUMBER. */
void filter_add_rule(Filter *filter, unsigned short test, int number, unsigned action);
/* Applies ACTION to the call if CONDITION catches it, and otherwise allows the call. */
void filter_add_condition(Filter *filter, const CallCondition *condition, unsigned action);

/*
 * Installs the filter for this thread and all that it starts. Calls that no rule matches are
 * allowed. Returns the result of seccomp(), which is -1 with errno set on failure. Safe after
 * vfork().
 */
int filter_install(Filter *filter, unsigned flags);
