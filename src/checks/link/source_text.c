#include "checks/link/source_text.h"

#include "project/files.h"

#include <ctype.h>

/* How far a definition's parameters may run, and how much before its name is looked at. */
enum { LONGEST_SIGNATURE = 4096, LONGEST_LEAD = 256 };

Sought sought_in(Arena *arena, const char *path, const Spelling *name)
{
    const char *word = name->identifier;
    if (name_matches(path, FORTRAN_FILES)) { /* without the symbol's module and underscores */
        const char *procedure = strstr(word, "_MOD_");
        word = procedure ? procedure + strlen("_MOD_") : word;
        size_t length = strlen(word);
        while (length && word[length - 1] == '_')
            length--;
        return (Sought){str_slice(arena, word, length), .is_fortran = true};
    }
    if (str_starts(name->raw, "_ZT") || strstr(name->qualified, "::operator"))
        return (Sought){word, .is_class = true};
    const Strings parts = str_split(arena, name->qualified, ":");
    return (Sought){word, .scope = parts.len > 1 ? parts.at[parts.len - 2] : NULL};
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *find_word(const char *text, const char *from, const char *word,
                             bool ignores_case)
{
    const size_t length = strlen(word);
    for (; length && (from = ignores_case ? strcasestr(from, word) : strstr(from, word));
         from += length)
        if ((from == text || !is_word_character(from[-1])) && !is_word_character(from[length]))
            return from;
    return NULL;
}

static unsigned line_number(const char *text, const char *at)
{
    unsigned line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* The part of AT's line that comes before it, or the last of that. */
static void read_lead(const char *text, const char *at, char *lead, size_t room)
{
    const char *start = at;
    while (start > text && !strchr("\n;{}", start[-1]) && (size_t)(at - start) < room - 1)
        start--;
    *(char *)mempcpy(lead, start, (size_t)(at - start)) = '\0';
}

/* Whether "(parameters) qualifiers {" follows, or a constructor's "(parameters) : member(". */
static bool opens_body(const char *after, bool is_constructor)
{
    const char *at = after + strspn(after, " \t\n");
    if (*at != '(')
        return false;
    for (int depth = 0; *at && at - after < LONGEST_SIGNATURE; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth < 0 || *at == ';' || (!depth && strchr(",&|=?", *at)))
            return false;
        if (!depth && (*at == '{' || (is_constructor && *at == ':')))
            return true;
    }
    return false;
}

static bool has_word(const char *text, const char *word)
{
    return find_word(text, text, word, false) != NULL;
}

static bool is_code(const char *lead)
{
    return !strstr(lead, "//") && !strpbrk(lead, "#=") &&
           !name_matches(lead + strspn(lead, " \t"), "[*]* /[*]*");
}

/* Some styles give the return type a line of its own, above the name. */
static Storage storage_at(const char *text, const char *at, const char *lead)
{
    char above[LONGEST_LEAD] = "";
    if (at > text && at[-1] == '\n')
        read_lead(text, at - 1, above, sizeof above);
    const char *specifiers = *above && is_code(above) ? above : lead;
    if (has_word(specifiers, "static"))
        return STORAGE_STATIC;
    return has_word(specifiers, "inline") || has_word(specifiers, "__forceinline__")
               ? STORAGE_INLINE
               : STORAGE_EXTERNAL;
}

static bool is_in_scope(const char *text, const char *lead, const Sought *sought)
{
    if (str_ends(lead, "::") || str_ends(lead, "::~"))
        return sought->scope && has_word(lead, sought->scope);
    return !sought->scope || has_word(text, sought->scope);
}

/* At file scope, where its type starts in the first column. */
static bool defines_variable(const char *lead, const char *after)
{
    const char next = after[strspn(after, " \t")];
    return is_word_character(*lead) && next && strchr("=;[", next) && !strchr(lead, '(') &&
           !name_matches(lead, "extern* typedef* return* struct? class? using*");
}

static bool defines_member(const char *after)
{
    if (!str_starts(after, "::"))
        return false;
    for (after += strlen("::"); is_word_character(*after) || *after == '~';)
        after++;
    return opens_body(after, false);
}

static bool defines_at(const char *text, const char *lead, const char *after, const Sought *sought)
{
    if (sought->is_fortran)
        return !strchr(lead, '!') && !find_word(lead, lead, "end", true) &&
               (strcasestr(lead, "subroutine ") || strcasestr(lead, "function "));
    if (!is_code(lead))
        return false;
    if (sought->is_class)
        return !strchr(lead, '(') && defines_member(after);
    const bool is_constructor = str_compare(sought->scope, sought->word) == 0;
    const bool may_be_member = sought->scope && has_word(lead, "static"); /* only declared, then */
    return (opens_body(after, is_constructor) ||
            (!may_be_member && defines_variable(lead, after))) &&
           is_in_scope(text, lead, sought);
}

TextDefinition text_definition(const char *text, const Sought *sought)
{
    const size_t length = strlen(sought->word);
    TextDefinition found = {0};
    for (const char *at = text; (at = find_word(text, at, sought->word, sought->is_fortran));
         at += length) {
        char lead[LONGEST_LEAD];
        read_lead(text, at, lead, sizeof lead);
        if (!defines_at(text, lead, at + length, sought))
            continue;
        const Storage storage = storage_at(text, at, lead);
        if (storage != STORAGE_STATIC)
            return (TextDefinition){line_number(text, at), storage};
        if (!found.line)
            found = (TextDefinition){line_number(text, at), storage};
    }
    return found;
}

/* A declaration has a type before the name. A use has an operator, a keyword or nothing. */
static bool is_type(const char *lead)
{
    lead += strspn(lead, " \t");
    return is_word_character(*lead) && is_code(lead) && !strpbrk(lead, "(.+-?!|") &&
           !strstr(lead, "<<") && !str_ends(lead, "::") && !name_matches(lead, "return* else* do?");
}

unsigned text_declaration(const char *text, const Sought *sought)
{
    const size_t length = strlen(sought->word);
    for (const char *at = text;
         !sought->is_fortran && (at = find_word(text, at, sought->word, false)); at += length) {
        char lead[LONGEST_LEAD];
        read_lead(text, at, lead, sizeof lead);
        if (is_type(lead))
            return line_number(text, at);
    }
    return 0;
}

unsigned text_mention(const char *text, const Sought *sought)
{
    const char *first = find_word(text, text, sought->word, sought->is_fortran);
    return first ? line_number(text, first) : 0;
}

Strings text_functions(Arena *arena, const char *text, size_t most)
{
    Strings names = {0};
    for (const char *open = text; names.len < most && (open = strchr(open, '(')); open++) {
        const char *start = open;
        while (start > text && (is_word_character(start[-1]) || start[-1] == ':'))
            start--;
        char lead[LONGEST_LEAD];
        read_lead(text, start, lead, sizeof lead);
        const bool is_at_file_scope =
            is_word_character(*lead) || (start > text && start[-1] == '\n');
        if (start < open && is_at_file_scope && is_code(lead) && opens_body(open, false) &&
            storage_at(text, start, lead) == STORAGE_EXTERNAL)
            vec_push(arena, &names, str_slice(arena, start, (size_t)(open - start)));
    }
    return names;
}

Strings text_includes(Arena *arena, const char *text)
{
    Strings names = {0};
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        const char *name = str_after(at, "include");
        name = name ? name + strspn(name, " \t") : "";
        if (*name == '"' || *name == '<')
            vec_push(arena, &names, str_slice(arena, name + 1, strcspn(name + 1, "\">\n")));
    }
    return names;
}
