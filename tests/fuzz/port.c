/* Fuzzes port_source(): the input is a source in which each kind of API name is to be ported. */
#include "harness.h"

#include "checks/patch/port.h"
#include "project/build_file.h"

#include <stdlib.h>

void fuzz(Arena *arena, Bytes input)
{
    static const char *const names[] = {"cudaThreadSynchronize",
                                        "cudaDeviceProp.clockRate",
                                        "cudaMemPrefetchAsync()",
                                        "cuCtxCreate()",
                                        "cub.Sum",
                                        "<nvToolsExt.h>"};
    const char *text = input_text(arena, input);
    const FixTarget target = {.file = "a.cu", .line = (unsigned)(input.size % 8)};
    Project project = {&(Context){.arena = arena}, .source_dir = "/"};
    *map_obtain(arena, &project.build_files, target.file, BuildFile) =
        (BuildFile){arena, target.file, .text = text};
    Fixes fixes = {0};
    array_each (name, names)
        vec_push(arena, &fixes, (Fix){FIX_PORT_SOURCE, .name = *name, .target = target});
    vec_push(arena, &fixes, (Fix){FIX_ADD_INCLUDE, .value = "cstdint", .target = target});
    const TextEdits edits = port_source(&project, target.file, &fixes);
    vec_each (edit, &edits)
        if (edit->offset > strlen(text) || edit->length > strlen(text) - edit->offset)
            abort();
}
