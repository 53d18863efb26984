/* The records about whole runs. Each function gives false for a damaged one. */
#ifndef HONE_CLI_REPORT_READ_RUNS_H
#define HONE_CLI_REPORT_READ_RUNS_H

#include "cli/report/line.h"

bool read_frames(Line *line);
bool read_picture(Line *line);
bool read_device(Line *line);
bool read_process(Line *line);
bool read_comparison(Line *line);
bool read_ending(Line *line);
bool read_run(Line *line);
bool read_recheck(Line *line);

#endif
