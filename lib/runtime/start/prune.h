/* Keeping the ended traces of a folder within their cap. */
#ifndef WAKE_RUNTIME_START_PRUNE_H
#define WAKE_RUNTIME_START_PRUNE_H

/* Removes nothing but this user's ended traces. Any number of programs may prune at once. */
void wake_prune(int folder);

#endif
