/* The part of <errno.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/errno.h>
