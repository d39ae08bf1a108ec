check_PROGRAMS += %D%/driver
shell_tests += %D%/differential.sh %D%/headers.sh %D%/limits.sh
EXTRA_DIST += %D%/accepted.txt %D%/accepted-c23.txt %D%/refused.txt %D%/refused-c23.txt %D%/lib.sh \
    %D%/corpus.py %D%/differential.py %D%/mutation.py %D%/snippets.py bench/front_end.py
