/*
 * A toy service on several hosts. A gateway deals requests to stores through named pipes.
 *
 *   node gateway COUNT STORE...
 *   node store STORE [REQUEST-TO-DIE-AT]
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <wakelog.h>

/* Sends a store every `step`th request, and never asks whether they arrive. */
static int deal(const char *store, long first, long step, long count)
{
    FILE *pipe = fopen(store, "w");
    if (!pipe) {
        WAKE_ERROR("cannot reach %s: %m", store);
        return 1;
    }
    for (long request = first; request < count; request += step) {
        WAKE_DEBUG("request %ld sent to %s", request, store);
        fwrite(&request, sizeof request, 1, pipe);
        fflush(pipe);
    }
    fclose(pipe);
    return 0;
}

static int run_gateway(long count, char **stores, int store_count)
{
    signal(SIGPIPE, SIG_IGN);
    int failed = 0;
    for (int i = 0; i < store_count; i++)
        failed |= deal(stores[i], i, store_count, count);
    return failed;
}

static int run_store(const char *store, long fatal)
{
    FILE *pipe = fopen(store, "r");
    if (!pipe) {
        WAKE_ERROR("cannot listen on %s: %m", store);
        return 1;
    }
    for (long request; fread(&request, sizeof request, 1, pipe) == 1;) {
        if (request == fatal) {
            WAKE_INFO("compacting \"%s\" to make room", "segment 7");
            kill(getpid(), SIGKILL);
        }
        WAKE_DEBUG("request %ld stored", request);
    }
    fclose(pipe);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc >= 4 && strcmp(argv[1], "gateway") == 0)
        return run_gateway(strtol(argv[2], NULL, 10), argv + 3, argc - 3);
    if (argc >= 3 && strcmp(argv[1], "store") == 0)
        return run_store(argv[2], argc > 3 ? strtol(argv[3], NULL, 10) : -1);
    fputs("usage: node gateway COUNT STORE... | node store STORE [REQUEST-TO-DIE-AT]\n", stderr);
    return 2;
}
