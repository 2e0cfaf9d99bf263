/*
 * Usage: plugin_host keep|unload ROUNDS PLUGIN...
 * Loads each plugin and runs it, on the main thread and on one that outlives it. With -DTRACED
 * the host has a site of its own; without, it knows nothing of wakelog.
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef TRACED
#include <wakelog.h>
#endif

static pthread_barrier_t turn;
static void (*plugin_run)(int);
static int this_round;

static void *follow(void *unused)
{
    for (;;) {
        pthread_barrier_wait(&turn);
        if (!plugin_run)
            return unused;
        plugin_run(-this_round);
        pthread_barrier_wait(&turn);
    }
}

static void run_plugin(const char *path, int unload)
{
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin || !(*(void **)&plugin_run = dlsym(plugin, "plugin_run")))
        errx(1, "%s", dlerror());
    plugin_run(this_round);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    if (unload)
        dlclose(plugin);
}

/* A thread's end and a fork both call handlers, which must not have left with a plugin. */
static int finish(pthread_t follower)
{
    plugin_run = NULL;
    pthread_barrier_wait(&turn);
    pthread_join(follower, NULL);
    int status = 1;
    if (fork() == 0)
        _exit(0);
    wait(&status);
    return status != 0;
}

int main(int argc, char **argv)
{
    pthread_t follower;
    if (argc < 4 || pthread_barrier_init(&turn, NULL, 2) ||
        pthread_create(&follower, NULL, follow, NULL))
        return 2;
    for (this_round = 1; this_round <= strtol(argv[2], NULL, 10); this_round++) {
        for (int i = 3; i < argc; i++)
            run_plugin(argv[i], strcmp(argv[1], "unload") == 0);
    }
#ifdef TRACED
    WAKE_INFO("host ends");
#endif
    return finish(follower);
}
