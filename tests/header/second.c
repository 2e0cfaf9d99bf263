#include "tables.h"

void second_file(void)
{
    WAKE_INFO("%s %s", WAKE_NAME(port_state, PORT_INIT), WAKE_NAME(rights, MAY_WRITE));
}
