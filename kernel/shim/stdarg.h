/* The part of <stdarg.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/stdarg.h>
