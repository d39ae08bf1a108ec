/*
 * Two mechanisms are used, each where the kernel permits it: a mount namespace in which everything
 * but the writable directories is read-only, and Landlock.
 */
#include "base/sandbox.h"

#include "base/path.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The ABI is declared here, since the running kernel may be newer than the build's headers. */
enum {
    CALL_MOUNT_SETATTR = 442,
    CALL_LANDLOCK_CREATE_RULESET = 444,
    CALL_LANDLOCK_ADD_RULE = 445,
    CALL_LANDLOCK_RESTRICT_SELF = 446,
};
enum { MOUNT_READ_ONLY = 1, MOUNT_AND_BELOW = 0x8000 };
enum { LANDLOCK_ASK_VERSION = 1, LANDLOCK_PATH_BENEATH = 1 };
enum {
    ACCESS_WRITE_FILE = 1 << 1,
    ACCESS_MAKE_AND_REMOVE = 0x1ff0,
    ACCESS_REFER = 1 << 13,    /* from version 2 on */
    ACCESS_TRUNCATE = 1 << 14, /* from version 3 on */
};

typedef struct {
    uint64_t set, clear, propagation, user_namespace;
} MountAttributes;

typedef struct __attribute__((packed)) {
    uint64_t access;
    int32_t fd;
} LandlockRule;

struct Sandbox {
    Arena *arena;
    Cleanup *cleanup;
    pthread_mutex_t lock;
    bool is_detected, has_mounts, has_landlock, is_view;
    Strings writable; /* directories */
    const char *user_map, *group_map;
};

Sandbox *sandbox_create(Arena *arena, Cleanup *cleanup)
{
    Sandbox *sandbox = arena_new(arena, Sandbox);
    *sandbox = (Sandbox){.arena = arena, .cleanup = cleanup, .lock = PTHREAD_MUTEX_INITIALIZER};
    return sandbox;
}

Sandbox *sandbox_of_private_view(Arena *arena)
{
    Sandbox *sandbox = sandbox_create(arena, NULL);
    sandbox->is_detected = sandbox->is_view = true;
    return sandbox;
}

static bool write_setting(const char *path, const char *value)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, value, strlen(value)) > 0 && close(fd) == 0;
}

/* Tries without a user namespace first, in which root could not read other users' files. */
static bool enter_mount_namespace(const Sandbox *sandbox)
{
    return unshare(CLONE_NEWNS) == 0 || (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                                         write_setting("/proc/self/setgroups", "deny") &&
                                         write_setting("/proc/self/uid_map", sandbox->user_map) &&
                                         write_setting("/proc/self/gid_map", sandbox->group_map));
}

static bool change_mounts(const char *dir, unsigned flags, MountAttributes attributes)
{
    return syscall(CALL_MOUNT_SETATTR, AT_FDCWD, dir, flags, &attributes, sizeof attributes) == 0;
}

static bool mount_read_only(const Sandbox *sandbox)
{
    /* With MS_PRIVATE, a cluster's automounted directories would never appear. */
    if (!enter_mount_namespace(sandbox) ||
        !change_mounts("/", MOUNT_AND_BELOW,
                       (MountAttributes){.set = MOUNT_READ_ONLY, .propagation = MS_SLAVE}))
        return false;
    vec_each (dir, &sandbox->writable)
        if (mount(*dir, *dir, NULL, MS_BIND, NULL) != 0 ||
            !change_mounts(*dir, 0, (MountAttributes){.clear = MOUNT_READ_ONLY}))
            return false;
    return true;
}

static bool landlock_allow(int ruleset, const char *path, uint64_t access)
{
    const LandlockRule rule = {access, open(path, O_PATH | O_CLOEXEC)};
    return syscall(CALL_LANDLOCK_ADD_RULE, ruleset, LANDLOCK_PATH_BENEATH, &rule, 0) == 0;
}

static bool landlock_restrict(const Sandbox *sandbox)
{
    const long version = syscall(CALL_LANDLOCK_CREATE_RULESET, NULL, 0, LANDLOCK_ASK_VERSION);
    const uint64_t access = ACCESS_WRITE_FILE | ACCESS_MAKE_AND_REMOVE |
                            (version >= 2 ? ACCESS_REFER : 0) |
                            (version >= 3 ? ACCESS_TRUNCATE : 0);
    const int ruleset = (int)syscall(CALL_LANDLOCK_CREATE_RULESET, &access, sizeof access, 0);
    if (ruleset < 0 || !landlock_allow(ruleset, "/dev/null", ACCESS_WRITE_FILE))
        return false;
    vec_each (dir, &sandbox->writable)
        if (!landlock_allow(ruleset, *dir, access))
            return false;
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(CALL_LANDLOCK_RESTRICT_SELF, ruleset, 0) == 0;
}

/* Landlock is applied as well as the mounts, since it also covers what is mounted later. */
bool sandbox_enter(const Sandbox *sandbox)
{
    return (!sandbox->has_mounts || mount_read_only(sandbox)) &&
           (!sandbox->has_landlock || landlock_restrict(sandbox));
}

static void try_mounts(const void *sandbox)
{
    _exit(!mount_read_only(sandbox));
}

static void try_landlock(const void *sandbox)
{
    _exit(!landlock_restrict(sandbox));
}

/* Runs the whole ATTEMPT, because some systems allow a namespace but refuse mounts in it. */
static bool works_in_child(const Sandbox *sandbox, void (*attempt)(const void *))
{
    const pid_t child = cleanup_spawn(sandbox->cleanup, false, attempt, sandbox);
    return child > 0 && cleanup_reap(sandbox->cleanup, child) == 0;
}

/* Returns the directory of distcc's lock files if it is writable, or else NULL. */
static const char *distcc_dir(Arena *arena)
{
    const char *named = getenv("DISTCC_DIR"), *home = getenv("HOME");
    const char *dir = named ? named : home ? path_join(arena, home, ".distcc") : NULL;
    return dir && access(dir, W_OK) == 0 ? path_real(arena, dir) : NULL;
}

static void detect_mechanisms(Sandbox *sandbox)
{
    Arena *arena = sandbox->arena;
    Error ignored; /* process_run() reports a missing scratch directory */
    const char *const dirs[] = {cleanup_scratch(sandbox->cleanup, &ignored), distcc_dir(arena)};
    array_each (dir, dirs)
        if (*dir)
            vec_push(arena, &sandbox->writable, *dir);
    sandbox->user_map = str_format(arena, "%u %u 1", geteuid(), geteuid());
    sandbox->group_map = str_format(arena, "%u %u 1", getegid(), getegid());
    sandbox->has_mounts = works_in_child(sandbox, try_mounts);
    sandbox->has_landlock = works_in_child(sandbox, try_landlock);
    sandbox->is_detected = true;
}

bool sandbox_is_available(Sandbox *sandbox)
{
    pthread_mutex_lock(&sandbox->lock);
    if (!sandbox->is_detected)
        detect_mechanisms(sandbox);
    pthread_mutex_unlock(&sandbox->lock);
    return sandbox->is_view || sandbox->has_mounts || sandbox->has_landlock;
}
