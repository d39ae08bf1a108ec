libcudaprobe_la_SOURCES += \
    %D%/automake/automake.c %D%/automake/automake.h \
    %D%/automake/makefile.c %D%/automake/makefile.h \
    %D%/make.c %D%/make.h \
    %D%/mirror.c %D%/mirror.h \
    %D%/plan.c %D%/plan.h \
    %D%/recipe.c %D%/recipe.h \
    %D%/steps.c %D%/steps.h
