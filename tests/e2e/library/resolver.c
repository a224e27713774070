/* Linked into a program, it stands in for the system's resolver, so that no query leaves the
 * machine. "stuck.test" never answers. Any other name fails once, and is then 127.0.0.1. */
#include <netdb.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct answer {
    struct addrinfo info;
    struct sockaddr_in address;
} answer;

static atomic_int lookups;

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result)
{
    while (!strcmp(name, "stuck.test"))
        pause();
    if (hints->ai_family == AF_INET6 || lookups++ == 0)
        return EAI_NONAME;
    answer *found = calloc(1, sizeof *found);
    if (!found)
        return EAI_MEMORY;
    found->address = (struct sockaddr_in){.sin_family = AF_INET,
                                          .sin_port = htons((uint16_t)strtol(service, NULL, 10)),
                                          .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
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
