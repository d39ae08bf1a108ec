libcudaprobe_la_SOURCES += \
    %D%/launch.c %D%/launch.h \
    %D%/processes.c %D%/processes.h \
    %D%/programs.c %D%/programs.h \
    %D%/run.c %D%/run.h \
    %D%/shortcuts/automake_recipe.c %D%/shortcuts/automake_recipe.h \
    %D%/shortcuts/libtool_archive.c %D%/shortcuts/libtool_archive.h \
    %D%/shortcuts/libtool_compile.c %D%/shortcuts/libtool_compile.h \
    %D%/shortcuts/libtool_script.c %D%/shortcuts/libtool_script.h \
    %D%/shortcuts/link.c %D%/shortcuts/link.h \
    %D%/shortcuts/shortcuts.c %D%/shortcuts/shortcuts.h \
    %D%/step.c %D%/step.h \
    %D%/tool_messages.c %D%/tool_messages.h \
    %D%/view_environment.c %D%/view_environment.h
