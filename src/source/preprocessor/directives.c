/* Walks the parts of the open files, and executes their directives. */
#include "source/preprocessor/internal.h"

#include "source/literals.h"
#include "source/preprocessor/chunk_cache.h"

/* Returns the token of the directive's name, which precedes its operands. */
static Token site_of(const Preprocessor *pp, const Part *part)
{
    return placed_token(pp, &pp->current->file->tokens[part->first ? part->first - 1 : 0]);
}

static void fail_at(Preprocessor *pp, const Part *part, const char *reason)
{
    const Token site = site_of(pp, part);
    preprocessor_fail(pp, &site, reason);
}

static bool has_elifdef(const Dialect *dialect)
{
    return dialect->family == FAMILY_CLANG
               ? dialect->version >= 13
               : dialect->version >= 12 &&
                     (!dialect->is_strict || dialect->standard >= STANDARD_C23);
}

static bool is_taken(Preprocessor *pp, const Part *part)
{
    if (part->kind == PART_ELSE || part->kind == PART_ENDIF)
        return true;
    if (part->kind == PART_IF || part->kind == PART_ELIF)
        return condition_value(pp, part_tokens(pp->current->file, part)).holds;
    if (!part->name)
        fail_at(pp, part, "an #ifdef without a name");
    if (part->kind > PART_ELIF && !has_elifdef(pp->dialect))
        fail_at(pp, part, "an #elifdef");
    return !macro_named(pp, part->name, true) ==
           (part->kind == PART_IFNDEF || part->kind == PART_ELIFNDEF);
}

static void enter_conditional(Preprocessor *pp, const Part *part)
{
    const Part *parts = pp->current->file->parts.at;
    while (!is_taken(pp, part))
        part = &parts[part->next_branch];
    pp->current->next = part + 1;
}

static void leave_conditional(Preprocessor *pp, const Part *part)
{
    const Part *parts = pp->current->file->parts.at;
    for (; part->kind != PART_ENDIF; part = &parts[part->next_branch])
        if ((part->kind == PART_ELIFDEF || part->kind == PART_ELIFNDEF) &&
            !has_elifdef(pp->dialect))
            fail_at(pp, part, "an #elifdef");
    pp->current->next = part + 1;
}

static void set_line(Preprocessor *pp, const Part *part)
{
    const TokenRange operands = part_tokens(pp->current->file, part);
    expand_start_line(pp, operands);
    const Token number = expand_next(pp), name = expand_next(pp), rest = expand_next(pp);
    expand_end_line(pp);
    IntegerLiteral line;
    TextLiteral text;
    if (number.kind != TOKEN_NUMBER || !literal_read_integer(token_text(&number), &line) ||
        !line.is_decimal || line.is_unsigned || line.long_count || line.value > INT32_MAX ||
        rest.kind ||
        (name.kind &&
         (*token_text(&name) != '"' || !literal_read_text(&name, &text, NULL, NULL)))) {
        fail_at(pp, part, "an unusual #line");
        return;
    }
    pp->current->line_shift = (uint32_t)line.value - (operands.end[-1].line + 1);
    pp->current->has_own_name |= name.kind;
    if (name.kind)
        pp->current->name = name.atom;
}

static void define(Preprocessor *pp, const Part *part)
{
    /* not logged: no chunk can see a built-in macro change */
    const Macro *old = pp->macros[part->name];
    if (old && old->builtin)
        fail_at(pp, part, "a change to a built-in macro");
    else
        preprocessor_define(pp, part->name, part->macro);
}

/* Executes a directive that differs in unconfigured mode. Returns false for any other. */
static bool run_unconfigured(Preprocessor *pp, const Part *part)
{
    if (part->kind >= PART_IF && part->kind <= PART_ENDIF)
        unconfigured_branch(pp, part);
    else if (part->kind == PART_DEFINE || part->kind == PART_UNDEF)
        unconfigured_define(pp, part);
    else
        /* ignored, so that findings have the file's real line numbers */
        return part->kind == PART_LINE;
    return true;
}

static void run_directive(Preprocessor *pp, const Part *part)
{
    if (pp->input->unconfigured && run_unconfigured(pp, part))
        return;
    switch (part->kind) {
    case PART_DEFINE:
    case PART_UNDEF:
        define(pp, part);
        break;
    case PART_INCLUDE:
    case PART_INCLUDE_NEXT:
        if (pp->is_in_arguments)
            fail_at(pp, part, "an #include among the arguments of a macro");
        else
            include_directive(pp, part);
        break;
    case PART_IF:
    case PART_IFDEF:
    case PART_IFNDEF:
        enter_conditional(pp, part);
        break;
    case PART_ELIF:
    case PART_ELIFDEF:
    case PART_ELIFNDEF:
    case PART_ELSE:
        leave_conditional(pp, part);
        break;
    case PART_LINE:
        set_line(pp, part);
        break;
    case PART_PRAGMA: {
        const Token site = site_of(pp, part);
        pragma_handle(pp, &site, part_tokens(pp->current->file, part));
        break;
    }
    case PART_ERROR:
        fail_at(pp, part, "an #error");
        break;
    case PART_INVALID:
        fail_at(pp, part, "an invalid directive");
        break;
    default:
        break;
    }
}

bool directives_advance(Preprocessor *pp)
{
    while (pp->current && !pp->has_stopped) {
        OpenFile *open = pp->current;
        if (pp->is_between_chunks && !pp->is_in_arguments)
            chunk_start(pp);
        pp->is_between_chunks = open->next == open->end || part_ends_chunk(open->next);
        if (pp->is_between_chunks && pp->is_in_arguments)
            pp->is_between_chunks = pp->recording.is_on = false;
        else if (pp->is_between_chunks)
            chunk_end(pp);
        if (open->next == open->end) {
            if (pp->is_in_arguments)
                return false;
            pp->conditions = open->outer_conditions;
            pp->current = open == pp->open_files ? NULL : open - 1;
            continue;
        }
        const Part *part = open->next++;
        if (part->kind == PART_TEXT) {
            pp->text = part_tokens(open->file, part);
            return preprocessor_count(pp, part->end - part->first);
        }
        run_directive(pp, part);
    }
    return false;
}
