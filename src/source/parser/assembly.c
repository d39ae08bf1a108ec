/*
 * Checks inline assembly for x86-64. The operands of every statement are checked, as a compiler
 * does. The template is read only by the assembler, and only if its function is emitted. In that
 * case it must consist of a few common instructions, none of which can define or use a symbol.
 */
#include "source/parser/internal.h"

#include <ctype.h>
#include <stdlib.h>

#define IMMEDIATES "inIJKLMNeZ"
#define FIXED_REGISTERS "abcdSD"
#define REGISTERS FIXED_REGISTERS "rqQRgX0123456789"
#define MEMORY "moVgX"

enum { OPERAND_LIMIT = 10, ANY_SIZE = 0 };

typedef struct {
    Atom name;
    uint64_t register_size; /* 0 if the operand is never in a register */
    bool may_be_memory;
} AssemblyOperand;

typedef struct {
    AssemblyOperand operands[OPERAND_LIMIT];
    size_t count, output_count;
    unsigned fixed_outputs, fixed_inputs; /* a bit for each of FIXED_REGISTERS */
    bool is_unusual;
} Assembly;

static void take_fixed_register(Assembly *assembly, const char *letters, unsigned *taken)
{
    const char *letter = strpbrk(letters, FIXED_REGISTERS);
    const unsigned bit = letter ? 1U << strcspn(FIXED_REGISTERS, (char[]){*letter, '\0'}) : 0;
    assembly->is_unusual |= (*taken & bit) != 0;
    *taken |= bit;
}

static void check_operand(Parser *p, Assembly *assembly, const char *constraint, Operand operand,
                          bool is_output)
{
    const char *letters =
        constraint + (is_output ? strspn(constraint, "=+&") : strspn(constraint, "%"));
    const bool is_flag = is_output && name_matches(constraint, "=@cc[zecso] =@ccn[zecso]");
    require(p,
            is_flag || (*letters &&
                        !letters[strspn(letters, is_output ? FIXED_REGISTERS "rqQRx" MEMORY
                                                           : IMMEDIATES REGISTERS MEMORY "px")] &&
                        (!is_output || name_matches(constraint, "[=+][!=+]*"))),
            "an unknown constraint");
    const bool may_be_register = is_flag || strpbrk(letters, REGISTERS "px"),
               may_be_memory = !is_flag && strpbrk(letters, MEMORY);
    const Operand value = may_be_register ? value_of(p, operand) : operand;
    if (is_output && may_be_register)
        require_modifiable(p, operand);
    if (is_output || (may_be_memory && !may_be_register))
        require(p,
                operand.is_lvalue && !operand.bit_width && !operand.is_register &&
                    (!is_output || !(type_qualifiers(operand.type) & QUALIFIER_CONST)),
                "an operand that is not an lvalue");
    require(p, !may_be_register || type_is_scalar(value.type), "an operand that fits no register");
    const char *digit = strpbrk(letters, "0123456789");
    const size_t tied = digit ? strtoul(digit, NULL, 10) : 0;
    require(p, !digit || (tied < assembly->output_count && assembly->operands[tied].register_size),
            "an unknown constraint");
    const uint64_t size = digit             ? assembly->operands[tied].register_size
                          : may_be_register ? type_size(value.type)
                                            : 0;
    assembly->is_unusual |= size > sizeof(uint64_t) || strpbrk(letters, "px") ||
                            (!may_be_register && !may_be_memory) ||
                            (may_be_register && type_is_floating(value.type));
    if (!is_flag && is_output)
        take_fixed_register(assembly, letters, &assembly->fixed_outputs);
    if (!is_flag && (!is_output || strpbrk(constraint, "+&")))
        take_fixed_register(assembly, letters, &assembly->fixed_inputs);
    assembly->operands[assembly->count].register_size = size;
    assembly->operands[assembly->count++].may_be_memory = may_be_memory;
}

static void read_operands(Parser *p, Assembly *assembly, bool is_output)
{
    if (p->class == ':' || p->class == PUNCT_SCOPE || p->class == ')')
        return;
    do {
        if (assembly->count == OPERAND_LIMIT)
            parser_give_up(p, "more operands than the limit");
        if (accept_token(p, '[')) {
            assembly->operands[assembly->count].name = expect(p, TOKEN_IDENTIFIER)->atom;
            expect(p, ']');
        }
        const char *constraint = read_text(p);
        expect(p, '(');
        check_operand(p, assembly, constraint, read_expression(p), is_output);
        expect(p, ')');
    } while (accept_token(p, ','));
}

bool names_general_register(const char *name)
{
    return name_matches(name, "[re][abcd]x [re][sd]i [abcd]x r[89] r1[0-5]");
}

static void read_clobbers(Parser *p, Assembly *assembly)
{
    if (p->class == ')')
        return;
    do {
        const char *name = read_text(p);
        if (str_among(name, "memory cc"))
            continue;
        name += *name == '%';
        require(p, names_general_register(name), "an unknown clobbered register");
        unsigned taken = assembly->fixed_inputs | assembly->fixed_outputs;
        const char *letter = str_ends(name, "si")   ? "S"
                             : str_ends(name, "di") ? "D"
                             : str_ends(name, "x")  ? name + strlen(name) - 2
                                                    : "";
        Assembly conflicts = {0};
        take_fixed_register(&conflicts, letter, &taken);
        require(p, !conflicts.is_unusual, "a register that is both an operand and clobbered");
    } while (accept_token(p, ','));
}

/* Returns the operand whose number or [name] is at *AT, and advances *AT past that. */
static const AssemblyOperand *named_operand(Parser *p, const Assembly *assembly, const char **at)
{
    const size_t length = **at == '[' ? strcspn(*at, "]") : strspn(*at, "0123456789");
    for (size_t i = 0; length && i < assembly->count; i++) {
        const Atom name = assembly->operands[i].name;
        if (**at == '[' ? (*at)[length] && atom_length(name) == length - 1 &&
                              !memcmp(atom_text(name), *at + 1, length - 1)
                        : strtoul(*at, NULL, 10) == i) {
            *at += length + (**at == '[');
            return &assembly->operands[i];
        }
    }
    parser_give_up(p, "an unknown operand in assembly");
}

static uint64_t size_of_suffix(char letter)
{
    return letter == 'b'                    ? 1
           : letter == 'w'                  ? 2
           : letter == 'l' || letter == 'k' ? 4
           : letter == 'q'                  ? 8
                                            : ANY_SIZE;
}

/* What has been seen of the operands of one instruction. */
typedef struct {
    uint64_t size;
    bool is_size_certain, is_unusual;
    unsigned count, memory_count;
} InstructionOperands;

static void add_size(InstructionOperands *seen, uint64_t size, bool is_certain)
{
    seen->is_unusual |= size && seen->size && seen->size != size;
    seen->size = size ? size : seen->size;
    seen->is_size_certain |= size && is_certain;
}

static void check_instruction_operand(Parser *p, const Assembly *assembly, const char *text,
                                      InstructionOperands *seen)
{
    seen->count++;
    if (name_matches(text, "%%[re][abcd]x %%[re][sd]i")) {
        add_size(seen, text[2] == 'r' ? 8 : 4, true);
    } else if (name_matches(text, "%[0-9[]* %[bwkq][0-9[]*")) {
        const uint64_t forced = size_of_suffix(*++text);
        text += forced != ANY_SIZE;
        const AssemblyOperand *operand = named_operand(p, assembly, &text);
        add_size(seen, forced ? forced : operand->register_size, !operand->may_be_memory);
        seen->memory_count += operand->may_be_memory;
        seen->is_unusual |= *text;
    } else {
        seen->is_unusual |= seen->count > 1 || !name_matches(text, "$[0-9] $[1-9][0-9]");
    }
}

static bool is_common_instruction(Parser *p, const Assembly *assembly, const char *text)
{
    static const struct {
        const char *names;
        unsigned operand_count;
        uint64_t size; /* with ANY_SIZE, a suffix may give the size */
    } instructions[] = {
        {"nop pause mfence lfence sfence cpuid rdtsc rdtscp xgetbv syscall", 0, 1},
        {"sete setne setz setnz setc setnc sets setns seto", 1, 1},
        {"cmpxchg16b cmpxchg8b clflush prefetcht0 prefetcht1 prefetcht2 prefetchnta prefetchw", 1,
         16},
        {"inc dec neg not bswap", 1, ANY_SIZE},
        {"add sub and or xor mov xchg xadd cmpxchg bsf bsr rol ror", 2, ANY_SIZE}};
    const Strings words = str_split(p->arena, text, " \t,");
    const size_t first = words.len && str_among(words.at[0], "lock rep");
    if (first == words.len)
        return true;
    const char *name = words.at[first], *stem = str_slice(p->arena, name, strlen(name) - 1);
    array_each (instruction, instructions) {
        const uint64_t suffix = !instruction->size && str_among(stem, instruction->names)
                                    ? size_of_suffix(name[strlen(stem)])
                                    : ANY_SIZE;
        if (!suffix && !str_among(name, instruction->names))
            continue;
        InstructionOperands seen = {0};
        add_size(&seen, suffix | instruction->size, true);
        for (size_t i = first + 1; i < words.len; i++)
            check_instruction_operand(p, assembly, words.at[i], &seen);
        size_t commas = 0;
        for (const char *at = text; *at; at++)
            commas += *at == ',';
        return !seen.is_unusual && seen.is_size_certain &&
               seen.count == instruction->operand_count && seen.memory_count < 2 &&
               commas == (seen.count > 1);
    }
    return false;
}

static void check_text(Parser *p, Assembly *assembly, const char *text, bool has_operands)
{
    for (const char *at = text; has_operands && (at = strchr(at, '%'));) {
        if (*++at && strchr("%={|}", *at)) {
            at++;
            continue;
        }
        at += isalpha((unsigned char)*at) != 0;
        named_operand(p, assembly, &at);
    }
    const Strings lines = str_split(p->arena, text, "\n;");
    assembly->is_unusual |= !has_operands && strchr(text, '%');
    for (size_t i = 0; i < lines.len && !assembly->is_unusual; i++)
        assembly->is_unusual = !is_common_instruction(p, assembly, lines.at[i]);
    if (assembly->is_unusual)
        give_up_if_emitted(p, "inline assembly");
}

/*
 * Consumes the ":" before section NUMBER, counting from 1, and returns whether that section is
 * next. A "::" token counts as two colons, so the section between them is empty.
 */
static bool enter_part(Parser *p, unsigned *passed, unsigned number)
{
    if (*passed < number)
        *passed += accept_token(p, ':') ? 1U : accept_token(p, PUNCT_SCOPE) ? 2U : 0U;
    return *passed == number;
}

void read_assembly_statement(Parser *p)
{
    Assembly assembly = {0};
    unsigned passed = 0;
    if (p->is_unconfigured)
        parser_give_up(p, "inline assembly");
    advance(p);
    accept_token(p, KEYWORD_VOLATILE);
    expect(p, '(');
    const char *text = read_text(p);
    if (enter_part(p, &passed, 1))
        read_operands(p, &assembly, true);
    assembly.output_count = assembly.count;
    if (enter_part(p, &passed, 2))
        read_operands(p, &assembly, false);
    if (enter_part(p, &passed, 3))
        read_clobbers(p, &assembly);
    require(p, passed <= 3, "a syntax error");
    expect(p, ')');
    expect(p, ';');
    check_text(p, &assembly, text, passed);
}

void read_assembly_definition(Parser *p)
{
    advance(p);
    expect(p, '(');
    const char *text = read_text(p);
    expect(p, ')');
    expect(p, ';');
    const Strings lines = str_split(p->arena, text, "\n;");
    vec_each (line, &lines) {
        const Strings words = str_split(p->arena, *line, " \t,");
        if (!words.len)
            continue;
        if (words.len != 3 || !str_eq(words.at[0], ".symver") || !name_matches(*line, "*,*@*") ||
            name_matches(*line, "*,*,*"))
            parser_give_up(p, "inline assembly");
        defer_directive(
            p, (DeferredDirective){.kind = DIRECTIVE_VERSION,
                                   parser_atom(p, words.at[2], strlen(words.at[2])),
                                   .target = parser_atom(p, words.at[1], strlen(words.at[1]))});
    }
}
