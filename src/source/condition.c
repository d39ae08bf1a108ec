#include "source/condition.h"

#include <strings.h>

bool names_cuda(const char *text, size_t length)
{
    static const char *const hints[] = {"cuda", "nvcc", "nvml", "nccl", "cublas", "gdrcopy"};
    for (size_t at = 0; at < length; at++)
        array_each (hint, hints)
            if ((text[at] | 0x20) == **hint && length - at >= strlen(*hint) &&
                strncasecmp(text + at, *hint, strlen(*hint)) == 0)
                return true;
    return false;
}

static bool has_ending(const Token *word, const char *ending)
{
    const size_t length = strlen(ending);
    return word->length >= length && !memcmp(word->text + word->length - length, ending, length);
}

bool names_include_guard(const Token *word)
{
    static const char *const endings[] = {"_H", "_H_", "_H__", "_HPP", "_CUH", "_INCLUDED"};
    array_each (ending, endings)
        if (has_ending(word, *ending))
            return !token_holds_any(word, "HAVE_");
    return false;
}

bool names_lack_of_cuda(const Token *word)
{
    return token_holds_any(word, "NO_CUDA WITHOUT_CUDA DISABLE_CUDA CUDA_DISABLE");
}

bool names_cuda_switch(const Token *word)
{
    static const char *const endings[] = {
        "CUDA",        "CUDA_SUPPORT",        "CUDA_ENABLED",
        "CUDA_ENABLE", "CUDA_FOUND",          "CUDA_AWARE",
        "HAVE_CUDA_H", "HAVE_CUDA_RUNTIME_H", "HAVE_CUDA_RUNTIME_API_H",
        "CUDART"};
    array_each (ending, endings)
        if (has_ending(word, *ending))
            return true;
    return false;
}

static bool compares_with_zero(Lexer ahead)
{
    const Token first = lexer_next(&ahead), second = lexer_next(&ahead), third = lexer_next(&ahead);
    return token_is(&first, "=") && token_is(&second, "=") && token_is(&third, "0");
}

Guard guard_of_condition(Lexer *lexer)
{
    Guard guard = GUARD_OTHER;
    bool is_negated = false, has_alternative = false, has_zero_factor = false;
    Token previous = {.text = "&", .length = 1};
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END; previous = token) {
        Lexer ahead = *lexer;
        const Token next = lexer_next(&ahead);
        has_alternative |= token_is(&token, "|");
        if (token_is(&token, "0") && token_is(&previous, "&"))
            has_zero_factor |= next.kind == TOKEN_END || token_is(&next, "&");
        if (token_is(&token, "&") || token_is(&token, "|"))
            is_negated = false;
        else if ((token_is(&token, "!") && !token_is(&next, "=")) ||
                 (token_is(&token, "0") && token_is(&next, "=")))
            is_negated = !is_negated;
        else if (guard == GUARD_OTHER && token.kind == TOKEN_WORD &&
                 names_cuda(token.text, token.length) && !names_include_guard(&token))
            guard = is_negated ^ names_lack_of_cuda(&token) ^ compares_with_zero(*lexer)
                        ? GUARD_NO_CUDA
                        : GUARD_CUDA;
    }
    return has_zero_factor && !has_alternative ? GUARD_NEVER : guard;
}

Guard guard_negated(Guard guard)
{
    return guard == GUARD_CUDA ? GUARD_NO_CUDA : guard == GUARD_NO_CUDA ? GUARD_CUDA : GUARD_OTHER;
}
