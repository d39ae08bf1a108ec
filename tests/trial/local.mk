shell_tests += %D%/seeded.sh
EXTRA_DIST += %D%/generate.py %D%/trial.py
