/* Finds and opens included files, in the order in which gcc and clang search for them. */
#include "source/preprocessor/internal.h"

#include "base/path.h"

typedef struct {
    const char *text; /* NULL if the name is malformed */
    bool is_angled;
} HeaderName;

static bool has_folder(const SearchPath *search, size_t first, const Folder *folder)
{
    for (size_t i = first; i < search->folders.len; i++)
        if (search->folders.at[i] == folder)
            return true;
    return false;
}

/* Appends directories to SEARCH, skipping duplicates and those that are also in SYSTEM. */
static void add_folders(Preprocessor *pp, SearchPath *search, const Strings *names,
                        const SearchPath *system)
{
    const size_t first = search->folders.len;
    vec_each (name, names) {
        Folder *folder = header_cache_folder(pp->input->headers, pp->search.working_dir, *name);
        if (!folder || has_folder(search, first, folder) || has_folder(system, 0, folder))
            continue;
        vec_push(pp->arena, &search->folders, folder);
        vec_push(pp->arena, &search->names, *name);
    }
}

void include_set_search_path(Preprocessor *pp)
{
    const UnitInput *input = pp->input;
    SearchPath *search = &pp->search, system = {0};
    search->working_dir = header_cache_folder(input->headers, NULL, input->dir);
    add_folders(pp, &system, &input->system_dirs, &(SearchPath){0});
    add_folders(pp, search, &input->quote_dirs, &system);
    search->first_angled = search->folders.len;
    add_folders(pp, search, &input->dirs, &system);
    search->first_system = search->folders.len;
    add_folders(pp, search, &system.names, &(SearchPath){0});
}

/*
 * Whether #pragma once excludes HEADER. gcc also excludes a copy with the same contents and
 * modification time. Times are not known here, so a copy is a failure.
 */
static bool was_read_once(Preprocessor *pp, const Header *header)
{
    vec_each (each, &pp->read_once) {
        if ((*each)->device == header->device && (*each)->inode == header->inode)
            return true;
        if ((*each)->file == header->file && pp->dialect->family == FAMILY_GCC)
            preprocessor_fail(pp, NULL, "two copies of a file with #pragma once");
    }
    return false;
}

void include_enter(Preprocessor *pp, IncludedFile included, size_t next_dir)
{
    const SourceFile *file = included.header->file;
    OpenFile *open = pp->current ? pp->current + 1 : pp->open_files;
    preprocessor_grow_tables(pp);
    if (!file || file->problem)
        preprocessor_fail(pp, NULL,
                          file ? file->problem : "a file that cannot be read, or is too large");
    if (!file || pp->macros[file->guard] || was_read_once(pp, included.header))
        return;
    if (open == pp->open_files + INCLUDE_DEPTH_LIMIT ||
        pp->result.files.len == INCLUDE_COUNT_LIMIT) {
        preprocessor_stop(pp, NULL, "more nested or repeated includes than the limit");
        return;
    }
    const bool is_source = included.name == pp->input->source;
    if (!is_source)
        vec_push(pp->arena, &pp->result.files, included);
    if (!file->parts.len || !preprocessor_count(pp, file->parts.len))
        return;
    *open = (OpenFile){file,
                       file->parts.at,
                       file->parts.at + file->parts.len,
                       is_source ? 0 : (uint16_t)(pp->result.files.len - 1),
                       .next_dir = next_dir,
                       .outer_conditions = pp->conditions,
                       pp->conditionals.len};
    pp->is_between_chunks = true;
    pp->result.mentions_pic |= file->mentions_pic;
    pp->current = open;
}

typedef struct {
    IncludedFile file; /* without a header if none was found */
    size_t next_dir;
} SearchResult;

static SearchResult search_path_from(Preprocessor *pp, size_t first, const char *name)
{
    const SearchPath *search = &pp->search;
    size_t index = 0;
    const Header *header =
        first < search->folders.len
            ? header_cache_find(pp->input->headers, search->folders.at + first,
                                search->folders.len - first, name, pp->dialect->lexer_mode, &index)
            : NULL;
    index += first;
    return (SearchResult){
        {header, header ? search->names.at[index] : "", name, index >= search->first_system},
        index + 1};
}

static SearchResult search_one_folder(Preprocessor *pp, Folder *folder, const char *name)
{
    size_t index;
    return (SearchResult){.file = {header_cache_find(pp->input->headers, &folder, 1, name,
                                                     pp->dialect->lexer_mode, &index),
                                   "", .name = name},
                          pp->dialect->family == FAMILY_GCC && *name != '/' ? 0 : NO_NEXT_DIR};
}

/*
 * Returns the directory of FILE as the compiler spells it. Before version 17, clang uses the first
 * spelling under which it saw the directory.
 */
static const char *spelled_folder(Preprocessor *pp, const IncludedFile *file)
{
    const bool is_clang = pp->dialect->family == FAMILY_CLANG;
    if (is_clang && pp->dialect->version < 17) {
        const Folder *folder = file->header->folder;
        for (size_t i = 0; i < pp->search.folders.len; i++)
            if (pp->search.folders.at[i] == folder)
                return pp->search.names.at[i];
        for (file = pp->result.files.at; !file->header || file->header->folder != folder;)
            file++;
    }
    const char *path = included_path(pp->arena, file), *slash = strrchr(path, '/');
    return slash ? str_slice(pp->arena, path, (size_t)(slash + 1 - path)) : is_clang ? "." : "";
}

static SearchResult search_for(Preprocessor *pp, HeaderName name, bool is_next)
{
    const IncludedFile *includer = current_file(pp);
    if (*name.text == '/')
        return search_one_folder(pp, NULL, name.text);
    if (is_next && pp->current->next_dir >= pp->search.folders.len)
        preprocessor_fail(pp, NULL, "an #include_next with no next directory");
    SearchResult found = is_next || name.is_angled
                             ? (SearchResult){0}
                             : search_one_folder(pp, includer->header->folder, name.text);
    if (found.file.header)
        found.file.dir = spelled_folder(pp, includer);
    else
        found = search_path_from(pp,
                                 is_next          ? pp->current->next_dir
                                 : name.is_angled ? pp->search.first_angled
                                                  : 0,
                                 name.text);
    found.file.is_system |= includer->is_system;
    return found;
}

/*
 * Fails if there is a precompiled header that the compiler would use in place of NAME. It is looked
 * for in FIRST, and then on the user's search path.
 */
static void refuse_precompiled(Preprocessor *pp, Folder *first, const char *name,
                               const char *suffix)
{
    const char *file = str_format(pp->arena, "%s%s", name, suffix);
    if (!pp->input->unconfigured && (header_cache_has(pp->input->headers, &first, 1, file) ||
                                     header_cache_has(pp->input->headers, pp->search.folders.at,
                                                      pp->search.first_system, file)))
        preprocessor_fail(pp, NULL, "a precompiled header");
}

void include_forced(Preprocessor *pp, const char *name)
{
    refuse_precompiled(pp, pp->search.working_dir, name, ".gch");
    refuse_precompiled(pp, pp->search.working_dir, name, ".pch");
    SearchResult found = search_one_folder(pp, pp->search.working_dir, name);
    found.file.dir = ".";
    if (!found.file.header)
        found = search_path_from(pp, 0, name);
    if (found.file.header)
        include_enter(pp, found.file, found.next_dir);
    else
        preprocessor_fail(pp, NULL, "a header that is not found");
}

/* Joins the tokens up to the ">". The caller sets EXPANDS if a macro produced the "<". */
static const char *read_angled_tokens(Preprocessor *pp, bool expands)
{
    Buffer text = {0};
    for (;;) {
        const Token token = expands ? expand_next(pp) : expand_next_unexpanded(pp);
        if (!token.kind || token.flags & TOKEN_AFTER_SPACE)
            return NULL;
        if (token.atom == '>')
            return buffer_text(pp->arena, &text);
        buffer_add_text(pp->arena, &text, token_text(&token));
    }
}

static HeaderName read_header_name(Preprocessor *pp)
{
    if (expand_accept(pp, '<'))
        return (HeaderName){read_angled_tokens(pp, pp->frames.len > 1), true};
    const Token token = expand_next(pp);
    const char *text = token_text(&token);
    if (token.atom == '<')
        return (HeaderName){read_angled_tokens(pp, true), true};
    if (token.kind != TOKEN_HEADER_NAME && (token.kind != TOKEN_STRING || *text != '"'))
        return (HeaderName){0};
    return (HeaderName){str_slice(pp->arena, text + 1, atom_length(token.atom) - 2), *text == '<'};
}

/*
 * Whether FILE is being read. A header that includes itself under an unknown condition has a guard
 * that was not recognized, and must not be entered again.
 */
static bool is_open(const Preprocessor *pp, const SourceFile *file)
{
    for (const OpenFile *open = pp->open_files; open <= pp->current; open++)
        if (open->file == file)
            return true;
    return false;
}

static void include_unconfigured(Preprocessor *pp, HeaderName name, SearchResult found,
                                 const Token *operand)
{
    const UnconfiguredHooks *unknowns = pp->input->unconfigured;
    const IncludedFile *includer = current_file(pp);
    const OpenFile *outer = pp->current;
    HeaderGuess guess = {.is_certain = true, .is_system = found.file.is_system};
    if (!found.file.header) {
        const bool is_system = includer->is_system;
        guess = unknowns->find_header(unknowns->data, includer,
                                      name.text ? name.text : token_text(operand), name.is_angled,
                                      !name.text);
        found = guess.path ? search_one_folder(pp, NULL, guess.path) : found;
        if (!found.file.header && !is_system)
            vec_push(pp->arena,
                     name.is_angled ? &pp->result.missing_angled_headers
                                    : &pp->result.missing_quoted_headers,
                     name.text ? name.text : token_text(operand));
    }
    if (!found.file.header ||
        (pp->conditions & TOKEN_IS_UNCERTAIN && is_open(pp, found.file.header->file)))
        return;
    found.file.is_system = guess.is_system;
    include_enter(pp, found.file, NO_NEXT_DIR);
    /* A system header is unconditional, since code that uses its names must have included it. */
    if (pp->current != outer)
        pp->conditions =
            guess.is_system ? 0 : pp->conditions | (guess.is_certain ? 0 : TOKEN_IN_UNKNOWN_BRANCH);
}

void include_directive(Preprocessor *pp, const Part *part)
{
    const TokenRange operand = part_tokens(pp->current->file, part);
    const Token site = placed_token(pp, operand.first - 1);
    expand_start_line(pp, operand);
    const HeaderName name = read_header_name(pp);
    expand_end_line(pp);
    if (name.text && !pp->current->number && !pp->result.tokens.len)
        refuse_precompiled(pp, pp->result.files.at->header->folder, name.text, ".gch");
    const SearchResult found =
        name.text ? search_for(pp, name, part->kind == PART_INCLUDE_NEXT) : (SearchResult){0};
    if (pp->input->unconfigured)
        include_unconfigured(pp, name, found, operand.first);
    else if (found.file.header)
        include_enter(pp, found.file, found.next_dir);
    else
        preprocessor_fail(pp, &site, "a header that is not found");
}

bool include_exists(Preprocessor *pp, const Token *site, bool is_next)
{
    const HeaderName name = expand_accept(pp, '(') ? read_header_name(pp) : (HeaderName){0};
    if (!name.text || !*name.text || expand_next(pp).atom != ')') {
        preprocessor_fail(pp, site, "an unusual __has_include");
        return false;
    }
    const Header *header = search_for(pp, name, is_next).file.header;
    if (header && !header->file)
        preprocessor_fail(pp, site, "a file that cannot be read, or is too large");
    return header;
}
