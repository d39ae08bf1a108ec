/*
 * Unconfigured mode preprocesses a unit before configure has run, when the macros of config.h and
 * of the command line are unknown. A condition can then be true, false or unknown. An unknown
 * branch is read, and so are the branches after it, and their tokens are flagged as uncertain. A
 * macro that such a branch defines keeps the last body that it was given, and its expansions are
 * flagged too. If a branch leaves a bracket open, the later branches are skipped, so that brackets
 * still balance for the parser.
 */
#include "source/preprocessor/internal.h"

#include "source/cuda_names.h"

/*
 * Returns the include guard that PART tests, or ATOM_NONE. That is an #ifndef around the whole
 * file. It is also `#ifndef NAME` or `#if !defined(NAME)` followed by an empty `#define NAME`, if
 * that starts the file or NAME looks like a guard.
 */
static Atom guard_opened_by(const SourceFile *file, const Part *part)
{
    const Part *next = part + 1;
    const TokenRange words = part_tokens(file, part);
    const Token *name = words.end - 1 - (words.end[-1].atom == ')');
    if (part->kind == PART_IFNDEF && part->name == file->guard && part == file->parts.at)
        return part->name;
    const bool is_negative =
        part->kind == PART_IFNDEF ||
        (part->kind == PART_IF && range_length(words) <= 5 && words.first->atom == '!');
    return is_negative && next->kind == PART_DEFINE && next->name == name->atom &&
                   !range_length(next->macro->body) &&
                   (part == file->parts.at || is_include_guard_name(atom_text(next->name)))
               ? next->name
               : ATOM_NONE;
}

/*
 * Whether the branch at PART defines NAME. If it does not, an #ifndef around the whole file is no
 * include guard, and the header is meant for one configuration.
 */
static bool defines(const SourceFile *file, const Part *part, Atom name)
{
    for (const Part *inner = part + 1; inner < &file->parts.at[part->next_branch]; inner++)
        if (inner->kind == PART_DEFINE && inner->name == name)
            return true;
    return false;
}

static ConditionValue value_of_branch(Preprocessor *pp, const Part *part)
{
    const SourceFile *file = pp->current->file;
    if (part->kind == PART_ELSE)
        return (ConditionValue){.holds = true};
    const Atom guard = guard_opened_by(file, part);
    if (guard && defines(file, part, guard))
        return (ConditionValue){.holds = !macro_named(pp, guard, false)};
    if (part->kind == PART_IF || part->kind == PART_ELIF)
        return condition_value(pp, part_tokens(file, part));
    ConditionValue value = condition_is_defined(pp, part->name);
    value.holds ^= part->kind == PART_IFNDEF || part->kind == PART_ELIFNDEF;
    return value;
}

static void note_skipped_branch(Preprocessor *pp, const Part *part)
{
    const SourceFile *file = pp->current->file;
    const Token *first = file->tokens + part->end,
                *end = file->tokens + file->parts.at[part->next_branch].first;
    if (first < end)
        unconfigured_note_words(pp, (TokenRange){first, end});
}

void unconfigured_branch(Preprocessor *pp, const Part *part)
{
    const Part *parts = pp->current->file->parts.at;
    if (part->kind < PART_ELIF)
        vec_push(pp->persistent, &pp->conditionals,
                 (OpenConditional){.outer_conditions = pp->conditions});
    else if (pp->current->file->problem && !pp->conditionals.len)
        return;
    OpenConditional *open = vec_last(&pp->conditionals);
    for (pp->conditions = open->outer_conditions; part->kind != PART_ENDIF && part->next_branch;
         part = &parts[part->next_branch]) {
        if (open->is_decided && open->own_conditions & TOKEN_IN_UNKNOWN_BRANCH &&
            open->is_unbalanced)
            note_skipped_branch(pp, part);
        if (open->is_decided)
            continue;
        const ConditionValue value = value_of_branch(pp, part);
        if (!value.holds && !value.is_unknown)
            continue;
        if (value.is_unknown)
            open->own_conditions |=
                TOKEN_IN_UNKNOWN_BRANCH |
                (parts[part->next_branch].kind == PART_ENDIF ? 0 : TOKEN_HAS_ALTERNATIVE);
        open->is_unbalanced = part->balance;
        open->is_decided = !value.is_unknown || part->balance;
        pp->conditions |= open->own_conditions | (value.depends_on_cuda ? TOKEN_UNDER_CUDA : 0);
        pp->current->next = part + 1;
        return;
    }
    pp->conditionals.len--;
    pp->current->next = part + 1;
}

/*
 * Executes a #define or #undef. In a template such as config.h.in, an #undef is a placeholder for a
 * result of configure, so the macro stays unknown.
 */
void unconfigured_define(Preprocessor *pp, const Part *part)
{
    MacroInfo *known = &pp->macro_info[part->name];
    const bool is_uncertain = pp->conditions & TOKEN_IS_UNCERTAIN;
    const bool has_body = part->macro && range_length(part->macro->body);
    const Macro *old = is_uncertain && !has_body ? macro_named(pp, part->name, false) : NULL;
    if (!part->macro && str_ends(current_file(pp)->name, "in"))
        return;
    const bool keeps_old = old && (!part->macro || known->conditions & TOKEN_IS_UNCERTAIN);
    preprocessor_define(pp, part->name, keeps_old ? old : part->macro);
    known->has_directive = true;
    known->conditions = pp->conditions;
}

void unconfigured_note_words(Preprocessor *pp, TokenRange words)
{
    for (const Token *word = words.first; word < words.end && !pp->is_in_condition; word++)
        if (word->kind == TOKEN_IDENTIFIER && word->atom >= FIXED_ATOM_COUNT)
            vec_push(pp->persistent, &pp->macro_words,
                     (MacroWord){word->atom, (uint32_t)pp->result.tokens.len});
}

void unconfigured_mark_expansion(Preprocessor *pp, const MacroCall *call, Token *tokens,
                                 size_t count)
{
    const uint8_t defined_under = pp->macro_info[call->site.atom].conditions;
    uint8_t conditions = (call->site.flags & TOKEN_CONDITIONS) | (defined_under & TOKEN_UNDER_CUDA);
    if (defined_under & TOKEN_IS_UNCERTAIN) {
        conditions |= TOKEN_FROM_UNKNOWN_MACRO;
        unconfigured_note_words(pp, (TokenRange){&call->site, &call->site + 1});
        for (size_t i = 0; i < call->macro->parameter_count; i++)
            unconfigured_note_words(pp, call->arguments[i].written);
    }
    for (size_t i = 0; i < count; i++)
        tokens[i].flags |= conditions;
}
