/* A record holds a number for %m only if its platform agrees with this table. Any reader has it. */
#ifndef WAKE_PRINTF_ERROR_TEXT_H
#define WAKE_PRINTF_ERROR_TEXT_H

/* What glibc says of an errno on Linux for x86-64; NULL if it is unknown. */
const char *wake_usual_error_text(int error);

#endif
