check_PROGRAMS += %D%/driver
shell_tests += %D%/differential.sh
EXTRA_DIST += %D%/differential.py
