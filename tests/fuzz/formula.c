/* Any formula that parses has the same values in a block as one at a time. */
#include "fuzz.h"

#include "base/formula.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SS_SCRATCH(arena);
    ss_error error = {0};
    const char *text = as_text(bytes, size, &arena);
    const ss_formula *formula = ss_formula_parse(text, &arena, &error);
    if (!formula)
        return check_refusal(&error);
    double symbols[SS_SYMBOLS] = {100, 50, 0.1, 1.5, 20, 1e4}, block[SS_FORMULA_BLOCK];
    ss_formula_block(formula, symbols, 1, block);
    for (int i = 0; i < SS_FORMULA_BLOCK; i += 51) {
        symbols[SS_SYMBOL_UPDATE] = i + 1;
        double value = ss_formula_value(formula, symbols);
        assert(value == block[i] || (isnan(value) && isnan(block[i])));
    }
    return 0;
}
