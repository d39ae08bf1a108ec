/*
 * old_kernel KIND COMMAND...: runs COMMAND as if the kernel refused some of its calls.
 *
 *   mounts     no namespaces, as in a container
 *   landlock   no Landlock
 *   both       neither
 *   cluster    no namespaces, no call that is newer than Linux 4.18, and no flags for seccomp
 *   ptrace     no ptrace
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Makes each call whose number passes the BPF test RELATION against CALL fail with ERROR. */
static bool refuse(unsigned short relation, unsigned call, unsigned error)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | relation | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static bool restrict_to(const char *kind)
{
    if (strcmp(kind, "ptrace") == 0)
        return refuse(BPF_JEQ, SYS_ptrace, EPERM);
    if (strcmp(kind, "cluster") == 0 &&
        !(refuse(BPF_JGE, SYS_pidfd_send_signal, ENOSYS) && refuse(BPF_JEQ, SYS_seccomp, EINVAL)))
        return false;
    if (strcmp(kind, "mounts") != 0 && !refuse(BPF_JEQ, SYS_landlock_create_ruleset, ENOSYS))
        return false;
    return strcmp(kind, "landlock") == 0 ||
           (refuse(BPF_JEQ, SYS_unshare, EPERM) && refuse(BPF_JEQ, SYS_mount, EPERM));
}

int main(int argc, char **argv)
{
    if (argc > 2 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && restrict_to(argv[1]))
        execvp(argv[2], argv + 2);
    perror("old_kernel");
    return 125;
}
