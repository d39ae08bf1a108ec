#include "package/deb.h"

#include "package/fields.h"
#include "package/relations/debian.h"

static void read_relations(Arena *arena, const HeaderField *field, Distribution *distribution)
{
    static const struct {
        const char *name;
        RelationKind kind;
    } fields[] = {{"Pre-Depends", RELATION_REQUIRES}, {"Depends", RELATION_REQUIRES},
                  {"Recommends", RELATION_OPTIONAL},  {"Suggests", RELATION_OPTIONAL},
                  {"Conflicts", RELATION_CONFLICTS},  {"Breaks", RELATION_CONFLICTS},
                  {"Provides", RELATION_PROVIDES}};
    array_each (row, fields)
        if (field_is(field, row->name))
            debian_read_relations(arena, field_value(arena, field), row->kind,
                                  &distribution->relations);
}

bool deb_read_control(Arena *arena, const char **text, Distribution *distribution)
{
    bool is_present = true;
    for (HeaderField field; field_take(text, &field);) {
        if (field_is(&field, "Package"))
            distribution->name = field_value(arena, &field);
        else if (field_is(&field, "Version"))
            distribution->version = field_value(arena, &field);
        else if (field_is(&field, "Architecture") && !str_eq(field_value(arena, &field), "all"))
            distribution->architecture = field_value(arena, &field);
        else if (field_is(&field, "Essential") || field_is(&field, "Priority"))
            distribution->is_essential |= str_among(field_value(arena, &field), "yes required");
        else if (field_is(&field, "Status"))
            is_present = !name_matches(field_value(arena, &field), "*not-installed *config-files");
        else
            read_relations(arena, &field, distribution);
    }
    *text += strspn(*text, "\n");
    return is_present;
}
