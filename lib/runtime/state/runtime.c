#include "lib/runtime/state/runtime.h"

struct wake_runtime *_Atomic wake_the_runtime;
