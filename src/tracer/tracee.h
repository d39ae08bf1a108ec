/* Reads and changes the system call, the memory and the /proc files of a thread under ptrace. */
#pragma once

#include "base/str.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

/* Whether this architecture's registers are known. If not, no system call can be changed. */
#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__)
#define TRACEE_HAS_REGISTERS 1
#else
#define TRACEE_HAS_REGISTERS 0
#endif

enum { CALL_ARGUMENTS = 6, MAX_REGISTERS = 40 };
/* Kernel-internal results of an interrupted call. With the second, the call always restarts. */
enum { ERESTARTSYS = 512, ERESTARTNOINTR = 513 };

typedef struct {
    long number;
    uint64_t arguments[CALL_ARGUMENTS];
    uint64_t free_stack;               /* the stack below this address is not in use */
    uint64_t registers[MAX_REGISTERS]; /* as they were when the call was made */
} SystemCall;

/* These three functions are for a tracee that is stopped at the entry of a system call. */
bool tracee_get_call(pid_t pid, SystemCall *call);
/* Makes the tracee execute CALL, with the number and the arguments that CALL now has. */
void tracee_set_call(pid_t pid, const SystemCall *call);
/* Makes the tracee skip the call and get RESULT, which is a negative errno for a failure. */
void tracee_skip_call(pid_t pid, const SystemCall *call, long result);

/*
 * Restores the argument registers when a changed CALL returns, because programs rely on a system
 * call to preserve them. If RESULT is not NULL and the call succeeded, *RESULT replaces its result.
 */
void tracee_finish_call(pid_t pid, const SystemCall *call, const long *result);

/* Clears BITS in the value that tracee_finish_call() will restore for ARGUMENT. */
void tracee_clear_saved_bits(SystemCall *call, unsigned argument, uint64_t bits);

/* If CALL was interrupted, makes the stopped tracee restart it with CALL's current arguments. */
void tracee_restart_if_interrupted(pid_t pid, SystemCall *call);

bool tracee_read(pid_t pid, uint64_t address, void *bytes, size_t size);
bool tracee_write(pid_t pid, uint64_t address, const void *bytes, size_t size);
/* Reads the path at ADDRESS. Returns 0 or an errno. */
int tracee_read_path(pid_t pid, uint64_t address, char path[PATH_MAX]);
/* Copies BYTES to the unused part of the stack. Returns their address, or 0 on failure. */
uint64_t tracee_push(pid_t pid, SystemCall *call, const void *bytes, size_t size);

/* Returns the contents of a file such as /proc/PID/status, which are empty if it is unreadable. */
Buffer proc_read(Arena *arena, pid_t pid, const char *name);
/* Returns the NUL-separated strings of a file such as /proc/PID/environ. */
Strings proc_strings(Arena *arena, pid_t pid, const char *name);
/* Returns the target of a symlink such as /proc/PID/cwd, or "". */
const char *proc_link(Arena *arena, pid_t pid, const char *name);
/* Like proc_link(), but fills in TARGET. Returns false if the symlink cannot be read. */
bool proc_read_link(pid_t pid, const char *name, char target[PATH_MAX]);
