/* The heuristics that delimit words, C++ names and locations in messages. */
#include "diagnose/messages/span.h"

#include "command/file_type.h"

#include <ctype.h>
#include <stdlib.h>

/* In a demangled name, these are followed by a space and more of the name. */
static const char leading_words[] =
    "void bool char short int long float double signed unsigned const volatile operator vtable "
    "typeinfo VTT guard variable for name virtual non-virtual thunk to class struct enum";

/* Words that prose puts between "undefined reference to" and the name. */
static const char filler_words[] =
    "the a an my our function functions symbol symbols method __declspec(dllimport)";

/* Words that tools put between a location and the message. */
static const char severity_words[] = "error Error ERROR fatal warning more";

bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

bool span_among(Span span, const char *list)
{
    const size_t length = span_length(span);
    for (const char *at = list; length && (at = strchr(at, *span.start)); at++)
        if ((at == list || at[-1] == ' ') && strcspn(at, " ") == length &&
            memcmp(at, span.start, length) == 0)
            return true;
    return false;
}

const char *span_find(Span span, const char *part)
{
    return memmem(span.start, span_length(span), part, strlen(part));
}

Span line_before(const char *text, const char *at, size_t longest)
{
    const char *start = (size_t)(at - text) > longest ? at - longest : text;
    const char *line_break = memrchr(start, '\n', (size_t)(at - start));
    return (Span){line_break ? line_break + 1 : start, at};
}

bool is_caret_line(const char *line)
{
    const char *end = line + strspn(line, " \t|~^");
    return (!*end || *end == '\n') && memchr(line, '^', (size_t)(end - line));
}

bool is_quoted_source(Span line)
{
    enum { MAX_SOURCE_LINE_LENGTH = 200 };
    const char *end = memchr(line.end, '\n', strnlen(line.end, MAX_SOURCE_LINE_LENGTH));
    if (end && is_caret_line(end + 1) && !span_find(line, "rror"))
        return true;
    const char *text = line.start + strspn(line.start, " ");
    return str_starts(text + strspn(text, "0123456789"), " | ") || span_find(line, "printf") ||
           span_find(line, "<< \"");
}

bool is_debug_line(Span line)
{
    static const char *const levels[] = {"NCCL INFO", "NCCL TRACE", "UCX  DEBUG", "UCX  TRACE",
                                         "UCX  INFO", "UCX  DIAG",  "UCC  DEBUG", "UCC  INFO",
                                         "<info>",    "[DEBUG]"};
    array_each (level, levels) {
        const Span rest = {span_find(line, *level), line.end};
        /* The log may have lost its line breaks. */
        if (rest.start && !span_find(rest, "WARN") && !span_find(rest, "Error:") &&
            !span_find(rest, "ERROR"))
            return true;
    }
    return false;
}

const char *skip_blanks(const char *at)
{
    for (;;) {
        if (is_blank(*at))
            at++;
        else if (at[0] == '>' && at[1] == '>' && at[2] == '>')
            at += 3;
        else
            return at;
    }
}

/* Returns whether the line break from GAP to NEXT replaced a space in the C++ NAME. */
static bool stands_for_space(Span name, const char *gap, const char *next)
{
    Span last = {gap, gap};
    while (last.start > name.start && is_name_char(last.start[-1]))
        last.start--;
    return gap[-1] == ',' || (gap[-1] == '>' && *next == '>') || str_starts(next, "const") ||
           (is_name_char(*next) && span_among(last, leading_words));
}

void span_unwrap(Arena *arena, Span span, Buffer *buffer)
{
    const char *at = span.start;
    for (const char *gap; at < span.end && (gap = memchr(at, '\n', (size_t)(span.end - at)));) {
        const char *next = gap;
        while (gap > at && is_blank(gap[-1]))
            gap--;
        while (next < span.end && is_blank(*next))
            next++;
        buffer_add(arena, buffer, at, (size_t)(gap - at));
        if (gap > span.start && stands_for_space(span, gap, next))
            buffer_add_text(arena, buffer, " ");
        at = next;
    }
    if (at < span.end)
        buffer_add(arena, buffer, at, (size_t)(span.end - at));
}

bool ends_phrase(const char *at)
{
    return !*at || (at[0] == ':' && at[-1] != ':' && (at[1] == ' ' || at[1] == '('));
}

/* Returns the text between the quote at AT and its closing quote, or nothing if that was lost. */
static Span quoted_at(const char *at, size_t longest)
{
    const bool is_double = *at == '"';
    const char *start = skip_blanks(at + 1), *end = start;
    while (*end &&
           (is_double ? *end != '"' : !is_quote(*end) && (*end != ':' || !ends_phrase(end))))
        if ((size_t)(++end - start) > longest)
            return (Span){0};
    /* An apostrophe, or the opening quote of the next name, is not a closing quote. */
    if (!is_quote(*end) ||
        (is_name_char(end[1]) && memchr(start, ' ', (size_t)(end - start)) && end[-1] != ')'))
        return (Span){0};
    while (end > start && is_blank(end[-1]))
        end--;
    return end > start ? (Span){start, end} : (Span){0};
}

/* Removes the trailing punctuation that belongs to the surrounding sentence. */
static Span without_punctuation(Span word)
{
    while (word.end > word.start) {
        const char last = word.end[-1];
        const bool is_stray = (last == ')' && !memchr(word.start, '(', span_length(word))) ||
                              (last == ']' && !memchr(word.start, '[', span_length(word))) ||
                              (last == '*' && !memchr(word.start, '(', span_length(word)));
        if (!is_stray && !strchr(":,;.?!", last))
            return word;
        word.end--;
    }
    return (Span){0};
}

Span word_at(const char *at)
{
    at = skip_blanks(at);
    const Span quoted = is_quote(*at) ? quoted_at(at++, MAX_WORD_LENGTH) : (Span){0};
    if (quoted.start)
        return quoted;
    const char *end = at;
    while (*end && !is_blank(*end) && !is_quote(*end) && end - at < MAX_WORD_LENGTH)
        end++;
    return without_punctuation((Span){at, end});
}

static const char *back_over(const char *text, const char *at, const char *skipped)
{
    const char *limit = at - text > MAX_WORD_LENGTH ? at - MAX_WORD_LENGTH : text;
    while (at > limit && strchr(skipped, at[-1]))
        at--;
    return at;
}

/* Returns the text before END, back to a quote, or to a blank that is not in parentheses. */
static Span run_before(const char *text, const char *end)
{
    const char *start = end;
    for (int depth = 0; start > text && end - start < MAX_WORD_LENGTH; start--) {
        const char c = start[-1];
        depth += (c == ')') - (c == '(');
        if (depth < 0 || is_quote(c) || c == '\n' || (depth == 0 && is_blank(c)))
            break;
    }
    while (start < end && *start == '*')
        start++;
    return start < end ? (Span){start, end} : (Span){0};
}

Span word_before(const char *text, const char *at)
{
    const char *end = back_over(text, at, " \n\t'`\"");
    const char *start = end;
    while (start > text && end - start < MAX_WORD_LENGTH && !is_quote(start[-1]))
        start--;
    const size_t length = (size_t)(end - start);
    const bool is_prose = memchr(start, '\n', length) && memchr(start, ' ', length);
    if (is_quote(*end) && length && start > text && is_quote(start[-1]) && !is_prose)
        return (Span){start, end};
    return run_before(text, end);
}

/* Returns the position after the bracket that closes the one at AT, or NULL. */
static const char *past_brackets(const char *at)
{
    int depth = 0;
    for (const char *end = at; end - at < MAX_SYMBOL_LENGTH && !ends_phrase(end); end++) {
        depth += (*end == '(' || *end == '<' || *end == '[') -
                 (*end == ')' || *end == '>' || *end == ']');
        if (depth == 0)
            return end + 1;
    }
    return NULL;
}

/* Skips one piece of a name, up to a blank outside brackets: "ns::f<int, 2>(char const*)". */
static const char *past_piece(const char *at)
{
    const char *start = at;
    while (at - start < MAX_SYMBOL_LENGTH) {
        const char *next = NULL;
        if (*at == 'o' && str_starts(at, "operator"))
            next = at + strlen("operator") + strspn(at + strlen("operator"), "<>=!+-*/%^&|");
        else if (is_name_char(*at) || (*at && strchr("@?~*&.", *at)))
            next = at + 1;
        else if (str_starts(at, "::") || (at == start + 3 && str_starts(at, "-virtual")))
            next = at + 2;
        else if (at > start && *at && strchr("(<[", *at))
            next = past_brackets(at);
        if (!next)
            break;
        at = next;
    }
    return at;
}

static Span unquoted_symbol_at(const char *at)
{
    Span piece = {at, past_piece(at)};
    for (int pieces = 0; pieces < 8 && piece.end > piece.start && is_blank(*piece.end); pieces++) {
        const char *next = skip_blanks(piece.end);
        const bool opens_sentence = piece.start == at && span_among(piece, "for to name");
        if ((opens_sentence || !span_among(piece, leading_words)) &&
            !(piece.end[-1] == ')' && str_starts(next, "const")))
            break;
        const Span more = {next, past_piece(next)};
        if (more.end == more.start)
            break;
        piece = more;
    }
    return without_punctuation((Span){at, piece.end});
}

Span symbol_at(const char *at)
{
    if (is_quote(*at) && (at[1] == ' ' || ispunct((unsigned char)at[1])) && !strchr("_?@~", at[1]))
        at++; /* this quote ends a quotation of the message, and does not start a name */
    for (int fillers = 0; fillers < 4; fillers++) {
        at = skip_blanks(at);
        at += at[0] == '"' && at[1] == '"'; /* MSVC's translations double the quotes */
        at += str_starts(at, "**") ? 2 : 0; /* Markdown's bold */
        const Span quoted = is_quote(*at) ? quoted_at(at++, MAX_SYMBOL_LENGTH) : (Span){0};
        const Span symbol = quoted.start ? quoted : unquoted_symbol_at(at);
        if (quoted.start || !symbol.start || !is_blank(*symbol.end) ||
            !span_among(symbol, filler_words))
            return symbol;
        at = symbol.end;
    }
    return (Span){0};
}

static bool has_file_extension(Span word)
{
    const char *dot = memrchr(word.start, '.', span_length(word));
    char name[sizeof "x.suffix"] = "x";
    if (!dot || (size_t)(word.end - dot) > strlen(".suffix"))
        return false;
    memcpy(name + 1, dot, (size_t)(word.end - dot));
    /* "state.m" and "state.s" are more often symbols than Objective-C or assembly. */
    return is_c_family(name) || file_kind(name) >= FILE_OBJECT ||
           (source_language(name) && strlen(name) > strlen("x.m"));
}

bool looks_like_code(const char *text, Span symbol)
{
    if (has_file_extension(symbol) || span_among(symbol, filler_words))
        return false;
    if (is_quote(*symbol.end) || (symbol.start > text && is_quote(symbol.start[-1])))
        return true;
    for (const char *at = symbol.start; at < symbol.end; at++)
        if (strchr("_(:", *at) ||
            (at > symbol.start && isupper((unsigned char)*at) && islower((unsigned char)at[-1])))
            return true;
    return false;
}

Span first_symbol_in_sentence(const char *at)
{
    enum { MAX_WORDS = 7, PAST_LATIN = 0xd0 }; /* the first byte of Cyrillic in UTF-8 */
    const char *const start = at = skip_blanks(at);
    /* in a non-Latin script, the first ASCII word is the symbol */
    if ((unsigned char)*at >= PAST_LATIN) {
        while (at - start < MAX_WORD_LENGTH && (!isascii(*at) || is_blank(*at)))
            at++;
        return symbol_at(at);
    }
    for (int words = 0; words < MAX_WORDS && *at && at - start < MAX_WORD_LENGTH; words++) {
        const Span symbol = symbol_at(at);
        if (symbol.start && looks_like_code(start, symbol))
            return symbol;
        while (*at && !is_blank(*at) && at - start < MAX_WORD_LENGTH)
            at++;
        at = skip_blanks(at);
    }
    return (Span){0};
}

Span place_at(const char *at)
{
    const Span word = word_at(at);
    const char *open = word.start ? span_find(word, ":(") : NULL;
    const char *end = open ? past_brackets(open + 1) : NULL;
    return end ? (Span){word.start, end} : word;
}

/* Extends WORD back to the drive letter, if it is the end of a Windows path with spaces. */
static Span with_whole_path(const char *text, Span word)
{
    if (!memchr(word.start, '\\', span_length(word)) || span_find(word, ":\\"))
        return word;
    const Span line = line_before(text, word.start, MAX_WORD_LENGTH);
    const char *colon = memrchr(line.start, ':', span_length(line));
    return colon && colon > line.start && colon[1] == '\\' ? (Span){colon - 1, word.end} : word;
}

Span place_before(const char *text, const char *at)
{
    for (int words = 0; words < 4; words++) {
        const char *end = back_over(text, at, " \n\t:");
        const Span word = run_before(text, end);
        if (!word.start)
            break;
        if (span_among(word, severity_words) || str_starts(word.start, "R_")) {
            at = word.start;
            continue;
        }
        if (!memchr(end, ':', (size_t)(at - end)) && *at != ':')
            break;
        /* gold: "a.o:a.c:function f(int, int): error: ..." */
        const Span earlier = run_before(text, back_over(text, word.start, " "));
        const bool is_gold = span_length(earlier) > 9 && !memcmp(earlier.end - 9, ":function", 9);
        return is_gold ? (Span){earlier.start, earlier.end - 9} : with_whole_path(text, word);
    }
    return (Span){0};
}

static Span base_name(Span path)
{
    Span base = {path.end, path.end};
    while (base.start > path.start && base.start[-1] != '/' && base.start[-1] != '\\')
        base.start--;
    return base;
}

static bool is_linker(Span path)
{
    Span name = base_name(path);
    for (const char *at = name.start; at < name.end; at++)
        if (*at == '-') /* as in x86_64-linux-gnu-ld */
            name.start = at + 1;
    return span_among(name, "ld ld.exe ld.bfd ld.gold ld.lld ld.mold lld mold link link.exe LINK "
                            "nvlink collect2 collect2.exe ImportError OSError RuntimeError");
}

bool names_link_input(Span path)
{
    for (const char *dot = path.start; dot && dot < path.end; dot++) {
        if (*dot != '.')
            continue;
        const char *end = dot + 1;
        while (end < path.end && isalpha((unsigned char)*end))
            end++;
        const Span extension = {dot, end};
        if (end == path.end || *end == '(' ? span_among(extension, ".o .obj .lo .a .la .lib .so")
                                           : *end == '.' && span_among(extension, ".so"))
            return true;
    }
    return false;
}

bool is_object(Span path)
{
    const char *dot = memrchr(path.start, '.', span_length(path));
    return path.end[-1] == ')' || (dot && span_among((Span){dot, path.end}, ".o .obj .lo"));
}

/* Returns the end of the first colon-separated part of SPAN. The colon of "C:\" does not count. */
static const char *part_end(Span span)
{
    const bool has_drive = span_length(span) > 2 && isalpha((unsigned char)span.start[0]) &&
                           span.start[1] == ':' && strchr("/\\", span.start[2]);
    const char *from = span.start + (has_drive ? 2 : 0);
    const char *colon = memchr(from, ':', (size_t)(span.end - from));
    return colon ? colon : span.end;
}

void place_read(Span span, MessagePlace *place)
{
    while (span.start < span.end && *span.start != '(') {
        const Span part = {span.start, part_end(span)};
        char *digits_end;
        const long number = strtol(part.start, &digits_end, 10);
        if (digits_end == part.end) { /* Qt Creator writes -1 for no line */
            place->line = place->line || number < 0 ? place->line : (unsigned)number;
        } else if (!is_linker(part)) {
            if (is_object(part))
                place->object = part;
            if (!place->file.start || (!is_object(part) && is_object(place->file)))
                place->file = part;
        }
        span.start = part.end + (part.end < span.end);
    }
}

const char *place_read_lines(const char *at, MessagePlace *place)
{
    Span part = place_at(at);
    if (!part.start)
        return NULL;
    place_read(part, place);
    at = skip_blanks(part.end);
    const char *full_path_end = *at == '(' ? past_brackets(at) : NULL;
    const Span object = place_at(full_path_end ? full_path_end : at);
    if (!object.start || object.end[-1] != ')' || !span_find(object, ":("))
        return part.end;
    place_read(object, place);
    const char *archive = str_after(object.end, " in archive");
    part = archive ? word_at(archive) : (Span){0};
    if (!part.start)
        return object.end;
    place->object = part;
    return part.end;
}
