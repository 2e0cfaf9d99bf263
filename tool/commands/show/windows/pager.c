/* Windows comes with no pager that can scroll back, and its terminal can. */
#include "tool/commands/show/pager.h"

void pager_start(struct pager *pager)
{
    (void)pager;
}

void pager_finish(struct pager *pager)
{
    (void)pager;
}
