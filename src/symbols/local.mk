libcudaprobe_la_SOURCES += \
    %D%/cache.c %D%/cache.h \
    %D%/compile.c %D%/compile.h \
    %D%/compile_options.c %D%/compile_options.h \
    %D%/compiler_profile.c %D%/compiler_profile.h \
    %D%/exec_context.c %D%/exec_context.h \
    %D%/front_end.c %D%/front_end.h \
    %D%/memo.h \
    %D%/reduce.c %D%/reduce.h \
    %D%/sensitivity.c %D%/sensitivity.h \
    %D%/stand_ins.c %D%/stand_ins.h \
    %D%/units.c %D%/units.h \
    %D%/wrappers.c %D%/wrappers.h
