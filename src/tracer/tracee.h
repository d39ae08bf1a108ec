/* A process or thread that is stopped under ptrace: its system call, its memory and its /proc. */
#pragma once

#include "base/str.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

/* Whether we know the registers of this processor. Without them, no system call can be changed. */
#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__)
#define TRACEE_HAS_REGISTERS 1
#else
#define TRACEE_HAS_REGISTERS 0
#endif

enum { CALL_ARGUMENTS = 6, MOST_REGISTERS = 40 };
/* Results that the kernel keeps to itself: with the second, a call is made again in any case. */
enum { ERESTARTSYS = 512, ERESTARTNOINTR = 513 };

typedef struct {
    long number;
    uint64_t arguments[CALL_ARGUMENTS];
    uint64_t free_stack;                /* the stack below this address is not in use */
    uint64_t registers[MOST_REGISTERS]; /* as they were when the call was made */
} SystemCall;

/* These three are for a tracee that is about to make the call. */
bool tracee_get_call(pid_t pid, SystemCall *call);
/* Has it make CALL, with the number and the arguments that CALL has now. */
void tracee_set_call(pid_t pid, const SystemCall *call);
/* Has it make no call, and get RESULT: a negative errno for a failure. */
void tracee_skip_call(pid_t pid, const SystemCall *call, long result);

/*
 * For a tracee that returns from a changed CALL. Programs rely on a system call to keep the
 * registers of its arguments, so these are put back. RESULT, unless it is NULL, replaces a result
 * that is not a failure.
 */
void tracee_finish_call(pid_t pid, const SystemCall *call, const long *result);

/* Takes BITS out of what tracee_finish_call() will put back for that ARGUMENT. */
void tracee_clear_saved_bits(SystemCall *call, unsigned argument, uint64_t bits);

/* For one that has stopped after CALL: if that was interrupted, it is made again as it now is. */
void tracee_restart_if_interrupted(pid_t pid, SystemCall *call);

bool tracee_read(pid_t pid, uint64_t address, void *bytes, size_t size);
bool tracee_write(pid_t pid, uint64_t address, const void *bytes, size_t size);
/* 0, or an errno. */
int tracee_read_path(pid_t pid, uint64_t address, char path[PATH_MAX]);
/* Puts BYTES on the unused part of the stack, and returns their address there; 0 on failure. */
uint64_t tracee_push(pid_t pid, SystemCall *call, const void *bytes, size_t size);

/* The bytes of a file such as /proc/PID/status; none if it cannot be read. */
Buffer proc_read(Arena *arena, pid_t pid, const char *name);
/* The strings of a file such as /proc/PID/environ. */
Strings proc_strings(Arena *arena, pid_t pid, const char *name);
/* What a symlink such as /proc/PID/cwd points at; or "". */
const char *proc_link(Arena *arena, pid_t pid, const char *name);
/* The same without an arena. False if it cannot be read. */
bool proc_read_link(pid_t pid, const char *name, char target[PATH_MAX]);
