/* Stands in for the system's resolver, so that no test asks a real one or reaches another host.
 * Names in .test are 127.0.0.1, except those with "missing", "stuck" or "stack.alone." in them. */
#include "fixture.h"

#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

atomic_int stuck_lookups;

typedef struct answer {
    struct addrinfo info;
    struct sockaddr_in address;
} answer;

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result)
{
    (void)hints;
    if (strstr(name, "stuck")) {
        stuck_lookups++;
        for (;;)
            pause();
    }
    if (!strstr(name, ".test") || strstr(name, "missing") || strstr(name, "stack.alone."))
        return EAI_NONAME;
    answer *found = calloc(1, sizeof *found);
    if (!found)
        return EAI_MEMORY;
    found->address = (struct sockaddr_in){.sin_family = AF_INET,
                                          .sin_port = htons((uint16_t)strtol(service, NULL, 10)),
                                          .sin_addr = {htonl(INADDR_LOOPBACK)}};
    found->info = (struct addrinfo){.ai_family = AF_INET,
                                    .ai_socktype = SOCK_STREAM,
                                    .ai_addrlen = sizeof found->address,
                                    .ai_addr = (struct sockaddr *)&found->address};
    *result = &found->info;
    return 0;
}

void freeaddrinfo(struct addrinfo *info)
{
    free(info);
}
