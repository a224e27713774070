/* Booleans, numbers, dates and IP addresses, as points on a line. A clause takes ranges of them,
 * so if any value meets a set of demands, then one at or beside the end of a range does. */
#include "stack/review/iam/clause.h"
#include "stack/timestamp.h"
#include "util/os/clock.h"
#include "util/os/socket.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_TEXT = 64,
    COST = 16, /* Of reading one value, in steps. */
    /* A term has fewer decimals than a point, so there is a point between any two terms. */
    TERM_DECIMALS = 3,
    POINT_DECIMALS = 4,
    NUMBER_UNIT = 10000,
    WHOLE_DIGITS = 14,
    YEAR_DIGITS = 4,
    IPV4_PREFIX_BITS = 96
};

/* Only an address needs `high`. Other values are signed, and lie around the middle of `low`. */
typedef struct point {
    uint64_t high, low;
} point;

typedef struct range {
    point first, last;
} range;

static const uint64_t middle = UINT64_C(1) << 63;
static const int64_t last_second = 253402300799; /* Of the year 9999. */

static int point_order(point a, point b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

static point point_add(point at, int64_t distance)
{
    point sum = {at.high, at.low + (uint64_t)distance};
    if (distance > 0 && sum.low < at.low)
        sum.high++;
    if (distance < 0 && sum.low > at.low)
        sum.high--;
    return sum;
}

static bool is_ipv4(point at)
{
    return at.high == 0 && at.low >> 32 == 0xFFFF;
}

/* ---- Reading ---- */

static bool read_digits(int64_t *number, const char **text, size_t most)
{
    size_t count = strspn(*text, STACK__DIGITS);
    if (count == 0 || count > most)
        return false;
    for (size_t i = 0; i < count; i++)
        *number = *number * 10 + (*(*text)++ - '0');
    return true;
}

static bool read_number(int64_t *number, const char *text, size_t decimals)
{
    bool is_negative = *text == '-';
    text += is_negative;
    if (!read_digits(number, &text, WHOLE_DIGITS))
        return false;
    const char *fraction = text;
    if (*text == '.') {
        fraction = ++text;
        if (!read_digits(number, &text, decimals))
            return false;
    }
    for (ptrdiff_t places = text - fraction; places < POINT_DECIMALS; places++)
        *number *= 10;
    *number = is_negative ? -*number : *number;
    return *text == '\0';
}

/* Seconds since 1970, a day, or a time in whole seconds. */
static bool read_date(int64_t *seconds, const char *text)
{
    if (stack__text_has_only(text, STACK__DIGITS))
        return strlen(text) > YEAR_DIGITS && read_digits(seconds, &text, WHOLE_DIGITS - 3);
    const char *fraction = strchr(text, '.');
    if (fraction && strspn(fraction + 1, "0") != strspn(fraction + 1, STACK__DIGITS))
        return false;
    char midnight[2 * MAX_TEXT];
    snprintf(midnight, sizeof midnight, "%sT00:00:00Z", text);
    return stack__timestamp_parse(seconds, strlen(text) == strlen("2000-01-01") ? midnight : text);
}

static bool read_network(range *network, const char *text)
{
    unsigned char bytes[16];
    size_t length = strcspn(text, "/");
    if (!stack__address_parse(bytes, text, length))
        return false;
    point at = {0};
    for (size_t i = 0; i < 8; i++)
        at = (point){at.high << 8 | bytes[i], at.low << 8 | bytes[8 + i]};
    bool is_written_as_ipv4 = !memchr(text, ':', length);
    int64_t bits = 128;
    text += length;
    if (*text == '/') {
        text++;
        bits = 0;
        if (!read_digits(&bits, &text, 3))
            return false;
        bits += is_written_as_ipv4 ? IPV4_PREFIX_BITS : 0;
    }
    if (*text || bits > 128 || is_ipv4(at) != is_written_as_ipv4)
        return false;
    point free_bits = {bits >= 64 ? 0 : UINT64_MAX >> bits, 0};
    if (bits < 128)
        free_bits.low = bits <= 64 ? UINT64_MAX : UINT64_MAX >> (bits - 64);
    network->first = (point){at.high & ~free_bits.high, at.low & ~free_bits.low};
    network->last = (point){at.high | free_bits.high, at.low | free_bits.low};
    return true;
}

static bool read_range(range *result, stack__clause_type type, stack__text text, size_t decimals)
{
    char copy[MAX_TEXT] = "";
    if (text.length >= sizeof copy || memchr(text.data, '\0', text.length))
        return false;
    memcpy(copy, text.data, text.length);
    if (type == STACK__CLAUSE_ADDRESS)
        return read_network(result, copy);
    int64_t number = 0;
    bool is_valid;
    if (type == STACK__CLAUSE_NUMBER) {
        is_valid = read_number(&number, copy, decimals);
    } else if (type == STACK__CLAUSE_DATE) {
        is_valid = read_date(&number, copy) && number >= 0 && number <= last_second;
    } else {
        number = stack__text_equal_nocase(copy, "true", sizeof "true");
        is_valid = number || stack__text_equal_nocase(copy, "false", sizeof "false");
    }
    result->first = result->last = point_add((point){0, middle}, number);
    return is_valid;
}

bool stack__range_is_valid(stack__clause_type type, stack__text text)
{
    range ignored;
    return read_range(&ignored, type, text, TERM_DECIMALS);
}

/* ---- Writing ---- */

static void write_number(stack__buffer *out, int64_t number)
{
    int64_t size = number < 0 ? -number : number;
    stack__buffer_format(out, "%s%" PRId64, number < 0 ? "-" : "", size / NUMBER_UNIT);
    if (size % NUMBER_UNIT)
        stack__buffer_format(out, ".%04d", (int)(size % NUMBER_UNIT));
}

static void write_date(stack__buffer *out, int64_t seconds)
{
    char text[STACK__UTC_TEXT_SIZE];
    stack__utc_text(text, seconds);
    stack__buffer_format(out, "%sZ", text);
}

static void write_address(stack__buffer *out, point at)
{
    for (unsigned i = 0; is_ipv4(at) && i < 4; i++)
        stack__buffer_format(out, "%s%u", i ? "." : "", (unsigned)(at.low >> (24 - 8 * i) & 0xFF));
    for (unsigned i = 0; !is_ipv4(at) && i < 8; i++)
        stack__buffer_format(
            out, "%s%x", i ? ":" : "",
            (unsigned)((i < 4 ? at.high : at.low) >> (48 - 16 * (i % 4)) & 0xFFFF));
}

static stack__answer write_point(stack__iam *iam, stack__glob *found, stack__clause_type type,
                                 point at)
{
    stack__buffer text = {0};
    int64_t number = (int64_t)(at.low - middle);
    if (type == STACK__CLAUSE_ADDRESS)
        write_address(&text, at);
    else if (type == STACK__CLAUSE_NUMBER)
        write_number(&text, number);
    else if (type == STACK__CLAUSE_DATE)
        write_date(&text, number);
    else
        stack__buffer_string(&text, number ? "true" : "false");
    iam->lacked_memory |= text.failed;
    bool ok = stack__glob_compile(&iam->search, found, (stack__text){text.data, text.length},
                                  STACK__SYNTAX_EXACT, NULL);
    ok &= text.length > 0;
    stack__buffer_free(&text);
    return ok ? STACK__ANSWER_FOUND : STACK__ANSWER_UNSURE;
}

/* ---- Matching ---- */

static bool takes_point(stack__iam *iam, const stack__clause *clause, point at)
{
    for (size_t i = 0; i < clause->count && stack__budget_spend(&iam->steps, COST); i++) {
        range term;
        if (!read_range(&term, clause->type, clause->terms[i].text, TERM_DECIMALS))
            continue;
        /* The block that stands for IPv4 is no part of an IPv6 network. */
        if (clause->type == STACK__CLAUSE_ADDRESS && is_ipv4(at) != is_ipv4(term.first))
            continue;
        unsigned place = STACK__AT;
        if (point_order(at, term.first) < 0)
            place = STACK__BELOW;
        else if (point_order(at, term.last) > 0)
            place = STACK__ABOVE;
        if (clause->relation & place)
            return true;
    }
    return false;
}

static bool read_value(point *at, stack__clause_type type, stack__glob value)
{
    char text[MAX_TEXT];
    if (value.length >= sizeof text)
        return false;
    for (size_t i = 0; i < value.length; i++)
        text[i] = (char)(value.letters[i] < 0x80 ? value.letters[i] : '?');
    range read = {0};
    bool is_valid = read_range(&read, type, (stack__text){text, value.length}, POINT_DECIMALS);
    *at = read.first;
    return is_valid;
}

bool stack__range_has_type(stack__clause_type type, stack__glob value)
{
    point ignored;
    return read_value(&ignored, type, value);
}

bool stack__range_matches(stack__iam *iam, const stack__clause *clause, stack__glob value)
{
    point at;
    return read_value(&at, clause->type, value) && takes_point(iam, clause, at);
}

/* ---- Searching ---- */

typedef struct search {
    stack__iam *iam;
    stack__clause_type type;
    const stack__demand *demands;
    size_t count;
    point found;
} search;

static bool try_point(search *self, point at)
{
    int64_t number = (int64_t)(at.low - middle);
    int64_t most = self->type == STACK__CLAUSE_BOOL ? 1 : last_second;
    bool is_bounded = self->type == STACK__CLAUSE_BOOL || self->type == STACK__CLAUSE_DATE;
    if (is_bounded && (number < 0 || number > most))
        return false;
    for (size_t i = 0; i < self->count; i++) {
        const stack__demand *demand = &self->demands[i];
        if (demand->clause->type == self->type &&
            takes_point(self->iam, demand->clause, at) != demand->holds)
            return false;
    }
    self->found = at;
    return true;
}

static bool try_ends(search *self, stack__text text, int64_t distance)
{
    range term;
    if (!read_range(&term, self->type, text, TERM_DECIMALS))
        return false;
    return try_point(self, point_add(term.first, -distance)) ||
           try_point(self, point_add(term.last, distance));
}

static bool try_all_ends(search *self, int64_t distance)
{
    for (size_t i = 0; i < self->count; i++) {
        const stack__clause *clause = self->demands[i].clause;
        for (size_t j = 0; clause->type == self->type && j < clause->count && self->iam->steps; j++)
            if (try_ends(self, clause->terms[j].text, distance))
                return true;
    }
    /* The two families of addresses meet at the ends of this one. */
    return self->type == STACK__CLAUSE_ADDRESS &&
           try_ends(self, stack__text_from("0.0.0.0/0"), distance);
}

stack__answer stack__range_find(stack__iam *iam, stack__glob *found, stack__clause_type type,
                                const stack__demand *demands, size_t count)
{
    search self = {iam, type, demands, count, {0}};
    /* A whole number makes the better example. */
    const int64_t distances[] = {0, type == STACK__CLAUSE_NUMBER ? NUMBER_UNIT : 1, 1};
    for (size_t i = 0; i < STACK__COUNT(distances); i++)
        if (try_all_ends(&self, distances[i]) && iam->steps)
            return write_point(iam, found, type, self.found);
    return iam->steps ? STACK__ANSWER_NONE : STACK__ANSWER_UNSURE;
}
