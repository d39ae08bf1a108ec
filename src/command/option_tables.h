/* The options of each tool, as tables of their spellings, their meanings and their traits. */
#pragma once

/* Options with the same meaning share an id, whichever tool they belong to. */
typedef enum {
    OPT_UNKNOWN, /* not in any table, and assumed to take no value */
    OPT_OTHER,   /* known, but only its syntax and traits matter */
    OPT_FILE,    /* not an option but an input file, whose path is the value */

    /* These forward their value to another tool. The parser returns the forwarded arguments. */
    OPT_TO_LINKER,
    OPT_TO_COMPILER,

    /* The action and its output. */
    OPT_QUERY,        /* --version, --dryrun: nothing is built */
    OPT_STOP_EARLY,   /* -E, -S, -ptx: no object is made */
    OPT_DEVICE_IMAGE, /* -cubin, -fatbin: only device code is made */
    OPT_COMPILE,
    OPT_DEVICE_COMPILE, /* -dc */
    OPT_DEVICE_LINK,
    OPT_NO_DEVICE_LINK,
    OPT_ARCHIVE,
    OPT_OUTPUT,
    OPT_OUTPUT_DIR,
    OPT_LANGUAGE,

    /* Compiling. */
    OPT_INCLUDE_DIR,
    OPT_QUOTE_DIR,
    OPT_SYSTEM_DIR,
    OPT_AFTER_DIR,
    OPT_FORCED_INCLUDE,
    OPT_PRECOMPILED_HEADER,
    OPT_DEFINE,
    OPT_UNDEFINE,
    OPT_PREFIX_MAP, /* those that change __FILE__ */
    OPT_PIC,
    OPT_OPTIMIZE,
    OPT_LTO,
    OPT_DEBUG_INFO,
    OPT_DEVICE_DEBUG,
    OPT_FAST_COMPILE,
    OPT_MODULE_DIR, /* gfortran's -J */
    OPT_HOST_COMPILER,
    OPT_ARCHITECTURE, /* -arch, -code and -gencode */
    OPT_RELOCATABLE_DEVICE_CODE,
    OPT_FORWARD_TO_COMPILER,
    OPT_FORWARD_TO_LINKER,

    /* Dependency files for make. The value of the first two, if any, is the file. */
    OPT_DEPENDENCIES,      /* -MD */
    OPT_USER_DEPENDENCIES, /* -MMD */
    OPT_PHONY_HEADERS,     /* -MP */
    OPT_DEPENDENCY_FILE,   /* -MF */
    OPT_DEPENDENCY_TARGET, /* -MT */
    OPT_QUOTED_TARGET,     /* -MQ */

    /* Linking: inputs, and position-dependent options. */
    OPT_LIBRARY,
    OPT_LIBRARY_DIR,
    OPT_SCRIPT,
    OPT_JUST_SYMBOLS,
    OPT_INPUT_FORMAT,
    OPT_BSTATIC,
    OPT_BDYNAMIC,
    OPT_AS_NEEDED,
    OPT_NO_AS_NEEDED,
    OPT_WHOLE_ARCHIVE,
    OPT_NO_WHOLE_ARCHIVE,
    OPT_START_GROUP,
    OPT_END_GROUP,
    OPT_PUSH_STATE,
    OPT_POP_STATE,

    /* Linking: the whole link. */
    OPT_SHARED,
    OPT_RELOCATABLE,
    OPT_STATIC,
    OPT_USE_LINKER,
    OPT_EMULATION,
    OPT_SYSROOT,
    OPT_NO_DEFAULT_DIRS,
    OPT_NO_C_LIBRARY,
    OPT_RPATH,
    OPT_RPATH_LINK,
    OPT_ALLOW_SHLIB_UNDEFINED,
    OPT_NO_ALLOW_SHLIB_UNDEFINED,
    OPT_UNRESOLVED_SYMBOLS,
    OPT_WARN_UNRESOLVED,
    OPT_ERROR_UNRESOLVED,
    OPT_WRAP,
    OPT_DEFSYM,
    OPT_UNDEFINED,
    OPT_REQUIRE_DEFINED,
    OPT_ENTRY,
    OPT_GC_SECTIONS,
    OPT_VERSION_SCRIPT,
    OPT_EXPORT_DYNAMIC,
    OPT_EXCLUDE_LIBS,

    /* Libtool's own. */
    OPT_LIBTOOL_STATIC,
    OPT_LIBTOOL_EXPORT_LIST,
    OPT_LIBTOOL_EXPORT_REGEX,
} OptionId;

/* The forms that an option's value may take. An option with none of them takes no value. */
enum {
    VALUE_SEPARATE = 1 << 0, /* -o FILE */
    VALUE_EQUALS = 1 << 1,   /* --output=FILE */
    VALUE_JOINED = 1 << 2,   /* -oFILE */
    VALUE_OPTIONAL = 1 << 3,
    VALUE_LIST = 1 << 4, /* a comma-separated list */
};

enum {
    TRAIT_READS = 1 << 0, /* its value names a file or directory that is only read */
    /* It requests or configures a file other than the output, and does not affect the output. */
    TRAIT_SIDE_OUTPUT = 1 << 1,
    TRAIT_COMPILE_ONLY = 1 << 2, /* it does not affect the linker's command */
    TRAIT_LINK_ONLY = 1 << 3,    /* it does not affect an object */
    TRAIT_DEPENDENCIES = 1 << 4, /* its side output is a dependency file */
};

typedef struct {
    const char *names; /* space-separated; long linker options also match with two dashes */
    OptionId id;
    unsigned forms, traits;
} OptionSpec;

/* In each table the first row that matches a word wins, and a zeroed row marks the end. */
extern const OptionSpec compiler_options[], nvcc_options[], libtool_options[], archiver_options[];
extern const OptionSpec linker_long_options[], linker_short_options[];
