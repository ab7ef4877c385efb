// Spelling anew, or deleting, what authored files name.
#include "pipeline/plan.h"

// In a dotted key or a string of flags, only that one step changes.
static Str with_step_replaced(Arena *arena, Str text, Str step, Str replacement) {
    for (size_t at = 0; at + step.size <= text.size; at++) {
        Str after = str_skip(text, at + step.size);
        if (str_equal(str_prefix(str_skip(text, at), step.size), step) &&
            (at == 0 || !char_is_word(text.data[at - 1])) && (after.size == 0 || !char_is_word(after.data[0])))
            return str_format(arena, "%.*s%.*s%.*s", STR_ARG(str_prefix(text, at)), STR_ARG(replacement),
                              STR_ARG(after));
    }
    return text;
}

// Two old spellings may come to one key. They cannot set the same field, or the file would not build.
static bool fold_into(Syntax *kept, Syntax *other) {
    if (syntax_kind(kept) != JSON_OBJECT || syntax_kind(other) != JSON_OBJECT)
        return false;
    SYNTAX_EACH (member, other) {
        Syntax *same = syntax_find(kept, member->key);
        if (same && !fold_into(same, member))
            return false;
        if (!same)
            syntax_add(kept, member->key, syntax_value_text(member), false)->layout = member->layout;
    }
    if (str_trim(other->layout.before).size)
        kept->layout.before =
            str_format(kept->arena, "%.*s%.*s", STR_ARG(other->layout.before), STR_ARG(kept->layout.before));
    kept->layout.after = kept->layout.after.size ? kept->layout.after : other->layout.after;
    return true;
}

bool mention_respell(Syntax *item, const Mention *mention, Str text) {
    if (!mention->is_key) {
        syntax_set_string(item, with_step_replaced(item->arena, json_string(item->source), mention->written, text));
        return true;
    }
    Str key = with_step_replaced(item->arena, item->key, mention->written, text);
    Syntax *same = syntax_find(item->parent, key);
    if (same && same != item && !fold_into(same, item))
        return false;
    if (same && same != item)
        syntax_remove(item);
    else if (item->parent)
        syntax_rename(item, key);
    return true;
}

void mention_delete(Syntax *item, const Mention *mention) {
    Syntax *holder = item->parent;
    size_t lost_size = strlen("/") + mention->path.size + mention->tail.size;
    Str instance = str_prefix(mention->written, mention->written.size - MIN(lost_size, mention->written.size));
    if (mention->role == MENTION_PARENT)
        syntax_set_string(item, instance.size ? instance : STR("."));
    else if (mention->role == MENTION_SLOT && !mention->is_key)
        syntax_remove(holder);
    else if (mention->is_key || (!holder->parent && str_is(item->key, "base")))
        syntax_remove(item);
    else
        syntax_set_value(item, STR("null"));
    if (mention->role == MENTION_OVERRIDE && !holder->first)
        syntax_remove(holder);
}

typedef struct Target {
    const Heard *heard;
    Str text;
    Syntax *item;
} Target;

typedef VEC(Target) Targets;

static void rewrite_file(Plan *plan, Arena *scratch, Targets *targets) {
    Str file = targets->items[0].heard->file;
    Str bytes = plan->reader->read_file(plan->reader, file).bytes;
    Transaction transaction;
    if (!transaction_open(&transaction, scratch, file, bytes, plan->diags))
        return;
    for (size_t i = 0; i < targets->count; i++)
        targets->items[i].item =
            syntax_at(transaction.draft, i ? targets->items[i - 1].item : NULL, targets->items[i].heard->offset);
    // From the last, so that what is inside a member is done before the member may be folded into another.
    for (size_t i = targets->count; i-- > 0;) {
        const Target *target = &targets->items[i];
        const Mention *mention = &target->heard->mention;
        if (!target->text.data && target->item->parent)
            mention_delete(target->item, mention);
        else if (target->text.data && !mention_respell(target->item, mention, target->text))
            diag_report(plan->diags, DIAG_SET_TWICE,
                        place_at_line(file, transaction.draft->source.document->text, target->heard->line, 1),
                        "\"%.*s\" would become \"%.*s\", which is set here too; remove one", STR_ARG(mention->written),
                        STR_ARG(target->text));
    }
    plan_commit(plan, &transaction);
}

void plan_rewrite(Plan *plan, const Mentions *mentions, Respell *respell, void *user) {
    Arena scratch = {0};
    Targets targets = {0};
    for (size_t i = 0; i < mentions->list.count; i++) {
        const Heard *heard = &mentions->list.items[i];
        Str text = respell(&heard->mention, user);
        if (!text.data || !str_equal(text, heard->mention.written)) {
            VEC_PUSH(&scratch, &targets, (Target){heard, text, NULL});
            VEC_PUSH(plan->arena, &plan->rewrites, (Rewrite){heard->file, heard->line, heard->mention.written, text});
        }
        if (targets.count == 0 || (i + 1 < mentions->list.count && str_equal(heard[1].file, heard->file)))
            continue;
        rewrite_file(plan, &scratch, &targets);
        arena_reset(&scratch);
        targets = (Targets){0};
    }
    arena_free(&scratch);
}
