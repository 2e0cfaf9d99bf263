/*
 * Each rule is chained in a bucket, by one thing that its sites must have: an exact name, a line,
 * or a piece of its format or of a name. A set of bits remembers every start of every such piece,
 * so a search from one place in a site's text ends as soon as no rule can go on that way.
 */
#include "lib/rules/index.h"

#include "lib/base/hash.h"

enum { INDEXED_RULES_MIN = 32, INDEX_BITS_FOR_A_BYTE = 16 };

struct rule_bucket {
    uint32_t first, last, count;
};

/* After it come `capacity` buckets, as many links, and the bits. Both sizes are powers of two. */
struct rule_index {
    size_t count, capacity;
    size_t piece_bytes, bit_count;
    unsigned with_pieces; /* a set of keywords */
    struct rule_bucket unkeyed;
    struct rule_bucket buckets[];
};

static uint32_t *links_of_index(const struct rule_index *index)
{
    return (uint32_t *)(uintptr_t)(index->buckets + index->capacity);
}

static uint8_t *byte_of_index_bit(const struct rule_index *index, uint64_t hash)
{
    return (uint8_t *)(links_of_index(index) + index->capacity) +
           (hash >> 8 & (index->bit_count / 8 - 1));
}

static bool has_index_bit(const struct rule_index *index, uint64_t hash)
{
    return *byte_of_index_bit(index, hash) >> (hash & 7) & 1;
}

static void set_index_bit(struct rule_index *index, uint64_t hash)
{
    *byte_of_index_bit(index, hash) |= (uint8_t)(1U << (hash & 7));
}

static uint64_t hash_of_whole_piece(uint64_t hash)
{
    return wake_hash_word(hash, UINT8_MAX + 1);
}

/*
 * What the text of each site that it selects must hold. Empty if there is none, or an exact name.
 */
static struct wake_span piece_of_value(unsigned id, const struct wake_operand *value)
{
    if (id == WAKE_KEYWORD_FORMAT)
        return wake_span_of(value->text + (*value->text == '^'));
    struct wake_span longest = {value->text, value->text};
    if (!wake_keywords[id]->key || wake_keywords[id]->is_exact(value))
        return longest;
    for (const char *start = value->text, *c = start; *c; c++) {
        if (*c == '*' || *c == '?')
            start = c + 1;
        else if (c + 1 - start > longest.end - longest.start)
            longest = (struct wake_span){start, c + 1};
    }
    return longest;
}

static uint64_t note_piece(struct rule_index *index, struct wake_span piece)
{
    uint64_t hash = 0;
    for (; piece.start < piece.end; piece.start++, index->piece_bytes++) {
        hash = wake_hash_word(hash, (unsigned char)*piece.start);
        set_index_bit(index, hash);
    }
    set_index_bit(index, hash_of_whole_piece(hash));
    return hash;
}

/* The emptiest that it may use, so that rules which share a file or a format are spread out. */
static struct rule_bucket *bucket_for_rule(struct rule_index *index, const struct wake_rules *rules,
                                           const struct wake_rule *rule)
{
    struct rule_bucket *best = NULL;
    for (unsigned left = wake_selector_keywords(&rule->selector); left; left &= left - 1) {
        unsigned id = (unsigned)__builtin_ctz(left);
        const struct wake_keyword *keyword = wake_keywords[id];
        struct wake_operand value = wake_selector_get(rules, &rule->selector, keyword);
        struct wake_span piece = piece_of_value(id, &value);
        uint64_t key = 0;
        if (piece.start < piece.end) {
            key = note_piece(index, piece);
            index->with_pieces |= 1U << id;
        } else if (keyword->key && keyword->is_exact(&value)) {
            key = keyword->key(&value) + id;
        } else {
            continue;
        }
        struct rule_bucket *bucket = &index->buckets[key & (index->capacity - 1)];
        best = !best || bucket->count < best->count ? bucket : best;
    }
    return best ? best : &index->unkeyed;
}

static void index_next_rule(struct rule_index *index, const struct wake_rules *rules)
{
    struct rule_bucket *bucket = bucket_for_rule(index, rules, wake_rules_at(rules, index->count));
    uint32_t number = (uint32_t)++index->count;
    *(bucket->last ? &links_of_index(index)[bucket->last - 1] : &bucket->first) = number;
    bucket->last = number;
    bucket->count++;
}

static size_t piece_bytes_from(const struct wake_rules *rules, size_t first)
{
    size_t bytes = 0;
    for (size_t i = first; i < wake_rules_count(rules); i++) {
        const struct wake_selector *selector = &wake_rules_at(rules, i)->selector;
        for (unsigned left = wake_selector_keywords(selector); left; left &= left - 1) {
            unsigned id = (unsigned)__builtin_ctz(left);
            struct wake_operand value = wake_selector_get(rules, selector, wake_keywords[id]);
            bytes += wake_span_length(piece_of_value(id, &value));
        }
    }
    return bytes;
}

static size_t power_of_two_above(size_t size)
{
    size_t power = 64;
    while (power <= size)
        power *= 2;
    return power;
}

static struct rule_index *index_of_rules(const struct wake_rules *rules)
{
    return rules->index.length ? (struct rule_index *)(void *)rules->index.data : NULL;
}

void wake_rules_reindex(struct wake_rules *rules)
{
    size_t count = wake_rules_count(rules);
    rules->index.length = 0;
    if (count < INDEXED_RULES_MIN)
        return;
    size_t capacity = power_of_two_above(count + count / 2);
    size_t bit_count =
        power_of_two_above(piece_bytes_from(rules, 0) * INDEX_BITS_FOR_A_BYTE * 3 / 2 + capacity);
    struct rule_index *index = wake_buffer_add_zeros(
        &rules->index,
        sizeof *index + capacity * (sizeof *index->buckets + sizeof(uint32_t)) + bit_count / 8);
    if (!index)
        return;
    index->capacity = capacity;
    index->bit_count = bit_count;
    while (index->count < count)
        index_next_rule(index, rules);
}

void wake_rules_extend_index(struct wake_rules *rules)
{
    struct rule_index *index = index_of_rules(rules);
    size_t count = wake_rules_count(rules);
    if (!index || count < index->count || count > index->capacity ||
        (index->piece_bytes + piece_bytes_from(rules, index->count)) * INDEX_BITS_FOR_A_BYTE >
            index->bit_count) {
        wake_rules_reindex(rules);
        return;
    }
    while (index->count < count)
        index_next_rule(index, rules);
}

/* False if there are too many chains. Two keys may share a bucket, and so a chain. */
static bool add_candidate_chain(struct wake_candidates *candidates, uint32_t first)
{
    for (size_t i = 0; i < candidates->chain_count; i++)
        if (candidates->chains[i] == first)
            return true;
    if (first && candidates->chain_count == WAKE_CANDIDATE_CHAINS_MAX)
        return false;
    if (first)
        candidates->chains[candidates->chain_count++] = first;
    return true;
}

static bool add_piece_chains(struct wake_candidates *candidates, const struct rule_index *index,
                             unsigned keyword, const char *text)
{
    for (; index->with_pieces & keyword && text && *text; text++) {
        uint64_t hash = 0;
        for (const char *c = text; *c; c++) {
            hash = wake_hash_word(hash, (unsigned char)*c);
            if (!has_index_bit(index, hash))
                break;
            if (has_index_bit(index, hash_of_whole_piece(hash)) &&
                !add_candidate_chain(candidates,
                                     index->buckets[hash & (index->capacity - 1)].first))
                return false;
        }
    }
    return true;
}

static bool add_site_chains(struct wake_candidates *candidates, const struct rule_index *index,
                            const struct wake_site_info *site)
{
    add_candidate_chain(candidates, index->unkeyed.first);
    for (size_t id = 0; id < WAKE_KEYWORDS; id++) {
        const struct wake_keyword *keyword = wake_keywords[id];
        if (!keyword->key)
            continue;
        struct wake_operand value = keyword->of_site(site);
        add_candidate_chain(
            candidates, index->buckets[(keyword->key(&value) + id) & (index->capacity - 1)].first);
    }
    return add_piece_chains(candidates, index, WAKE_BY_FORMAT, site->format) &&
           add_piece_chains(candidates, index, WAKE_BY_FILE, site->file) &&
           add_piece_chains(candidates, index, WAKE_BY_FUNC, site->func) &&
           add_piece_chains(candidates, index, WAKE_BY_FUNC, site->full_func) &&
           add_piece_chains(candidates, index, WAKE_BY_MODULE, site->module);
}

void wake_find_candidates(struct wake_candidates *candidates, const struct wake_rules *rules,
                          const struct wake_site_info *site)
{
    const struct rule_index *index = index_of_rules(rules);
    size_t count = wake_rules_count(rules);
    candidates->next = candidates->end = candidates->rules = (const void *)rules->rules.data;
    candidates->chain_count = 0;
    if (index && index->count == count && add_site_chains(candidates, index, site)) {
        candidates->links = links_of_index(index);
    } else if (count) {
        candidates->chain_count = 0;
        candidates->end += count;
    }
}

bool wake_refill_candidates(struct wake_candidates *candidates)
{
    uint32_t *earliest = candidates->chains;
    if (!candidates->chain_count)
        return false;
    for (size_t i = 1; i < candidates->chain_count; i++)
        earliest = candidates->chains[i] < *earliest ? &candidates->chains[i] : earliest;
    uint32_t last = *earliest;
    candidates->next = candidates->rules + last - 1;
    while (candidates->links[last - 1] == last + 1)
        last++;
    candidates->end = candidates->rules + last;
    *earliest = candidates->links[last - 1];
    if (!*earliest)
        *earliest = candidates->chains[--candidates->chain_count];
    return true;
}
