/* A plugin for plugin_host.c. WAKE_MODULE tells its builds apart. */
#ifndef WAKE_MODULE
#define WAKE_MODULE "guest"
#endif
#include <wakelog.h>

void plugin_run(int round);

void plugin_run(int round)
{
    WAKE_INFO(WAKE_MODULE " runs %d", round);
    WAKE_TRACE(WAKE_MODULE " traces %d", round);
}
