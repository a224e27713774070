/* Keeps the other libraries' allocations from the watch. They are static here, and so wrapped. */
#include <curl/curl.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

void *__real_calloc(size_t count, size_t size);
void *__real_malloc(size_t size);
void __real_free(void *memory);

static void *for_openssl(size_t size, const char *file, int line)
{
    (void)file, (void)line;
    return __real_malloc(size);
}

__attribute__((constructor)) static void give_own_allocators(void)
{
    json_set_alloc_funcs(__real_malloc, __real_free);
    if (!CRYPTO_set_mem_functions(for_openssl, NULL, NULL) ||
        curl_global_init_mem(CURL_GLOBAL_DEFAULT, __real_malloc, __real_free, realloc, _strdup,
                             __real_calloc) != CURLE_OK)
        abort();
}
