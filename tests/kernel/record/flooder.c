/* The flood with only its pr_debug, so that it goes on while wakelog.ko comes and goes. */
#define WAKE_DISABLE
#include "flood.c" // NOLINT(bugprone-suspicious-include)

MODULE_DESCRIPTION("wakelog test");
MODULE_LICENSE("Dual MIT/GPL");
