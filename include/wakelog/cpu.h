/*
 * Private to wakelog.h: the instructions of a site, for each CPU. In elf.h the label 8 is a switch
 * and 9 is its row.
 *
 *   WAKE_PAGE_          the largest page size
 *   WAKE_SYMBOL_(text)  an operand that is a string's address
 *   WAKE_PRINT_         put before such an operand's name, to print its bare symbol
 *   WAKE_TEST_(out)     sets `out` if the switch is not WAKE_SWITCH_OFF_
 *   WAKE_ADDRESS_(out)  gives the row
 *   WAKE_FETCH_(out, unusual)  gives the row, and whether the switch is not WAKE_SWITCH_RECORD_
 */
#ifndef WAKELOG_CPU_H
#define WAKELOG_CPU_H

/* clang-format off */
#if defined(__x86_64__) && defined(__LP64__)
#define WAKE_PAGE_ "4096"
#ifdef __clang__
#define WAKE_SYMBOL_ "i"
#define WAKE_PRINT_ "%c"
#else /* gcc refuses "i" for an address in the large code model */
#define WAKE_SYMBOL_ "X"
#define WAKE_PRINT_ "%p"
#endif
/* In both syntaxes. gcc never folds an atomic load into its compare. */
#define WAKE_COMPARE_(value) "{cmpb $" #value ",8b(%%rip)|cmp byte ptr [rip+8b]," #value "}"
#define WAKE_LEA_ "{lea 9b(%%rip),%0|lea %0,[rip+9b]}\n"
#define WAKE_TEST_(out) WAKE_COMPARE_(4) : "=@ccne"(out)
#define WAKE_ADDRESS_(out) WAKE_LEA_ : "=r"(out)
#define WAKE_FETCH_(out, unusual) WAKE_LEA_ WAKE_COMPARE_(1) : "=r"(out), "=@ccne"(unusual)

#elif defined(__aarch64__) && defined(__LP64__)
#define WAKE_PAGE_ "65536"
#define WAKE_SYMBOL_ "S"
#define WAKE_PRINT_ "%c"
#define WAKE_COMPARE_(n, value)                                                                    \
    "adrp %x" #n ",8b\nldrb %w" #n ",[%x" #n ",:lo12:8b]\neor %w" #n ",%w" #n "," #value
#define WAKE_LEA_ "adrp %0,9b\nadd %0,%0,:lo12:9b\n"
#define WAKE_TEST_(out) WAKE_COMPARE_(0, 4) : "=r"(out)
#define WAKE_ADDRESS_(out) WAKE_LEA_ : "=r"(out)
#define WAKE_FETCH_(out, unusual) WAKE_LEA_ WAKE_COMPARE_(1, 1) : "=r"(out), "=r"(unusual)

#else
#error "wakelog needs Linux on x86-64 or arm64; elsewhere build with -DWAKE_DISABLE"
#endif
/* clang-format on */

#endif
