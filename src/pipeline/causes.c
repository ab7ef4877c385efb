#include "pipeline/causes.h"

#include "build/history.h"
#include "pipeline/jobs.h"

static Str fact_reason(Arena *arena, const Input *input, const char *verb) {
    static const char *const things[FACT_TOPIC_COUNT] = {
        [FACT_TYPE] = "the type",
        [FACT_ASSET] = "the asset",
        [FACT_LIBRARY] = "the library of the module",
        [FACT_IMPORT_OPTIONS] = "the import options of",
        [FACT_IDENTITY] = "the identity rule of",
        [FACT_SCENE_RULES] = "the manifest rules of",
        [FACT_SCRIPTS] = "the scripts, or the Python, of",
        [FACT_TABLE_RULES] = "the table rule of",
        [FACT_TRANSLATE_RULES] = "the translate rules of",
        [FACT_HAS_SCHEMAS] = "the schema rules of",
        [FACT_SCHEMAS] = "the schema rules of",
        [FACT_TOOL_RULES] = "the command, or its environment, of",
        [FACT_FOLDER] = "the list of files in",
        [FACT_NEIGHBOURS] = "the list of assets in",
        [FACT_ASSET_LIST] = "the list of assets that match",
        [FACT_PATH_KIND] = "the path",
        [FACT_PATH_SPELLINGS] = "the path",
        [FACT_PATH_LISTING] = "the list of files in",
    };
    if (input->topic == FACT_TYPE_NAMES || input->topic == FACT_TYPES_ARE_SOUND || input->topic == FACT_TYPE_SOURCES)
        return STR("the types changed");
    if (!things[input->topic])
        return STR("a setting or an option changed");
    bool can_come_and_go = input->topic == FACT_TYPE || input->topic == FACT_ASSET || input->topic == FACT_PATH_KIND;
    return str_format(arena, "%s \"%.*s\" %s", things[input->topic], STR_ARG(input->subject),
                      can_come_and_go ? verb : "changed");
}

// Of the job that made a product. One for the whole project has no subject.
static Str job_title(Arena *arena, const Input *input) {
    return str_format(arena, "%s%s%.*s", job_kind_of(input_job(input))->name, input->subject.size ? " " : "",
                      STR_ARG(input->subject));
}

static Str reason_of(Arena *arena, const Renewal *renewal) {
    const Input *input = &renewal->input;
    bool is_gone = digest_equal(renewal->found, (Digest){0});
    const char *verb = is_gone                                                                     ? "went missing"
                       : renewal->cause == CAUSE_INPUT && digest_equal(input->digest, (Digest){0}) ? "appeared"
                                                                                                   : "changed";
    if (renewal->cause == CAUSE_NO_RECORD)
        return STR("this version of Precast had not built it here");
    if (renewal->cause == CAUSE_DIFFERENCE)
        return STR("--verify found that it differs");
    if (renewal->cause == CAUSE_ARTIFACT)
        return str_format(arena, "its result %.*s %s", STR_ARG(input->subject), verb);
    if (input->source == INPUT_FACT)
        return fact_reason(arena, input, verb);
    if (input->source == INPUT_FILE)
        return str_format(arena, "%.*s %s", STR_ARG(input->subject), verb);
    return str_format(arena, "the result of %.*s changed", STR_ARG(job_title(arena, input)));
}

// Null unless that job ran in time to have been the cause.
static const Renewal *renewal_behind(const Build *build, const Renewal *effect, const JobHistory *history,
                                     bool is_next) {
    const Job *job = effect->cause == CAUSE_INPUT && effect->input.source == INPUT_PRODUCT
                         ? build_visited(build, input_job(&effect->input))
                         : NULL;
    const Renewal *renewal = !job                                      ? NULL
                             : is_next && build_history(job)->now.time ? &build_history(job)->now
                                                                       : &build_history(job)->earlier;
    return renewal && renewal->time && (is_next || renewal->time <= history->earlier.time) ? renewal : NULL;
}

static Cause trace(Arena *arena, const Build *build, const JobHistory *history, bool is_next) {
    const Renewal *renewal = is_next ? &history->now : &history->earlier;
    Cause cause = {renewal->time, .is_cached = renewal->status == JOB_CACHED};
    for (const Renewal *behind; (behind = renewal_behind(build, renewal, history, is_next)); renewal = behind)
        VEC_PUSH(arena, &cause.via, job_title(arena, &renewal->input));
    cause.reason = reason_of(arena, renewal);
    if (renewal->cause != CAUSE_NO_RECORD && renewal->input.source == INPUT_FILE)
        cause.file = str_copy(arena, renewal->input.subject);
    return cause;
}

static void read_build(Review *review, const Build *build) {
    Causes *causes = (Causes *)review;
    const Asset *asset = asset_of_subject(causes->project, causes->name);
    size_t cursor = 0;
    for (const Job *job; asset && (job = build_next_visited(build, &cursor));) {
        JobName name = build_job_name(job);
        const JobKind *kind = job_kind_of(name);
        if (name.kind == JOB_TYPES || kind->is_minor || kind->is_transient ||
            asset_of_subject(causes->project, name.subject) != asset)
            continue;
        VEC_PUSH(causes->arena, &causes->jobs,
                 (JobCauses){kind->name, str_copy(causes->arena, name.subject),
                             trace(causes->arena, build, build_history(job), false),
                             trace(causes->arena, build, build_history(job), true)});
    }
}

Causes *causes_request(Arena *arena, Pipeline *pipeline, const Project *project, Str name) {
    Causes *causes = ARENA_NEW(arena, Causes);
    *causes = (Causes){{read_build}, arena, project, .name = name};
    pipeline_request_or_validate(pipeline, name);
    pipeline_review(pipeline, &causes->review);
    return causes;
}
