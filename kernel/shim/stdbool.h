/* The part of <stdbool.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/types.h>
