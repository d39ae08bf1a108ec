/* Scans Fortran source word by word for the name of a procedure. */
#include "source/fortran.h"

#include "base/path.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    const char *text;
    size_t length;
} FortranWord;

/* Strips the module prefix and the trailing underscores that compilers add to a name. */
static FortranWord procedure_of(const char *symbol)
{
    const char *infix = strstr(symbol, "_MOD_");
    FortranWord word = {infix ? infix + strlen("_MOD_") : symbol, 0};
    for (word.length = strlen(word.text); word.length && word.text[word.length - 1] == '_';)
        word.length--;
    return word;
}

/* Returns the next word at *AT, or an empty word at the end of the line or at a comment. */
static FortranWord next_word(const char **at)
{
    while (**at && !strchr("!\n", **at) && !isalpha((unsigned char)**at))
        ++*at;
    const char *start = *at;
    while (isalnum((unsigned char)**at) || **at == '_')
        ++*at;
    return (FortranWord){start, (size_t)(*at - start)};
}

static bool word_is(FortranWord word, const char *text)
{
    return word.length == strlen(text) && strncasecmp(word.text, text, word.length) == 0;
}

unsigned fortran_find(const char *text, const char *symbol, bool is_definition)
{
    const FortranWord name = procedure_of(symbol);
    bool in_interface = false; /* an interface block only declares procedures */
    for (unsigned line = 1; *text; line++) {
        FortranWord first = next_word(&text), previous = {"", 0};
        for (FortranWord word = first; word.length; previous = word, word = next_word(&text)) {
            if (word_is(word, "interface") || word_is(word, "endinterface"))
                in_interface = word_is(first, "interface") || word_is(first, "abstract");
            const bool opens = !in_interface && !word_is(first, "end") &&
                               (word_is(previous, "subroutine") || word_is(previous, "function"));
            if (word.length == name.length && !strncasecmp(word.text, name.text, name.length) &&
                (opens || !is_definition))
                return line;
        }
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return 0;
}
