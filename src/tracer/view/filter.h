/* Seccomp filters, put together from one rule after another. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

enum { MOST_INSTRUCTIONS = 256 };

typedef struct {
    struct sock_filter code[MOST_INSTRUCTIONS];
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

/* A 32-bit program numbers its calls differently, so this starts by ending one with SIGSYS. */
void filter_start(Filter *filter);

/* ACTION, a SECCOMP_RET_*, for each call whose number stands in the relation TEST to NUMBER. */
void filter_add_rule(Filter *filter, unsigned short test, int number, unsigned action);
/* The call is allowed unless it is caught. */
void filter_add_condition(Filter *filter, const CallCondition *condition, unsigned action);

/*
 * For this thread and all that it starts. Calls that no rule names are allowed. Returns what
 * seccomp() does, which is -1, with errno set, on failure. Safe after vfork().
 */
int filter_install(Filter *filter, unsigned flags);
