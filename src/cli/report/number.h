/* Numbers as text. */
#ifndef SS_CLI_REPORT_NUMBER_H
#define SS_CLI_REPORT_NUMBER_H

#include "base/arena.h"

#include <stdio.h>

/* In the style of %g, with up to 17 digits, so that it reads back to the bit; 0.1 is "0.1". The
 * number is not NaN. printf would be nine tenths of the time of an export. */
void ss_put_exact(double number, FILE *out);

/* As "248 MB". */
const char *ss_bytes_text(double bytes, ss_arena *arena);

#endif
