/* A folder as a target. */
#include <errno.h>
#include <fts.h>
#include <unistd.h>

#include "tool/sources/archive/archive.h"
#include "tool/sources/trace/trace.h"
#include "tool/targets/runs.h"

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

bool target_is_recording(const struct target_kind *kind)
{
    return kind == &trace_kind || kind == &archive_kind;
}

void targets_add_if_recording(struct targets *targets, const char *path)
{
    const struct target_kind *kind = target_kind_of_file(path);
    enum status status = STATUS_DONE;
    if (target_is_recording(kind))
        status = targets_add_file(targets, path);
    else if (!kind && access(path, R_OK) != 0 && errno != ENOENT)
        status = report(STATUS_REFUSED, "%s: %s", path, strerror(errno));
    targets->incomplete |= status > STATUS_NO_MATCH;
}

static void add_entry(void *targets, const char *path, const struct stat *file)
{
    (void)file;
    targets_add_if_recording(targets, path);
}

enum status targets_add_files_in(struct targets *targets, const char *folder)
{
    targets->incomplete |= !folder_visit(folder, true, add_entry, targets);
    if (targets->count)
        return STATUS_DONE;
    return report(targets->incomplete ? STATUS_REFUSED : STATUS_NO_MATCH,
                  "%s: a folder with no trace or archive that can be read", folder);
}
