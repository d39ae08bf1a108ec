/*
 * Replaces a removed member of cudaDeviceProp with a call of cudaDeviceGetAttribute().
 *
 * That function needs the device number. We take it from the cudaGetDeviceProperties() call that
 * filled in the object, if the call is in an enclosing block and neither the object nor the number
 * can have changed. Otherwise the new code finds the device at run time, by its PCI address.
 */
#include "checks/patch/device_properties.h"

static const SourceHelper by_number = {
    "get_device_attribute",
    "/* CUDA 13 has taken some attributes out of cudaDeviceProp. */\n"
    "static inline int @(enum cudaDeviceAttr attribute, int device)\n"
    "{\n"
    "\tint value = 0;\n"
    "\tcudaDeviceGetAttribute(&value, attribute, device);\n"
    "\treturn value;\n"
    "}",
    "CUDART_VERSION"};

static const SourceHelper by_address = {
    "find_device_attribute",
    "/* CUDA 13 has taken some attributes out of cudaDeviceProp. The PCI address tells the device. */\n"
    "static inline int @(enum cudaDeviceAttr attribute, const struct cudaDeviceProp *properties)\n"
    "{\n"
    "\tint count = 0, device, value = 0;\n"
    "\tcudaGetDeviceCount(&count);\n"
    "\tfor (device = 0; device < count; device++) {\n"
    "\t\tint domain = -1, bus = -1, slot = -1;\n"
    "\t\tcudaDeviceGetAttribute(&domain, cudaDevAttrPciDomainId, device);\n"
    "\t\tcudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device);\n"
    "\t\tcudaDeviceGetAttribute(&slot, cudaDevAttrPciDeviceId, device);\n"
    "\t\tif (domain == properties->pciDomainID && bus == properties->pciBusID &&\n"
    "\t\t    slot == properties->pciDeviceID)\n"
    "\t\t\tcudaDeviceGetAttribute(&value, attribute, device);\n"
    "\t}\n"
    "\treturn value;\n"
    "}",
    "CUDART_VERSION"};

static bool is_word(const Token *token, const char *words)
{
    return str_among(token_text(token), words);
}

static bool is_name(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER && !is_word(token, "return else case sizeof if while");
}

/* Returns the opening bracket that matches CLOSE. */
static const Token *opening_of(const SourceText *source, const Token *close)
{
    size_t depth = 0;
    for (; close > source->tokens.at; close--) {
        depth += is_word(close, ") ] }");
        depth -= is_word(close, "( [ {");
        if (!depth)
            break;
    }
    return close;
}

/* Returns the expression before the "." or "->", such as `devices[i].properties`. May be empty. */
static TokenRange object_of_member(const SourceText *source, const Token *member)
{
    const Token *const start = source->tokens.at, *first = member - 1;
    while (first > start && is_word(first, ". -> :: ( [")) {
        const Token *before = first - 1;
        const bool follows_operator = !is_word(first, "( [");
        if (is_word(before, "]") || (is_word(before, ")") && first->atom != '(')) {
            first = opening_of(source, before);
            continue;
        }
        if (!is_name(before) ||
            (follows_operator && first->atom == PUNCT_SCOPE && first->flags & TOKEN_AFTER_SPACE))
            break;
        first = before > start && is_word(before - 1, ". -> ::") ? before - 1 : before;
    }
    return (TokenRange){first, member - 1};
}

/* Returns the last identifier in OBJECT that is outside brackets, or NULL. */
static const Token *last_name(const SourceText *source, TokenRange object)
{
    const Token *token = object.end - 1;
    while (token > object.first && token->atom == ']')
        token = opening_of(source, token) - 1;
    return token >= object.first && is_name(token) ? token : NULL;
}

/* Returns the type of a declaration such as `T a, b` that contains COMMA, or NULL. */
static const Token *type_of_list(const SourceText *source, const Token *comma)
{
    const Token *first = comma;
    if (source_nesting(source, comma).parentheses)
        return NULL;
    while (first > source->tokens.at && !is_word(first - 1, "; { }") &&
           !source_nesting(source, first - 1).is_in_directive)
        first--;
    while (is_word(first, "static const struct extern"))
        first++;
    return is_name(first) && (is_name(first + 1) || first[1].atom == '*') ? first : NULL;
}

/* Returns the name of the type if the identifier at TOKEN is being declared, and otherwise NULL. */
static const Token *declared_type(const SourceText *source, const Token *token)
{
    const Token *type = token - 1;
    while (type > source->tokens.at && is_word(type, "* & const"))
        type--;
    if (token == source->tokens.at || !is_word(token + 1, "; , = ) [ { ("))
        return NULL;
    return type->atom == ',' ? type_of_list(source, type) : is_name(type) ? type : NULL;
}

bool is_member_of_device_properties(const SourceText *source, const Token *member)
{
    const Token *name = last_name(source, object_of_member(source, member));
    for (const Token *token = name; token && token > source->tokens.at; token--) {
        const Token *type = token->atom == name->atom ? declared_type(source, token) : NULL;
        if (type)
            return is_word(type, "cudaDeviceProp");
    }
    return false;
}

static bool is_written(const SourceText *source, TokenRange expression)
{
    const Token *before = expression.first > source->tokens.at ? expression.first - 1 : NULL;
    const bool has_address_taken =
        before && before->atom == '&' && before > source->tokens.at && is_word(before - 1, "( , =");
    return has_address_taken || (before && is_word(before, "++ -- >>")) ||
           (expression.end < source_end(source) &&
            is_word(expression.end, "= += -= *= /= %= &= |= ^= <<= >>= ++ --"));
}

static const char *spelled(Arena *arena, TokenRange range)
{
    Buffer text = {0};
    for (const Token *token = range.first; token < range.end; token++)
        buffer_add_text(arena, &text, token_text(token));
    return buffer_text(arena, &text);
}

/* Returns true if NAME is passed to a C++ function that may take it by reference. */
static bool may_be_changed_by_call(const SourceText *source, const Token *name)
{
    if (str_ends(source->file->path, ".c") || !is_word(name - 1, "( ,") ||
        !is_word(name + 1, ", )"))
        return false;
    const uint32_t depth = source_nesting(source, name).parentheses;
    const Token *callee = name;
    while (callee > source->tokens.at && source_nesting(source, callee).parentheses >= depth)
        callee--;
    return depth && callee > source->tokens.at && is_name(callee - 1) &&
           !name_matches(token_text(callee - 1), "cuda* cu[A-Z]* nvml* *printf*");
}

/* Returns true if any variable in NAMES may be modified or redeclared within RANGE. */
static bool may_change(const SourceText *source, TokenRange names, TokenRange range)
{
    for (const Token *token = range.first; token < range.end; token++)
        for (const Token *name = names.first; name < names.end; name++)
            if (token->atom == name->atom && is_name(token) && !is_word(token + 1, ". -> [") &&
                (is_written(source, (TokenRange){token, token + 1}) ||
                 declared_type(source, token) || may_be_changed_by_call(source, token)))
                return true;
    return false;
}

static bool is_plain_variable(TokenRange range)
{
    for (const Token *token = range.first; token < range.end; token++)
        if (!is_name(token) && token->kind != TOKEN_NUMBER && !is_word(token, ". ->"))
            return false;
    return range.first < range.end;
}

/* Returns true if CALL is in the body of a loop or branch that has no braces. */
static bool is_run_conditionally(const SourceText *source, const Token *call)
{
    bool follows_parenthesis = false;
    for (const Token *token = call - 1; token > source->tokens.at && !is_word(token, "; { }");
         token--) {
        if (token->atom == ')') {
            token = opening_of(source, token);
            follows_parenthesis = true;
        } else if (is_word(token, "else do ?") ||
                   (follows_parenthesis && is_word(token, "if for while")) ||
                   is_word(token, "for while")) {
            return true;
        }
    }
    return false;
}

/*
 * Returns the last call before USE that fills in the object at ADDRESS. Returns NULL if there is
 * none, or if that call is not certain to run before USE.
 */
static const Token *filling_call(const SourceText *source, const Token *use, const char *address)
{
    uint32_t depth = source_nesting(source, use).braces;
    for (const Token *token = use - 1; token > source->tokens.at && depth; token--) {
        const Nesting nesting = source_nesting(source, token);
        if (nesting.is_in_directive)
            continue;
        depth = nesting.braces < depth ? nesting.braces : depth;
        if (!is_word(token, "cudaGetDeviceProperties") || token[1].atom != '(')
            continue;
        const TokenRanges arguments = token_arguments(source->arena, token + 1, source_end(source));
        if (arguments.len == 2 && str_eq(spelled(source->arena, arguments.at[0]), address))
            return nesting.braces == depth && source_is_active_with(source, token, use) &&
                           !is_run_conditionally(source, token)
                       ? token
                       : NULL;
    }
    return NULL;
}

/* Returns the expression for the device number of OBJECT, or NULL if uncertain. */
static const char *device_of(const SourceText *source, TokenRange object, const char *address)
{
    const Token *call = source_nesting(source, object.first).is_in_directive
                            ? NULL
                            : filling_call(source, object.first, address);
    if (!call)
        return NULL;
    const TokenRange device = token_arguments(source->arena, call + 1, source_end(source)).at[1];
    /* Check the rest of the block, not just up to the use, since a loop may jump back to it. */
    TokenRange rest = {device.end, device.end};
    const uint32_t depth = source_nesting(source, call).braces;
    while (rest.end + 1 < source_end(source) &&
           source_nesting(source, rest.end + 1).braces >= depth)
        rest.end++;
    return is_plain_variable(device) && !may_change(source, device, rest) &&
                   !may_change(source, object, rest)
               ? spelled(source->arena, device)
               : NULL;
}

void rewrite_device_property(Rewriter *rewriter, const Token *member, const Rewrite *rewrite)
{
    const SourceText *source = rewriter->source;
    Arena *arena = source->arena;
    const TokenRange object = object_of_member(source, member);
    const TokenRange use = {object.first, member + 1};
    if (!range_length(object) || is_written(source, use))
        return;
    const char *text = rewrite->replacement;
    if (rewrite->attribute) {
        const char *address =
            str_format(arena, "%s%s", member[-1].atom == '.' ? "&" : "",
                       build_file_slice(source->file, source_extent(source, object)));
        const char *device = device_of(source, object, str_replace(arena, address, " ", ""));
        text = str_format(arena, "%s(%s, %s)",
                          rewriter_use_helper(rewriter, device ? &by_number : &by_address, member),
                          rewrite->attribute, device ? device : address);
    }
    rewriter_replace(rewriter,
                     (Replacement){use, source_extent(source, use), text, rewrite->condition});
}
