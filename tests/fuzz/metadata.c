/* What a package says of itself. Each reader is given the same input. */
#include "harness.h"

#include "package/conda.h"
#include "package/distribution.h"
#include "package/python.h"
#include "package/rpm.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    Distribution distribution = {.name = "input"};
    Strings files = {0};
    Map placeholders = {0};
    Error ignored; /* refusing is as good as reading */
    distribution_read_wheel_name(arena, text, &distribution);
    distribution_read_wheel(arena, text, &distribution);
    distribution_read_deb(arena, text, &distribution);
    rpm_read(arena, input, &distribution, &(RpmLayout){0}, &ignored);
    distribution_read_conda(arena, text, &distribution, &files, &ignored);
    touch(distribution_title(arena, &distribution));
    touch_all(&files);
    vec_each (requirement, &distribution.requirements) {
        touch(requirement->name);
        touch(requirement->spec);
    }
    python_code_loading(input);
    conda_read_paths(arena, text, &(CondaPaths){0}, &ignored);
    conda_read_has_prefix(arena, text, &placeholders);
    vec_each (entry, &placeholders.entries)
        conda_relocate(input, entry->value, "/p");
}
