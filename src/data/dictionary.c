#include "data/dictionary.h"

#include <xxhash.h>

/* The word's slot, or the free one where it belongs. */
static uint32_t *slot_of(const ss_dictionary *words, ss_token word)
{
    for (uint64_t at = XXH3_64bits(word.text, word.length);; at++) {
        uint32_t *slot = &words->slots[at & (words->slot_count - 1)];
        if (*slot == 0 || ss_token_spelt_alike(words->tokens[*slot - 1], word))
            return slot;
    }
}

static void double_slots(ss_dictionary *words)
{
    words->slot_count = words->slot_count ? 2 * words->slot_count : 64;
    words->slots = SS_NEW(words->arena, uint32_t, words->slot_count);
    for (uint32_t i = 0; i < words->count; i++)
        *slot_of(words, words->tokens[i]) = i + 1;
}

double ss_dictionary_cell(ss_dictionary *words, ss_token word)
{
    if (2 * words->count >= words->slot_count)
        double_slots(words);
    uint32_t *slot = slot_of(words, word);
    if (*slot == 0) {
        words->tokens = ss_arena_grow(words->arena, words->tokens, words->count, sizeof word);
        words->loose = ss_arena_grow(words->arena, words->loose, words->count, sizeof(double));
        words->tokens[words->count] = word;
        *slot = ++words->count;
    }
    const uint64_t bits = ss_cell_bits(NAN) | *slot;
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

double ss_dictionary_loose(ss_dictionary *words, double cell)
{
    if (!ss_cell_is_word(cell))
        return cell;
    const uint32_t at = ss_cell_place(cell) - 1;
    if (!isnan(words->loose[at])) {
        const double loose =
            ss_dictionary_cell(words, ss_token_loosened(words->tokens[at], words->arena));
        words->loose[at] = loose; /* The array may have moved. */
    }
    return words->loose[at];
}

ss_token ss_dictionary_token(const ss_dictionary *words, double cell)
{
    if (ss_cell_is_word(cell))
        return words->tokens[ss_cell_place(cell) - 1];
    return (ss_token){.kind = isnan(cell) ? SS_TOKEN_MISSING : SS_TOKEN_NUMBER, .number = cell};
}

int ss_cells_compare(const ss_dictionary *words, double left, double right)
{
    const ss_token a = ss_dictionary_token(words, left), b = ss_dictionary_token(words, right);
    const int order = ss_token_compare(a, b);
    return order || !a.text || !b.text
               ? order
               : memcmp(a.text, b.text, a.length < b.length ? a.length : b.length);
}
