/* Fuzzes the readers of package metadata. Each reader gets the same input. */
#include "harness.h"

#include "package/conda.h"
#include "package/deb.h"
#include "package/python.h"
#include "package/relations/rpm.h"
#include "package/rpm.h"
#include "package/wheel.h"

enum { MAX_TRIED = 16 };

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    Distribution distribution = {.name = "input"};
    Strings files = {0};
    Map placeholders = {0};
    Error ignored; /* only crashes matter here */
    wheel_read_name(arena, text, &distribution);
    wheel_read_metadata(arena, text, &distribution);
    deb_read_control(arena, &(const char *){text}, &distribution);
    rpm_read(arena, input, &distribution, &(RpmLayout){0}, &ignored);
    conda_read_index(arena, text, &distribution, &files, &ignored);
    rpm_read_relation(arena, text, RELATION_REQUIRES, &distribution.relations);
    touch(distribution_title(arena, &distribution));
    touch_all(&files);
    for (distribution.format = PACKAGE_WHEEL; distribution.format < PACKAGE_TARBALL;
         distribution.format++) {
        const Relations relations =
            distribution_relations(arena, &distribution, &distribution, &files);
        for (size_t i = 0; i < relations.len && i < MAX_TRIED; i++) {
            touch(relations.at[i].alternatives.at->text);
            distribution_satisfies(arena, &distribution, relations.at[i].alternatives.at);
        }
        requirement_accepts(arena, distribution.format, &(Requirement){.versions = text},
                            distribution.name);
        distribution_compare(arena, &distribution, &(Distribution){.version = text});
    }
    wheel_read_record(arena, text);
    python_code_loading(input);
    conda_read_paths(arena, text, &(CondaPaths){0}, &ignored);
    conda_read_has_prefix(arena, text, &placeholders);
    vec_each (entry, &placeholders.entries)
        conda_relocate(input, entry->value, "/p");
}
