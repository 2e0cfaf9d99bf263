/* The macros that the example leaves out. Write a level to the parameter to run them. */
#include <linux/module.h>
#include <wakelog.h>

WAKE_CLASS(LINK, 12);
enum colour { RED, GREEN };
/* NOLINTNEXTLINE(bugprone-branch-clone): in a kernel, both limits of a table are the same. */
WAKE_ENUM(colour, RED, GREEN);

void capped(void);
void disabled(void);

static noinline void a_function_whose_name_does_not_fit_in_a_record(void)
{
    WAKE_AT(WAKE_LEVEL_TRACE, 3, LINK, "far from home");
}

static int fire(const char *text, const struct kernel_param *parameter)
{
    static const char bytes[] = "seventeen bytes\n";
    int level = 0, evaluated = 0, error = kstrtoint(text, 0, &level);
    char name[16];

    WAKE_ENTER();
    WAKE_LOG(level, "at level %d", level);
    WAKE_LOG(WAKE_LEVEL_DEBUG, "argument %d\n", ++evaluated);
    if (WAKE_ENABLED(WAKE_LEVEL_TRACE))
        WAKE_HEX(WAKE_LEVEL_INFO, "dump", bytes, sizeof bytes);
    a_function_whose_name_does_not_fit_in_a_record();
    capped();
    disabled();
    WAKE_EXIT();
    WAKE_WARN("evaluated %d, %s, %s", evaluated, WAKE_NAME(colour, 42),
              WAKE_NAME_TO(name, sizeof name, colour, GREEN));
    return error;
}

module_param_call(fire, fire, NULL, NULL, 0200);
MODULE_DESCRIPTION("wakelog test");
MODULE_LICENSE("Dual MIT/GPL");
