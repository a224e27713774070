#include "util/os/certificates.h"

void stack__certificate_store_read(stack__certificate_store *store)
{
    (void)store;
}
