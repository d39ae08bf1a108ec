/* Adjusts the variables that would break a build in the view, or let it write real files. */
#include "runner/view_environment.h"

#include "base/environment.h"
#include "base/path.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static unsigned unused_port(void)
{
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return 0;
    if (bind(probe, (struct sockaddr *)&address, size) == 0)
        getsockname(probe, (struct sockaddr *)&address, &size);
    close(probe);
    return ntohs(address.sin_port);
}

/* Removes the jobserver of any make that started cuda-probe, which is not meant for this build. */
static const char *make_flags(Arena *arena, const char *flags)
{
    Buffer kept = {0};
    for (const char *word = flags; *word;) {
        const size_t blanks = strspn(word, " "), length = blanks + strcspn(word + blanks, " ");
        if (!str_starts(word + blanks, "--jobserver-"))
            buffer_add(arena, &kept, word, length);
        word += length;
    }
    return str_format(arena, "MAKEFLAGS=%s", buffer_text(arena, &kept));
}

Strings view_environment(Arena *arena, const char *dir)
{
    Strings environment = environment_current(arena);
    const char *flags = environment_get(&environment, "MAKEFLAGS");
    const char *leaks = environment_get(&environment, "LSAN_OPTIONS");
    const char *own_dir = environment_get(&environment, "PWD");
    const bool is_there = own_dir && str_compare(path_real(arena, own_dir), dir) == 0;
    const Strings settings = strings_of(
        arena, flags ? make_flags(arena, flags) : "MAKEFLAGS", "MAKELEVEL",
        str_format(arena, "PWD=%s", is_there ? own_dir : dir),
        /* Get messages in English, but keep the rest of the user's locale. */
        "LANGUAGE=C",
        /* LeakSanitizer needs ptrace for itself. */
        str_format(arena, "LSAN_OPTIONS=%s%sdetect_leaks=0", leaks ? leaks : "", leaks ? ":" : ""),
        /* Anything that ccache stored would be discarded with the view. */
        "CCACHE_DISABLE=1",
        /* The user's sccache server would write real files, so start another inside the view. */
        "SCCACHE_SERVER_UDS", str_format(arena, "SCCACHE_SERVER_PORT=%u", unused_port()));
    vec_each (setting, &settings)
        environment_set(arena, &environment, *setting);
    return environment;
}
