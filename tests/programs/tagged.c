/* Sets tags in every way, for tests/cli/tags.bats. It is C and C++. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wakelog.h>

static void *flood(void *unused)
{
    pthread_setname_np(pthread_self(), "flooder");
    WAKE_TAG("job", "flood");
    for (int i = 0; i < 60000; i++) {
        WAKE_TAG("round", i / 7);
        WAKE_DEBUG("in round %d", i / 7);
    }
    return unused;
}

static void nest(void)
{
    char queue[] = "bulk mail";
    WAKE_TAG("conn", 813);
    {
        WAKE_TAG("queue", queue);
        WAKE_TAG("conn", ~0ULL);
        memset(queue, 0, sizeof queue);
        WAKE_WARN("inner");
    }
    WAKE_INFO("outer");
    if (fork() == 0) {
        WAKE_INFO("child");
        _exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    char text[100] = "", key[] = "a";
    pthread_t thread;
    if (argc > 1 && strcmp(argv[1], "flood") == 0)
        return pthread_create(&thread, NULL, flood, NULL) || pthread_join(thread, NULL);
    nest();
    WAKE_INFO("none");
    memset(text, 'x', sizeof text - 1);
    for (; *key < 'i'; ++*key)
        wake_tag_text(key, text);
    WAKE_INFO("full %d", wake_tag(key, 9) == -ENOSPC);
    for (*key = 'b'; *key < 'i'; ++*key)
        wake_untag(key);
    wake_tag("a", -1);
    WAKE_INFO("last");
    return 0;
}
