## The loader's rules.
