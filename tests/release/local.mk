shell_tests += %D%/compatibility.sh %D%/schema.sh
EXTRA_DIST += %D%/0.1.0 %D%/0.2.0 %D%/0.3.0 %D%/run %D%/validate-reports
