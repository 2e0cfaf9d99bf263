/* The part of <stddef.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/stddef.h>
#include <linux/types.h>
