/* Accesses the registers, the memory and the /proc files of a traced thread. */
#include "tracer/tracee.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

/* Indexes into the kernel's struct user_regs_struct. */
#ifdef __x86_64__
enum { REGISTER_COUNT = 27, NUMBER_REGISTER = 15, RESULT_REGISTER = 10, STACK_REGISTER = 19 };
static const int argument_registers[CALL_ARGUMENTS] = {14, 13, 12, 7, 9, 8};
#else
enum { REGISTER_COUNT = 34, NUMBER_REGISTER = 8, RESULT_REGISTER = 0, STACK_REGISTER = 31 };
static const int argument_registers[CALL_ARGUMENTS] = {0, 1, 2, 3, 4, 5};
#endif

/* A function may keep data in the red zone, just below the stack pointer. */
enum { RED_ZONE = 128, STACK_ALIGNMENT = 16, SMALLEST_PAGE = 4096, NO_CALL = -1 };

/* NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes them */
static bool transfer_registers(enum __ptrace_request request, pid_t pid, uint64_t *registers)
{
    struct iovec all = {registers, REGISTER_COUNT * sizeof *registers};
    return TRACEE_HAS_REGISTERS && ptrace(request, pid, NT_PRSTATUS, &all) == 0;
}

static void set_registers(pid_t pid, uint64_t *registers, long number)
{
#ifdef __aarch64__
    int value = (int)number;
    ptrace(PTRACE_SETREGSET, pid, NT_ARM_SYSTEM_CALL, &(struct iovec){&value, sizeof value});
#else
    registers[NUMBER_REGISTER] = (uint64_t)number;
#endif
    transfer_registers(PTRACE_SETREGSET, pid, registers);
}

bool tracee_get_call(pid_t pid, SystemCall *call)
{
    if (!transfer_registers(PTRACE_GETREGSET, pid, call->registers))
        return false;
    call->number = (long)call->registers[NUMBER_REGISTER];
    for (size_t i = 0; i < CALL_ARGUMENTS; i++)
        call->arguments[i] = call->registers[argument_registers[i]];
    call->free_stack = call->registers[STACK_REGISTER] - RED_ZONE;
    return true;
}

void tracee_set_call(pid_t pid, const SystemCall *call)
{
    SystemCall changed = *call;
    for (size_t i = 0; i < CALL_ARGUMENTS; i++)
        changed.registers[argument_registers[i]] = call->arguments[i];
    set_registers(pid, changed.registers, call->number);
}

void tracee_skip_call(pid_t pid, const SystemCall *call, long result)
{
    SystemCall skipped = *call;
    skipped.registers[RESULT_REGISTER] = (uint64_t)result;
    set_registers(pid, skipped.registers, NO_CALL);
}

void tracee_finish_call(pid_t pid, const SystemCall *call, const long *result)
{
    uint64_t registers[MAX_REGISTERS];
    if (!transfer_registers(PTRACE_GETREGSET, pid, registers))
        return;
    const long own_result = (long)registers[RESULT_REGISTER];
    array_each (place, argument_registers)
        registers[*place] = call->registers[*place];
    registers[NUMBER_REGISTER] = call->registers[NUMBER_REGISTER];
    registers[RESULT_REGISTER] = (uint64_t)(result && own_result >= 0 ? *result : own_result);
    transfer_registers(PTRACE_SETREGSET, pid, registers);
}

void tracee_restart_if_interrupted(pid_t pid, SystemCall *call)
{
    const long result = (long)call->registers[RESULT_REGISTER];
    if (result != -ERESTARTSYS && result != -ERESTARTNOINTR)
        return;
    call->registers[RESULT_REGISTER] = (uint64_t)-ERESTARTNOINTR;
    tracee_set_call(pid, call);
}

void tracee_clear_saved_bits(SystemCall *call, unsigned argument, uint64_t bits)
{
    call->registers[argument_registers[argument]] &= ~bits;
}

static struct iovec extent(uint64_t address, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)address, size}; /* NOLINT(performance-no-int-to-ptr) */
}

bool tracee_read(pid_t pid, uint64_t address, void *bytes, size_t size)
{
    const struct iovec ours = {bytes, size}, theirs = extent(address, size);
    return process_vm_readv(pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

static int open_in_proc(pid_t pid, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return open(path, flags | O_CLOEXEC);
}

bool tracee_write(pid_t pid, uint64_t address, const void *bytes, size_t size)
{
    const struct iovec ours = extent((uintptr_t)bytes, size), theirs = extent(address, size);
    if (process_vm_writev(pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size)
        return true;
    /* Writing to /proc/PID/mem is slower, but unlike process_vm_writev() it grows the stack. */
    const int memory = open_in_proc(pid, "mem", O_WRONLY);
    if (memory < 0)
        return false;
    const bool is_written = pwrite(memory, bytes, size, (off_t)address) == (ssize_t)size;
    close(memory);
    return is_written;
}

/* The page after the path may not be mapped, so no read goes past the end of a page. */
int tracee_read_path(pid_t pid, uint64_t address, char path[PATH_MAX])
{
    enum { USUAL_LENGTH = 256 };
    for (size_t length = 0; length < PATH_MAX;) {
        const size_t in_page = SMALLEST_PAGE - (address + length) % SMALLEST_PAGE;
        const size_t size = MIN(in_page, length ? PATH_MAX - length : USUAL_LENGTH);
        errno = EFAULT;
        if (!tracee_read(pid, address + length, path + length, size))
            return errno;
        if (memchr(path + length, '\0', size))
            return 0;
        length += size;
    }
    return ENAMETOOLONG;
}

uint64_t tracee_push(pid_t pid, SystemCall *call, const void *bytes, size_t size)
{
    call->free_stack = (call->free_stack - size) / STACK_ALIGNMENT * STACK_ALIGNMENT;
    return tracee_write(pid, call->free_stack, bytes, size) ? call->free_stack : 0;
}

Buffer proc_read(Arena *arena, pid_t pid, const char *name)
{
    Buffer bytes = {0};
    char block[1 << 14];
    const int file = open_in_proc(pid, name, O_RDONLY);
    if (file < 0)
        return bytes;
    for (ssize_t got; (got = read(file, block, sizeof block)) > 0;)
        buffer_add(arena, &bytes, block, (size_t)got);
    close(file);
    return bytes;
}

Strings proc_strings(Arena *arena, pid_t pid, const char *name)
{
    Buffer bytes = proc_read(arena, pid, name);
    return strings_unpack(arena, buffer_text(arena, &bytes), bytes.len);
}

bool proc_read_link(pid_t pid, const char *name, char target[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    const ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[MAX(length, 0)] = '\0';
    return length > 0;
}

const char *proc_link(Arena *arena, pid_t pid, const char *name)
{
    char target[PATH_MAX];
    proc_read_link(pid, name, target);
    return str_copy(arena, target);
}
