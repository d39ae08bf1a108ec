/* Demangles symbol names, and extracts their qualified name and identifier. */
#include "diagnose/symbol_name.h"

#include <ctype.h>
#include <stdlib.h>

/* The demangler is recursive, so very long names are left mangled to protect the stack. */
enum { MAX_DEMANGLED_NAME_LENGTH = 8192, DEMANGLED_LIMIT_MIB = 64 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ runtime's, which has no C header */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

/*
 * Returns whether demangling NAME could exceed the size limit. The substitutions S_, S0_, S1_...
 * each repeat an earlier part of the name, so nested templates can double its length at each level.
 * As an upper bound, a part is taken to be as long as everything before the first mention of it or
 * of a later part.
 */
static bool may_explode(const char *name)
{
    unsigned part_sizes[MAX_DEMANGLED_NAME_LENGTH], size = 0;
    size_t known = 0;
    for (const char *at = name; *at && size <= DEMANGLED_LIMIT_MIB << 20; at++, size++) {
        const size_t digits =
            *at == 'S' ? strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;
        if (*at != 'S' || at[1 + digits] != '_')
            continue;
        const size_t part = digits ? strtoul(at + 1, NULL, 36) + 1 : 0;
        if (part >= (size_t)(at - name)) /* too high an index, so this is part of an identifier */
            continue;
        while (known <= part)
            part_sizes[known++] = size;
        size += part_sizes[part];
    }
    return size > DEMANGLED_LIMIT_MIB << 20;
}

const char *demangle(Arena *arena, const char *name)
{
    int status;
    if (!str_starts(name, "_Z") || strlen(name) > MAX_DEMANGLED_NAME_LENGTH || may_explode(name))
        return NULL;
    char *text = __cxa_demangle(name, NULL, NULL, &status);
    const char *copy = text ? str_copy(arena, text) : NULL;
    free(text);
    return copy;
}

/* Returns gpu::fill for ?fill@gpu@@... The parameters are not decoded: no rule compares them. */
static const char *msvc_qualified_name(Arena *arena, const char *name)
{
    const bool is_template = str_starts(name, "??$"), is_special = name[1] == '?' && !is_template;
    if (is_special && name[2] != '0' && name[2] != '1')
        return name;
    const char *start = name + (name[1] == '?' ? 3 : 1);
    const char *end = strstr(start, is_template ? "@" : "@@");
    if (!end || end == start || end - start > MAX_DEMANGLED_NAME_LENGTH)
        return name;
    const Strings parts = str_split(arena, str_slice(arena, start, (size_t)(end - start)), "@");
    Strings outermost_first = {0};
    for (size_t i = parts.len; i--;)
        vec_push(arena, &outermost_first, parts.at[i]);
    if (is_special && parts.len)
        vec_push(arena, &outermost_first,
                 str_format(arena, "%s%s", name[2] == '1' ? "~" : "", parts.at[0]));
    return strings_join(arena, &outermost_first, "::");
}

static const char *undecorated(Arena *arena, const char *name)
{
    const char *imported = str_after(name, "__imp_");
    name = imported ? imported : name;
    const char *mark = strrchr(name, '@');
    if (*name == '?' || !mark || mark == name || !mark[1] ||
        mark[1 + strspn(mark + 1, "0123456789")])
        return name;
    name += *name == '_' || *name == '@';
    return str_slice(arena, name, (size_t)(mark - name));
}

static bool is_operator_at(const Buffer *name, const char *text)
{
    return str_starts(text, "operator") && !isalnum((unsigned char)text[8]) && text[8] != '_' &&
           (!name->len || *vec_last(name) == ':');
}

/* Sets `qualified` to the name without return type, template arguments, ABI tags and parameters. */
static void read_qualified_name(Arena *arena, SymbolName *spelling)
{
    const char *text = str_replace(arena, spelling->readable, "(anonymous namespace)::", "");
    Buffer name = {0};
    for (size_t depth = 0; *text && (depth || *text != '('); text++) {
        if (!depth && is_operator_at(&name, text)) {
            buffer_add(arena, &name, text, 8 + strcspn(text + 8, "("));
            break;
        }
        spelling->is_template |= *text == '<';
        if (*text == '<' || *text == '[')
            depth++;
        else if (depth)
            depth -= *text == '>' || *text == ']';
        else if (strchr(" *&", *text))
            name.len = 0;
        else
            vec_push(arena, &name, *text);
    }
    spelling->qualified = buffer_text(arena, &name);
}

static const char *last_identifier(Arena *arena, const char *qualified)
{
    const Strings parts = str_split(arena, qualified, ":~");
    for (size_t i = 1; i < parts.len; i++)
        if (is_operator_at(&(Buffer){0}, parts.at[i]))
            return parts.at[i - 1];
    return parts.len ? *vec_last(&parts) : qualified;
}

SymbolName parse_symbol_name(Arena *arena, const char *name)
{
    const char *plain = undecorated(arena, name), *demangled = demangle(arena, plain);
    SymbolName spelling = {name, LINKAGE_C, demangled ? demangled : plain, plain, plain, false};
    if (*plain == '?') {
        spelling.linkage = LINKAGE_MSVC_CXX;
        spelling.qualified = msvc_qualified_name(arena, plain);
        spelling.is_template = str_starts(plain, "??$");
    } else if (demangled || strpbrk(plain, "(<[ ") || strstr(plain, "::")) {
        spelling.linkage = strstr(plain, "__cdecl") ? LINKAGE_MSVC_CXX : LINKAGE_CXX;
        read_qualified_name(arena, &spelling);
    } else {
        return spelling;
    }
    spelling.identifier = last_identifier(arena, spelling.qualified);
    return spelling;
}

/* A function template is instantiated by itself, and a member function with its whole class. */
const char *instantiation_of(Arena *arena, const SymbolName *name)
{
    const char *readable = name->readable, *at = readable, *member = NULL;
    for (int depth = 0; *at && (depth || *at != '('); at++) {
        depth += (*at == '<') - (*at == '>');
        member = !depth && str_starts(at, "::") ? at : member;
    }
    return member && at[-1] != '>'
               ? str_format(arena, "template class %.*s;", (int)(member - readable), readable)
               : str_format(arena, "template %s;", readable);
}

size_t unversioned_length(const char *name, size_t length)
{
    if (length > 5 &&
        (memcmp(name + length - 5, "_ptsz", 5) == 0 || memcmp(name + length - 5, "_ptds", 5) == 0))
        length -= 5;
    size_t digits = length;
    while (digits && isdigit((unsigned char)name[digits - 1]))
        digits--;
    return digits < length && digits > 2 && memcmp(name + digits - 2, "_v", 2) == 0 ? digits - 2
                                                                                    : length;
}
