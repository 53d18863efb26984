/* The records that make a profile's rows. Each function gives false for a damaged one. */
#ifndef HONE_CLI_REPORT_READ_ROWS_H
#define HONE_CLI_REPORT_READ_ROWS_H

#include "cli/report/line.h"

bool read_module(Line *line);
bool read_pipeline(Line *line);
bool read_name(Line *line);
bool read_variant(Line *line);
bool read_gpu(Line *line);
bool read_turns(Line *line);

#endif
