#include "catalog/catalog.h"
#include "cell/defaults.h"
#include "cli/report/report.h"
#include "measure/variables.h"
#include "sweep/outline.h"

#include <string.h>
#include <strings.h>

enum { LINE_WIDTH = 100, INDENT = 4, NAME_WIDTH = 16, DEFAULT_WIDTH = 10, MEASURE_WIDTH = 24 };

typedef enum { SWEEP, PROBLEM, ALGORITHM, MEASURE } kind;

static const struct {
    const char *singular, *topic, *heading;
} kinds[] = {
    [SWEEP] = {"sweep", "sweep", "The sweep file (key, default, meaning)"},
    [PROBLEM] = {"problem", "problems", "Problems (key, default, meaning)"},
    [ALGORITHM] = {"algorithm", "algorithms", "Algorithms (key, default, meaning)"},
    [MEASURE] = {"measure", "measures", "Measures (with `trace`, most also have a trace_NAME)"},
};

typedef struct {
    kind kind;
    const char *name, *help;
    const ss_key *keys; /* NULL for a measure */
} item;

typedef struct {
    item *items;
    int count;
    ss_arena *arena;
} listing;

static void add(listing *all, item new)
{
    for (int i = 0; i < all->count; i++)
        if (all->items[i].kind == new.kind && strcmp(all->items[i].name, new.name) == 0)
            return;
    SS_APPEND(all->arena, all->items, all->count, new);
}

/* The defaults that are shown are those for synthetic rows. */
static const ss_key *problem_keys(const ss_problem *problem, ss_arena *arena)
{
    const ss_key *plain = ss_problem_keys(problem, arena);
    const int count = ss_key_count(plain);
    ss_key *keys = ss_arena_copy(arena, plain, count + 1, sizeof *keys);
    ss_choose_problem_defaults(keys,
                               (ss_circumstances){problem, SS_ALWAYS, SS_NEW(arena, bool, count)});
    return keys;
}

static const char *problem_help(const ss_problem *problem, ss_arena *arena)
{
    static const char *const steps[] = {
        [SS_THEORY_STEPS] = "",
        [SS_PILOT_STEPS_UNDER_AUTO_SCALE] =
            ", and steps and iterations that learn (docs/algorithms.md)",
        [SS_PILOT_STEPS] =
            ". Its default steps and iterations are those that learn (docs/algorithms.md)"};
    if (!problem->auto_scale)
        return problem->help;
    const char *keys = "";
    for (const ss_default *row = problem->defaults; row && row->key; row++)
        if (!row->algorithms && !row->with && row->value && row->when != SS_ALWAYS)
            keys = ss_arena_printf(arena, "%s, %s=%s", keys, row->key, row->value);
    return ss_arena_printf(arena, "%s. On a data file the defaults are scale=auto%s%s",
                           problem->help, keys, steps[problem->default_steps]);
}

static listing everything(ss_arena *arena)
{
    const ss_catalog *catalog = ss_builtins();
    listing all = {.arena = arena};
    add(&all, (item){SWEEP, "file", "the keys at the top", ss_sweep_keys});
    add(&all,
        (item){SWEEP, "choice", "what `problem` takes, one of three", ss_problem_identity_keys});
    add(&all, (item){SWEEP, "entry", "what every item of `algorithms` takes", ss_entry_keys});
    for (const ss_problem *const *p = catalog->problems; *p; p++)
        add(&all, (item){PROBLEM, (*p)->name, problem_help(*p, arena), problem_keys(*p, arena)});
    for (const ss_algorithm *const *a = catalog->algorithms; *a; a++)
        add(&all, (item){ALGORITHM, (*a)->name, (*a)->help, ss_algorithm_keys(*a, arena)});
    const ss_recording recording = {.replays = 1, .keep_solutions = true};
    for (const ss_problem *const *p = catalog->problems; *p; p++) {
        const ss_variables variables = ss_variables_of(*p, recording, NULL, ~0U, arena);
        for (int i = 0; i < variables.count; i++)
            add(&all, (item){MEASURE, variables.items[i].name, variables.items[i].long_name, NULL});
    }
    return all;
}

static bool choose(const listing *all, const char *topic, listing *chosen, ss_error *error)
{
    const char **topics = SS_NEW(all->arena, const char *, SS_COUNT(kinds) + all->count + 1);
    int topic_count = 0;
    for (int i = 0; i < SS_COUNT(kinds); i++)
        topics[topic_count++] = kinds[i].topic;
    for (int i = 0; i < all->count; i++) {
        const item *it = &all->items[i];
        if (it->kind == PROBLEM || it->kind == ALGORITHM)
            topics[topic_count++] = it->name;
        if (!topic || strcasecmp(topic, kinds[it->kind].topic) == 0 ||
            strcasecmp(topic, it->name) == 0)
            add(chosen, *it);
    }
    return chosen->count > 0 ||
           ss_refuse_name(&(ss_node){.origin = "list"}, topic, topics, "topic", error);
}

static const char *meaning(const ss_key *key, ss_arena *arena)
{
    const bool is_switch = key->words && strcmp(key->words[0], "false") == 0;
    if (key->type != SS_KEY_CHOICE || is_switch)
        return key->help;
    return ss_arena_printf(arena, "%s (%s)", key->help, ss_alternatives(key->words, arena));
}

/* For people */

/* Prints words from a column on, breaking lines between them, and ends the line. */
static void print_wrapped(const char *text, int column, int indent)
{
    for (int length; *text; text += length + (text[length] == ' ')) {
        length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%*s%.*s", column < indent ? indent - column : column > indent, "", length,
                         text);
    }
    putchar('\n');
}

static bool explained_earlier(const listing *chosen, const item *it, const ss_key *key)
{
    for (const item *earlier = chosen->items; earlier < it; earlier++)
        for (const ss_key *k = earlier->keys; k && k->name; k++)
            if (strcmp(k->name, key->name) == 0 && strcmp(k->help, key->help) == 0 &&
                k->words == key->words)
                return true;
    return false;
}

static void print_keys(const listing *chosen, const item *it)
{
    const char *brief = "";
    for (const ss_key *key = it->keys; key->name; key++) {
        if (explained_earlier(chosen, it, key)) {
            brief = ss_arena_printf(chosen->arena, "%s, %s%s%s", brief, key->name,
                                    key->fallback ? "=" : "", key->fallback ? key->fallback : "");
            continue;
        }
        const int column = printf("%*s%-*s%s ", INDENT, "", NAME_WIDTH, key->name,
                                  key->fallback ? key->fallback : "-");
        print_wrapped(meaning(key, chosen->arena), column, INDENT + NAME_WIDTH + DEFAULT_WIDTH);
    }
    if (*brief)
        print_wrapped(brief + strlen(", "), printf("%*sas above:", INDENT, ""),
                      INDENT + NAME_WIDTH);
}

static void print_for_people(const listing *chosen)
{
    for (int i = 0; i < chosen->count; i++) {
        const item *it = &chosen->items[i];
        if (i == 0 || it->kind != it[-1].kind)
            printf("%s%s\n%s", i ? "\n" : "", kinds[it->kind].heading, it->keys ? "" : "\n");
        if (it->keys) {
            print_wrapped(it->help, printf("\n  %s:", it->name) - 1, INDENT);
            print_keys(chosen, it);
        } else {
            print_wrapped(it->help, printf("  %s ", it->name), INDENT + MEASURE_WIDTH);
        }
    }
}

/* For programs: a row for each item, and one for each of its keys. */

static void report_row(ss_report *report, const item *it, const ss_key *key, ss_arena *arena)
{
    ss_report_text(report, "kind", kinds[it->kind].singular);
    ss_report_text(report, "name", it->name);
    ss_report_text(report, "key", key ? key->name : NULL);
    ss_report_text(report, "default", key ? key->fallback : NULL);
    ss_report_text(report, "meaning", key ? meaning(key, arena) : it->help);
    ss_report_end_row(report);
}

static void print_rows(const listing *chosen, ss_format format)
{
    ss_report *report = ss_report_new(stdout, format, chosen->arena);
    for (const item *it = chosen->items; it < chosen->items + chosen->count; it++) {
        report_row(report, it, NULL, chosen->arena);
        for (int i = 0; i < ss_key_count(it->keys); i++)
            report_row(report, it, &it->keys[i], chosen->arena);
    }
    ss_report_finish(report);
}

static bool list(const ss_arguments *arguments, ss_arena *arena, ss_error *error)
{
    const listing all = everything(arena);
    listing chosen = {.arena = arena};
    if (!choose(&all, arguments->operands[0], &chosen, error))
        return false;
    if (arguments->format == SS_FORMAT_TABLE)
        print_for_people(&chosen);
    else
        print_rows(&chosen, arguments->format);
    return true;
}

const ss_command ss_list_command = {
    .name = "list",
    .operands = "[TOPIC]",
    .may_lack_operand = true,
    .summary = "List the problems, algorithms and measures, with their keys and defaults",
    .details = "TOPIC is sweep, problems, algorithms, measures, or the name of one of them.\n"
               "To type a problem or an algorithm of your own, see docs/language.md.",
    .options = {ss_format_options},
    .run = list,
};
