/* The table of features, and the matching of their names in options and messages. */
#include "diagnose/configure/features.h"

#include "base/path.h"
#include "diagnose/configure_args.h"
#include "project/options.h"

#include <ctype.h>

/* Words that the name of a switch may have besides the name of its feature. */
#define FILLER_WORDS "have has with use using enable enabled build want support backend"
/* The first word of a switch is taken for the project's prefix, unless it is one of these. */
#define QUALIFIERS                                                                                 \
    "no not disable without internal external embedded builtin bundled system static shared fake " \
    "test tests example examples"

static const Feature features[] = {
    {"CUDA", "cuda cudart cudatoolkit nvcc", "cuda.h cuda_runtime.h cuda_runtime_api.h",
     "cudart cuda"},
    {"NVML", "nvml", "nvml.h", "nvidia-ml"},
    {"NCCL", "nccl", "nccl.h", "nccl"},
    {"GDRCopy", "gdrcopy", "gdrapi.h", "gdrapi"},
    {"UCX", "ucx", "ucp/api/ucp.h uct/api/uct.h", "ucp uct ucs"},
    {"UCC", "ucc", "ucc/api/ucc.h", "ucc"},
    {"libfabric", "libfabric ofi", "rdma/fabric.h", "fabric"},
    {"PMIx", "pmix", "pmix.h", "pmix"},
    {"hwloc", "hwloc", "hwloc.h", "hwloc"},
    {"verbs", "verbs ibverbs", "infiniband/verbs.h", "ibverbs"},
};

FeatureList known_features(void)
{
    return (FeatureList){features, COUNT_OF(features)};
}

bool feature_is_cuda(const Feature *feature)
{
    return feature == features;
}

Strings text_words(Arena *arena, const char *text)
{
    char *lower = str_copy(arena, text);
    for (char *at = lower; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : ' ';
    return str_split(arena, lower, " ");
}

Strings switch_words(Arena *arena, const char *name)
{
    const Strings words = text_words(arena, name);
    Strings kept = {0};
    vec_each (word, &words)
        if (!str_among(*word, FILLER_WORDS))
            vec_push(arena, &kept, *word);
    return kept;
}

const Feature *feature_named(const char *word)
{
    array_each (feature, features)
        if (str_among(word, feature->names))
            return feature;
    return NULL;
}

const Feature *feature_of_header(const char *header)
{
    array_each (feature, features)
        if (str_among(header, feature->headers) ||
            (*header == '/' && str_among(path_base(header), feature->headers)))
            return feature;
    return NULL;
}

const Feature *feature_of_library(const char *name)
{
    array_each (feature, features)
        if (str_among(name, feature->libraries))
            return feature;
    return NULL;
}

static const Feature *feature_of_piece(Arena *arena, const char *piece)
{
    const char *library = str_starts(piece, "-l") ? piece + 2 : str_after(piece, "lib");
    const Feature *feature = feature_of_header(piece);
    if (!feature && library)
        feature = feature_of_library(str_slice(arena, library, strcspn(library, ".")));
    /* The words of a path do not count, because a directory may have any name. */
    const Strings words = feature || strchr(piece, '/') ? (Strings){0} : text_words(arena, piece);
    vec_each (word, &words)
        feature = feature ? feature : feature_named(*word);
    return feature;
}

static const Feature *first_feature_in(Arena *arena, const char *text)
{
    const Strings pieces = str_split(arena, text, " \t\n\"'`<>(),=");
    vec_each (piece, &pieces) {
        const Feature *feature = feature_of_piece(arena, *piece);
        if (feature)
            return feature;
    }
    return NULL;
}

const Feature *feature_mentioned(Arena *arena, const char *text)
{
    /* In "PMIx requires hwloc", the sentence is about hwloc. */
    const char *required = strcasestr(text, " requires ");
    const Feature *object = required ? first_feature_in(arena, required) : NULL;
    const bool may_be_missed =
        !required || strcasestr(text, " not ") || strcasestr(text, "missing");
    return object || !may_be_missed ? object : first_feature_in(arena, text);
}

const Feature *feature_of_switch(Arena *arena, const char *name)
{
    Strings words = switch_words(arena, name);
    const bool has_filler = words.len < text_words(arena, name).len;
    const Feature *feature = feature_named(strings_join(arena, &words, ""));
    if (feature || !has_filler || words.len < 2 || str_among(words.at[0], QUALIFIERS) ||
        feature_named(words.at[0]))
        return feature;
    words = (Strings){words.at + 1, words.len - 1, 0};
    return feature_named(strings_join(arena, &words, ""));
}

static bool is_switch_for(Arena *arena, const Feature *feature, const char *option)
{
    if (!str_starts(option, "-D"))
        return name_matches(option, "--with-* --enable-*") &&
               feature_named(str_replace(arena, strchr(option + 2, '-') + 1, "-", "")) == feature;
    const Strings words = text_words(arena, option + 2);
    return feature_of_switch(arena, option + 2) == feature ||
           (words.len == 2 && feature_named(words.at[1]) == feature &&
            !str_among(words.at[0], QUALIFIERS));
}

const char *feature_request(Arena *arena, const Feature *feature, const Strings *arguments)
{
    const char *request = NULL;
    vec_each (argument, arguments) {
        const char *option = configure_option_name(arena, *argument);
        const char *value = is_switch_for(arena, feature, option)
                                ? configure_option(arena, arguments, option)
                                : NULL;
        if (value && setting_is_off(value))
            return NULL;
        if (value &&
            (setting_is_on(value) || strchr(value, '/') || str_among(value, "external dl")))
            request = *argument;
    }
    return request;
}
