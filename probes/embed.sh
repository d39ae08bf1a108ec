#!/bin/sh
# Prints the C table by which the program carries these test units.
set -e
printf '#include "checks/toolchain/probe.h"\n\nconst ProbeSource probe_sources[] = {\n'
for file; do
    printf '    {"%s",\n' "${file##*/}"
    sed 's/[\\"?]/\\&/g; s/.*/     "&\\n"/' "$file"
    printf '    },\n'
done
printf '    {0},\n};\n'
