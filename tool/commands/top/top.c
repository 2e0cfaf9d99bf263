#include <curses.h>
#include <poll.h>
#include <unistd.h>

#include "lib/os/clock.h"
#include "tool/base/interrupt.h"
#include "tool/base/stopwatch.h"
#include "tool/cli/command.h"
#include "tool/commands/top/screen.h"
#include "tool/commands/top/toggle.h"
#include "tool/targets/merge.h"

enum { READ_SLICE_MS = 50, DRAW_MS = 250, RATE_MS = 1000, ESCAPE = 27, DELETE = 127 };

struct top {
    struct view view;
    struct site_counts *counts;
    struct merge *merge;
    uint64_t rated_ms, drawn_ms;
    bool cursor_moved; /* from then on it stays with its site, and not at the head of the list */
    bool has_rates, quit;
};

static struct site_row *selected_row(const struct top *top)
{
    return top->view.cursor < top->counts->shown_count ? top->counts->rows[top->view.cursor] : NULL;
}

static void sort_rows(struct top *top)
{
    const struct site_row *selected = top->cursor_moved ? selected_row(top) : NULL;
    site_counts_sort(top->counts);
    top->view.cursor = 0;
    for (size_t i = 0; selected && i < top->counts->shown_count; i++)
        if (top->counts->rows[i] == selected)
            top->view.cursor = i;
}

static void move_cursor(struct top *top, ptrdiff_t rows)
{
    ptrdiff_t last = (ptrdiff_t)top->counts->shown_count - 1;
    ptrdiff_t wanted = (ptrdiff_t)top->view.cursor + rows;
    wanted = wanted > last ? last : wanted;
    top->view.cursor = wanted < 0 ? 0 : (size_t)wanted;
    top->cursor_moved = true;
}

static void set_filter(struct top *top, const char *filter)
{
    site_counts_set_filter(top->counts, filter);
    top->cursor_moved = false;
    sort_rows(top);
}

static void toggle_selected(struct top *top, char letter)
{
    WAKE_SCOPED_BUFFER rule = {0};
    const struct site_row *row = selected_row(top);
    if (!row)
        return;
    top->cursor_moved = true;
    if (toggle_flag(top->counts, row, letter, &rule) == STATUS_DONE)
        snprintf(top->view.message, sizeof top->view.message, "set: %s", wake_buffer_text(&rule));
    site_counts_read_sites(top->counts, top->view.targets);
}

/* The length of `text` without its last UTF-8 character. */
static size_t less_last_character(const char *text, size_t length)
{
    while (length && ((unsigned char)text[--length] & 0xc0) == 0x80)
        continue;
    return length;
}

static void type_key(struct top *top, int key)
{
    char filter[FILTER_MAX];
    size_t length = strlen(top->counts->filter);
    memcpy(filter, top->counts->filter, length);
    if (key == ESCAPE)
        length = 0;
    else if (key == KEY_BACKSPACE || key == DELETE || key == '\b')
        length = less_last_character(filter, length);
    else if (key >= ' ' && key < KEY_MIN && length + 1 < sizeof filter)
        filter[length++] = (char)key;
    filter[length] = '\0';
    top->view.typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
    set_filter(top, filter);
}

static ptrdiff_t rows_for_key(const struct top *top, int key)
{
    ptrdiff_t page = (ptrdiff_t)screen_page(), all = (ptrdiff_t)top->counts->count;
    const struct {
        int key, letter;
        ptrdiff_t rows;
    } moves[] = {{KEY_UP, 'k', -1},      {KEY_DOWN, 'j', 1},    {KEY_PPAGE, 'b', -page},
                 {KEY_NPAGE, 'f', page}, {KEY_HOME, 'g', -all}, {KEY_END, 'G', all}};
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
        if (key == moves[i].key || key == moves[i].letter)
            return moves[i].rows;
    return 0;
}

static void press_key(struct top *top, int key)
{
    top->view.message[0] = '\0';
    switch (key) {
    case 'r':
    case 'p':
        toggle_selected(top, (char)key);
        break;
    case '/':
        top->view.typing = true;
        break;
    case ESCAPE:
        set_filter(top, "");
        break;
    case 's':
        top->counts->order = (top->counts->order + 1) % ORDER_COUNT;
        sort_rows(top);
        break;
    case ' ':
        top->view.paused = !top->view.paused;
        break;
    case 'q':
        top->quit = true;
        break;
    default:
        if (rows_for_key(top, key))
            move_cursor(top, rows_for_key(top, key));
    }
}

/* True if there were any. */
static bool handle_keys(struct top *top, int wait_ms)
{
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&keyboard, 1, wait_ms) > 0 && (keyboard.revents & (POLLHUP | POLLERR)))
        top->quit = true;
    bool any = false;
    for (int key; !top->quit && (key = getch()) != ERR; any = true)
        (top->view.typing ? type_key : press_key)(top, key);
    return any;
}

/* Stops after a slice of time, so that keys are answered during a flood too. */
static enum next read_events(struct top *top)
{
    uint64_t deadline = monotonic_ms() + READ_SLICE_MS;
    struct event event;
    enum next next;
    for (unsigned count = 1; (next = merge_next(top->merge, &event)) == NEXT_EVENT; count++) {
        site_counts_count(top->counts, top->merge->source, &event);
        if (count % 1024 == 0 && monotonic_ms() >= deadline)
            break;
    }
    return next;
}

static void refresh_figures(struct top *top, uint64_t now)
{
    site_counts_read_sites(top->counts, top->view.targets);
    site_counts_update_rates(top->counts, (double)(now - top->rated_ms) / 1000);
    top->rated_ms = now;
    top->has_rates = true;
    if (!top->view.paused)
        sort_rows(top);
}

static void run_screen(struct top *top)
{
    enum next next = read_events(top);
    sort_rows(top);
    while (!top->quit && !interrupt_caught()) {
        if (next != NEXT_END)
            next = read_events(top);
        bool pressed = handle_keys(top, next == NEXT_END ? READ_SLICE_MS : 0);
        uint64_t now = monotonic_ms();
        if (now - top->rated_ms >= (top->has_rates ? RATE_MS : DRAW_MS))
            refresh_figures(top, now);
        if (pressed || (!top->view.paused && now - top->drawn_ms >= DRAW_MS)) {
            screen_draw(&top->view);
            top->drawn_ms = now;
        }
    }
}

static int run_top(const struct arguments *arguments)
{
    SCOPED_TARGETS targets = {0};
    SCOPED_MERGE merge = {0};
    SCOPED_SITE_COUNTS counts = {.start_ns = wake_wall_ns()};
    struct top top = {.view = {.targets = &targets, .counts = &counts},
                      .counts = &counts,
                      .merge = &merge,
                      .rated_ms = monotonic_ms()};
    if (option_given(arguments, "match"))
        site_counts_set_filter(&counts, option_value(arguments, "match"));

    enum status status = arguments->count ? targets_add(&targets, arguments->operands[0])
                                          : targets_add_liveliest(&targets);
    if (status == STATUS_DONE)
        status = merge_start(&merge, &targets, &(struct reading){.follow = true});
    if (status == STATUS_DONE)
        status = site_counts_read_sites(&counts, &targets);
    interrupt_catch();
    if (status == STATUS_DONE)
        status = screen_open();
    if (status != STATUS_DONE)
        return (int)status;
    run_screen(&top);
    screen_close();
    return (int)targets_status(&targets, STATUS_DONE);
}

const struct command top_command = {
    .name = "top",
    .operands = "[TARGET]",
    .summary = "watch sites by rate on a terminal, and switch them with a key",
    .details = "Shows each site with its records a second, its total and its flags, and below\n"
               "them the latest records. With no TARGET it takes the newest running program,\n"
               "or else the newest trace. A site that is off counts nothing until it is\n"
               "switched on. Switches stay as they are left; `wakelog set TARGET --reset`\n"
               "undoes them.\n"
               "\n"
               "The filter is a selector, or else words that must all occur in a site's file,\n"
               "line, function, module, level or format.\n"
               "\n"
               "Keys:\n"
               "  Up Down, k j      move by a site\n"
               "  PgUp PgDn, b f    move by a page\n"
               "  Home End, g G     go to the first or the last site\n"
               "  r                 record the site, or stop\n"
               "  p                 print the site, or stop\n"
               "  /                 type a filter; Enter keeps it\n"
               "  Esc               drop the filter\n"
               "  s                 sort by rate, total or place\n"
               "  Space             hold the screen still, or go on\n"
               "  q                 quit\n"
               "\n"
               "Examples:\n"
               "  wakelog top opensm\n"
               "  wakelog top 4711 --match 'module ipoib'\n",
    .options =
        (const struct command_option[]){{"match", 0, "FILTER", "start with this filter"}, {0}},
    .max_operands = 1,
    .run = run_top,
};
