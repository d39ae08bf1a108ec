/*
 * An id is a hash of a finding's cause, file, and symbols or subjects. Line numbers and the rest of
 * the message are left out, because they change while the problem stays the same.
 */
#include "report/identity.h"

#include "base/map.h"
#include "base/path.h"

#include <inttypes.h>
#include <xxhash.h>

static const char *without_minor_version(Arena *arena, const char *file)
{
    static const char suffix[] = ".so.";
    const char *version = strstr(path_base(file), suffix);
    const char *minor = version ? strchr(version + strlen(suffix), '.') : NULL;
    return minor ? str_slice(arena, file, (size_t)(minor - file)) : file;
}

Map identity_roots(Arena *arena, const Strings *roots)
{
    Map set = {0};
    vec_each (root, roots)
        map_add(arena, &set, *root);
    return set;
}

/* Returns PATH relative to the innermost root that contains it, or NULL if none does. */
static const char *within_root(const Map *roots, const char *path)
{
    if (map_has(roots, path))
        return path_base(path);
    for (size_t length = strlen(path); length-- > 0;)
        if (path[length] == '/' && map_find(roots, path, length ? length : 1))
            return path + length + 1;
    return NULL;
}

const char *identity_file(Arena *arena, const Map *roots, const char *file)
{
    if (!file)
        return "";
    const char *normal = path_normalize(arena, file), *within = within_root(roots, normal);
    if (!within)
        within = *normal == '/' || str_starts(normal, "../") ? path_base(normal) : normal;
    return without_minor_version(arena, within);
}

static Strings names_in(Arena *arena, const char *text, const char *own_name)
{
    Strings names = {0};
    const Strings words = str_split(arena, text ? text : "", " ,;:()\"'");
    vec_each (word, &words) {
        const char *name = without_minor_version(arena, path_base(*word));
        if (!str_eq(name, own_name) &&
            name_matches(name, "*.so *.so.* lib*.a -l?* sm_[0-9]* compute_[0-9]* [A-Z]*_[0-9]*.*"))
            vec_push(arena, &names, name);
    }
    return names;
}

Strings identity_subjects(Arena *arena, const Finding *finding)
{
    const char *own_name =
        finding->file ? without_minor_version(arena, path_base(finding->file)) : "";
    const Strings in_message = names_in(arena, finding->message, own_name);
    if (in_message.len)
        return in_message;
    /* Only the first name in `why` counts. Later ones describe what this machine has instead. */
    const Strings in_why = names_in(arena, finding->why, own_name);
    return strings_of(arena, in_why.len ? in_why.at[0] : "");
}

static const char *identity_text(Arena *arena, const Map *roots, const Finding *finding)
{
    Strings names = {0};
    vec_each (reference, &finding->references)
        vec_push(arena, &names, reference->name);
    if (!names.len)
        names = identity_subjects(arena, finding);
    strings_sort_unique(&names);
    return str_format(arena, "%s\n%s\n%s", cause_name(finding->cause),
                      identity_file(arena, roots, finding->file),
                      strings_join(arena, &names, "\n"));
}

void identity_assign(Report *report)
{
    const Map roots = identity_roots(report->arena, &report->roots);
    Map earlier = {0};
    vec_each (finding, &report->findings) {
        const char *text = identity_text(report->arena, &roots, *finding);
        size_t *repeats = map_obtain(report->arena, &earlier, text, size_t);
        const uint64_t hash = XXH3_64bits_withSeed(text, strlen(text), (*repeats)++);
        (*finding)->id = str_format(report->arena, "%016" PRIx64, hash);
    }
}
