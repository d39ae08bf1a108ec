libcudaprobe_la_SOURCES += \
    %D%/atoms.c %D%/atoms.h \
    %D%/cuda_names.c %D%/cuda_names.h \
    %D%/cxx_symbols.c %D%/cxx_symbols.h \
    %D%/dialect.h \
    %D%/file_outline.c %D%/file_outline.h \
    %D%/fortran.c %D%/fortran.h \
    %D%/header_search.c %D%/header_search.h \
    %D%/lexer.c %D%/lexer.h \
    %D%/literals.c %D%/literals.h \
    %D%/lookup.c %D%/lookup.h \
    %D%/operators.c %D%/operators.h \
    %D%/outline.c %D%/outline.h \
    %D%/sources.c %D%/sources.h \
    %D%/spellings.h \
    %D%/text_symbols.h \
    %D%/token.c %D%/token.h \
    %D%/workers.c %D%/workers.h
