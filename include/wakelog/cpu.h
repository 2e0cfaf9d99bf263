/*
 * Private to wakelog.h: the instructions of a site, for each CPU. In elf.h the label 8 is a switch
 * and 9 is its row.
 *
 *   WAKE_PAGE_          the largest page size
 *   WAKE_SYMBOL_(text)  an operand that is a string's address
 *   WAKE_PRINT_         put before such an operand's name, to print its bare symbol
 *   WAKE_PRINT_INT_     the same for a number, if that is not "%c"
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
#define WAKE_OUTPUT_ "=r"

#elif defined(__i386__)
#define WAKE_PAGE_ "4096"
#ifdef __clang__
#define WAKE_SYMBOL_ "s"
#define WAKE_PRINT_ "%c"
#else
#define WAKE_SYMBOL_ "X"
#define WAKE_PRINT_ "%p"
#endif
/* Only a call tells where the code is. CPUs know this one, and keep their return stacks. */
#define WAKE_FIND_PLACE_(n, label)                                                                 \
    "call 6f\n6: pop %" #n "\n{addl $" label "-6b,%" #n "|add %" #n ",offset " label "-6b}\n"
#define WAKE_COMPARE_(n, value)                                                                    \
    WAKE_FIND_PLACE_(n, "8b") "{movzbl (%" #n "),%" #n "|movzx %" #n ",byte ptr [%" #n "]}\n"      \
    "{xorl $" #value ",%" #n "|xor %" #n "," #value "}"
#define WAKE_LEA_ WAKE_FIND_PLACE_(0, "9b")
#define WAKE_OUTPUT_ "=r"

#elif defined(__arm__)
#define WAKE_PAGE_ "4096"
#ifdef __clang__
#define WAKE_SYMBOL_ "i"
#else
#define WAKE_SYMBOL_ "US"
#endif
#define WAKE_PRINT_ "%c"
/* pc reads as two instructions ahead, in ARM code and in Thumb. */
#define WAKE_FIND_PLACE_(n, label)                                                                 \
    "movw %" #n ",#:lower16:(" label "-6f)\nmovt %" #n ",#:upper16:(" label "-6f)\n"               \
    "add %" #n ",pc\nnop\n6:\n"
#define WAKE_COMPARE_(n, value)                                                                    \
    WAKE_FIND_PLACE_(n, "8b") "ldrb %" #n ",[%" #n "]\neor %" #n ",%" #n ",#" #value
#define WAKE_LEA_ WAKE_FIND_PLACE_(0, "9b")
#define WAKE_OUTPUT_ "=r"

#elif defined(__powerpc64__)
#define WAKE_PAGE_ "65536"
#define WAKE_SYMBOL_ "i"
#define WAKE_PRINT_ "%"
#define WAKE_PRINT_INT_ "%"
#ifdef __PCREL__ /* such code has no TOC pointer */
#define WAKE_READ_SWITCH_(n) "plbz %" #n ",8b@pcrel\n"
#define WAKE_LEA_ "pla %0,9b@pcrel\n"
#else
#define WAKE_READ_SWITCH_(n) "addis %" #n ",2,8b@toc@ha\nlbz %" #n ",8b@toc@l(%" #n ")\n"
#define WAKE_LEA_ "addis %0,2,9b@toc@ha\naddi %0,%0,9b@toc@l\n"
#endif
#define WAKE_COMPARE_(n, value) WAKE_READ_SWITCH_(n) "xori %" #n ",%" #n "," #value
#define WAKE_OUTPUT_ "=b"

#elif defined(__riscv)
#define WAKE_PAGE_ "4096"
#define WAKE_SYMBOL_ "S"
#define WAKE_PRINT_ "%"
#define WAKE_PRINT_INT_ "%"
#define WAKE_COMPARE_(n, value) "lbu %" #n ",8b\nxori %" #n ",%" #n "," #value
#define WAKE_LEA_ "lla %0,9b\n"
#define WAKE_OUTPUT_ "=r"
#endif

/* Where WAKE_COMPARE_(n, value) leaves its answer in operand n, a register of this class. */
#ifdef WAKE_OUTPUT_
#define WAKE_TEST_(out) WAKE_COMPARE_(0, 4) : WAKE_OUTPUT_(out)
#define WAKE_ADDRESS_(out) WAKE_LEA_ : WAKE_OUTPUT_(out)
#define WAKE_FETCH_(out, unusual)                                                                  \
    WAKE_LEA_ WAKE_COMPARE_(1, 1) : WAKE_OUTPUT_(out), WAKE_OUTPUT_(unusual)
#endif

#ifndef WAKE_PRINT_INT_
#define WAKE_PRINT_INT_ "%c"
#endif
/* clang-format on */

#endif
