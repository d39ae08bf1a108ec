#include "checks/link/project.h"

ProjectFiles project_survey(const Context *context, const Line *line)
{
    Strings inputs = {0};
    for (size_t i = 0; i < line->words.len; i++)
        if (line_role(line, i) >= ROLE_FILE)
            vec_push(context->arena, &inputs, line->words.at[i]);
    return project_files(context, &inputs);
}
