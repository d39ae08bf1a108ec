libcudaprobe_la_SOURCES += \
    %D%/api.c %D%/api.h \
    %D%/atoms.c %D%/atoms.h \
    %D%/body.c %D%/body.h \
    %D%/condition.c %D%/condition.h \
    %D%/declaration.c %D%/declaration.h \
    %D%/dialect.h \
    %D%/expansion.c %D%/expansion.h \
    %D%/expression.c %D%/expression.h \
    %D%/fortran.c %D%/fortran.h \
    %D%/includes.c %D%/includes.h \
    %D%/lexer.c %D%/lexer.h \
    %D%/linkage.c %D%/linkage.h \
    %D%/literals.c %D%/literals.h \
    %D%/lookup.c %D%/lookup.h \
    %D%/macros.c %D%/macros.h \
    %D%/operators.c %D%/operators.h \
    %D%/outline.c %D%/outline.h \
    %D%/sources.c %D%/sources.h \
    %D%/spellings.h \
    %D%/symbols.c %D%/symbols.h \
    %D%/token.c %D%/token.h \
    %D%/tokenize.c %D%/tokenize.h \
    %D%/users.c %D%/users.h \
    %D%/view.c %D%/view.h
