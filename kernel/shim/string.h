/* The part of <string.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/string.h>
