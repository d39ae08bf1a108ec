## Command lines of compilers, linkers, Libtool and ar.
