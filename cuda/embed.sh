#!/bin/sh
# usage: embed.sh FATBIN NVCC [ARGUMENT...]
# Compiles the kernels into FATBIN, and prints it as C. It has machine code for the data-centre
# GPUs that NVCC supports, and PTX for the oldest, which the driver can compile for any later one.
set -eu
fatbin=$1
shift

known=$("$1" --list-gpu-code)
built='' oldest=''
for sm in 70 75 80 90 100; do
    echo "$known" | grep -qx "sm_$sm" || continue
    built="$built sm_$sm" oldest=${oldest:-$sm}
    set -- "$@" "-gencode=arch=compute_$oldest,code=sm_$sm"
done
"$@" "-gencode=arch=compute_$oldest,code=compute_$oldest" -Wno-deprecated-gpu-targets \
    -Xfatbin=-compress-all -fatbin -o "$fatbin" >&2

echo '#include "core/image.h"'
echo 'static _Alignas(8) const unsigned char image[] = {'
od -An -v -tu1 "$fatbin" | sed 's/[0-9][0-9]*/&,/g'
echo '};'
echo 'const unsigned char *const gpu_image = image;'
echo "const char *const gpu_image_architectures = \"${built# } compute_$oldest\";"
