## The linker's rules.
