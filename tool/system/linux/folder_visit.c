#include "tool/system/folder_visit.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

#include "tool/base/report.h"

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

bool folder_visit(const char *path, bool reports_errors,
                  void (*visit)(void *, const char *, const struct stat *), void *context)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool is_whole = walk != NULL;
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        int info = entry->fts_info;
        /* Copying tools write a file under a hidden name first. */
        if (entry->fts_level && *entry->fts_name == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (info == FTS_F) {
            visit(context, entry->fts_path, entry->fts_statp);
        } else if ((info == FTS_DNR || info == FTS_ERR || info == FTS_NS) &&
                   entry->fts_errno != ENOENT) {
            is_whole = false;
            if (reports_errors)
                report(STATUS_REFUSED, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    if (walk)
        fts_close(walk);
    return is_whole;
}

int folder_list(int fd, struct wake_buffer *names)
{
    struct dirent **entries = NULL;
    int count = scandirat(fd, ".", &entries, NULL, NULL);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        wake_buffer_add(names, entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        free(entries[i]);
    }
    free((void *)entries);
    return names->failed ? ENOMEM : 0;
}
