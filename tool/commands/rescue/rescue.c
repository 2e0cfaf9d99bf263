#include <errno.h>
#include <unistd.h>

#include "lib/os/folder.h"
#include "tool/cli/command.h"
#include "tool/commands/rescue/deaths.h"
#include "tool/commands/rescue/guard.h"
#include "tool/system/rescued_folders.h"

static enum status rescue_own(uint64_t room)
{
    SCOPED_TARGETS traces = {0};
    char wanted[PATH_MAX], path[WAKE_PATH_MAX];
    rescue_add_own_folder(&traces);
    if (!has_deaths(&traces))
        return STATUS_DONE;
    if (!own_rescue_folder(wanted))
        return report(STATUS_REFUSED, "set HOME or XDG_STATE_HOME, which says where deaths go");
    int folder = wake_folder_open_named(path, wanted, true);
    if (folder < 0 || fchdir(folder) != 0)
        return report(STATUS_REFUSED, "cannot use %s: %s", wanted,
                      strerror(folder < 0 ? -folder : errno));
    close(folder);
    return rescue_deaths(&traces, room);
}

static int run_rescue(const struct arguments *arguments)
{
    uint64_t room;
    if (rescue_room(&room) != STATUS_DONE)
        return STATUS_REFUSED;
    if (!option_given(arguments, "guard"))
        return rescue_own(room);
    if (geteuid() != 0)
        return report(STATUS_REFUSED, "--guard works for all users, so it needs root");
    return guard_deaths(room);
}

const struct command rescue_command = {
    .name = "rescue",
    .operands = "",
    .summary = "copy the traces of deaths to a disk, before a logout or a shutdown",
    .details = "Traces lie in memory, which a logout or a reboot empties. This copies those of\n"
               "your runs that died to $XDG_STATE_HOME/wakelog, by default in ~/.local/state.\n"
               "ps, show and postmortem find them there. They take at most WAKELOG_DIR_SIZE\n"
               "(32M): the oldest are thinned, and then deleted.\n"
               "\n"
               "Under systemd the installed units run it for you, at each logout and shutdown.\n"
               "\n"
               "With --guard, root stays to rescue the deaths of services whose files systemd\n"
               "removes, and on SIGTERM those of every user. They go to /var/lib/wakelog.\n"
               "\n"
               "Examples:\n"
               "  wakelog rescue\n",
    .options =
        (const struct command_option[]){
            {"guard", 0, NULL, "stay, and look after every user's deaths"},
            {0},
        },
    .run = run_rescue,
};
