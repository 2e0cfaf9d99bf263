/* <regex.h> on PCRE2, always with REG_EXTENDED, REG_NOSUB, REG_NEWLINE and REG_STARTEND. */
#ifndef WAKE_TOOL_SHIM_REGEX_H
#define WAKE_TOOL_SHIM_REGEX_H

#include <stddef.h>

enum { REG_EXTENDED = 1, REG_NOSUB = 2, REG_NEWLINE = 4, REG_STARTEND = 8 };

typedef ptrdiff_t regoff_t;

typedef struct {
    void *code, *match;
} regex_t;

typedef struct {
    regoff_t rm_so, rm_eo;
} regmatch_t;

int regcomp(regex_t *regex, const char *pattern, int flags);
int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *bounds, int flags);
size_t regerror(int error, const regex_t *regex, char *text, size_t size);
void regfree(regex_t *regex);

#endif
