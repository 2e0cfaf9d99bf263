/* Windows has no poll, and demo.c uses it only to sleep. */
#include <windows.h>

#define poll(descriptors, count, milliseconds) Sleep(milliseconds)
