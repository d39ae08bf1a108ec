/* Prints a report as --format=flags. */
#include "base/escape.h"
#include "report/print.h"

void report_print_flags(const Report *report, FILE *stream, FILE *notes)
{
    /* Unquoted, because the shell does not remove quotes from the output of $(...). */
    vec_each (flag, &report->configure_flags) {
        if (strpbrk(*flag, " \t\n")) {
            fprintf(notes,
                    "cuda-probe: no flags are printed, since a shell would split this one: %s\n",
                    escape_for_terminal(report->arena, *flag));
            return;
        }
    }
    const char *flags = strings_join(report->arena, &report->configure_flags, " ");
    if (*flags)
        fprintf(stream, "%s\n", escape_for_terminal(report->arena, flags));
}
