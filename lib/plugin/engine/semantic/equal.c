#include "plugin/engine/semantic/equal.h"

#include "plugin/engine/run.h"
#include "plugin/value/codec.h"
#include "plugin/value/nfc.h"

#include <stdlib.h>

#define TEXT_FLAGS (STACK_TF_JSON | STACK_TF_IGNORE_CASE)

/* Memory for one comparison, since a document as a tree is many times its text. */
static stack__scope new_scratch(const stack_tf_call *call)
{
    return (stack__scope){.arena.limit = call->scope.arena.limit};
}

static void free_scratch(stack_tf_call *call, stack__scope *scratch)
{
    call->scope.arena.failed |= scratch->arena.failed;
    stack__arena_free(&scratch->arena);
}

/* NULL for what is not JSON, or passes the limits of a value. */
static const stack_tf_value *read_document(stack__scope *scratch, stack__text text)
{
    stack_tf_value *document = stack__value_new(scratch, stack__type_simple(STACK__TYPE_ANY));
    stack__json json;
    return document && stack__json_parse(&json, text.data, text.length, NULL) &&
                   stack__value_from_json(document, json, STACK__JSON_PLAIN)
               ? document
               : NULL;
}

static bool is_same_text(stack__scope *scratch, const stack__attribute *attribute, stack__text a,
                         stack__text b)
{
    if (stack__text_order(a, b) == 0)
        return true;
    if (stack__attribute_has_flag(attribute, STACK_TF_IGNORE_CASE))
        return a.length == b.length && stack__text_equal_nocase(a.data, b.data, a.length);
    const stack_tf_value *left = read_document(scratch, a);
    const stack_tf_value *right = left ? read_document(scratch, b) : NULL;
    return right && stack__value_equal(&scratch->arena, left, right);
}

/* Terraform puts text in NFC, and an API may not. But NFC leaves JSON's escapes as they are, so the
 * text counts in both forms. */
static bool is_same_string(const stack__semantic_subject *subject, const stack_tf_value *a,
                           const stack_tf_value *b)
{
    stack__scope scratch = new_scratch(subject->call);
    bool same = is_same_text(&scratch, subject->attribute, (stack__text){a->text, a->length},
                             (stack__text){b->text, b->length});
    if (!same) {
        stack__text left = stack__nfc_normalize(&scratch.arena, a->text, a->length);
        stack__text right = stack__nfc_normalize(&scratch.arena, b->text, b->length);
        same = (left.data != a->text || right.data != b->text) &&
               is_same_text(&scratch, subject->attribute, left, right);
    }
    free_scratch(subject->call, &scratch);
    return same;
}

static uint64_t hash_string(const stack__semantic_subject *subject, const stack_tf_value *value)
{
    stack__scope scratch = new_scratch(subject->call);
    stack__text text = stack__nfc_normalize(&scratch.arena, value->text, value->length);
    const stack_tf_value *document = stack__attribute_has_flag(subject->attribute, STACK_TF_JSON)
                                         ? read_document(&scratch, text)
                                         : NULL;
    uint64_t hash = stack__value_hash(document);
    for (size_t i = 0; !document && i < text.length; i++)
        hash = stack__hash_mix(hash, (unsigned char)stack__ascii_lower(text.data[i]));
    free_scratch(subject->call, &scratch);
    return hash;
}

static stack__semantic_subject parts_of(const stack__semantic_subject *subject)
{
    return (stack__semantic_subject){subject->call, subject->attribute, .is_part = true};
}

static int compare_hashes(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Elements of a set that mean the same count once. */
static uint64_t hash_elements(const stack__semantic_subject *parts,
                              const stack_tf_value *collection)
{
    size_t count = collection->length;
    uint64_t *hashes = stack__arena_array(&parts->call->scope.arena, count, sizeof *hashes);
    uint64_t hash = 0;
    if (!hashes)
        return hash;
    for (size_t i = 0; i < count; i++)
        hashes[i] = stack__semantic_hash(parts, collection->children->at[i]);
    qsort(hashes, count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || hashes[i] != hashes[i - 1])
            hash = stack__hash_mix(hash, hashes[i]);
    return hash;
}

uint64_t stack__semantic_hash(const void *context, const stack_tf_value *value)
{
    const stack__semantic_subject *subject = context, parts = parts_of(subject);
    if (value->state != STACK__VALUE_KNOWN)
        return value->state;
    /* Nothing is known of what a callback takes for the same. */
    if (subject->attribute->declared.same && !subject->is_part)
        return STACK__VALUE_KNOWN;
    if (!stack__attribute_has_flag(subject->attribute, TEXT_FLAGS))
        return stack__value_hash(value);
    return value->type->element ? hash_elements(&parts, value) : hash_string(subject, value);
}

const stack_tf_value *stack__semantic_find(const stack__semantic_subject *subject,
                                           stack__index index, const stack_tf_value *value)
{
    uint64_t hash = stack__semantic_hash(subject, value);
    for (const stack__index_entry *entry = stack__index_seek(index, hash);
         entry != index.end && entry->hash == hash; entry++)
        if (stack__semantic_equal(subject, value, entry->value))
            return entry->value;
    return NULL;
}

static bool is_subset(const stack__semantic_subject *parts, const stack_tf_value *a,
                      const stack_tf_value *b)
{
    stack__index index =
        stack__index_build(&parts->call->scope.arena, b, stack__semantic_hash, parts);
    for (size_t i = 0; i < a->length; i++)
        if (!stack__semantic_find(parts, index, a->children->at[i]))
            return false;
    return true;
}

static bool is_same_by_flags(const stack__semantic_subject *subject, const stack_tf_value *a,
                             const stack_tf_value *b)
{
    const stack__semantic_subject parts = parts_of(subject);
    if (!a->type->element)
        return is_same_string(subject, a, b);
    if (a->type->kind == STACK_TF_SET)
        return is_subset(&parts, a, b) && is_subset(&parts, b, a);
    bool same = a->length == b->length;
    for (size_t i = 0; same && i < a->length; i++) {
        const stack_tf_value *element = a->children->at[i];
        const stack_tf_value *other = stack__value_counterpart(b, element);
        same = other && stack__semantic_equal(&parts, element, other);
    }
    return same;
}

bool stack__semantic_equal(const stack__semantic_subject *subject, const stack_tf_value *a,
                           const stack_tf_value *b)
{
    stack__arena *arena = &subject->call->scope.arena;
    if (stack__value_equal(arena, a, b))
        return true;
    if (!a || !b || a->state != STACK__VALUE_KNOWN || b->state != STACK__VALUE_KNOWN ||
        arena->failed)
        return false;
    if (stack__attribute_has_flag(subject->attribute, TEXT_FLAGS) &&
        is_same_by_flags(subject, a, b))
        return true;
    stack_tf_comparator *same = subject->attribute->declared.same;
    return same && !subject->is_part && !stack__value_first_unknown(a) &&
           !stack__value_first_unknown(b) && stack__run_comparator(subject->call, same, a, b);
}
