shell_tests += %D%/baseline.sh %D%/completion.sh %D%/help.sh %D%/progress.sh \
    %D%/same_cause.sh
EXTRA_DIST += %D%/lib.sh
