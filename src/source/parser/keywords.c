/* Says which identifiers are keywords in each dialect, and lists their alternative spellings. */
#include "source/parser/internal.h"

_Static_assert(KEYWORD_WHILE <= UINT8_MAX, "a class is one byte");

typedef enum {
    ALWAYS,
    IN_GNU,
    IN_C99,
    IN_GNU_OR_C99,
    IN_C23,
    IN_GNU_OR_C23,
    IN_GCC,
    IN_CLANG
} Availability;

/* TOKEN_OTHER marks a keyword that is not implemented, so any use of it is a syntax error. */
static const struct {
    const char *words;
    unsigned class;
    Availability availability;
} spellings[] = {
    {"__alignof __alignof__", KEYWORD_ALIGNOF, ALWAYS},
    {"__asm", KEYWORD_ASM, ALWAYS},
    {"__attribute", KEYWORD_ATTRIBUTE, ALWAYS},
    {"__complex __complex__", KEYWORD_COMPLEX, ALWAYS},
    {"__const __const__", KEYWORD_CONST, ALWAYS},
    {"__FUNCTION__ __PRETTY_FUNCTION__", KEYWORD_FUNCTION_NAME, ALWAYS},
    {"__imag", KEYWORD_IMAG, ALWAYS},
    {"__inline__", KEYWORD_INLINE, ALWAYS},
    {"__real", KEYWORD_REAL, ALWAYS},
    {"__restrict__", KEYWORD_RESTRICT, ALWAYS},
    {"__signed __signed__", KEYWORD_SIGNED, ALWAYS},
    {"__thread", KEYWORD_THREAD_LOCAL, ALWAYS},
    {"__typeof", KEYWORD_TYPEOF, ALWAYS},
    {"__volatile __volatile__", KEYWORD_VOLATILE, ALWAYS},
    {"asm", KEYWORD_ASM, IN_GNU},
    {"restrict", KEYWORD_RESTRICT, IN_C99},
    {"inline", KEYWORD_INLINE, IN_GNU_OR_C99},
    {"typeof", KEYWORD_TYPEOF, IN_GNU_OR_C23},
    {"alignas", KEYWORD_ALIGNAS, IN_C23},
    {"alignof", KEYWORD_ALIGNOF, IN_C23},
    {"bool", KEYWORD_BOOL, IN_C23},
    {"constexpr", KEYWORD_CONSTEXPR, IN_C23},
    {"false", KEYWORD_FALSE, IN_C23},
    {"nullptr", KEYWORD_NULLPTR, IN_C23},
    {"static_assert", KEYWORD_STATIC_ASSERT, IN_C23},
    {"thread_local", KEYWORD_THREAD_LOCAL, IN_C23},
    {"true", KEYWORD_TRUE, IN_C23},
    {"typeof_unqual", KEYWORD_TYPEOF_UNQUAL, IN_C23},
    {"_Float32", KEYWORD_FLOAT32, IN_GCC},
    {"_Float64", KEYWORD_FLOAT64, IN_GCC},
    {"_Float128", KEYWORD_FLOAT128, IN_GCC},
    {"_Float32x", KEYWORD_FLOAT32X, IN_GCC},
    {"_Float64x", KEYWORD_FLOAT64X, IN_GCC},
    {"_Accum _BitInt _Countof _Decimal128 _Decimal32 _Decimal64 _Float128x _Fract _Imaginary _Sat "
     "__label__ __null __seg_fs __seg_gs __typeof_unqual __typeof_unqual__ __VA_ARGS__ __VA_OPT__",
     TOKEN_OTHER, ALWAYS},
    {"_ExtInt _Nonnull _Null_unspecified _Nullable __cdecl __fastcall __fp16 __ibm128 __pascal "
     "__private_extern__ __regcall __stdcall __thiscall __vectorcall",
     TOKEN_OTHER, IN_CLANG},
};

static bool is_available(const Dialect *dialect, Availability availability)
{
    const bool is_gnu = !dialect->is_strict, is_c99 = dialect->standard >= STANDARD_C99,
               is_c23 = dialect->standard >= STANDARD_C23;
    const bool answers[] = {[ALWAYS] = true,
                            [IN_GNU] = is_gnu,
                            [IN_C99] = is_c99,
                            [IN_GNU_OR_C99] = is_gnu || is_c99,
                            [IN_C23] = is_c23,
                            [IN_GNU_OR_C23] = is_gnu || is_c23,
                            [IN_GCC] = dialect->family == FAMILY_GCC,
                            [IN_CLANG] = dialect->family == FAMILY_CLANG};
    return answers[availability];
}

void keywords_define(Parser *p)
{
    for (const char *mark = "!%&()*+,-./:;<=>?[]^{|}~"; *mark; mark++)
        p->classes[(size_t)*mark] = (uint8_t)*mark;
    for (unsigned atom = PUNCT_ELLIPSIS; atom <= KEYWORD_WHILE; atom++)
        p->classes[atom] = (uint8_t)atom;
    array_each (spelling, spellings) {
        const uint8_t class =
            is_available(p->dialect, spelling->availability) ? (uint8_t)spelling->class : 0;
        for (const char *word = spelling->words; *word; word += *word == ' ') {
            const size_t length = strcspn(word, " ");
            const Atom atom = parser_atom(p, word, length);
            p->classes[atom] = class;
            word += length;
        }
    }
}
