/*
 * A Diagnostic is what a tool's message means, whichever tool printed it and however it was worded.
 * The tools are compilers, GNU ld, gold, lld, mold, nvlink, MSVC, CMake, the dynamic loader and
 * Open MPI's plugin loader. reader.c extracts diagnostics from text.
 */
#pragma once

#include "report/report.h"

/*
 * The comments give the meaning of Diagnostic.subject and, after a semicolon, of Diagnostic.other.
 * `other` is NULL if the message does not include it.
 */
typedef enum {
    DIAGNOSTIC_UNDEFINED,        /* symbol; the version node */
    DIAGNOSTIC_UNDEFINED_DEVICE, /* symbol, from the device linker */
    DIAGNOSTIC_UNDEFINED_COUNT,  /* no subject: MSVC's count of unresolved symbols */
    DIAGNOSTIC_DUPLICATE,        /* symbol; the file that defined it first */
    DIAGNOSTIC_HIDDEN,           /* symbol; the file that hides it */
    DIAGNOSTIC_DSO_MISSING,      /* symbol; the shared library that defines it and is not linked */
    DIAGNOSTIC_NO_LIBRARY,       /* the NAME of a -lNAME, which may be ":FILE" */
    DIAGNOSTIC_NO_INPUT,         /* a file on the command line that does not exist */
    DIAGNOSTIC_NO_DEVICE_INPUT,  /* a file that the device linker cannot open */
    DIAGNOSTIC_NO_NEEDED,        /* the soname that the linker or the loader looked for */
    DIAGNOSTIC_NO_VERSION,       /* version node; the library that lacks it */
    DIAGNOSTIC_SKIPPED,          /* an incompatible library; the NAME that was searched for */
    DIAGNOSTIC_WRONG_MACHINE,    /* the file that was rejected */
    DIAGNOSTIC_FOREIGN,          /* no subject: MinGW's warning about MSVC's linker directives */
    DIAGNOSTIC_NOT_PIC,          /* the symbol or section, or the file; the relocation */
    DIAGNOSTIC_OVERFLOW,         /* the relocation; the symbol or section */
    DIAGNOSTIC_BAD_FLAG,         /* a flag that nvcc rejects */
    DIAGNOSTIC_BAD_HOST_FLAG,    /* a flag that the host compiler or the linker rejects */
    DIAGNOSTIC_BAD_LINKER_FLAG,  /* only in patterns: becomes BAD_HOST_FLAG with is_from_linker */
    DIAGNOSTIC_BAD_INPUT,        /* a file whose name nvcc cannot classify */
    DIAGNOSTIC_GPU_UNSUPPORTED,  /* the architecture that nvcc cannot build for */
    DIAGNOSTIC_GPU_MISMATCH,     /* an object that nvlink cannot use; the requested architecture */
    DIAGNOSTIC_DEVICE_RELEASE,   /* an object from another toolkit than nvlink's; its version */
    DIAGNOSTIC_HOST_COMPILER,    /* nvcc's description of the host compilers that it supports */
    DIAGNOSTIC_NO_PROGRAM,       /* the compiler or linker that was not found */
    DIAGNOSTIC_MSVC_SETTING,     /* the setting that two objects differ in; the second object */
    DIAGNOSTIC_HOST_LTO,         /* no subject: the host compiler's -flto merged nvcc's objects */
    DIAGNOSTIC_TWO_RELEASES,     /* a soname that a library needs; the one that it conflicts with */
    DIAGNOSTIC_NO_COMPONENT,     /* the MCA component that a job requested; its framework */
    DIAGNOSTIC_THREAD_LOCAL,     /* a variable that is thread-local in only one of two files */
    DIAGNOSTIC_COPY_TOO_SMALL,   /* a variable that is larger than a program's copy of it */
    DIAGNOSTIC_NO_INDEX,         /* an archive without a symbol index */
    DIAGNOSTIC_UNDECLARED,       /* an undeclared library name, "TYPE.FIELD" or "NAMESPACE.NAME" */
    DIAGNOSTIC_ARGUMENTS,        /* a function whose parameters have changed; "few" or "many" */
    DIAGNOSTIC_NO_HEADER,        /* the header, as the #include spells it */
    DIAGNOSTIC_SYSTEM_HEADER,    /* a system header that nvcc cannot parse; the unknown name */
    DIAGNOSTIC_COMPILE_ERROR,    /* the text of any other compile error; no pattern yields this */
    DIAGNOSTIC_NOT_FOUND_BY_CMAKE, /* a variable or imported target that stands for a library */
    DIAGNOSTIC_KNOWN,              /* matches a row of known_failures.h; see `failure` */
    DIAGNOSTIC_CUSTOM,             /* the first value for the kinds of a caller's own patterns */
} DiagnosticKind;

typedef struct KnownFailure KnownFailure;

/*
 * Symbols are spelled as in the message: ld and lld demangle them, nvlink and the loader do not.
 * The members after `subject` are NULL or 0 if the message does not include them.
 */
typedef struct {
    DiagnosticKind kind;
    Stage stage;         /* STAGE_BUILD, STAGE_LOAD for the loader, or STAGE_CALL for a program */
    const char *subject; /* never NULL, but may be empty */
    const char *other;
    const char *file; /* the source, object, "libx.a(member.o)" or library with the reference */
    unsigned line;
    const char *object;  /* the object, if `file` is its source */
    const char *mangled; /* the mangled name, if MSVC prints both forms */
    const char *plugin;  /* the Open MPI plugin that failed to load: "mca_btl_smcuda" */
    size_t offset;       /* the position of the first occurrence in the text */
    bool is_from_msvc;
    bool is_from_linker;         /* the linker rejected the flag, and not the compiler */
    const KnownFailure *failure; /* for DIAGNOSTIC_KNOWN */
    /* Messages do not include these, but a check may fill them in. */
    const char *unit; /* the source whose compile failed */
    const char *component;
    const char *found; /* the path of the missing library, or of a file that defines the symbol */
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

/* Returns the object that contains the reference if it is known, else its source, else NULL. */
static inline const char *diagnostic_referrer(const Diagnostic *diagnostic)
{
    return diagnostic->object ? diagnostic->object : diagnostic->file;
}

/* Returns the symbol that the message is about, in mangled form if the message has that. */
static inline const char *diagnostic_symbol(const Diagnostic *diagnostic)
{
    return diagnostic->mangled ? diagnostic->mangled : diagnostic->subject;
}

/* Returns the first diagnostic of this KIND, or NULL. */
static inline const Diagnostic *diagnostics_find(const Diagnostics *diagnostics,
                                                 DiagnosticKind kind)
{
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == kind)
            return diagnostic;
    return NULL;
}
