libcudaprobe_la_SOURCES += \
    %D%/assembly.c \
    %D%/attributes.c \
    %D%/builtins.c \
    %D%/conversions.c \
    %D%/declarations.c \
    %D%/declarators.c \
    %D%/entities.c \
    %D%/expressions.c \
    %D%/functions.c \
    %D%/implied_references.c \
    %D%/initializers.c \
    %D%/internal.h \
    %D%/keywords.c \
    %D%/operations.c \
    %D%/parse.c %D%/parse.h \
    %D%/postfix.c \
    %D%/pragmas.c \
    %D%/primary.c \
    %D%/records.c \
    %D%/recovery.c \
    %D%/result.h \
    %D%/scope.c \
    %D%/specifiers.c \
    %D%/state.c %D%/state.h \
    %D%/statements.c \
    %D%/summaries.c \
    %D%/symbol_table.c \
    %D%/text_symbols.c \
    %D%/types.c %D%/types.h
