/* Marks a function that only says that the system cannot do it. */
#ifndef WAKE_OS_FALLBACK_REFUSAL_H
#define WAKE_OS_FALLBACK_REFUSAL_H

/* If gcc saw these results in the two-file copy, it would warn of the code that they leave dead. */
#if __has_attribute(noipa)
#define WAKE_REFUSAL __attribute__((noipa))
#else
#define WAKE_REFUSAL
#endif

#endif
