/*
 * An option is listed if its value is a separate word, if it names a file, if its meaning matters
 * to us, or if it would be mistaken for a shorter option with a joined value, as -undef would for
 * -u.
 */
#include "command/option_tables.h"

enum {
    READS = TRAIT_READS,
    SIDE_OUTPUT = TRAIT_SIDE_OUTPUT,
    COMPILING = TRAIT_COMPILE_ONLY,
    DEPENDENCIES = TRAIT_DEPENDENCIES | TRAIT_SIDE_OUTPUT | TRAIT_COMPILE_ONLY,
    LINKING = TRAIT_LINK_ONLY,
    NO_VALUE = 0,
    SHORT_VALUE = VALUE_SEPARATE | VALUE_JOINED,
    LONG_VALUE = VALUE_SEPARATE | VALUE_EQUALS,
    MAYBE_VALUE = VALUE_EQUALS | VALUE_OPTIONAL,
    ANY_ENDING = VALUE_JOINED | VALUE_OPTIONAL,
    SHORT_LIST = SHORT_VALUE | VALUE_EQUALS | VALUE_LIST,
    LONG_LIST = LONG_VALUE | VALUE_LIST,
};

/* gcc, clang and gfortran, with what MPI wrappers and the NVIDIA and Intel compilers add. */
const OptionSpec compiler_options[] = {
    {"-I", OPT_INCLUDE_DIR, SHORT_VALUE, READS | COMPILING},
    {"-D", OPT_DEFINE, SHORT_VALUE, COMPILING},
    {"-Wl,", OPT_TO_LINKER, VALUE_JOINED | VALUE_LIST, 0},
    {"-Wp,-MD,", OPT_DEPENDENCIES, VALUE_JOINED, DEPENDENCIES},
    {"-Wp,-MMD,", OPT_USER_DEPENDENCIES, VALUE_JOINED, DEPENDENCIES},
    {"-Wa, -Wp,", OPT_UNKNOWN, VALUE_JOINED, COMPILING},
    {"-W", OPT_OTHER, VALUE_JOINED, COMPILING},
    {"-U", OPT_UNDEFINE, SHORT_VALUE, COMPILING},
    {"-L", OPT_LIBRARY_DIR, SHORT_VALUE, READS | LINKING},
    {"-c --compile", OPT_COMPILE, NO_VALUE, 0},
    {"-E -S -M -MM -fsyntax-only --preprocess --assemble --dependencies --user-dependencies",
     OPT_STOP_EARLY, NO_VALUE, 0},
    {"-MD --write-dependencies", OPT_DEPENDENCIES, NO_VALUE, DEPENDENCIES},
    {"-MMD --write-user-dependencies", OPT_USER_DEPENDENCIES, NO_VALUE, DEPENDENCIES},
    {"-MP", OPT_PHONY_HEADERS, NO_VALUE, DEPENDENCIES},
    {"-MF", OPT_DEPENDENCY_FILE, SHORT_VALUE, DEPENDENCIES},
    {"-MT", OPT_DEPENDENCY_TARGET, SHORT_VALUE, DEPENDENCIES},
    {"-MQ", OPT_QUOTED_TARGET, SHORT_VALUE, DEPENDENCIES},
    {"-MG", OPT_OTHER, NO_VALUE, DEPENDENCIES},
    {"-dependency-file", OPT_OTHER, LONG_VALUE, DEPENDENCIES},
    {"-MJ", OPT_OTHER, SHORT_VALUE, SIDE_OUTPUT | COMPILING},
    {"-gsplit-dwarf -fstack-usage -ftest-coverage", OPT_OTHER, NO_VALUE, SIDE_OUTPUT | COMPILING},
    {"-g -g0 -g1 -g2 -g3 -gline-tables-only --debug", OPT_DEBUG_INFO, NO_VALUE, 0},
    {"-ggdb -gdwarf", OPT_DEBUG_INFO, ANY_ENDING, 0},
    {"-ObjC -ObjC++", OPT_OTHER, NO_VALUE, 0},
    {"-O", OPT_OPTIMIZE, ANY_ENDING, 0},
    {"--optimize", OPT_OPTIMIZE, MAYBE_VALUE, 0},
    {"-fPIC", OPT_PIC, NO_VALUE, 0},
    {"-flto", OPT_LTO, ANY_ENDING, 0},
    {"-ffile-prefix-map -fmacro-prefix-map", OPT_PREFIX_MAP, VALUE_EQUALS, 0},
    {"-nostdlib -nodefaultlibs -nolibc", OPT_NO_C_LIBRARY, NO_VALUE, 0},
    {"-save-temps --save-temps -fdump- -fopt-info -ftime-trace -fsave-optimization-record "
     "-foptimization-record-file= -fcallgraph-info -time=",
     OPT_OTHER, ANY_ENDING, SIDE_OUTPUT | COMPILING},
    {"-aux-info -dumpbase -dumpbase-ext -dumpdir --dumpbase --dumpbase-ext --dumpdir "
     "--serialize-diagnostics",
     OPT_OTHER, LONG_VALUE, SIDE_OUTPUT | COMPILING},
    {"-### --version -dumpversion -dumpfullversion -dumpmachine -dumpspecs -compile-info -link-info "
     "-compile_info -link_info",
     OPT_QUERY, NO_VALUE, 0},
    {"-print- --print- --help -show --showme", OPT_QUERY, ANY_ENDING, 0},
    {"-Xlinker --for-linker", OPT_TO_LINKER, LONG_VALUE, 0},
    {"--output", OPT_OUTPUT, LONG_VALUE, 0},
    {"--language", OPT_LANGUAGE, LONG_VALUE, COMPILING},
    {"--include-directory", OPT_INCLUDE_DIR, LONG_VALUE, READS | COMPILING},
    {"--define-macro", OPT_DEFINE, LONG_VALUE, COMPILING},
    {"--undefine-macro", OPT_UNDEFINE, LONG_VALUE, COMPILING},
    {"--library-directory", OPT_LIBRARY_DIR, LONG_VALUE, READS | LINKING},
    {"--sysroot", OPT_SYSROOT, LONG_VALUE, READS},
    {"--entry", OPT_ENTRY, LONG_VALUE, LINKING},
    {"--force-link", OPT_UNDEFINED, LONG_VALUE, LINKING},
    {"-shared --shared", OPT_SHARED, NO_VALUE, LINKING},
    {"-static --static -static-pie --static-pie", OPT_STATIC, NO_VALUE, LINKING},
    {"-pie --pie", OPT_OTHER, NO_VALUE, LINKING},
    {"-no-pie -nopie", OPT_OTHER, NO_VALUE, LINKING},
    {"-r", OPT_RELOCATABLE, NO_VALUE, LINKING},
    {"-rdynamic -export-dynamic", OPT_EXPORT_DYNAMIC, NO_VALUE, LINKING},
    {"-fuse-ld --ld-path", OPT_USE_LINKER, VALUE_EQUALS, LINKING},
    {"-rpath", OPT_RPATH, VALUE_SEPARATE, LINKING},
    {"-specs --specs --gcc-toolchain --gcc-install-dir --cuda-path --config -resource-dir -fplugin",
     OPT_OTHER, LONG_VALUE, READS},
    {"-fprofile-use", OPT_OTHER, MAYBE_VALUE, READS},
    {"-include-pch", OPT_PRECOMPILED_HEADER, LONG_VALUE, READS | COMPILING},
    {"--include", OPT_FORCED_INCLUDE, LONG_VALUE, READS | COMPILING},
    {"--include-directory-after", OPT_AFTER_DIR, LONG_VALUE, READS | COMPILING},
    {"-fintrinsic-modules-path --imacros", OPT_OTHER, LONG_VALUE, READS | COMPILING},
    {"-isystem", OPT_SYSTEM_DIR, SHORT_VALUE, READS | COMPILING},
    {"-iquote", OPT_QUOTE_DIR, SHORT_VALUE, READS | COMPILING},
    {"-idirafter", OPT_AFTER_DIR, SHORT_VALUE, READS | COMPILING},
    {"-include", OPT_FORCED_INCLUDE, SHORT_VALUE, READS | COMPILING},
    {"-imacros -isysroot -iprefix", OPT_OTHER, SHORT_VALUE, READS | COMPILING},
    {"-A -iwithprefix -iwithprefixbefore -imultilib -imultiarch --assert", OPT_OTHER, LONG_VALUE,
     COMPILING},
    {"-target --target --param -arch -tp -gencode -Xcompiler", OPT_OTHER, LONG_VALUE, 0},
    {"-Xassembler -Xpreprocessor -Xclang -Xflang -Xcuda-ptxas -Xcuda-fatbinary -Xopenmp-target "
     "-Xoffload-linker -Xarch_host -Xarch_device -mllvm -wrapper",
     OPT_UNKNOWN, VALUE_SEPARATE, 0},
    {"-J", OPT_MODULE_DIR, SHORT_VALUE, COMPILING},
    {"-module", OPT_MODULE_DIR, VALUE_SEPARATE, COMPILING},
    {"-undef -emit-llvm -openmp -xHost -xhost", OPT_OTHER, NO_VALUE, 0},
    {"-unwindlib= -std= -stdlib= -march= -mtune= -xCORE- -xCOMMON- -xSSE -xAVX -g", OPT_OTHER,
     ANY_ENDING, 0},
    {"-o", OPT_OUTPUT, SHORT_VALUE, 0},
    {"-l", OPT_LIBRARY, SHORT_VALUE, LINKING},
    {"-x", OPT_LANGUAGE, SHORT_VALUE, COMPILING},
    {"-Bstatic -Bdynamic -Bsymbolic", OPT_OTHER, NO_VALUE, LINKING}, /* not -B with a directory */
    {"-B", OPT_OTHER, SHORT_VALUE, READS},
    {"-Tbss -Tdata -Ttext", OPT_OTHER, LONG_VALUE, LINKING},
    {"-T", OPT_SCRIPT, SHORT_VALUE, READS | LINKING},
    {"-u", OPT_UNDEFINED, SHORT_VALUE, LINKING},
    {"-e", OPT_ENTRY, SHORT_VALUE, LINKING},
    {"-z", OPT_OTHER, SHORT_VALUE, LINKING},
    {"-h -R", OPT_OTHER, VALUE_SEPARATE, LINKING},
    {0},
};

/* Only nvcc's one-letter options, except -o, take a joined value. */
const OptionSpec nvcc_options[] = {
    {"-I", OPT_INCLUDE_DIR, SHORT_LIST, READS | COMPILING},
    {"-D", OPT_DEFINE, SHORT_VALUE | VALUE_EQUALS, COMPILING},
    {"-L", OPT_LIBRARY_DIR, SHORT_LIST, READS | LINKING},
    {"-o --output-file", OPT_OUTPUT, LONG_VALUE, 0},
    {"-c --compile -dw --device-w", OPT_COMPILE, NO_VALUE, 0},
    {"-dc --device-c", OPT_DEVICE_COMPILE, NO_VALUE, 0},
    {"-dlink --device-link", OPT_DEVICE_LINK, NO_VALUE, 0},
    {"-nodlink --no-device-link", OPT_NO_DEVICE_LINK, NO_VALUE, LINKING},
    {"-lib --lib", OPT_ARCHIVE, NO_VALUE, 0},
    {"-E --preprocess -M --generate-dependencies -MM --generate-nonsystem-dependencies -cuda --cuda "
     "-ptx --ptx -optix-ir --optix-ir -ltoir --ltoir",
     OPT_STOP_EARLY, NO_VALUE, 0},
    {"-cubin --cubin -fatbin --fatbin", OPT_DEVICE_IMAGE, NO_VALUE, 0},
    {"-dryrun --dryrun -V --version -h --help -code-ls --list-gpu-code -arch-ls --list-gpu-arch "
     "-clean --clean-targets",
     OPT_QUERY, NO_VALUE, 0},
    {"-Xcompiler --compiler-options", OPT_TO_COMPILER, LONG_LIST, 0},
    {"-Xlinker --linker-options", OPT_TO_LINKER, LONG_LIST, 0},
    {"-Xptxas --ptxas-options -Xnvlink --nvlink-options -Xarchive --archive-options -Xcudafe "
     "-Xfatbin -Xcicc -optf --options-file",
     OPT_UNKNOWN, LONG_VALUE, COMPILING},
    {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-opts "
     "--forward-unknown-opts",
     OPT_FORWARD_TO_COMPILER, NO_VALUE, 0},
    {"-forward-unknown-to-host-linker --forward-unknown-to-host-linker", OPT_FORWARD_TO_LINKER,
     NO_VALUE, 0},
    {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code", OPT_ARCHITECTURE,
     LONG_VALUE, COMPILING},
    {"-rdc --relocatable-device-code", OPT_RELOCATABLE_DEVICE_CODE, LONG_VALUE, COMPILING},
    {"-ccbin --compiler-bindir", OPT_HOST_COMPILER, LONG_VALUE, 0},
    {"-x --x", OPT_LANGUAGE, LONG_VALUE, COMPILING},
    {"-odir --output-directory", OPT_OUTPUT_DIR, LONG_VALUE, COMPILING},
    {"-shared --shared", OPT_SHARED, NO_VALUE, LINKING},
    {"-r --relocatable-link", OPT_RELOCATABLE, NO_VALUE, LINKING},
    {"--library", OPT_LIBRARY, LONG_LIST, LINKING},
    {"--library-path", OPT_LIBRARY_DIR, LONG_LIST, READS | LINKING},
    {"--include-path", OPT_INCLUDE_DIR, LONG_LIST, READS | COMPILING},
    {"-isystem --system-include", OPT_SYSTEM_DIR, LONG_LIST, READS | COMPILING},
    {"--define-macro", OPT_DEFINE, LONG_VALUE, COMPILING},
    {"--undefine-macro", OPT_UNDEFINE, LONG_VALUE, COMPILING},
    {"-include --pre-include", OPT_FORCED_INCLUDE, LONG_LIST, READS | COMPILING},
    {"-ldir --libdevice-directory", OPT_OTHER, LONG_LIST, READS | COMPILING},
    {"--optimize", OPT_OPTIMIZE, LONG_VALUE, COMPILING},
    {"-Ofc --Ofast-compile", OPT_FAST_COMPILE, LONG_VALUE, COMPILING},
    {"-g --debug -lineinfo --generate-line-info", OPT_DEBUG_INFO, NO_VALUE, 0},
    {"-G --device-debug", OPT_DEVICE_DEBUG, NO_VALUE, 0},
    {"-lto --lto -dlto --dlink-time-opt", OPT_LTO, NO_VALUE, 0},
    {"-MD --generate-dependencies-with-compile", OPT_DEPENDENCIES, NO_VALUE, DEPENDENCIES},
    {"-MMD --generate-nonsystem-dependencies-with-compile", OPT_USER_DEPENDENCIES, NO_VALUE,
     DEPENDENCIES},
    {"-MP --generate-dependency-targets", OPT_PHONY_HEADERS, NO_VALUE, DEPENDENCIES},
    {"-MF --dependency-output", OPT_DEPENDENCY_FILE, LONG_VALUE, DEPENDENCIES},
    {"-MT --dependency-target-name", OPT_DEPENDENCY_TARGET, LONG_VALUE, DEPENDENCIES},
    /* -run is here because the program that it runs may write anything. */
    {"-keep --keep -save-temps --save-temps -objtemp --objdir-as-tempdir -run --run", OPT_OTHER,
     NO_VALUE, SIDE_OUTPUT | COMPILING},
    {"-keep-dir --keep-dir -time --time -fdevice-time-trace --fdevice-time-trace -run-args --run-args",
     OPT_OTHER, LONG_VALUE, SIDE_OUTPUT | COMPILING},
    {"-cudart --cudart -cudadevrt --cudadevrt -target-dir --target-directory -arbin "
     "--archiver-binary -hls --host-linker-script --machine -sanitize --sanitize",
     OPT_OTHER, LONG_VALUE, 0},
    {"-std --std --threads -opt-info --optimization-info "
     "-dopt --dopt -ftemplate-backtrace-limit --ftemplate-backtrace-limit "
     "-ftemplate-depth --ftemplate-depth -static-global-template-stub --static-global-template-stub "
     "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility -split-compile "
     "--split-compile -split-compile-extended --split-compile-extended -idp --input-drive-prefix "
     "-ddp --dependency-drive-prefix -dp --drive-prefix -e --entries -maxrregcount --maxrregcount "
     "-ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -default-stream "
     "--default-stream -Werror --Werror -diag-error --diag-error -diag-suppress --diag-suppress "
     "-diag-warn --diag-warn -brief-diag --brief-diagnostics -jtd --jump-table-density "
     "-device-stack-protector --device-stack-protector -compress-mode --compress-mode -frandom-seed "
     "--frandom-seed",
     OPT_OTHER, LONG_VALUE, COMPILING},
    /* These are listed so that they are not forwarded to the host compiler as unknown. */
    {"-link --link -gen-opt-lto --gen-opt-lto -pg --profile -m32 -m64 --m64 -v --verbose -w "
     "--disable-warnings -allow-unsupported-compiler --allow-unsupported-compiler -use_fast_math "
     "--use_fast_math -expt-relaxed-constexpr --expt-relaxed-constexpr -extended-lambda "
     "--extended-lambda -expt-extended-lambda --expt-extended-lambda -noeh --no-exceptions -noprof "
     "--dont-use-profile -restrict --restrict -res-usage --resource-usage -ewp "
     "--extensible-whole-program -no-compress --no-compress -src-in-ptx --source-in-ptx "
     "-keep-device-functions --keep-device-functions -extra-device-vectorization "
     "--extra-device-vectorization -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets "
     "-Wno-deprecated-declarations --Wno-deprecated-declarations -Wreorder --Wreorder "
     "-Wdefault-stream-launch --Wdefault-stream-launch -Wmissing-launch-bounds "
     "--Wmissing-launch-bounds -Wext-lambda-captures-this --Wext-lambda-captures-this -err-no "
     "--display-error-number -no-err-no --no-display-error-number -nohdinitlist "
     "--no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward "
     "-use-local-env --use-local-env -fdevice-syntax-only --fdevice-syntax-only --no-align-double "
     "-astoolspatch --compile-as-tools-patch -aug-hls --augment-host-linker-script -reloc-ptx "
     "--relocatable-ptx -jobserver --jobserver",
     OPT_OTHER, NO_VALUE, 0},
    {"-m", OPT_OTHER, LONG_VALUE, 0},
    {"-l", OPT_LIBRARY, SHORT_LIST, LINKING},
    {"-U", OPT_UNDEFINE, SHORT_VALUE | VALUE_EQUALS, COMPILING},
    {"-O", OPT_OPTIMIZE, SHORT_VALUE | VALUE_EQUALS, COMPILING},
    {"-t", OPT_OTHER, SHORT_VALUE | VALUE_EQUALS, COMPILING},
    {0},
};

/* The long options of ar that take a value. Its operation is a word of letters, not an option. */
const OptionSpec archiver_options[] = {
    {"--plugin --target --output --record-libdeps", OPT_OTHER, LONG_VALUE, 0},
    {0},
};

/* The options that Libtool removes from the driver's command. */
const OptionSpec libtool_options[] = {
    {"-Xcompiler -XCClinker", OPT_TO_COMPILER, VALUE_SEPARATE, 0},
    {"-Wc,", OPT_TO_COMPILER, VALUE_JOINED | VALUE_LIST, 0},
    {"-module", OPT_OTHER, NO_VALUE, LINKING},
    {"-rpath", OPT_OTHER, VALUE_SEPARATE, LINKING},
    {"-R", OPT_RPATH, SHORT_VALUE, LINKING},
    {"-all-static", OPT_STATIC, NO_VALUE, LINKING},
    {"-static -static-libtool-libs", OPT_LIBTOOL_STATIC, NO_VALUE, 0},
    {"-shared", OPT_OTHER, NO_VALUE, 0},
    {"-export-dynamic", OPT_EXPORT_DYNAMIC, NO_VALUE, LINKING},
    {"-export-symbols", OPT_LIBTOOL_EXPORT_LIST, VALUE_SEPARATE, READS | LINKING},
    {"-export-symbols-regex", OPT_LIBTOOL_EXPORT_REGEX, VALUE_SEPARATE, LINKING},
    {"-dlopen -dlpreopen", OPT_OTHER, VALUE_SEPARATE, READS | LINKING},
    {"-objectlist", OPT_OTHER, VALUE_SEPARATE, READS | LINKING},
    {"-version-info -version-number -release -bindir -shrext -weak -inst-prefix-dir "
     "-precious-files-regex -os2dllname",
     OPT_OTHER, VALUE_SEPARATE, LINKING},
    /* On ELF systems, Libtool's -no-undefined is not enforced. */
    {"-no-undefined -avoid-version -no-install -no-fast-install -thread-safe", OPT_OTHER, NO_VALUE,
     LINKING},
    {"-prefer-pic -prefer-non-pic -no-suppress", OPT_OTHER, NO_VALUE, COMPILING},
    {0},
};

/* The options of GNU ld, with those that gold, lld and mold add. */
const OptionSpec linker_long_options[] = {
    {"-output", OPT_OUTPUT, LONG_VALUE, 0},
    {"-library", OPT_LIBRARY, LONG_VALUE, 0},
    {"-library-path", OPT_LIBRARY_DIR, LONG_VALUE, READS},
    {"-script -default-script -dT", OPT_SCRIPT, LONG_VALUE, READS},
    {"-just-symbols", OPT_JUST_SYMBOLS, LONG_VALUE, READS},
    {"-format", OPT_INPUT_FORMAT, LONG_VALUE, 0},
    {"-Bstatic -dn -non_shared -static", OPT_BSTATIC, NO_VALUE, 0},
    {"-Bdynamic -dy -call_shared", OPT_BDYNAMIC, NO_VALUE, 0},
    {"-as-needed", OPT_AS_NEEDED, NO_VALUE, 0},
    {"-no-as-needed", OPT_NO_AS_NEEDED, NO_VALUE, 0},
    {"-whole-archive", OPT_WHOLE_ARCHIVE, NO_VALUE, 0},
    {"-no-whole-archive", OPT_NO_WHOLE_ARCHIVE, NO_VALUE, 0},
    {"-copy-dt-needed-entries -add-needed", OPT_OTHER, NO_VALUE, 0},
    {"-no-copy-dt-needed-entries -no-add-needed", OPT_OTHER, NO_VALUE, 0},
    {"-start-group", OPT_START_GROUP, NO_VALUE, 0},
    {"-end-group", OPT_END_GROUP, NO_VALUE, 0},
    {"-start-lib", OPT_OTHER, NO_VALUE, 0},
    {"-end-lib", OPT_OTHER, NO_VALUE, 0},
    {"-push-state", OPT_PUSH_STATE, NO_VALUE, 0},
    {"-pop-state", OPT_POP_STATE, NO_VALUE, 0},
    {"-shared -Bshareable", OPT_SHARED, NO_VALUE, 0},
    {"-relocatable -Ur", OPT_RELOCATABLE, NO_VALUE, 0},
    {"-pie -pic-executable", OPT_OTHER, NO_VALUE, 0},
    {"-no-pie", OPT_OTHER, NO_VALUE, 0},
    {"-fuse-ld", OPT_USE_LINKER, VALUE_EQUALS, 0},
    {"-sysroot", OPT_SYSROOT, LONG_VALUE, READS},
    {"-nostdlib", OPT_NO_DEFAULT_DIRS, NO_VALUE, 0},
    {"-rpath", OPT_RPATH, LONG_VALUE, 0},
    {"-rpath-link", OPT_RPATH_LINK, LONG_VALUE, 0},
    {"-enable-new-dtags", OPT_OTHER, NO_VALUE, 0},
    {"-disable-new-dtags", OPT_OTHER, NO_VALUE, 0},
    {"-soname", OPT_OTHER, LONG_VALUE, 0},
    {"-no-undefined", OPT_OTHER, NO_VALUE, 0},
    {"-allow-shlib-undefined", OPT_ALLOW_SHLIB_UNDEFINED, NO_VALUE, 0},
    {"-no-allow-shlib-undefined", OPT_NO_ALLOW_SHLIB_UNDEFINED, NO_VALUE, 0},
    {"-unresolved-symbols", OPT_UNRESOLVED_SYMBOLS, LONG_VALUE, 0},
    {"-warn-unresolved-symbols", OPT_WARN_UNRESOLVED, NO_VALUE, 0},
    {"-error-unresolved-symbols", OPT_ERROR_UNRESOLVED, NO_VALUE, 0},
    {"-ignore-unresolved-symbol", OPT_OTHER, LONG_VALUE, 0},
    {"-noinhibit-exec", OPT_OTHER, NO_VALUE, 0},
    {"-fatal-warnings", OPT_OTHER, NO_VALUE, 0},
    {"-no-fatal-warnings", OPT_OTHER, NO_VALUE, 0},
    {"-allow-multiple-definition", OPT_OTHER, NO_VALUE, 0},
    {"-wrap", OPT_WRAP, LONG_VALUE, 0},
    {"-defsym", OPT_DEFSYM, LONG_VALUE, 0},
    {"-undefined", OPT_UNDEFINED, LONG_VALUE, 0},
    {"-require-defined", OPT_REQUIRE_DEFINED, LONG_VALUE, 0},
    {"-entry", OPT_ENTRY, LONG_VALUE, 0},
    {"-gc-sections", OPT_GC_SECTIONS, NO_VALUE, 0},
    {"-no-gc-sections", OPT_OTHER, NO_VALUE, 0},
    {"-gc-keep-exported", OPT_OTHER, NO_VALUE, 0},
    {"-version-script", OPT_VERSION_SCRIPT, LONG_VALUE, READS},
    {"-dynamic-list -export-dynamic-symbol-list", OPT_OTHER, LONG_VALUE, READS},
    {"-dynamic-list-data", OPT_OTHER, NO_VALUE, 0},
    {"-export-dynamic", OPT_EXPORT_DYNAMIC, NO_VALUE, 0},
    {"-no-export-dynamic", OPT_OTHER, NO_VALUE, 0},
    {"-export-dynamic-symbol", OPT_OTHER, LONG_VALUE, 0},
    {"-exclude-libs", OPT_EXCLUDE_LIBS, LONG_VALUE, 0},
    {"-version -help -target-help -print-sysroot -run", OPT_QUERY, NO_VALUE, 0},
    {"-Map -dependency-file -out-implib -output-def -base-file -why-extract -reproduce "
     "-print-archive-stats -print-symbol-counts -print-symbol-order -time-trace-file "
     "-thinlto-cache-dir -opt-remarks-filename",
     OPT_OTHER, LONG_VALUE, SIDE_OUTPUT},
    {"-pdb -time-trace -save-temps -repro", OPT_OTHER, MAYBE_VALUE, SIDE_OUTPUT},
    {"-plugin -mri-script -retain-symbols-file -error-handling-script -symbol-ordering-file "
     "-call-graph-ordering-file -section-ordering-file -lto-sample-profile -remap-inputs-file",
     OPT_OTHER, LONG_VALUE, READS},
    {"-plugin-opt -mllvm", OPT_UNKNOWN, LONG_VALUE, 0},
    {"-architecture -auxiliary -filter -gpsize -dynamic-linker -trace-symbol -assert -fini -init "
     "-hash-size -hash-style -oformat -max-cache-size -sort-section -spare-dynamic-tags -task-link "
     "-section-start -Tbss -Tdata -Ttext -Ttext-segment -Trodata-segment -Tldata-segment "
     "-version-exports-section -orphan-handling -ctf-share-types -compress-debug-sections -audit "
     "-depaudit -exclude-symbols -image-base -heap -stack -subsystem -file-alignment "
     "-section-alignment -major-image-version -minor-image-version -major-os-version "
     "-minor-os-version -major-subsystem-version -minor-subsystem-version -error-limit "
     "-keep-unique -undefined-glob -thread-count -icf -flto-partition",
     OPT_OTHER, LONG_VALUE, 0},
    {"-build-id -demangle -unique -verbose -sort-common -package-metadata -threads -flto",
     OPT_OTHER, MAYBE_VALUE, 0},
    {"-trace -traditional-format -undefined-version -eh-frame-hdr -emit-relocs -embedded-relocs "
     "-enable-non-contiguous-regions -force-exe-suffix -force-group-allocation -map-whole-files "
     "-accept-unknown-input-arch -check-sections -cref -omagic -nmagic -EB -EL -Bsymbolic "
     "-Bsymbolic-functions -Bgroup -dc -dp -dynamic-list-cpp-new -dynamic-list-cpp-typeinfo "
     "-no-undefined-version -export-all-symbols -enable-auto-import -fix-cortex-a53-843419",
     OPT_OTHER, NO_VALUE, 0},
    {0},
};

const OptionSpec linker_short_options[] = {
    {"-l", OPT_LIBRARY, SHORT_VALUE, 0},
    {"-L", OPT_LIBRARY_DIR, SHORT_VALUE, READS},
    {"-o", OPT_OUTPUT, SHORT_VALUE, 0},
    {"-z", OPT_OTHER, SHORT_VALUE, 0},
    {"-m", OPT_EMULATION, SHORT_VALUE, 0},
    {"-T", OPT_SCRIPT, SHORT_VALUE, READS},
    {"-R", OPT_RPATH, SHORT_VALUE, 0}, /* or, given a file, --just-symbols */
    {"-h", OPT_OTHER, SHORT_VALUE, 0},
    {"-u", OPT_UNDEFINED, SHORT_VALUE, 0},
    {"-e", OPT_ENTRY, SHORT_VALUE, 0},
    {"-b", OPT_INPUT_FORMAT, SHORT_VALUE, 0},
    {"-(", OPT_START_GROUP, NO_VALUE, 0},
    {"-)", OPT_END_GROUP, NO_VALUE, 0},
    {"-E", OPT_EXPORT_DYNAMIC, NO_VALUE, 0},
    {"-r -i", OPT_RELOCATABLE, NO_VALUE, 0},
    {"-c", OPT_OTHER, SHORT_VALUE, READS},
    {"-a -A -f -F -G -I -O -P -y -Y", OPT_OTHER, SHORT_VALUE, 0},
    {0},
};
