/* Gives main its arguments in UTF-8. */
#include "tool/shim/handles.h"

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide);

/* A wildcard belongs to a rule, and must not be matched against files. */
int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier,cert-*): MinGW's name */

int wmain(int argc, wchar_t **wide)
{
    static char **argv;
    if (!(argv = (char **)calloc((size_t)argc + 1, sizeof *argv)))
        abort();
    for (int i = 0; i < argc; i++) {
        size_t size = 3 * wcslen(wide[i]) + 1;
        if (!(argv[i] = malloc(size)))
            abort();
        wake_narrow_text(argv[i], size, wide[i]);
    }
    return main(argc, argv);
}
