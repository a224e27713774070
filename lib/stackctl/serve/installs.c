/* Only the ids of each file are kept, for as long as its details stay the same. The one file that a
 * request wants is read anew. The others are looked at again unless that read gives the answer and
 * the system has seen no change, and anyway each second, for the changes that it cannot see. */
#include "stackctl/serve/installs.h"

#include "stackctl/common/files.h"
#include "stackctl/serve/config_check.h"
#include "util/os/clock.h"
#include "util/os/thread.h"

#include <string.h>

enum {
    /* Two changes this close may get one time stamp, by whether it has fractions of a second. */
    FINE_TICK_US = 50000,
    COARSE_TICK_US = 2000000,
    TRUST_WATCH_MS = 1000,
    MAX_NOTED_FILES = 10
};

/* A zeroed struct matches no file. */
typedef struct stamp {
    stack__fs_info info;
    bool is_stable; /* Any later change will alter `info`. */
} stamp;

typedef struct entry {
    const char *name;
    stamp seen;
    install_ids ids; /* There is no install id if the file is of no use. */
    stack__buffer id_text;
    bool is_unreadable;
    bool name_is_secret; /* It has held a phone-home id that is in its name. */
} entry;

struct install_folder {
    const char *folder;
    stack__monitor *lock;
    stack__dir_watch watch;
    int64_t refresh_due_ms;
    stamp listed;
    job_context listing; /* Holds the entries, in order of name, and their names. */
    entry *entries;
    size_t count;
};

static const char secret_name[] = "a file named after its phone-home id";

/* People name a file after the id that fetches it. */
static bool reveals(const char *name, const char *secret)
{
    return secret && *secret && strstr(name, secret);
}

static const char *name_for_log(job_context *job, const char *name, const char *secret)
{
    return reveals(name, secret) ? secret_name : job_format(job, "%s", name);
}

/* ---- Keeping up with the folder. These need the lock. ---- */

static bool is_unchanged(stamp *seen, const stack__fs_info *now)
{
    if (seen->is_stable && seen->info.changed_ns == now->changed_ns &&
        seen->info.size == now->size && seen->info.number == now->number &&
        seen->info.device == now->device)
        return true;
    int64_t tick = now->changed_ns % 1000000000 ? FINE_TICK_US : COARSE_TICK_US;
    *seen = (stamp){*now, stack__clock_calendar_us() - now->changed_ns / 1000 > tick};
    return false;
}

static bool is_config_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return name[0] != '.' && extension &&
           stack__text_equal_nocase(extension, ".json", sizeof ".json");
}

static void forget_entries(install_folder *installs)
{
    for (size_t i = 0; i < installs->count; i++)
        stack__buffer_free(&installs->entries[i].id_text);
    job_free(&installs->listing);
}

static bool list_again(job_context *job, install_folder *installs, int folder)
{
    job_context listing = {0};
    string_list names = {0};
    entry *entries = folder_list_fd(&listing, &names, folder, installs->folder)
                         ? stack__arena_array(&listing.arena, names.count + 1, sizeof *entries)
                         : NULL;
    if (!entries) {
        job_fail(job, JOB_FAILED, "%s", job_error(&listing));
        job_free(&listing);
        installs->listed.is_stable = false;
        return false;
    }
    size_t count = 0, old = 0;
    for (size_t i = 0; i < names.count; i++) {
        int order = 1;
        while (old < installs->count &&
               (order = strcmp(installs->entries[old].name, names.items[i])) < 0)
            old++;
        if (order == 0) {
            entries[count] = installs->entries[old];
            installs->entries[old].id_text = (stack__buffer){0};
        }
        if (is_config_name(names.items[i]))
            entries[count++].name = names.items[i];
    }
    forget_entries(installs);
    installs->listing = listing;
    installs->entries = entries;
    installs->count = count;
    return true;
}

static void keep_ids(entry *kept, install_ids ids)
{
    const char **each[] = {&ids.install_id, &ids.phone_home_id, &ids.org_id};
    stack__buffer *text = &kept->id_text;
    size_t room = 0;
    for (size_t i = 0; i < STACK__COUNT(each); i++)
        room += *each[i] ? strlen(*each[i]) + 1 : 0;
    stack__buffer_free(text);
    stack__buffer_reserve(text, room);
    for (size_t i = 0; i < STACK__COUNT(each); i++) {
        size_t start = text->length;
        if (*each[i])
            *each[i] = stack__buffer_append(text, *each[i], strlen(*each[i]) + 1)
                           ? text->data + start
                           : NULL;
    }
    kept->ids = ids;
}

static void introduce(job_context *log, job_context *reading, install_file file, bool is_config)
{
    file.name = name_for_log(reading, file.name, file.ids.phone_home_id);
    if (is_config)
        install_check_config(log, &file);
    else
        job_note(log, "skipped %s: %s", file.name, job_error(reading));
}

static bool refresh(job_context *job, install_folder *installs, bool announce)
{
    stack__fs_info info = {0};
    int folder, problem = stack__dir_open(&folder, installs->folder);
    bool ok = job_check(job, problem ? problem : stack__fs_describe_fd(&info, folder),
                        "cannot read the folder %s", installs->folder) &&
              (is_unchanged(&installs->listed, &info) || list_again(job, installs, folder));
    for (size_t i = 0; ok && i < installs->count; i++) {
        entry *each = &installs->entries[i];
        stack__fs_describe_in(&info, folder, each->name);
        if (is_unchanged(&each->seen, &info))
            continue;
        job_context reading = {0};
        install_file file;
        bool is_config = install_load(&reading, &file, installs->folder, each->name);
        if (announce)
            introduce(job, &reading, file, is_config);
        keep_ids(each, file.ids);
        each->is_unreadable = file.is_unreadable;
        each->name_is_secret |= reveals(each->name, file.ids.phone_home_id);
        ok = !(reading.arena.failed || each->id_text.failed) || JOB_NO_MEMORY(job);
        /* What could not be read, perhaps for lack of a descriptor, is tried again. */
        each->seen.is_stable &= ok && file.text.length > 0;
        job_free(&reading);
    }
    stack__fs_close(folder);
    installs->refresh_due_ms = ok ? stack__clock_now_ms() + TRUST_WATCH_MS : 0;
    return ok;
}

/* Fails if a file that cannot be read may be the one. Only the log says which: an answer would let
 * an unauthenticated caller probe the file's text. */
static void explain_absence(job_context *job, const install_folder *installs, install_ids wanted)
{
    const char *id = wanted.phone_home_id ? wanted.phone_home_id : wanted.install_id;
    size_t noted = 0;
    for (size_t i = 0; i < installs->count; i++) {
        const entry *each = &installs->entries[i];
        if (each->is_unreadable)
            job_fail(job, JOB_FAILED,
                     "a *.json file that may hold this config cannot be read; try again, "
                     "or mend or remove the file that the server's log names");
        if (each->ids.install_id || noted == MAX_NOTED_FILES)
            continue;
        job_context reading = {0};
        install_file file;
        if (!install_load(&reading, &file, installs->folder, each->name) &&
            (file.is_unreadable || strstr(file.text.data, id))) {
            job_note(job, "skipped %s: %s",
                     each->name_is_secret ? secret_name
                                          : name_for_log(job, each->name, wanted.phone_home_id),
                     job_error(&reading));
            noted++;
        }
        job_free(&reading);
    }
}

/* ---- The interface ---- */

install_folder *installs_open(job_context *job, const char *folder)
{
    install_folder *installs = stack__arena_alloc(&job->arena, sizeof *installs);
    if (!installs)
        return NULL;
    *installs = (install_folder){
        .folder = folder, .lock = stack__monitor_new(), .watch = STACK__NO_DIR_WATCH};
    if (!(installs->lock || JOB_NO_MEMORY(job)) || !refresh(job, installs, true)) {
        installs_close(installs);
        return NULL;
    }
    size_t count = 0;
    for (size_t i = 0; i < installs->count; i++)
        count += installs->entries[i].ids.install_id != NULL;
    job_note(job, "%zu config%s in %s", count, count == 1 ? "" : "s", folder);
    return installs;
}

void installs_close(install_folder *installs)
{
    if (!installs)
        return;
    forget_entries(installs);
    stack__dir_watch_close(&installs->watch);
    stack__monitor_free(installs->lock);
}

/* Leaves "" once two have differed. */
static const char *agree(job_context *job, const char *so_far, const char *id)
{
    if (!id || !*id)
        return so_far;
    return !so_far ? job_format(job, "%s", id) : strcmp(so_far, id) == 0 ? so_far : "";
}

install_ids installs_shared_ids(job_context *job, install_folder *installs)
{
    const char *install_id = NULL, *org_id = NULL;
    stack__monitor_enter(installs->lock);
    for (size_t i = 0; i < installs->count; i++) {
        install_id = agree(job, install_id, installs->entries[i].ids.install_id);
        org_id = agree(job, org_id, installs->entries[i].ids.org_id);
    }
    stack__monitor_leave(installs->lock);
    return (install_ids){.install_id = stack__text_is_blank(install_id) ? NULL : install_id,
                         .org_id = stack__text_is_blank(org_id) ? NULL : org_id};
}

/* The name of the first file that had the ids when it was last read, or NULL. */
static const char *look_up(job_context *job, install_folder *installs, install_ids wanted,
                           const char **duplicate, bool trust_watch)
{
    const char *name = *duplicate = NULL;
    stack__monitor_enter(installs->lock);
    bool is_fresh = stack__dir_is_quiet(&installs->watch, installs->folder) && trust_watch &&
                    stack__clock_now_ms() < installs->refresh_due_ms;
    bool ok = is_fresh || refresh(job, installs, false);
    for (size_t i = 0; ok && i < installs->count; i++) {
        const entry *each = &installs->entries[i];
        if (!install_matches(each->ids, wanted))
            continue;
        if (name)
            *duplicate = name_for_log(job, each->name, each->ids.phone_home_id);
        else
            name = job_format(job, "%s", each->name);
    }
    if (ok && !name && !trust_watch)
        explain_absence(job, installs, wanted);
    stack__monitor_leave(installs->lock);
    return name;
}

bool installs_find(job_context *job, install_folder *installs, install_ids wanted,
                   install_file *found, const char **duplicate)
{
    const char *name = look_up(job, installs, wanted, duplicate, true);
    if (*duplicate || !name || !install_load(job, found, installs->folder, name) ||
        !install_matches(found->ids, wanted)) {
        /* What was kept may be stale, so its failure is not the request's. */
        job->error = NULL;
        *found = (install_file){0};
        if (!(name = look_up(job, installs, wanted, duplicate, false)))
            return !job_error(job);
        if (!install_load(job, found, installs->folder, name) ||
            !install_matches(found->ids, wanted))
            return JOB_FAIL(job, "a config changed while it was being read");
    }
    found->name = name_for_log(job, name, found->ids.phone_home_id);
    return true;
}
