#include "tool/commands/top/screen.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

enum { HEAD_LINES = 2, ESCAPE_WAIT_MS = 50, FIGURE_MAX = 16, LEVEL_COLUMN = 25 };
enum pair { PAIR_NONE, PAIR_RED, PAIR_YELLOW, PAIR_GREEN, PAIR_CYAN };

/* There is one terminal, as curses has it too. */
static struct {
    SCREEN *screen;
    int real_stderr;
    off_t errors_seen;
    bool coloured;
} terminal;

static void start_colours(void)
{
    static const short colours[] = {COLOR_RED, COLOR_YELLOW, COLOR_GREEN, COLOR_CYAN};
    const char *no_colour = getenv("NO_COLOR");
    terminal.coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                        use_default_colors() == OK;
    for (int pair = PAIR_RED; terminal.coloured && pair <= PAIR_CYAN; pair++)
        init_pair((short)pair, colours[pair - PAIR_RED], -1);
}

static void divert_errors(void)
{
    int errors = memfd_create("errors", MFD_CLOEXEC);
    terminal.real_stderr = errors < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (terminal.real_stderr >= 0)
        dup2(errors, STDERR_FILENO);
    if (errors >= 0)
        close(errors);
}

static void replay_errors(void)
{
    char block[4096];
    if (terminal.real_stderr < 0)
        return;
    lseek(STDERR_FILENO, 0, SEEK_SET);
    for (ssize_t got; (got = read(STDERR_FILENO, block, sizeof block)) > 0;)
        if (write(terminal.real_stderr, block, (size_t)got) < 0)
            break;
    dup2(terminal.real_stderr, STDERR_FILENO);
    close(terminal.real_stderr);
}

static void take_new_error(struct view *view)
{
    off_t end = terminal.real_stderr < 0 ? 0 : lseek(STDERR_FILENO, 0, SEEK_CUR);
    if (end <= terminal.errors_seen)
        return;
    ssize_t got =
        pread(STDERR_FILENO, view->message, sizeof view->message - 1, terminal.errors_seen);
    view->message[got > 0 ? got : 0] = '\0';
    view->message[strcspn(view->message, "\n")] = '\0';
    terminal.errors_seen = end;
}

enum status screen_open(void)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return report(STATUS_REFUSED, "top needs a terminal; `wakelog show -f` works without one");
    setlocale(LC_CTYPE, "");
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen || !tigetstr("cup")) {
        if (terminal.screen) {
            endwin();
            delscreen(terminal.screen);
        }
        return report(STATUS_REFUSED, "top cannot draw on this kind of terminal: check TERM");
    }
    cbreak();
    noecho();
    nodelay(stdscr, true);
    keypad(stdscr, true);
    set_escdelay(ESCAPE_WAIT_MS);
    curs_set(0);
    start_colours();
    divert_errors();
    /* Running out of memory ends the command from anywhere. */
    atexit(screen_close);
    return STATUS_DONE;
}

void screen_close(void)
{
    if (!terminal.screen)
        return;
    endwin();
    delscreen(terminal.screen);
    terminal.screen = NULL;
    replay_errors();
}

static void set_style(attr_t attributes, enum pair pair)
{
    attr_set(attributes, (short)(terminal.coloured ? pair : PAIR_NONE), NULL);
}

/* Fills `width` columns from `column` on. Nothing that cannot be printed reaches the terminal. */
static void put(int line, int column, int width, const char *text)
{
    int end = width < 0 || column + width > COLS ? COLS : column + width;
    if (move(line, column) == ERR)
        return;
    while (*text) {
        wchar_t c = 0;
        size_t used = mbrtowc(&c, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){0});
        bool valid = used <= MB_CUR_MAX;
        if (!valid || wcwidth(c) < 1)
            c = valid && (c == L'\n' || c == L'\t') ? L' ' : L'?';
        if (column + wcwidth(c) > end)
            break;
        addnwstr(&c, 1);
        column += wcwidth(c);
        text += valid ? used : 1;
    }
    for (; column < end; column++)
        addch(' ');
}

/* At most six characters, as 950, 12.3k or 4.1M. */
static const char *figure(double value, char text[FIGURE_MAX])
{
    const char *unit = "kMGTPE";
    if (value < 9999.5) {
        snprintf(text, FIGURE_MAX, "%.0f", value);
        return text;
    }
    for (value /= 1000; value >= 999.95 && unit[1]; unit++)
        value /= 1000;
    snprintf(text, FIGURE_MAX, "%.1f%c", value, *unit);
    return text;
}

static enum pair level_pair(unsigned level)
{
    static const enum pair pairs[] = {PAIR_NONE, PAIR_RED, PAIR_YELLOW, PAIR_GREEN};
    return level <= WAKE_LEVEL_INFO ? pairs[level] : PAIR_NONE;
}

static int latest_lines(void)
{
    int lines = LINES < 12 ? 0 : LINES / 3;
    return lines > LATEST_MAX ? LATEST_MAX : lines;
}

size_t screen_page(void)
{
    int lines = LINES - HEAD_LINES - latest_lines() - 1;
    return lines < 1 ? 1 : (size_t)lines;
}

static void draw_title(const struct view *view)
{
    const struct target *target = view->targets->items[0];
    const struct program *program = &target->program;
    const struct site_counts *counts = view->counts;
    char who[160], text[512], rate[FIGURE_MAX], lost[FIGURE_MAX];
    if (!program->pid && program->state != STATE_NONE)
        snprintf(who, sizeof who, "%s %s", program->name, run_state_name(program->state));
    else if (view->targets->count > 1)
        snprintf(who, sizeof who, "%s, %zu programs", program->name, view->targets->count);
    else if (program->state == STATE_NONE)
        snprintf(who, sizeof who, "%s", wake_base_name(target->path));
    else
        snprintf(who, sizeof who, "%s %u %s", program->name, program->pid,
                 run_state_name(program->state));
    snprintf(text, sizeof text, " %s   %s records/s   %s lost/s   %zu of %zu sites%s", who,
             figure(counts->recorded.rate, rate), figure(counts->lost.rate, lost),
             counts->shown_count, counts->count, view->paused ? "   PAUSED" : "");
    set_style(A_BOLD, PAIR_NONE);
    put(0, 0, -1, text);
}

struct cells {
    const char *rate, *total, *flags, *level, *place, *func, *format;
};

static void draw_cells(int line, const struct cells *cells)
{
    char start[64];
    int place = LEVEL_COLUMN + 7, place_width = COLS / 5 + 2, func_width = COLS / 6 + 1;
    snprintf(start, sizeof start, "%7s %7s  %-7s %s", cells->rate, cells->total, cells->flags,
             cells->level);
    put(line, 0, -1, start);
    put(line, place, place_width - 1, cells->place);
    put(line, place + place_width, func_width - 1, cells->func);
    put(line, place + place_width + func_width, -1, cells->format);
}

static void draw_row(const struct view *view, size_t index)
{
    const struct site_row *row = view->counts->rows[index];
    const struct wake_site_info *site = &row->site->info;
    char rate[FIGURE_MAX], total[FIGURE_MAX], flags[WAKE_FLAGS_TEXT_MAX], pid[16] = "", place[512];
    if (view->targets->count > 1 && row->target->program.pid)
        snprintf(pid, sizeof pid, "%u ", row->target->program.pid);
    snprintf(place, sizeof place, "%s%s:%u", pid, wake_base_name(site->file), site->line);

    attr_t style = row->site->flags & WAKE_FLAGS_ON ? A_NORMAL : A_DIM;
    set_style(index == view->cursor ? A_REVERSE : style,
              index == view->cursor ? PAIR_NONE : level_pair(site->level));
    draw_cells(HEAD_LINES + (int)(index - view->first_row),
               &(struct cells){figure(row->counter.rate, rate),
                               figure((double)row->counter.total, total),
                               wake_flags_text(row->site->flags, flags),
                               wake_level_name(site->level), place, site->func, site->format});
}

static void draw_sites(struct view *view)
{
    enum order order = view->counts->order;
    set_style(A_REVERSE, PAIR_CYAN);
    draw_cells(1, &(struct cells){order == ORDER_RATE ? "*RATE" : "RATE",
                                  order == ORDER_TOTAL ? "*TOTAL" : "TOTAL", "FLAGS", "LEVEL",
                                  order == ORDER_PLACE ? "*PLACE" : "PLACE", "FUNCTION", "FORMAT"});

    size_t page = screen_page(), count = view->counts->shown_count;
    if (view->cursor >= view->first_row + page)
        view->first_row = view->cursor - page + 1;
    if (view->first_row + page > count)
        view->first_row = count > page ? count - page : 0;
    if (view->cursor < view->first_row)
        view->first_row = view->cursor;
    for (size_t i = view->first_row; i < count && i < view->first_row + page; i++)
        draw_row(view, i);
}

/* The line of `show`, less the date and the digits below a millisecond. */
static void draw_record(int line, const struct wake_entry *entry)
{
    enum { CLOCK_AT = 11, CLOCK_LENGTH = 12, TIME_LENGTH = 30 };
    char room[1024];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(room);
    wake_render_line(&text, entry, 0);
    const char *whole = wake_buffer_text(&text);
    if (strlen(whole) <= TIME_LENGTH)
        return;
    set_style(A_DIM, PAIR_NONE);
    put(line, 1, CLOCK_LENGTH, whole + CLOCK_AT);
    set_style(A_NORMAL, level_pair(entry->site->level));
    put(line, 1 + CLOCK_LENGTH, -1, whole + TIME_LENGTH);
}

static void draw_latest(const struct site_counts *counts)
{
    if (!latest_lines())
        return;
    int line = LINES - 1 - latest_lines();
    set_style(A_REVERSE, PAIR_CYAN);
    put(line++, 0, -1, " LATEST RECORDS (UTC)");
    uint64_t room = (uint64_t)latest_lines() - 1, end = counts->latest_count;
    for (uint64_t i = end > room ? end - room : 0; i < end; i++)
        draw_record(line++, &counts->latest[i % LATEST_MAX].entry);
}

static void draw_footer(const struct view *view)
{
    char text[1024];
    const char *filter = view->counts->filter;
    if (view->typing)
        snprintf(text, sizeof text, " filter: %s_", filter);
    else if (*view->message)
        snprintf(text, sizeof text, " %s", view->message);
    else
        snprintf(text, sizeof text,
                 " r record   p print   / filter%s%s   s sort   space pause   q quit",
                 *filter ? ": " : "", filter);
    set_style(A_BOLD, PAIR_CYAN);
    put(LINES - 1, 0, -1, text);
}

void screen_draw(struct view *view)
{
    take_new_error(view);
    set_style(A_NORMAL, PAIR_NONE);
    erase();
    draw_title(view);
    draw_sites(view);
    draw_latest(view->counts);
    draw_footer(view);
    refresh();
}
