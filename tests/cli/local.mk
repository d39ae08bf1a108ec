shell_tests += %D%/baseline.sh %D%/completion.sh %D%/help.sh %D%/progress.sh
EXTRA_DIST += %D%/lib.sh
