check_PROGRAMS += %D%/driver
EXTRA_DIST += %D%/corpus.py %D%/differential.py %D%/mutation.py
