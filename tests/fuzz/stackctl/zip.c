/* Whatever a provider's zip holds, we give its hashes or a reason. */
#include "stackctl/common/package/zip_hash.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    if (!file || write(fileno(file), data, size) != (ssize_t)size)
        abort();
    job_context job = {0};
    zip_hashes hashes;
    const char *path = job_format(&job, "/dev/fd/%d", fileno(file));
    if (zip_package_hashes(&job, &hashes, path, "a", "linux_amd64")
            ? !stack__text_has_prefix(hashes.unpacked, "h1:")
            : !job_error(&job))
        abort();
    job_free(&job);
    fclose(file);
    return 0;
}
