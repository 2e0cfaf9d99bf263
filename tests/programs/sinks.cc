// Runs the scenario that its argument names. It exits with 0, or says what failed.
#include <atomic>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <pthread.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include <wakelog.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)))

namespace
{

struct Sink {
    std::function<void(const wake_event *)> body;
    static void call(void *self, const wake_event *event)
    {
        static_cast<Sink *>(self)->body(event);
    }
    int add(int level = WAKE_LEVEL_WARN)
    {
        return wake_add_sink(level, call, this);
    }
    int remove()
    {
        return wake_remove_sink(call, this);
    }
};

void await(const std::atomic<int> &count, int wanted)
{
    while (count < wanted)
        usleep(1000);
}

void parts()
{
    std::string seen;
    Sink errors{[&](const wake_event *event) { seen += event->level == 1 ? "E" : "?"; }};
    Sink all{[&](const wake_event *event) {
        REQUIRE(event->size == sizeof *event && event->length == std::strlen(event->message));
        WAKE_ERROR("only recorded");
        std::printf("%d %llu %d %d %s %s %d %s %s|", event->level, event->ns, event->pid,
                    event->tid, event->module, event->file, event->line, event->func,
                    event->message);
    }};
    REQUIRE(errors.add(WAKE_LEVEL_ERROR) == 0 && all.add(WAKE_LEVEL_ERROR) == 0);
    REQUIRE(all.add(WAKE_LEVEL_TRACE) == 0 && all.add(0) == -EINVAL);
    WAKE_ERROR("a\t%d\n", 1);
    WAKE_WARN("b");
    WAKE_INFO("not printed");
    REQUIRE(all.remove() == 0 && all.remove() == -ENOENT);
    WAKE_ERROR("c");
    REQUIRE(seen == "EE" && errors.remove() == 0);
}

void many()
{
    int calls = 0;
    Sink sinks[17];
    for (Sink &sink : sinks) {
        sink.body = [&](const wake_event *) { calls++; };
        REQUIRE(sink.add() == (&sink < sinks + 16 ? 0 : -ENOSPC));
    }
    WAKE_WARN("to all");
    REQUIRE(calls == 16);
}

__attribute__((noinline)) void warn_from_deeper()
{
    char filler[8192] = "deeper";
    WAKE_WARN("%s", filler);
}

// The thread that left stays alive and idle, and must hold nobody up.
void leave_by(const std::function<void()> &escape, const std::function<void()> &attempt)
{
    std::atomic<int> calls{0}, stage{0};
    Sink sink{[&](const wake_event *) {
        if (++calls != 2)
            escape();
    }};
    sink.add();
    std::thread thread([&] {
        attempt();
        warn_from_deeper();
        attempt();
        stage = 1;
        await(stage, 2);
        pthread_exit(nullptr); // which would trip over anything that was left on its stack
    });
    await(stage, 1);
    REQUIRE(calls == 3 && sink.remove() == 0);
    stage = 2;
    thread.join();
}

void throws()
{
    leave_by([] { throw 1; },
             [] {
                 try {
                     WAKE_WARN("%2000s", "long");
                 } catch (int) {
                     return;
                 }
                 REQUIRE(false);
             });
}

void jumps()
{
    static std::jmp_buf target;
    leave_by([] { std::longjmp(target, 1); },
             [] {
                 if (!setjmp(target))
                     WAKE_WARN("jump");
             });
}

void cancelled()
{
    std::atomic<int> inside{0};
    Sink sink{[&](const wake_event *) {
        for (inside = 1;;)
            usleep(1000);
    }};
    sink.add();
    std::thread thread([] { WAKE_WARN("cancel"); });
    await(inside, 1);
    pthread_cancel(thread.native_handle());
    REQUIRE(sink.remove() == 0);
    thread.join();
}

// The caller of remove is outside the sink, or inside it; a forked child has no such thread.
void waits(bool from_inside)
{
    std::atomic<int> stage{0};
    Sink sink;
    auto remove = [&] {
        stage = 2;
        REQUIRE(sink.remove() == 0 && stage == 3);
    };
    sink.body = [&](const wake_event *event) {
        if (event->level == WAKE_LEVEL_ERROR)
            return remove();
        stage = 1;
        await(stage, 2);
        usleep(100000);
        stage = 3;
    };
    sink.add();
    std::thread thread([] { WAKE_WARN("slow"); });
    await(stage, 1);
    int status = 1;
    if (fork() == 0)
        _exit(sink.remove());
    REQUIRE(wait(&status) > 0 && status == 0);
    if (from_inside)
        WAKE_ERROR("remove");
    else
        remove();
    thread.join();
}

void remove_each_other()
{
    std::atomic<int> inside{0};
    Sink sinks[2];
    for (int i = 0; i < 2; i++) {
        sinks[i].body = [&, i](const wake_event *event) {
            if (event->level != i + 1)
                return;
            inside++;
            await(inside, 2);
            REQUIRE(sinks[1 - i].remove() == 0);
        };
        sinks[i].add();
    }
    std::thread thread([] { WAKE_WARN("one"); });
    WAKE_ERROR("other");
    thread.join();
}

void fork_inside()
{
    pid_t child = -1;
    int status = 1;
    Sink sink{[&](const wake_event *) { child = fork(); }};
    sink.add();
    WAKE_WARN("fork");
    REQUIRE(sink.remove() == 0);
    if (child == 0)
        _exit(0);
    REQUIRE(wait(&status) == child && status == 0);
}

} // namespace

int main(int, char **argv)
{
    const std::map<std::string, std::function<void()>> scenarios = {
        {"parts", parts},
        {"many", many},
        {"throws", throws},
        {"jumps", jumps},
        {"cancelled", cancelled},
        {"waits", [] { waits(false); }},
        {"waits_inside", [] { waits(true); }},
        {"remove_each_other", remove_each_other},
        {"fork_inside", fork_inside},
    };
    scenarios.at(argv[1])();
}
