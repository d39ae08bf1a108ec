/*
 * What a tool's message says, without its wording: the messages of GNU ld, gold, lld, mold, nvlink,
 * nvcc, MSVC, the loader and Open MPI's plugin loader, as typed diagnostics.
 */
#pragma once

#include "report/report.h"

/* Beside each kind: what its subject is, and what `other` holds where the message gives it. */
typedef enum {
    DIAGNOSTIC_UNDEFINED,        /* symbol; the version node */
    DIAGNOSTIC_UNDEFINED_DEVICE, /* symbol, from the device linker */
    DIAGNOSTIC_UNDEFINED_COUNT,  /* none: MSVC sums up the symbols that it missed */
    DIAGNOSTIC_DUPLICATE,        /* symbol; the file that defined it first */
    DIAGNOSTIC_HIDDEN,           /* symbol; the file that hides it */
    DIAGNOSTIC_DSO_MISSING,     /* symbol; the shared library that has it, and is not on the line */
    DIAGNOSTIC_NO_LIBRARY,      /* the NAME of a -lNAME, which may be ":FILE" */
    DIAGNOSTIC_NO_INPUT,        /* a file that the command names */
    DIAGNOSTIC_NO_DEVICE_INPUT, /* the same, from the device linker */
    DIAGNOSTIC_NO_NEEDED,       /* the soname that the linker or the loader looked for */
    DIAGNOSTIC_NO_VERSION,      /* version node; the library that lacks it */
    DIAGNOSTIC_SKIPPED,         /* the incompatible file; the NAME that was searched for */
    DIAGNOSTIC_WRONG_MACHINE,   /* the file that was refused */
    DIAGNOSTIC_FOREIGN,         /* none: MinGW met MSVC's directives (a warning) */
    DIAGNOSTIC_NOT_PIC,         /* the symbol or section, or the file; the relocation */
    DIAGNOSTIC_OVERFLOW,        /* the relocation; the symbol or section */
    DIAGNOSTIC_BAD_FLAG,        /* a flag that nvcc refuses */
    DIAGNOSTIC_BAD_HOST_FLAG,   /* a flag that the host compiler or the linker refuses */
    DIAGNOSTIC_BAD_LINKER_FLAG, /* becomes the one above, with is_from_linker */
    DIAGNOSTIC_BAD_INPUT,       /* a file whose name nvcc cannot classify */
    DIAGNOSTIC_GPU_UNSUPPORTED, /* the architecture that nvcc cannot build for */
    DIAGNOSTIC_GPU_MISMATCH,    /* an object that nvlink cannot use; the architecture asked for */
    DIAGNOSTIC_DEVICE_RELEASE,  /* an object from another toolkit than nvlink; its release */
    DIAGNOSTIC_HOST_COMPILER,   /* what nvcc supports, in its words */
    DIAGNOSTIC_NO_PROGRAM,      /* the compiler or linker that was not found */
    DIAGNOSTIC_MSVC_SETTING,    /* the setting that two objects differ in; the second object */
    DIAGNOSTIC_HOST_LTO,        /* none: the host's -flto merged nvcc's objects */
    DIAGNOSTIC_TWO_RELEASES,    /* a soname that a library needs; the one that it conflicts with */
    DIAGNOSTIC_NO_COMPONENT,    /* the MCA component that a job asked for; its framework */
    DIAGNOSTIC_THREAD_LOCAL,    /* a variable that is thread-local in only one of two files */
    DIAGNOSTIC_COPY_TOO_SMALL,  /* a variable that is larger than a program's copy of it */
    DIAGNOSTIC_NO_INDEX,        /* an archive without a table of its symbols */
    DIAGNOSTIC_UNDECLARED, /* a name of a library's, or "TYPE.FIELD", that the compiler misses */
    DIAGNOSTIC_ARGUMENTS,  /* a library's function whose parameters have changed; "few" or "many" */
    DIAGNOSTIC_NO_HEADER,  /* as the #include has it */
    DIAGNOSTIC_SYSTEM_HEADER,      /* one that nvcc cannot read; the name that it misses */
    DIAGNOSTIC_COMPILE_ERROR,      /* the words of any other error. No wording makes it */
    DIAGNOSTIC_NOT_FOUND_BY_CMAKE, /* a variable or an imported target that stands for a library */
    DIAGNOSTIC_KNOWN,              /* see `failure` */
    DIAGNOSTIC_CUSTOM,             /* the first of the kinds that a caller's own wordings may add */
} DiagnosticKind;

typedef struct KnownFailure KnownFailure;

/* Names are as the message spells them: ld and lld demangle, nvlink and the loader do not. */
typedef struct {
    DiagnosticKind kind;
    Stage stage;         /* STAGE_BUILD; the loader's are STAGE_LOAD, and a program's STAGE_CALL */
    const char *subject; /* never NULL, but may be empty */
    const char *other;   /* this and the rest are NULL or 0 where the message does not say */
    const char *file;    /* the source, object, "libx.a(member.o)" or library with the reference */
    unsigned line;
    const char *object;  /* the object, where `file` is its source */
    const char *mangled; /* the raw name, where MSVC gives both */
    const char *plugin;  /* the Open MPI plugin that was refused: "mca_btl_smcuda" */
    size_t offset;       /* where in the text it first stands */
    bool is_from_msvc;
    bool is_from_linker;         /* of a refused flag: and not from the compiler */
    const KnownFailure *failure; /* for DIAGNOSTIC_KNOWN */
    /* No message says these, but a check that foresees one may know them. */
    const char *unit; /* whose compile has failed */
    const char *component;
    const char *found; /* the library that is missed, or a file that defines the symbol */
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

/* The object with the reference if it is known, else its source; or NULL. */
static inline const char *diagnostic_holder(const Diagnostic *diagnostic)
{
    return diagnostic->object ? diagnostic->object : diagnostic->file;
}

/* The name of the symbol that it is about, raw if the message gives that. */
static inline const char *diagnostic_symbol(const Diagnostic *diagnostic)
{
    return diagnostic->mangled ? diagnostic->mangled : diagnostic->subject;
}

/* The diagnostics in a tool's English output, in order. Each is kept once for each file. */
Diagnostics diagnostics_parse(Arena *arena, const char *text);

/* Why SOURCE does not compile, from the compiler's OUTPUT: at least one, and each with a file. */
Diagnostics diagnostics_of_compile(Arena *arena, const char *source, const char *output);

/* The first of this kind, or NULL. */
const Diagnostic *diagnostics_find(const Diagnostics *diagnostics, DiagnosticKind kind);
