/* From the text of a condition to a struct wake_condition. */
#include "lib/rules/condition.h"

enum { CONDITION_EXPONENT_MAX = 400, CONDITION_ARGUMENT_MAX = 4096 };

static bool take_condition_char(struct wake_span *rest, const char *choices)
{
    if (rest->start == rest->end || !*rest->start || !strchr(choices, *rest->start))
        return false;
    rest->start++;
    return true;
}

static struct wake_number integer_of_text(struct wake_span text, bool is_negative)
{
    uint64_t size = 0;
    if (!wake_span_to_integer(text, &size) || (is_negative && size > (uint64_t)INT64_MAX + 1))
        return (struct wake_number){0};
    return (struct wake_number){true, true, is_negative && size, is_negative ? 0 - size : size,
                                is_negative ? -(double)size : (double)size};
}

/* Appends digits to `value`, and returns how many there were. */
static int take_real_digits(struct wake_span *rest, double *value)
{
    int count = 0;
    for (; take_condition_char(rest, "0123456789"); count++)
        *value = *value * 10 + (rest->start[-1] - '0');
    return count;
}

/* Not strtod, which follows the locale. Exact for 15 digits and a power of ten up to 22. */
static struct wake_number real_of_text(struct wake_span text, bool is_negative)
{
    double value = 0, exponent = 0, power = 1;
    int whole = take_real_digits(&text, &value);
    int decimals = take_condition_char(&text, ".") ? take_real_digits(&text, &value) : 0;
    if (take_condition_char(&text, "eE")) {
        bool is_small = take_condition_char(&text, "+-") && text.start[-1] == '-';
        if (!take_real_digits(&text, &exponent) || exponent > CONDITION_EXPONENT_MAX)
            return (struct wake_number){0};
        exponent = is_small ? -exponent : exponent;
    }
    if (text.start != text.end || !(whole + decimals))
        return (struct wake_number){0};
    int shift = (int)exponent - decimals;
    for (int left = shift < 0 ? -shift : shift; left > 0; left--)
        power *= 10;
    value = shift < 0 ? value / power : value * power;
    return (struct wake_number){.is_number = true, .real = is_negative ? -value : value};
}

static struct wake_number number_of_text(struct wake_span text)
{
    bool is_negative = take_condition_char(&text, "+-") && text.start[-1] == '-';
    struct wake_number number = integer_of_text(text, is_negative);
    return number.is_number ? number : real_of_text(text, is_negative);
}

static bool refuse_condition(struct wake_condition_fault *fault, const char *problem,
                             struct wake_span word, const char *remedy)
{
    *fault = (struct wake_condition_fault){problem, remedy, word};
    return false;
}

static bool is_relation_char(char c)
{
    return c && strchr("=!<>&~", c);
}

static bool names_argument(struct wake_span key, uint64_t *number)
{
    return wake_span_length(key) > 3 &&
           wake_span_is((struct wake_span){key.start, key.start + 3}, "arg") &&
           wake_span_to_integer((struct wake_span){key.start + 3, key.end}, number);
}

static bool take_condition_left(struct wake_span *rest, struct wake_condition *condition,
                                struct wake_condition_fault *fault)
{
    struct wake_span word = wake_plain_word_at(*rest), key = {word.start, word.start};
    while (key.end < word.end && !is_relation_char(*key.end))
        key.end++;
    rest->start = key.end;
    condition->key = key;
    uint64_t argument = 0;
    if (key.start == key.end)
        return refuse_condition(fault, "nothing to test in", word,
                                "start with arg1, any, pid, tid, thread or a tag's key");
    if (names_argument(key, &argument)) {
        condition->left = WAKE_LEFT_ARGUMENT;
        condition->argument = (unsigned)argument;
        return (argument >= 1 && argument <= CONDITION_ARGUMENT_MAX) ||
               refuse_condition(fault, "no such argument as", key, "the first one is arg1");
    }
    condition->left = wake_span_is(key, "any")      ? WAKE_LEFT_ANY
                      : wake_span_is(key, "pid")    ? WAKE_LEFT_PID
                      : wake_span_is(key, "tid")    ? WAKE_LEFT_TID
                      : wake_span_is(key, "thread") ? WAKE_LEFT_THREAD
                                                    : WAKE_LEFT_TAG;
    return wake_span_length(key) <= WAKE_TAG_KEY_MAX ||
           refuse_condition(fault, "too long a key", key, "a tag's key has up to 32 bytes");
}

static unsigned take_condition_relation(struct wake_span *rest)
{
    static const struct {
        const char *sign;
        unsigned relation;
    } relations[] = {
        {"==", WAKE_IF_EQUAL},     {"!=", WAKE_IF_LESS | WAKE_IF_GREATER | WAKE_IF_UNORDERED},
        {"<", WAKE_IF_LESS},       {"<=", WAKE_IF_LESS | WAKE_IF_EQUAL},
        {">", WAKE_IF_GREATER},    {">=", WAKE_IF_GREATER | WAKE_IF_EQUAL},
        {"&", WAKE_IF_COMMON_BIT},
    };
    struct wake_span sign = {rest->start, rest->start};
    while (sign.end < rest->end && is_relation_char(*sign.end))
        sign.end++;
    for (size_t i = 0; i < sizeof relations / sizeof *relations; i++) {
        if (wake_span_is(sign, relations[i].sign)) {
            rest->start = sign.end;
            return relations[i].relation;
        }
    }
    return 0;
}

/* Refuses what could never hold, since that is a slip. */
static bool check_condition(const struct wake_condition *condition, struct wake_span whole,
                            struct wake_condition_fault *fault)
{
    const struct wake_number *number = &condition->number;
    bool is_bits = condition->relation == WAKE_IF_COMMON_BIT;
    bool is_equality =
        condition->relation == WAKE_IF_EQUAL || (condition->relation & WAKE_IF_UNORDERED);
    bool is_id = condition->left == WAKE_LEFT_PID || condition->left == WAKE_LEFT_TID;
    bool takes_name = is_equality || (is_bits && wake_condition_needs_arguments(condition));
    if (condition->left == WAKE_LEFT_THREAD && !is_equality)
        return refuse_condition(fault, "bad condition", whole, "a thread's name takes == or !=");
    if (!number->is_number && (is_id || !takes_name))
        return refuse_condition(fault, "expected a number at", condition->text,
                                is_id ? "pid and tid are numbers; thread is the name"
                                      : "text and names take == or !=");
    return !is_bits || !number->is_number || number->is_integer ||
           refuse_condition(fault, "expected a whole number at", condition->text,
                            "& tests bits, as in arg1&0x10");
}

static bool take_condition_value(struct wake_span *rest, struct wake_condition *condition,
                                 struct wake_condition_fault *fault)
{
    struct wake_span whole = {condition->key.start, rest->start}, *text = &condition->text;
    enum wake_token token = wake_take_word(rest, text);
    if (token == WAKE_TOKEN_END_OF_RULE)
        return refuse_condition(fault, "no value after", whole, "give a number, a name or text");
    if (token != WAKE_TOKEN_WORD)
        return refuse_condition(fault, wake_token_problem(token), *text, wake_token_remedy(token));
    bool is_quoted = text->end != rest->start;
    for (const char *c = text->start; !is_quoted && c < text->end; c++)
        if (is_relation_char(*c) || *c == '|')
            return refuse_condition(fault, "bad value", *text,
                                    "give each test its own if, or put this text in quotes");
    if (!is_quoted && memchr(text->start, ',', wake_span_length(*text)))
        return refuse_condition(fault, "a list of values in", *text,
                                "give each value its own rule, or put this text in quotes");
    condition->number = number_of_text(*text);
    whole.end = rest->start;
    return check_condition(condition, whole, fault);
}

bool wake_take_condition(struct wake_span *rest, struct wake_condition *condition,
                         struct wake_condition_fault *fault)
{
    *condition = (struct wake_condition){0};
    wake_skip_blanks(rest);
    struct wake_span word = wake_plain_word_at(*rest);
    if (!take_condition_left(rest, condition, fault))
        return false;
    wake_skip_blanks(rest);
    if (rest->start < rest->end && is_relation_char(*rest->start))
        word.end = wake_plain_word_at(*rest).end;
    condition->relation = take_condition_relation(rest);
    if (!condition->relation)
        return refuse_condition(fault, "bad condition", word,
                                "compare with ==, !=, <, <=, >, >= or &, as in conn==813");
    return take_condition_value(rest, condition, fault);
}

bool wake_next_condition(struct wake_span *rest, struct wake_condition *condition)
{
    struct wake_span word;
    struct wake_condition_fault fault;
    if (wake_take_word(rest, &word) != WAKE_TOKEN_WORD)
        return false;
    if (!wake_take_condition(rest, condition, &fault))
        *condition = (struct wake_condition){0};
    return true;
}
