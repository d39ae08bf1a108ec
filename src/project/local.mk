libcudaprobe_la_SOURCES += \
    %D%/architecture_list.c %D%/architecture_list.h \
    %D%/automake/automake.c %D%/automake/automake.h \
    %D%/automake/fixes.c %D%/automake/fixes.h \
    %D%/automake/makefile.c %D%/automake/makefile.h \
    %D%/automake/model.h \
    %D%/automake/targets.c %D%/automake/targets.h \
    %D%/automake/system.c \
    %D%/build_file.c %D%/build_file.h \
    %D%/build_system.h \
    %D%/cmake/cache.c %D%/cmake/cache.h \
    %D%/cmake/system.c \
    %D%/configure_line.c %D%/configure_line.h \
    %D%/dir.c %D%/dir.h \
    %D%/files.c %D%/files.h \
    %D%/make/autoconf.c %D%/make/autoconf.h \
    %D%/make/command.c %D%/make/command.h \
    %D%/make/system.c \
    %D%/meson/system.c \
    %D%/ninja/command.c %D%/ninja/command.h \
    %D%/ninja/system.c \
    %D%/options.c %D%/options.h \
    %D%/project.c %D%/project.h \
    %D%/tree.c %D%/tree.h

# Where fixes go in the files that people edit.
libcudaprobe_la_SOURCES += \
    %D%/extern_c.c %D%/extern_c.h \
    %D%/flag_edits.c %D%/flag_edits.h \
    %D%/flag_search.c %D%/flag_search.h \
    %D%/patch.c %D%/patch.h \
    %D%/cmake/fixes.c %D%/cmake/fixes.h \
    %D%/cmake/syntax.c %D%/cmake/syntax.h \
    %D%/cmake/targets.c %D%/cmake/targets.h \
    %D%/make/fixes.c %D%/make/fixes.h \
    %D%/make/rules.c %D%/make/rules.h \
    %D%/make/syntax.c %D%/make/syntax.h \
    %D%/meson/fixes.c %D%/meson/fixes.h \
    %D%/meson/syntax.c %D%/meson/syntax.h
