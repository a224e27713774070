/* A review, and the work of making one. stackctl includes this folder's headers too, for the IAM
 * resources of a plan and for a terminal, which the stable ABI has no need of. */
#ifndef STACK_REVIEW_REVIEW_H
#define STACK_REVIEW_REVIEW_H

#include "stack/config/redact.h"
#include "stack/review/options.h"

/* The places in a pair of sides, or of their values. */
enum {
    STACK__OLD,
    STACK__NEW
};

/* In the order of the rows. */
typedef enum stack__section {
    STACK__SECTION_ACCESS,
    STACK__SECTION_INPUTS,
    STACK__SECTION_SECRETS,
    STACK__SECTION_RUNNER,
    STACK__SECTION_VERSIONS,
    STACK__SECTION_STACKS,
    STACK__SECTION_INSTALL,
    STACK__SECTION_COUNT
} stack__section;

/* In the order of a section's rows. The first three need approval. */
typedef enum stack__effect {
    STACK__EFFECT_CHANGED, /* It cannot be ranked. */
    STACK__EFFECT_GAINED,
    STACK__EFFECT_OVER,
    STACK__EFFECT_HELD,
    STACK__EFFECT_LOST,
    STACK__EFFECT_SAME,
    STACK__EFFECT_COUNT
} stack__effect;

/* From the least to the worst. */
typedef enum stack__risk {
    STACK__RISK_NONE,
    STACK__RISK_ESCALATION,
    STACK__RISK_OUTSIDE_PRINCIPAL,
    STACK__RISK_ADMINISTRATOR
} stack__risk;

/* One value of an example request. A key with several values has a part for each, in a row. */
typedef struct stack__example_part {
    stack__dimension dimension;
    stack__text value;
} stack__example_part;

typedef struct stack__example {
    stack__example_part *parts; /* Sorted by dimension. */
    size_t count;
} stack__example;

/* A grant as a person reads it: VERB ITEM on TARGET QUALIFIER. Rows that differ only in the item
 * and the target can share a line. Names in it are already quoted where they need to be. */
typedef struct stack__wording {
    const char *verb;
    stack__text item, target, qualifier;
} stack__wording;

#define STACK__HIDDEN "(sensitive)"
#define STACK__NOT_KNOWN "(known after apply)"

/* A zeroed struct is a change to access that cannot be ranked, and is over any ceiling. */
typedef struct stack__row {
    const char *action; /* "added", "removed", "changed", "renamed", "enabled" or "disabled". */
    const char *kind;   /* "permission", "statement" and so on. */
    const char *path;
    const char *role;          /* NULL if it is not about one. */
    const char *remark;        /* Our own words, or NULL. */
    stack__text before, after; /* `data` is NULL where there is no value to show. */
    size_t verbatim;           /* So many bytes at the start of a value are never redacted. */
    stack__wording *wording;   /* NULL if the value says it all. */
    stack__example example;
    stack__section section;
    stack__effect effect;
    stack__risk risk;
    uint32_t position;
    bool is_item;       /* Its value is one name, which can be listed with others. */
    bool is_whole_role; /* It tells of the role itself, and so leads the role's lines. */
    bool is_within_ceiling;
} stack__row;

enum {
    STACK__MAX_NOTES = 12
};

struct stack_review {
    stack__arena arena;
    stack__buffer rows; /* By section, then by effect. */
    size_t effects[STACK__EFFECT_COUNT];
    size_t gaps; /* The rows that stand for withheld text, which even equal sides have. */
    const char *notes[STACK__MAX_NOTES]; /* Our own sentences, on what the rows leave out. */
    size_t note_count;
    bool compares, has_ceiling;
};

static inline stack__row *stack__review_rows(const stack_review *review)
{
    return (stack__row *)(void *)review->rows.data;
}

static inline bool stack__effect_needs_approval(stack__effect effect)
{
    return effect <= STACK__EFFECT_OVER;
}

static inline bool stack__row_is_access(const stack__row *row)
{
    return row->section == STACK__SECTION_ACCESS || row->effect != STACK__EFFECT_SAME;
}

/* ---- result.c ---- */

/* The keys of stack_review_get, in the order of the JSON. */
#define STACK__ROW_KEYS "section effect role path kind action remark old new risk"
/* `data` is NULL if the row has none. */
stack__text stack__row_part(const stack__row *row, stack__text key);
/* Whether a row that is gained or changed is among them. */
bool stack__review_has_new_access(const stack_review *review);

/* ---- reviewer.c ---- */

typedef struct stack__reviewer {
    stack_review *review;
    const stack_review_options *options;
    stack__failure failure;
    stack__iam iam;
    const stack__ceiling *ceiling; /* NULL unless this pass puts the rows to one. */
    bool is_listing; /* This pass has no old side, and lists what the new one holds. */

    stack__arena scratch; /* For the work on one field or role. */
    stack__buffer path;   /* To the values in hand. */
    const char *role;     /* It lasts as long as the review. */

    const stack__policy **opened; /* The catalog's policies that have been read. */
    const stack__term *risky[2];  /* The actions that lead to more privilege, once compiled. */
    size_t text_size;             /* Of the rows so far. */
    size_t wording_steps;         /* What is left for shortening long lists. */
} stack__reviewer;

/* Goes through what there is to review, once for each pass. */
typedef void stack__review_pass(stack__reviewer *self, void *context);
/* Adds the secrets that no row may show. */
typedef void stack__review_secrets(stack__redactor *secrets, void *context);

typedef struct stack__review_plan {
    const stack_review_options *options; /* May be NULL. */
    bool compares;                       /* Otherwise it only lists. */
    stack__review_pass *pass;
    stack__review_secrets *add_secrets;
    void *context;
} stack__review_plan;

/* Runs a pass that compares, a pass that lists, or with a ceiling both. */
stack_status stack__review_run(stack_review **review, const stack__review_plan *plan,
                               stack__failure *failure);

/* Adds a row at the role in hand, and at the path in hand unless it has one. It copies the path,
 * the values and the wording. */
void stack__review_add(stack__reviewer *self, stack__row row);
/* The same for an item that only this side has. */
void stack__review_add_item(stack__reviewer *self, stack__row row, size_t side, stack__text item);
/* Borrows the sentence, and adds it only once. */
void stack__review_note(stack__reviewer *self, const char *sentence);
/* Text that lasts as long as the review; "" if memory runs out. */
const char *stack__review_format(stack__reviewer *self, const char *format, ...)
    STACK__PRINTF(2, 3);

/* Whether the options or the ceiling name this path, its last step, or `alias` (may be NULL). */
bool stack__review_ignores(const stack__reviewer *self, const char *path, const char *alias);
void stack__review_wipe_scratch(stack__reviewer *self);
bool stack__review_has_failed(const stack__reviewer *self);

/* ---- hide.c ---- */

/* Puts STACK__HIDDEN in place of each secret in the rows, once all are found. */
void stack__review_hide_secrets(stack__reviewer *self, const stack__review_plan *plan);

#endif
