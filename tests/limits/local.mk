shell_tests += %D%/machine.sh %D%/sizes.sh
nobase_dist_doc_DATA += docs/limits.md
shell_tests += %D%/sandbox.sh
EXTRA_DIST += %D%/cut_short.c %D%/old_kernel.c
