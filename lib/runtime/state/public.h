/* The public declarations, without the constructor that makes a file a holder of sites. */
#ifndef WAKE_RUNTIME_STATE_PUBLIC_H
#define WAKE_RUNTIME_STATE_PUBLIC_H

#define WAKE_RUNTIME_
#include "wakelog.h"

#endif
