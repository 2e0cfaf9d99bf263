#include "tool/commands/completion/completion.h"

static int print_completion(const struct arguments *arguments)
{
    const char *shell = arguments->operands[0];
    if (strcmp(shell, "bash") == 0)
        print_bash_completion();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh_completion();
    else
        return report(STATUS_REFUSED, "there is completion for bash and zsh, not for '%s'", shell);
    return STATUS_DONE;
}

const struct command completion_command = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "print a script that completes commands, options and targets",
    .details = "An installed wakelog has these scripts where the shells look for them. Load one\n"
               "by hand for a build folder or a private prefix.\n"
               "\n"
               "Examples:\n"
               "  source <(wakelog completion bash)\n"
               "  source <(wakelog completion zsh)    after compinit\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = print_completion,
};
