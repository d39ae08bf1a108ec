#include "command/file_type.h"

#include "base/path.h"

enum {
    C_FAMILY = 1 << 0, /* our lexer can read it */
    HEADER = 1 << 1,
    PREPROCESSED = 1 << 2,
    GENERATOR_INPUT = 1 << 3,
};

typedef struct {
    const char *suffixes;
    FileKind kind;
    Language language;
    unsigned traits;
} FileType;

static const FileType types[] = {
    {".c", FILE_SOURCE, LANGUAGE_C, C_FAMILY},
    {".o .lo .obj", FILE_OBJECT, LANGUAGE_NONE, 0},
    {".a .so .la .lib .dll", FILE_LIBRARY, LANGUAGE_NONE, 0},
    {".h .hh .hpp .hxx .cuh", FILE_OTHER, LANGUAGE_NONE, C_FAMILY | HEADER},
    {".inc .inl .def .tcc", FILE_OTHER, LANGUAGE_NONE, C_FAMILY},
    {".cu", FILE_SOURCE, LANGUAGE_CUDA, C_FAMILY},
    {".cc .cpp .cxx .c++ .cp .C .CPP", FILE_SOURCE, LANGUAGE_CXX, C_FAMILY},
    {".f .F .for .FOR .ftn .FTN .fpp .FPP .f66 .f77 .F77 .f90 .F90 .f95 .F95 "
     ".f03 .F03 .f08 .F08 .f18 .F18 .cuf .CUF",
     FILE_SOURCE, LANGUAGE_FORTRAN, 0},
    {".s .S .sx", FILE_SOURCE, LANGUAGE_ASSEMBLY, 0},
    {".i", FILE_SOURCE, LANGUAGE_C, PREPROCESSED},
    {".ii", FILE_SOURCE, LANGUAGE_CXX, PREPROCESSED},
    {".m", FILE_SOURCE, LANGUAGE_C, 0},    /* Objective-C */
    {".mm", FILE_SOURCE, LANGUAGE_CXX, 0}, /* Objective-C++ */
    {".l .y .ll .yy .asm .hip", FILE_OTHER, LANGUAGE_NONE, GENERATOR_INPUT},
};

static FileType type_of(const char *path)
{
    const char *suffix = path_extension(path);
    for (size_t i = 0; *suffix && i < COUNT_OF(types); i++)
        if (str_among(suffix, types[i].suffixes))
            return types[i];
    return (FileType){0};
}

FileKind file_kind(const char *path)
{
    const FileKind kind = type_of(path).kind;
    return kind != FILE_OBJECT && name_matches(path, "*.so.[0-9]*") ? FILE_LIBRARY : kind;
}

Language source_language(const char *path)
{
    return type_of(path).language;
}

bool is_compilable(const char *path)
{
    const FileType type = type_of(path);
    return type.kind == FILE_SOURCE && !(type.traits & PREPROCESSED);
}

bool is_header(const char *path)
{
    return type_of(path).traits & HEADER;
}

bool is_c_family(const char *path)
{
    return type_of(path).traits & C_FAMILY;
}

bool is_generator_input(const char *path)
{
    return type_of(path).traits & GENERATOR_INPUT;
}

Strings c_source_suffixes(Arena *arena)
{
    Strings all = {0};
    array_each (type, types)
        if (type->kind == FILE_SOURCE && type->traits & C_FAMILY) {
            const Strings suffixes = str_split(arena, type->suffixes, " ");
            strings_append(arena, &all, &suffixes);
        }
    return all;
}
