/* Looks for a pair of antonyms among the words in which two names differ. */
#include "diagnose/antonyms.h"

#include "base/str.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_WORDS = 8, MAX_WORD_LENGTH = 31 };

typedef struct {
    char at[MAX_WORDS][MAX_WORD_LENGTH + 1];
    size_t len;
} Words;

static bool continues_word(const char *name, size_t index)
{
    return index && isalpha((unsigned char)name[index - 1]) &&
           isalpha((unsigned char)name[index]) &&
           !(islower((unsigned char)name[index - 1]) && isupper((unsigned char)name[index]));
}

/* Stores in lower case the words of NAME that overlap the range from START to END. */
static void split_words(const char *name, size_t start, size_t end, Words *words)
{
    while (continues_word(name, start))
        start--;
    for (words->len = 0; start <= end && name[start] && words->len < MAX_WORDS;) {
        if (!isalpha((unsigned char)name[start])) {
            start++;
            continue;
        }
        char *word = words->at[words->len++];
        size_t length = 0;
        do
            word[length++] = (char)tolower((unsigned char)name[start++]);
        while (continues_word(name, start) && length < MAX_WORD_LENGTH);
        word[length] = '\0';
    }
}

static bool are_antonyms(const char *word, const char *other)
{
    static const char *const negations[] = {"un", "de", "dis", "non", "in", "a"};
    /* Each string also matches the words that start with it. */
    static const char *const pairs[][2] = {
        {"construct", "destruct"}, {"create", "destroy"},   {"create", "delete"},
        {"create", "free"},        {"alloc", "free"},       {"malloc", "free"},
        {"new", "delete"},         {"init", "fini"},        {"init", "final"},
        {"init", "exit"},          {"open", "close"},       {"start", "stop"},
        {"begin", "end"},          {"get", "set"},          {"get", "put"},
        {"read", "write"},         {"load", "store"},       {"load", "save"},
        {"send", "recv"},          {"isend", "irecv"},      {"push", "pop"},
        {"add", "remove"},         {"add", "del"},          {"add", "sub"},
        {"insert", "remove"},      {"acquire", "release"},  {"retain", "release"},
        {"enable", "disable"},     {"attach", "detach"},    {"encode", "decode"},
        {"encrypt", "decrypt"},    {"enqueue", "dequeue"},  {"import", "export"},
        {"include", "exclude"},    {"inc", "dec"},          {"inflate", "deflate"},
        {"enter", "leave"},        {"enter", "exit"},       {"suspend", "resume"},
        {"pause", "resume"},       {"upload", "download"},  {"min", "max"},
        {"first", "last"},         {"next", "prev"},        {"upper", "lower"},
        {"left", "right"},         {"forward", "backward"}, {"fwd", "bwd"},
        {"input", "output"},       {"gather", "scatter"},   {"ctor", "dtor"}};
    array_each (negation, negations)
        if (strlen(word) > 2 && str_compare(str_after(other, *negation), word) == 0)
            return true;
    array_each (pair, pairs)
        if (str_starts(word, (*pair)[0]) && str_starts(other, (*pair)[1]))
            return true;
    return false;
}

static bool has_word(const Words *words, const char *word)
{
    for (size_t i = 0; i < words->len; i++)
        if (str_eq(words->at[i], word))
            return true;
    return false;
}

/* Returns whether the LENGTH characters swap a source and a destination, as h2d and d2h do. */
static bool are_two_directions(const char *a, const char *b, size_t length)
{
    static const char *const connectors[] = {"2", "to", "_to_"};
    array_each (connector, connectors) {
        const size_t size = strlen(*connector);
        for (size_t left = 1; left + size < length; left++) {
            const size_t right = length - left - size;
            if (strncasecmp(a + left, *connector, size) == 0 &&
                strncasecmp(b + right, *connector, size) == 0 &&
                strncasecmp(a, b + right + size, left) == 0 &&
                strncasecmp(a + left + size, b, right) == 0)
                return true;
        }
    }
    return false;
}

bool names_are_opposite(const char *a, const char *b)
{
    const size_t start = str_common_length(a, b);
    size_t a_end = strlen(a), b_end = strlen(b);
    /* A mangled constructor is C1, C2 or C3, and a destructor D0, D1 or D2. */
    if (str_starts(a, "_Z") && a[start] + b[start] == 'C' + 'D' && strchr("CD", a[start]) &&
        isdigit((unsigned char)a[start + 1]) && isdigit((unsigned char)b[start + 1]))
        return true;
    while (a_end > start && b_end > start && a[a_end - 1] == b[b_end - 1])
        a_end--, b_end--;
    if (a_end == b_end && are_two_directions(a + start, b + start, a_end - start))
        return true;
    Words first, second;
    split_words(a, start, a_end, &first);
    split_words(b, start, b_end, &second);
    for (size_t i = 0; i < first.len; i++)
        for (size_t k = 0; k < second.len && !has_word(&second, first.at[i]); k++)
            if (!has_word(&first, second.at[k]) && (are_antonyms(first.at[i], second.at[k]) ||
                                                    are_antonyms(second.at[k], first.at[i])))
                return true;
    return false;
}
