/* Assembles and installs the BPF programs of seccomp filters. */
#include "tracer/view/filter.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void emit(Filter *filter, unsigned short operation, size_t value, unsigned char if_true,
                 unsigned char if_false)
{
    filter->code[filter->length++] =
        (struct sock_filter){operation, if_true, if_false, (unsigned)value};
}

static void emit_load(Filter *filter, size_t offset)
{
    emit(filter, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void emit_return(Filter *filter, unsigned action)
{
    emit(filter, BPF_RET | BPF_K, action, 0, 0);
}

void filter_start(Filter *filter)
{
#ifdef __x86_64__
    const unsigned architecture = AUDIT_ARCH_X86_64;
#else
    const unsigned architecture = AUDIT_ARCH_AARCH64;
#endif
    filter->length = 0;
    emit_load(filter, offsetof(struct seccomp_data, arch));
    emit(filter, BPF_JMP | BPF_K | BPF_JEQ, architecture, 1, 0);
    emit_return(filter, SECCOMP_RET_KILL_PROCESS);
    emit_load(filter, offsetof(struct seccomp_data, nr));
}

void filter_add_rule(Filter *filter, unsigned short test, int number, unsigned action)
{
    emit(filter, BPF_JMP | BPF_K | test, (size_t)number, 0, 1);
    emit_return(filter, action);
}

void filter_add_condition(Filter *filter, const CallCondition *condition, unsigned action)
{
    enum { BODY_LENGTH = 5 };
    const bool is_caught = condition->is_caught_on_match;
    emit(filter, BPF_JMP | BPF_K | BPF_JEQ, (size_t)condition->number, 0, BODY_LENGTH);
    emit_load(filter, offsetof(struct seccomp_data, args) + condition->argument * sizeof(uint64_t));
    emit(filter, BPF_JMP | BPF_K | condition->test, condition->values[0], 1, 0);
    emit(filter, BPF_JMP | BPF_K | condition->test, condition->values[1], 0, 1);
    emit_return(filter, is_caught ? action : SECCOMP_RET_ALLOW);
    emit_return(filter, is_caught ? SECCOMP_RET_ALLOW : action);
}

/* Some sandboxes allow prctl() but not seccomp(), so seccomp() is used only if there are flags. */
int filter_install(Filter *filter, unsigned flags)
{
    emit_return(filter, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {filter->length, filter->code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    return flags ? (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program)
                 : prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}
