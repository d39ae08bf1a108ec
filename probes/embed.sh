#!/bin/sh
# Prints the C table that embeds the given probe sources in the program.
set -e
printf '#include "checks/toolchain/probe.h"\n\nconst ProbeSource probe_sources[] = {\n'
for file; do
    printf '    {"%s",\n' "${file##*/}"
    sed 's/[\\"?]/\\&/g; s/.*/     "&\\n"/' "$file"
    printf '    },\n'
done
printf '    {0},\n};\n'
