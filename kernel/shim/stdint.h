/* The part of <stdint.h> that the shared code of lib/ uses. */
#pragma once
#include <linux/limits.h>
#include <linux/types.h>

#define UINT64_C(number) number##ULL
#define UINT8_MAX U8_MAX
#define UINT16_MAX U16_MAX
#define INT32_MAX S32_MAX
#define INT64_MAX S64_MAX
#define UINT32_MAX U32_MAX
#define UINT64_MAX U64_MAX
