libcudaprobe_la_SOURCES += \
    %D%/archive_writer.c %D%/archive_writer.h \
    %D%/binary.c %D%/binary.h \
    %D%/coff.c %D%/coff.h \
    %D%/elf.c %D%/elf.h \
    %D%/elf_dynamic.c %D%/elf_dynamic.h \
    %D%/elf_reader.c %D%/elf_reader.h \
    %D%/fatbin.c %D%/fatbin.h \
    %D%/fatbin_format.c %D%/fatbin_format.h \
    %D%/lafile.c %D%/lafile.h \
    %D%/ldscript.c %D%/ldscript.h \
    %D%/libelf.c %D%/libelf.h \
    %D%/model.c %D%/model.h \
    %D%/stand_in.c %D%/stand_in.h
