/* Compiled once for each PART of the probe. */
#include "common.h"

#ifndef PART
#define PART in_archive
#endif

void PART(int round)
{
    WAKE_INFO("%s %d", __func__, round);
    in_header(round);
}
