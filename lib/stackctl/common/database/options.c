#include "stackctl/common/database/options.h"

const cli_option database_options[] = {
    {.name = "database",
     .value = "FILE",
     .help = "The SQLite file of reports.",
     .env = "STACKCTL_DATABASE",
     .fallback = "stack-reports.db",
     .flags = CLI_FILE},
    {0},
};
