/* Stands in for the system's resolver, so that no test asks a real one or reaches another host.
 * Names in .test are 127.0.0.1, except those with "missing", "stuck" or "stack.alone." in them. */
#ifdef _WIN32
#ifndef CURL_STATICLIB
#error "A DLL's name lookups cannot be taken over, so these tests need a static libcurl."
#endif
#define WINSOCK_API_LINKAGE /* Defined here, and not imported. */
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#endif

#include "fixture.h"
#include "util/os/wait.h"

#include <stdlib.h>
#include <string.h>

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
            stack__wait_readable(-1, STACK__FOREVER);
    }
    bool known = strstr(name, ".test") || strcmp(name, "127.0.0.1") == 0;
    if (!known || strstr(name, "missing") || strstr(name, "stack.alone."))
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

#ifdef _WIN32
/* Code that was compiled to import the two calls them through these. */
__typeof__(getaddrinfo) *__imp_getaddrinfo = getaddrinfo;
__typeof__(freeaddrinfo) *__imp_freeaddrinfo = freeaddrinfo;
#endif
