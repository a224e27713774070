/* IP addresses, where Winsock's calls are those of POSIX. */
#include "util/os/socket.h"

#include <string.h>
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

static const unsigned char ipv4_prefix[12] = {[10] = 0xFF, [11] = 0xFF};

bool stack__address_parse(unsigned char address[16], const char *text, size_t length)
{
    if (length >= 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    }
    char copy[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    memcpy(address, ipv4_prefix, sizeof ipv4_prefix);
    return inet_pton(AF_INET, copy, address + sizeof ipv4_prefix) == 1 ||
           inet_pton(AF_INET6, copy, address) == 1;
}

bool stack__address_is_loopback(const unsigned char address[16])
{
    static const unsigned char ipv6_loopback[16] = {[15] = 1};
    return !memcmp(address, ipv6_loopback, sizeof ipv6_loopback) ||
           (!memcmp(address, ipv4_prefix, sizeof ipv4_prefix) && address[12] == 127);
}
