#include "package/conda.h"

#include "base/shell.h"
#include "package/relations/conda.h"

#include <jansson.h>
#include <stdlib.h>

static json_t *parse(const char *text, Error *error)
{
    json_error_t syntax;
    json_t *document = json_loads(text, 0, &syntax);
    if (!document)
        error_set(error, "is damaged: line %d of its metadata: %s", syntax.line, syntax.text);
    return document;
}

/* Returns NULL if VALUE is not a string. */
static const char *copy_text(Arena *arena, const json_t *value)
{
    return json_is_string(value) ? str_copy(arena, json_string_value(value)) : NULL;
}

static void add_texts(Arena *arena, const json_t *array, Strings *texts)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            vec_push(arena, texts, copy_text(arena, json_array_get(array, i)));
}

static void add_relations(Arena *arena, const json_t *array, RelationKind kind,
                          Distribution *distribution)
{
    Strings specs = {0};
    add_texts(arena, array, &specs);
    vec_each (spec, &specs) {
        const char *minor = str_after(*spec, "python_abi 3.");
        if (minor)
            distribution->python = 300 + (unsigned)strtoul(minor, NULL, 10) % 100;
        vec_push(arena, &distribution->relations,
                 relation_of(arena, kind, conda_read_requirement(arena, *spec)));
    }
}

bool conda_read_index(Arena *arena, const char *text, Distribution *distribution, Strings *files,
                      Error *error)
{
    json_t *record = parse(text, error);
    if (!record)
        return false;
    const char *name = copy_text(arena, json_object_get(record, "name"));
    const char *subdir = copy_text(arena, json_object_get(record, "subdir"));
    distribution->format = PACKAGE_CONDA;
    distribution->name = name ? name : distribution->name;
    distribution->version = copy_text(arena, json_object_get(record, "version"));
    distribution->architecture = str_compare(subdir, "noarch") == 0 ? NULL : subdir;
    distribution->is_for_other_system = distribution->architecture && !str_starts(subdir, "linux-");
    distribution->build = copy_text(arena, json_object_get(record, "build"));
    add_relations(arena, json_object_get(record, "depends"), RELATION_REQUIRES, distribution);
    add_relations(arena, json_object_get(record, "constrains"), RELATION_CONSTRAINS, distribution);
    add_texts(arena, json_object_get(record, "files"), files);
    json_decref(record);
    return name || fail(error, "is damaged: its metadata has no name");
}

bool conda_read_paths(Arena *arena, const char *paths_json, CondaPaths *paths, Error *error)
{
    json_t *document = parse(paths_json, error);
    if (!document)
        return false;
    const json_t *rows = json_object_get(document, "paths");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const bool is_binary =
            str_compare(json_string_value(json_object_get(row, "file_mode")), "binary") == 0;
        const CondaPath path = {
            copy_text(arena, json_object_get(row, "_path")),
            is_binary ? copy_text(arena, json_object_get(row, "prefix_placeholder")) : NULL,
            copy_text(arena, json_object_get(row, "sha256"))};
        if (path.path)
            vec_push(arena, paths, path);
    }
    json_decref(document);
    return true;
}

void conda_read_has_prefix(Arena *arena, const char *text, Map *placeholders)
{
    enum { PLACEHOLDER, MODE, PATH, WORDS };
    const Strings lines = str_split(arena, text, "\n");
    vec_each (line, &lines) {
        const Strings words = shell_split(arena, *line);
        if (words.len == WORDS && str_eq(words.at[MODE], "binary"))
            map_put(arena, placeholders, words.at[PATH], str_copy(arena, words.at[PLACEHOLDER]));
    }
}

/* Rewrites the string from START to END in place, and returns its new end. */
static unsigned char *relocate_string(unsigned char *start, const unsigned char *end,
                                      const char *placeholder, const char *prefix)
{
    const size_t length = strlen(placeholder);
    const unsigned char *from = start;
    unsigned char *to = start;
    for (const unsigned char *next;; from = next + length) {
        next = memmem(from, (size_t)(end - from), placeholder, length);
        const size_t kept = (size_t)((next ? next : end) - from);
        to = (unsigned char *)memmove(to, from, kept) + kept;
        if (!next)
            return to;
        to = mempcpy(to, prefix, strlen(prefix));
    }
}

void conda_relocate(Bytes file, const char *placeholder, const char *prefix)
{
    if (!*placeholder || strlen(prefix) > strlen(placeholder))
        return;
    unsigned char *const last = file.data + file.size;
    for (unsigned char *start, *end = file.data;
         (start = memmem(end, (size_t)(last - end), placeholder, strlen(placeholder))) &&
         (end = memchr(start, '\0', (size_t)(last - start)));) {
        unsigned char *new_end = relocate_string(start, end, placeholder, prefix);
        memset(new_end, 0, (size_t)(end - new_end));
    }
}
