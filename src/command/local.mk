## Command lines of compilers, linkers, Libtool and ar.
libcudaprobe_la_SOURCES += \
    %D%/arguments.c %D%/arguments.h \
    %D%/command_line.c %D%/command_line.h \
    %D%/driver.c %D%/driver.h \
    %D%/edit.c %D%/edit.h \
    %D%/file_type.c %D%/file_type.h \
    %D%/isolate.c %D%/isolate.h \
    %D%/link_options.c %D%/link_options.h \
    %D%/option_tables.c %D%/option_tables.h \
    %D%/options.c %D%/options.h \
    %D%/recipe.c %D%/recipe.h \
    %D%/response.c %D%/response.h \
    %D%/tool.c %D%/tool.h

unit_tests += tests/unit/command
tests_unit_command_LDADD = $(UNIT_LIBS)
