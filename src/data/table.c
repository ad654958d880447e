#include "data/reader.h"

bool ss_read_table(ss_reader *reader, ss_error *error)
{
    return ss_refuse_line(reader, 0, error, "this is not a LIBSVM file");
}
