/* The body of an answer, from the wire to its buffer. It is decoded as Go's net/http does it,
 * because libcurl refuses an unknown Content-Encoding and a second gzip member, and accepts a gzip
 * stream that has no end. */
#include "util/net/transfer.h"

#include <errno.h>
#include <stdio.h>

enum {
    MAX_ERROR_BODY = 64 * 1024
};

void stack__net_answer_clear(stack__net_answer *answer)
{
    stack__buffer_free(&answer->body);
    *answer = (stack__net_answer){0};
}

bool stack__transfer_expects(const stack__net_request *request, int status)
{
    if (!request->expected)
        return false;
    char word[sizeof "-2147483648"];
    snprintf(word, sizeof word, "%d", status);
    return stack__words_have(request->expected, word, strlen(word));
}

bool stack__transfer_is_success(const stack__transfer_state *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return status / 100 == 2 || stack__transfer_expects(transfer->request, (int)status);
}

/* Growing step by step would leave a trail of used memory as large as the answer. */
static void make_room(stack__transfer_state *transfer)
{
    stack__buffer *body = &transfer->answer->body;
    curl_off_t announced = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    if (announced > 0 && (uint64_t)announced <= body->limit)
        stack__buffer_reserve(body, (size_t)announced);
}

static bool is_gzip(CURL *easy)
{
    struct curl_header *label;
    if (curl_easy_header(easy, "Content-Encoding", 0, CURLH_HEADER, -1, &label) != CURLHE_OK)
        return false;
    return stack__text_equal_nocase(label->value, "gzip", sizeof "gzip");
}

static bool append(stack__transfer_state *transfer, const char *bytes, size_t length)
{
    stack__buffer *body = &transfer->answer->body;
    if (!transfer->gunzip && !is_gzip(transfer->easy))
        return stack__buffer_append(body, bytes, length);
    if (!transfer->gunzip)
        transfer->gunzip = stack__gunzip_new();
    int problem = transfer->gunzip
                      ? stack__gunzip_append(transfer->gunzip, body, bytes, (unsigned)length)
                      : ENOMEM;
    body->failed |= problem == ENOMEM;
    transfer->gzip_is_damaged = problem == EILSEQ;
    return problem == 0;
}

/* Counts bytes after decompression, which libcurl's own limit does not. */
size_t stack__transfer_take_body(char *bytes, size_t size, size_t count, void *context)
{
    stack__transfer_state *transfer = context;
    stack__buffer *body = &transfer->answer->body;
    size_t length = size * count;
    if (length == 0)
        return 0;
    bool success = stack__transfer_is_success(transfer), wanted = transfer->request->limit > 0;
    body->limit = success && wanted ? transfer->request->limit : MAX_ERROR_BODY;
    if (!body->capacity)
        make_room(transfer);
    if (!append(transfer, bytes, length))
        return 0;
    /* The start of an acknowledgement is enough to tell it from a sign-in page. */
    return success && !wanted && !stack__text_is_blank(body->data) ? 0 : length;
}

void stack__transfer_end_body(stack__transfer_state *transfer)
{
    bool is_cut = transfer->result == CURLE_OK && transfer->gunzip &&
                  !stack__gunzip_is_complete(transfer->gunzip);
    if (is_cut || transfer->gzip_is_damaged) {
        /* Without a length, a broken connection can look like the end of the body. */
        bool may_have_broken = is_cut && !transfer->answer->has_length;
        transfer->result = may_have_broken ? CURLE_PARTIAL_FILE : CURLE_BAD_CONTENT_ENCODING;
        snprintf(transfer->detail, sizeof transfer->detail, "the gzip stream is %s",
                 is_cut ? "cut off" : "damaged");
    }
    stack__gunzip_free(transfer->gunzip);
    transfer->gunzip = NULL;
}
