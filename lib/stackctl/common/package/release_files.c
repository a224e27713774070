#include "stackctl/common/package/release_files.h"

#include "stackctl/common/names.h"

const char *stack__release_file(stack__job *job, const char *type, const char *version,
                                const char *suffix)
{
    return stack__job_format(job, STACK__PROVIDER_PREFIX "%s_%s_%s", type, version, suffix);
}
