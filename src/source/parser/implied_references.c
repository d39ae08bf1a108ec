/*
 * Adds the symbols that an object may refer to although its source does not. They are all in libc,
 * libm or libgcc, so they matter only to a link that omits those libraries.
 */
#include "source/parser/internal.h"

#include "base/map.h"

#include <pthread.h>

#define STRING_FUNCTIONS "strlen strcpy stpcpy strncpy strchr strrchr strcmp strncmp memchr mempcpy"
#define OUTPUT_FUNCTIONS                                                                           \
    "printf puts putchar fprintf fputs fputc putc fwrite vprintf vfprintf stdout"
#define CHECKED_STRING_FUNCTIONS                                                                   \
    "__memcpy_chk __memmove_chk __memset_chk __strcpy_chk __stpcpy_chk __strcat_chk strcat strncat stpncpy"

/* The optimizer may turn a call of any of the NAMES into a call of any of the SUBSTITUTES. */
static const struct {
    const char *names, *substitutes;
} substitutions[] = {
    {"printf vprintf fprintf vfprintf fputs puts fwrite putc __printf_chk __vprintf_chk __fprintf_chk __vfprintf_chk",
     OUTPUT_FUNCTIONS},
    {"fputs_unlocked fprintf_unlocked fwrite_unlocked", "fputc_unlocked fwrite_unlocked"},
    {"strcpy stpcpy strcat strncat strncpy stpncpy strstr strchr strrchr index rindex strpbrk strspn strcspn strcmp strncmp "
     "strnlen sprintf snprintf memccpy",
     STRING_FUNCTIONS},
    {"__memcpy_chk __memmove_chk __mempcpy_chk __strcpy_chk __stpcpy_chk __strcat_chk __strncpy_chk __stpncpy_chk __strncat_chk",
     STRING_FUNCTIONS " " CHECKED_STRING_FUNCTIONS},
    {"__sprintf_chk __snprintf_chk __vsprintf_chk __vsnprintf_chk",
     STRING_FUNCTIONS " sprintf snprintf vsprintf vsnprintf"},
    {"strncasecmp", "strcasecmp"},
    {"strndup", "strdup"},
    {"malloc realloc", "malloc calloc"},
    {"sin cos cexp", "sincos sin cos exp"},
    {"sinf cosf cexpf", "sincosf sinf cosf expf"},
    {"sinl cosl cexpl", "sincosl sinl cosl expl"},
    {"pow exp2", "sqrt exp exp2 exp10 ldexp cbrt"},
    {"powf exp2f", "sqrtf expf exp2f exp10f ldexpf cbrtf"},
    {"powl exp2l", "sqrtl expl exp2l exp10l ldexpl cbrtl"},
    {"cabs", "hypot"},
    {"cabsf", "hypotf"},
    {"sqrt floor ceil round trunc rint nearbyint fmin fmax",
     "sqrtf floorf ceilf roundf truncf rintf nearbyintf fminf fmaxf"},
};

static Map substitutes_by_name;

static void index_substitutions(void)
{
    Arena *arena = arena_for_tables();
    array_each (substitution, substitutions) {
        const Strings names = str_split(arena, substitution->names, " ");
        vec_each (name, &names)
            map_put(arena, &substitutes_by_name, *name, str_copy(arena, substitution->substitutes));
    }
}

void use_substitutes_of(Parser *p, Atom name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_substitutions);
    const char *substitutes = map_get(&substitutes_by_name, atom_text(name));
    if (substitutes)
        entity_use_names(p, substitutes);
}

/* Compilers call these to copy structs, and to replace loops that the optimizer recognizes. */
void use_compiler_helpers(Parser *p)
{
    entity_use_names(p, "memcpy memmove memset memcmp strlen");
    entity_use_names(p, is_gcc(p) ? "__popcountdi2" : "bcmp");
    if (p->dialect->has_stack_protector)
        entity_use_names(p, "__stack_chk_fail");
}

void use_arithmetic_helpers(Parser *p, const Type *type)
{
    const TypeKind kind = type->kind == TYPE_COMPLEX ? type->base->kind : type->kind;
    if (kind == TYPE_FLOAT128 || kind == TYPE_FLOAT16 || kind == TYPE_BFLOAT16)
        give_up_if_emitted(p, "arithmetic on a floating type of 16 or 128 bits");
    else if (type->kind == TYPE_COMPLEX)
        entity_use_names(p, "__mulsc3 __muldc3 __mulxc3 __divsc3 __divdc3 __divxc3");
    else if (kind == TYPE_INT128 || kind == TYPE_UNSIGNED_INT128)
        entity_use_names(
            p,
            "__divti3 __udivti3 __modti3 __umodti3 __divmodti4 __udivmodti4 __floattisf __floattidf "
            "__floattixf __floatuntisf __floatuntidf __floatuntixf __fixsfti __fixdfti __fixxfti "
            "__fixunssfti __fixunsdfti __fixunsxfti");
}
