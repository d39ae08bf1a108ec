/* Evaluates the binary operators of C. */
#include "source/operators.h"

static bool compare(Atom operation, uint64_t left, uint64_t right, bool is_unsigned)
{
    const bool is_less = is_unsigned ? left < right : (int64_t)left < (int64_t)right;
    switch (operation) {
    case PUNCT_EQUAL:
        return left == right;
    case PUNCT_NOT_EQUAL:
        return left != right;
    case '<':
        return is_less;
    case PUNCT_GREATER_EQUAL:
        return !is_less;
    case PUNCT_LESS_EQUAL:
        return is_less || left == right;
    default:
        return !is_less && left != right;
    }
}

static uint64_t calculate(Atom operation, uint64_t left, uint64_t right, bool is_unsigned)
{
    switch (operation) {
    case PUNCT_OR:
        return left || right;
    case PUNCT_AND:
        return left && right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case PUNCT_SHIFT_LEFT:
        return left << right;
    case PUNCT_SHIFT_RIGHT:
        return is_unsigned ? left >> right : (uint64_t)((int64_t)left >> right);
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return is_unsigned ? left / right : (uint64_t)((int64_t)left / (int64_t)right);
    case '%':
        return is_unsigned ? left % right : (uint64_t)((int64_t)left % (int64_t)right);
    default:
        return compare(operation, left, right, is_unsigned);
    }
}

bool operator_apply(Atom operation, uint64_t left, uint64_t right, bool is_unsigned,
                    uint64_t *result)
{
    const bool divides = operation == '/' || operation == '%';
    const bool has_result =
        divides ? right && (is_unsigned || (int64_t)left != INT64_MIN || (int64_t)right != -1)
                : !operator_shifts(operation) || right < 64;
    *result = has_result ? calculate(operation, left, right, is_unsigned) : 0;
    return has_result;
}
