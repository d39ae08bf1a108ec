/* The definition is there, but under another C or C++ name. */
#include "diagnose/rules/rules.h"

#include "base/path.h"

static const char *without_abi(Arena *arena, const char *name)
{
    static const char *const rewrites[][2] = {
        {"__cxx11::", ""},
        {"__1::", ""},
        {"[abi:cxx11]", ""},
        {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
        {"std::basic_ostream<char, std::char_traits<char> >", "std::ostream"},
        {"std::basic_istream<char, std::char_traits<char> >", "std::istream"},
        {" >", ">"},
    };
    array_each (rewrite, rewrites)
        name = str_replace(arena, name, (*rewrite)[0], (*rewrite)[1]);
    return name;
}

static const char *abi_flag(const char *name, const char *other)
{
    if (strstr(name, "std::__1::"))
        return "-stdlib=libc++";
    if (strstr(other, "std::__1::"))
        return "-stdlib=libstdc++";
    return strstr(name, "cxx11") ? "-D_GLIBCXX_USE_CXX11_ABI=1" : "-D_GLIBCXX_USE_CXX11_ABI=0";
}

Conclusion rule_cxx_abi(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *wanted = need->name.readable;
    vec_each (definition, need->alike) {
        const char *offered = definition->name.readable,
                   *library = path_base(definition->binary->path);
        if (!is_candidate(definition) || str_eq(wanted, offered) ||
            !str_eq(without_abi(arena, wanted), without_abi(arena, offered)))
            continue;
        return (Conclusion){
            CAUSE_CXX_ABI,
            .why = str_format(
                arena, "%s defines " THEM " as built with %s, and the caller was built with %s",
                definition->binary->path, abi_flag(offered, wanted), abi_flag(wanted, offered)),
            .fix.text = str_format(arena, "recompile %s with %s, or rebuild %s with %s",
                                   user_source(premises, need, SITE_FILE),
                                   abi_flag(offered, wanted), library, abi_flag(wanted, offered)),
            .provider = definition->binary};
    }
    return NO_CONCLUSION;
}

/* Where NAME has the namespace that Thrust or CUB name after the GPUs of a compile; or NULL. */
static const char *architecture_namespace(const char *name)
{
    const char *thrust = strstr(name, "::THRUST_"),
               *start = thrust ? thrust : strstr(name, "::CUB_");
    const char *end = start ? strstr(start + 2, "::") : NULL;
    return end && str_starts(end - strlen("_NS"), "_NS") ? start : NULL;
}

static const char *without_architectures(Arena *arena, const char *name)
{
    for (const char *start; (start = architecture_namespace(name));)
        name = str_format(arena, "%.*s%s", (int)(start - name), name, strstr(start + 2, "::"));
    return name;
}

static const char *namespace_name(Arena *arena, const char *name)
{
    const char *start = architecture_namespace(name);
    return start ? str_slice(arena, start + 2, strcspn(start + 2, ":")) : "none";
}

Conclusion rule_architecture_namespace(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *wanted = need->name.readable;
    Conclusion conclusion = {
        CAUSE_GPU_ARCHITECTURE,
        .why =
            "Thrust and CUB put their release and the GPU architectures of a compile into their types' names, and the two sides differ",
        .fix.text = "compile both sides with one nvcc, and the same -arch or -gencode flags",
        .other_fix.text = "or keep Thrust's types out of what they share; or compile both with "
                          "-DTHRUST_DISABLE_ABI_NAMESPACE -DTHRUST_IGNORE_ABI_NAMESPACE_ERROR"};
    vec_each (other, need->alike) {
        const char *offered = other->name.readable;
        if (!is_candidate(other) || str_eq(wanted, offered) ||
            !str_eq(without_architectures(arena, wanted), without_architectures(arena, offered)))
            continue;
        conclusion.detail = str_format(arena, "%s has %s, and %s has %s", user_name(need),
                                       namespace_name(arena, wanted), other->holder->path,
                                       namespace_name(arena, offered));
        conclusion.provider = other->binary;
        return conclusion;
    }
    return !premises->has_binaries && architecture_namespace(wanted) ? conclusion : NO_CONCLUSION;
}

static size_t common_prefix(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

static const Definition *closest_overload(const Need *need)
{
    const Spelling *name = &need->name;
    const Definition *best = NULL;
    vec_each (definition, need->alike)
        if (is_candidate(definition) && definition->name.linkage == name->linkage &&
            !is_exact(need, definition) && str_eq(definition->name.qualified, name->qualified) &&
            (!best || common_prefix(name->readable, definition->name.readable) >
                          common_prefix(name->readable, best->name.readable)))
            best = definition;
    return best;
}

Conclusion rule_signature(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const Spelling *name = &need->name;
    const bool is_function = name->linkage == LINKAGE_MSVC_CXX || strchr(name->readable, '(');
    const Definition *other = is_function && !need->library ? closest_overload(need) : NULL;
    if (!other)
        return NO_CONCLUSION;
    const char *source = definer_source(premises, other, SITE_DEFINITION);
    const bool is_instance = name->is_template && other->name.is_template;
    return (Conclusion){
        CAUSE_SIGNATURE_MISMATCH,
        .why = str_format(arena, "%s defines " THEM " with other %s", other->holder->path,
                          is_instance ? "template arguments" : "parameters"),
        str_format(arena, "it has %s", other->name.readable),
        .fix.text =
            is_instance
                ? str_format(arena, "in %s, add the instantiation: %s", source,
                             instantiation_of(arena, name))
                : str_format(
                      arena,
                      "declare %s in %s as %s defines it, best in a header that both include",
                      other->name.readable, user_source(premises, need, SITE_DECLARATION), source),
        .provider = other->binary};
}

static Fix fix_by_extern_c(Arena *arena, const char *name, const char *place, const char *more)
{
    Fix fix = fix_in_source(
        arena, place, str_format(arena, "declare %s extern \"C\" in %s%s", name, place, more));
    fix.kind = FIX_DECLARE_EXTERN_C;
    fix.name = name;
    return fix;
}

static Conclusion other_linkage(const Premises *premises, const Need *need, const Definition *other)
{
    Arena *arena = premises->arena;
    const char *name = need->name.identifier, *holder = other->holder->path;
    Conclusion conclusion = {CAUSE_C_LINKAGE, .provider = other->binary};
    if (need->name.linkage == LINKAGE_C) {
        conclusion.why = str_format(
            arena, "%s defines " THEM " with C++ linkage, and the caller asks for the C name",
            holder);
        conclusion.detail = str_format(arena, "it has %s as %s", name, other->name.raw);
        conclusion.fix =
            fix_by_extern_c(arena, name, definer_source(premises, other, SITE_DEFINITION), "");
    } else if (other->name.linkage == LINKAGE_C) {
        conclusion.why = str_format(
            arena, "%s defines " THEM " with C linkage, and the caller asks for the C++ name",
            holder);
        conclusion.fix =
            fix_by_extern_c(arena, name, user_source(premises, need, SITE_DECLARATION),
                            ", or wrap the #include of its header in extern \"C\" { }");
    } else {
        conclusion.why = str_format(
            arena, "%s defines " THEM ", but MSVC and GCC spell C++ names differently", holder);
        conclusion.fix.text = str_format(arena, "declare %s extern \"C\" in both %s and %s", name,
                                         definer_source(premises, other, SITE_DEFINITION),
                                         user_source(premises, need, SITE_DECLARATION));
    }
    return conclusion;
}

Conclusion rule_c_linkage(const Premises *premises, const Need *need)
{
    const Spelling *name = &need->name;
    vec_each (other, need->alike)
        if (other->is_usable && !is_in_c_library(other) && other->name.linkage != name->linkage &&
            !name->is_template && !other->name.is_template &&
            str_eq(other->name.qualified, name->qualified))
            return other_linkage(premises, need, other);
    return NO_CONCLUSION;
}

static bool differs_in_scope_only(const Need *need, const Definition *other)
{
    const Spelling *a = &need->name, *b = &other->name;
    if (!other->is_in_scope || !other->is_usable || other->holder->kind != BINARY_OBJECT ||
        other->symbol->binding != BINDING_GLOBAL || is_in_c_library(other) ||
        library_of_symbol(b->raw) || !str_eq(a->identifier, b->identifier) ||
        str_eq(a->qualified, b->qualified))
        return false;
    return a->linkage != b->linkage ||
           str_compare(strchr(a->readable, '('), strchr(b->readable, '(')) == 0;
}

/* A member function looks like one in a namespace, and may share its name with anything. */
Conclusion rule_other_scope(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    vec_each (other, need->alike) {
        if (need->library || !differs_in_scope_only(need, other))
            continue;
        Conclusion conclusion =
            need->name.linkage != other->name.linkage
                ? other_linkage(premises, need, other)
                : (Conclusion){
                      CAUSE_UNDEFINED_SYMBOL,
                      .why = str_format(arena, "%s defines " THEM " in another namespace or class",
                                        other->holder->path),
                      .fix.text = str_format(
                          arena, "make the two agree: %s declares %s, and %s defines %s",
                          user_source(premises, need, SITE_DECLARATION), need->name.qualified,
                          definer_source(premises, other, SITE_DEFINITION), other->name.qualified)};
        conclusion.is_tentative = true;
        return conclusion;
    }
    return NO_CONCLUSION;
}

/* With no definition to compare it with, some names still show what is wrong with them. */
Conclusion rule_by_look(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const Spelling *name = &need->name;
    const KnownLibrary *known = library_of_symbol(name->qualified);
    if (!premises->has_binaries && name->linkage != LINKAGE_C && !name->is_template && known &&
        !need->library && known->kind != LIBRARY_FOREIGN)
        return (Conclusion){
            CAUSE_C_LINKAGE,
            .why = str_format(arena, "%s has C linkage, and the caller asks for a C++ name",
                              known->title),
            .fix.text = str_format(
                arena, "in %s, include the library's own header, or declare %s extern \"C\"",
                user_source(premises, need, SITE_DECLARATION), name->qualified)};
    if (name->linkage == LINKAGE_C &&
        name_matches(name->readable, "cuda[a-z]*_ cublas*_ cufft*_ cusparse*_ curand*_ nccl*_"))
        return (Conclusion){
            CAUSE_FORTRAN_NAME,
            .why =
                "Fortran asks for a lower-case name with an underscore, which no CUDA library has",
            .fix.text = str_format(
                arena,
                "in %s, declare each in an interface with bind(c, name=\"...\") and its C spelling",
                user_source(premises, need, SITE_DECLARATION))};
    if (!premises->has_binaries && premises->all_use_new_abi && !need->library)
        return (Conclusion){
            CAUSE_CXX_ABI,
            .why =
                "only names with the C++11 std::string are missing, as when the library has the old ABI",
            .fix.text = str_format(
                arena,
                "recompile %s with -D_GLIBCXX_USE_CXX11_ABI=0, or get the library built with the new ABI",
                user_source(premises, need, SITE_FILE))};
    return NO_CONCLUSION;
}
