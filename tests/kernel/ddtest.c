/* Plain dynamic debug sites that are awkward to address. Write N to its parameter for N lines. */
#include <linux/module.h>
#include <linux/timekeeping.h>

enum { DD_IO, DD_NET, DD_UNDECLARED = 9 };
DECLARE_DYNDBG_CLASSMAP(classes, DD_CLASS_TYPE_DISJOINT_BITS, 0, "DD_IO", "DD_NET");

#define IN_CLASS(class, text) _dynamic_func_call_cls(class, text, __dynamic_pr_debug, text)
#define ON_ONE_LINE(first, second) \
    pr_debug(first);               \
    pr_debug(second)

static noinline void awkward(void)
{
    pr_debug("hello by a direct call\n");
    pr_debug("a\ttab, a \"quote\", a back\\slash and caf\xc3\xa9\n");
    pr_debug("semi;colon #hash a,b\n");
    IN_CLASS(DD_IO, "first class\n");
    IN_CLASS(DD_NET, "second class\n");
    IN_CLASS(DD_UNDECLARED, "no such class\n");
    ON_ONE_LINE("twin", "twin; and \"more\"\n");
    /* The control file shows this backslash and n as it would a newline. */
    ON_ONE_LINE("ambiguous \\n one\n", "ambiguous two\n");
}

static int burst(const char *text, const struct kernel_param *parameter)
{
    int count = 0, error = kstrtoint(text, 0, &count), i;

    if (count < 0)
        awkward();
    if (!count)
        pr_debug("ddtest: poked at %llu\n", ktime_get_real_ns());
    for (i = 0; i < count; i++)
        pr_debug("ddtest: burst %d, with enough text to fill the log soon %200s\n", i, ".");
    return error;
}

module_param_call(burst, burst, NULL, NULL, 0200);
MODULE_DESCRIPTION("wakelog test");
MODULE_LICENSE("Dual MIT/GPL");
