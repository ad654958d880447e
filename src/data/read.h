/* Reads a data set from text in memory. */
#ifndef SS_DATA_READ_H
#define SS_DATA_READ_H

#include "data/dataset.h"
#include "data/file.h"

/* As ss_dataset_read, with the texts of the data file and the test file. It frees them. */
const ss_dataset *ss_dataset_parse(const ss_data_request *request, ss_file_text data,
                                   ss_file_text test, ss_arena *arena, ss_error *error);

#endif
