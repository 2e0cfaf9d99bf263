/* A library for puppet.c to load, which traces before anyone could switch it. */
#define WAKE_MODULE "extension"
#include <wakelog.h>

__attribute__((constructor)) static void greet(void)
{
    WAKE_TRACE("plugin starts");
}
