## The libFuzzer harnesses need clang, so tests/fuzz/run builds them, and make does not.
EXTRA_DIST += %D%/run %D%/seeds %D%/harness.c %D%/harness.h \
    %D%/archive.c %D%/automake.c %D%/build_file.c %D%/coff.c %D%/command.c %D%/elf.c %D%/fatbin.c \
    %D%/lafile.c %D%/ldcache.c %D%/ldscript.c %D%/log.c %D%/metadata.c %D%/outline.c \
    %D%/parser.c %D%/port.c %D%/preprocessor.c %D%/recipe.c %D%/words.c %D%/zip.c
