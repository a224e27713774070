#include "stackctl/common/package/release_files.h"

#include "stackctl/common/names.h"

const char *release_file(job_context *job, const char *type, const char *version,
                         const char *suffix)
{
    return job_format(job, PROVIDER_PREFIX "%s_%s_%s", type, version, suffix);
}
