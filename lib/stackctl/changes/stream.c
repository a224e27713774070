/* The changes in the stream of `plan -json` or `apply -json`, checked against its summaries. */
#include "stackctl/changes/rows.h"
#include "stackctl/common/input.h"

#include <string.h>

/* A stream's words, then a plan's, which are the ones that we print. */
static const char *const synonyms[][2] = {
    {"noop", "no-op"},
    {"remove", "forget"},
    {"tainted", "replace_because_tainted"},
    {"cannot_update", "replace_because_cannot_update"},
    {"requested", "replace_by_request"},
    {"replace_triggered_by", "replace_by_triggers"},
};

/* The starts of the types of message that announce no change. */
static const char *const quiet_types[] = {
    "version",    "log",     "diagnostic",  "apply_progress",  "refresh_",        "provision_",
    "ephemeral_", "policy_", "init_output", "action_progress", "action_complete", "action_errored",
};

typedef struct reader {
    job_context *job;
    change_summary *changes;
    change_summary done;        /* What the apply did; a replacement is two rows. */
    name_set created, deleted;  /* The addresses at which it began to do that. */
    bool past_plan, past_apply; /* Their summaries have been read. */
} reader;

static bool is(const char *text, const char *wanted)
{
    return strcmp(text, wanted) == 0;
}

static bool is_in(const name_set *set, const char *address)
{
    return name_set_has(set, address, strlen(address));
}

/* ---- Messages ---- */

static const char *word_of(job_context *job, stack__json object, const char *name)
{
    const char *word = changes_member(job, object, name);
    for (size_t i = 0; i < STACK__COUNT(synonyms); i++)
        if (is(word, synonyms[i][0]))
            return synonyms[i][1];
    return word;
}

static const char *address_of(job_context *job, stack__json object, const char *name)
{
    return changes_member(job, stack__json_get(object, name), "addr");
}

static change_row read_resource(job_context *job, stack__json detail)
{
    change_row change = changes_new_row(address_of(job, detail, "resource"));
    change.previous_address = address_of(job, detail, "previous_resource");
    change.action = word_of(job, detail, "action");
    change.reason = word_of(job, detail, "reason");
    change.importing = stack__json_get(detail, "importing").kind == STACK__JSON_OBJECT;
    return change;
}

static void read_planned_change(reader *self, stack__json detail)
{
    change_row change = read_resource(self->job, detail);
    /* What does not change is not announced, so "noop" is an action that has no word. */
    if (is(change.action, "no-op") && !change.importing && !*change.previous_address)
        change.action = "unknown";
    changes_add_row(self->job, self->changes, CHANGES_RESOURCES, change);
}

static void read_hook(reader *self, stack__json hook, bool has_ended)
{
    change_row change = read_resource(self->job, hook);
    if (is(change.action, "create") || is(change.action, "delete"))
        name_set_add(self->job, is(change.action, "create") ? &self->created : &self->deleted,
                     change.address, strlen(change.address));
    if (has_ended && !is(change.action, "read"))
        changes_add_row(self->job, &self->done, CHANGES_RESOURCES, change);
}

static void add_invocation(job_context *job, change_summary *changes, const char *address,
                           const char *trigger)
{
    change_row change = changes_new_row(address);
    change.action = "invoke";
    change.trigger = trigger;
    changes_add_row(job, changes, CHANGES_ACTIONS, change);
}

static void read_outputs(reader *self, stack__json outputs)
{
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        change_row change = changes_new_row(job_decode(self->job, name));
        change.action = word_of(self->job, detail, "action");
        change.sensitive = stack__json_get(detail, "sensitive").kind == STACK__JSON_TRUE;
        changes_add_row(self->job, self->changes, CHANGES_OUTPUTS, change);
    }
}

static void read_other(reader *self, stack__json type)
{
    if (type.kind == STACK__JSON_ABSENT) /* A line of a log. */
        return;
    for (size_t i = 0; i < STACK__COUNT(quiet_types) && type.kind == STACK__JSON_STRING; i++)
        if (stack__text_has_prefix(type.text + 1, quiet_types[i]))
            return;
    changes_note_unknown(self->job, self->changes, "The stream has a type of message", type);
}

static void read_message(reader *self, stack__json message)
{
    job_context *job = self->job;
    stack__json type = stack__json_get(message, "type");
    if (stack__json_is(type, "planned_change")) {
        /* Applying a saved plan announces its changes again. */
        if (!self->past_plan)
            read_planned_change(self, stack__json_get(message, "change"));
    } else if (stack__json_is(type, "planned_action_invocation")) {
        stack__json detail = stack__json_get(message, "invocation");
        stack__json trigger = stack__json_get(detail, "lifecycle_trigger");
        if (!self->past_plan)
            add_invocation(job, self->changes, address_of(job, detail, "action_addr"),
                           address_of(job, trigger, "triggering_resource"));
    } else if (stack__json_is(type, "resource_drift")) {
        changes_add_row(job, self->changes, CHANGES_DRIFT,
                        read_resource(job, stack__json_get(message, "change")));
    } else if (stack__json_is(type, "apply_start")) {
        read_hook(self, stack__json_get(message, "hook"), false);
    } else if (stack__json_is(type, "apply_complete") || stack__json_is(type, "apply_errored")) {
        read_hook(self, stack__json_get(message, "hook"), true);
    } else if (stack__json_is(type, "action_start")) {
        stack__json hook = stack__json_get(message, "hook");
        add_invocation(job, &self->done, address_of(job, hook, "action"),
                       address_of(job, stack__json_get(hook, "lifecycle"), "resource"));
    } else if (stack__json_is(type, "change_summary")) {
        stack__json operation = stack__json_get(stack__json_get(message, "changes"), "operation");
        *(stack__json_is(operation, "plan") ? &self->past_plan : &self->past_apply) = true;
    } else if (stack__json_is(type, "outputs")) {
        if (!self->past_apply) /* Those that end an apply have values, not actions. */
            read_outputs(self, stack__json_get(message, "outputs"));
    } else {
        read_other(self, type);
    }
}

/* ---- What the planned changes leave out or misname ---- */

/* Old releases announce nothing when they apply a saved plan, and none announces its actions. */
static void add_unannounced(reader *self)
{
    change_summary *changes = self->changes;
    if (!changes->sections[CHANGES_ACTIONS].count)
        changes->sections[CHANGES_ACTIONS] = self->done.sections[CHANGES_ACTIONS];
    if (!self->done.sections[CHANGES_RESOURCES].count)
        return;
    name_set announced = {0};
    for (size_t i = 0; i < changes->sections[CHANGES_RESOURCES].count; i++) {
        const char *address = changes->sections[CHANGES_RESOURCES].items[i].address;
        name_set_add(self->job, &announced, address, strlen(address));
    }
    name_set_sort(&announced);
    for (size_t i = 0; i < self->done.sections[CHANGES_RESOURCES].count; i++) {
        change_row change = self->done.sections[CHANGES_RESOURCES].items[i];
        if (is_in(&announced, change.address))
            continue;
        if (is_in(&self->created, change.address) && is_in(&self->deleted, change.address)) {
            if (!is(change.action, "delete"))
                continue;
            change.action = "replace";
        }
        changes_add_row(self->job, changes, CHANGES_RESOURCES, change);
    }
}

static int count_action(const change_summary *changes, const char *action)
{
    int count = 0;
    for (size_t i = 0; i < changes->sections[CHANGES_RESOURCES].count; i++)
        count += is(changes->sections[CHANGES_RESOURCES].items[i].action, action);
    return count;
}

/* A replacement that forgets the old object is "replace" in Terraform's stream and "noop" in
 * OpenTofu's. Only the summary, or what the apply then does, gives it away. */
static void name_forgetting_replacements(reader *self, const terraform_run *run)
{
    change_summary *changes = self->changes;
    changes_count_rows(changes);
    stack__json summary = run->planned.kind ? run->planned : run->applied;
    int unknown = count_action(changes, "unknown"), replaced = count_action(changes, "replace");
    bool all_unknown = terraform_count(summary, "add") - changes->counts.add == unknown &&
                       terraform_count(summary, "forget") - changes->counts.forget == unknown;
    bool all_replaced = stack__json_get(run->planned, "remove").kind == STACK__JSON_NUMBER &&
                        changes->counts.remove - terraform_count(summary, "remove") == replaced;
    for (size_t i = 0; i < changes->sections[CHANGES_RESOURCES].count; i++) {
        change_row *change = &changes->sections[CHANGES_RESOURCES].items[i];
        bool only_created = run->applied.kind && is_in(&self->created, change->address) &&
                            !is_in(&self->deleted, change->address);
        if (is(change->action, "unknown") && all_unknown)
            change->action = "forget+create";
        else if (is(change->action, "replace") && (run->applied.kind ? only_created : all_replaced))
            change->action = "create+forget";
    }
    changes_count_rows(changes);
}

/* ---- Terraform's own counts ---- */

static void disagree(reader *self, const char *name, int theirs, int ours)
{
    if (!self->changes->failure)
        self->changes->failure = job_format(
            self->job,
            "Terraform's summary counts %d under \"%.100s\" and its messages show %d; give the "
            "output of `terraform show -json PLAN`",
            theirs, name, ours);
}

static int *our_count(change_summary *changes, const char *name)
{
    const struct {
        const char *name;
        int *count;
    } counts[] = {
        {"add", &changes->counts.add},       {"change", &changes->counts.change},
        {"remove", &changes->counts.remove}, {"import", &changes->counts.import},
        {"forget", &changes->counts.forget}, {"action_invocation", &changes->counts.invoke},
    };
    for (size_t i = 0; i < STACK__COUNT(counts); i++)
        if (is(name, counts[i].name))
            return counts[i].count;
    return NULL;
}

/* Raises each of our counts to Terraform's. An apply may well do less than was planned. */
static bool check_summary(reader *self, stack__json summary, bool is_plan)
{
    for (stack__json key = {0}, value = {0}; stack__json_next(summary, &key, &value);) {
        const char *name = job_decode(self->job, key);
        int *ours = our_count(self->changes, name);
        int64_t number = 0;
        bool is_count = stack__json_integer(value, &number) && number >= 0 && number <= INT32_MAX;
        if (!is_count && ours)
            return JOB_FAIL(self->job, "\"%s\" in its summary is not a count", name);
        int theirs = is_count ? (int)number : 0;
        if (!ours) {
            if (theirs && is(name, "action_fail"))
                strings_add(self->job, &self->changes->notes, "Some of the actions failed.");
            else if (theirs)
                changes_note_unknown(self->job, self->changes, "The summary has a count", key);
            continue;
        }
        /* Applying a saved plan counts its imports, and does not name them. */
        bool is_unnamed = is(name, "import") && !self->past_plan;
        bool may_be_fewer = !is_plan || !is(name, "remove");
        if (theirs > *ours ? !is_unnamed : theirs < *ours && !may_be_fewer)
            disagree(self, name, theirs, *ours);
        *ours = theirs > *ours ? theirs : *ours;
    }
    return true;
}

/* ---- The run ---- */

/* A plan and then the apply of that saved plan are one run. */
static bool choose_run(job_context *job, terraform_run *run, const terraform_document *document)
{
    const terraform_run *plan = &document->earlier_run;
    *run = document->run;
    if (!document->earlier_runs)
        return true;
    if (document->earlier_runs > 1 || !plan->planned.kind || plan->failed || plan->applied.kind ||
        plan->began_applying || run->planned.kind || !(run->applied.kind || run->began_applying))
        return JOB_FAIL(job,
                        "it holds the streams of %zu runs, and one list cannot stand for them "
                        "all; give each run a file of its own",
                        document->earlier_runs + 1);
    run->start = plan->start;
    run->planned = plan->planned;
    run->targeted |= plan->targeted;
    return true;
}

bool changes_read_stream(job_context *job, change_summary *changes,
                         const terraform_document *document)
{
    terraform_run run;
    if (!choose_run(job, &run, document))
        return false;
    changes->failure = terraform_run_failure(job, document);
    if (!run.failed && !run.applied.kind && (!run.planned.kind || run.began_applying))
        return JOB_FAIL(job, "it is cut off before the summary of changes");

    reader self = {.job = job, .changes = changes};
    for (stack__json message = run.start; terraform_next_message(document, &message);)
        read_message(&self, message);
    name_set_sort(&self.created);
    name_set_sort(&self.deleted);
    add_unannounced(&self);
    name_forgetting_replacements(&self, &run);
    if (!check_summary(&self, run.planned, true) || !check_summary(&self, run.applied, false))
        return false;
    if (!changes->failure && count_action(changes, "unknown"))
        changes->failure = "the stream does not say what happens to each resource; give the "
                           "output of `terraform show -json PLAN`";
    if (run.targeted)
        strings_add(job, &changes->notes,
                    "The plan is incomplete: it was made with -target or -exclude. "
                    "Another plan is needed after it.");
    if (run.applied.kind && !run.planned.kind)
        strings_add(job, &changes->notes,
                    "The apply of a saved plan does not list moves, imports, drift or "
                    "changes to outputs.");
    return true;
}
