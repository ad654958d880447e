#include "base/paths.h"
#include "base/process.h"
#include "cli/options/study.h"
#include "cli/report/escape.h"
#include "cli/report/figures.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const ss_option plot_options[] = {
    {.name = "output", .value = "DIR", .help = "the folder (default figures)", .letter = 'o'},
    {.name = "format",
     .value = "FORMAT",
     .help = "png (the default), pdf or svg; json prints the numbers"},
    {.name = "kind",
     .value = "KIND",
     .help = "only rate, scaled, bound, trace or tail; repeatable"},
    {.name = "curve", .value = "FORMULA", .help = "to draw too, such as 4*L/(n*mu); repeatable"},
    {.name = "width", .value = "INCHES", .help = "of each figure (default 3.4, one column)"},
    {.name = "overwrite", .help = "replace files of the same names"},
    {0},
};

static const char *const extensions[] = {"png", "pdf", "svg", "json", NULL};

typedef struct {
    ss_figure_set set;
    const char *extension;
    double width;
    ss_arena *arena;
} plot;

static const char *path_of(const plot *p, const ss_figure *figure, const char *extension)
{
    return ss_arena_printf(p->arena, "%s.%s", figure->stem, extension);
}

static bool run_script(const plot *p, const char *script, FILE *input, ss_error *error)
{
    enum { NO_MATPLOTLIB = 3 };
    const char *chosen = getenv("SADDLESWEEP_PYTHON");
    const char *pythons[] = {chosen ? chosen : "python3", chosen ? NULL : "/usr/bin/python3", NULL};
    const char *width = ss_arena_printf(p->arena, "%g", p->width);
    for (const char **python = pythons; *python; python++) {
        rewind(input);
        int status = ss_run_program((const char *[]){*python, script, p->extension, width, NULL},
                                    (int[]){fileno(input), -1, -1}, error);
        if (status >= 0 && status != NO_MATPLOTLIB)
            return status == 0 || ss_fail(error, "%s could not draw the figures", script);
    }
    return ss_fail(error,
                   "found no Python with matplotlib; install it (python3-matplotlib on Debian), "
                   "or name one in SADDLESWEEP_PYTHON");
}

static bool draw(const plot *p, ss_error *error)
{
    const char *script = ss_path_installed("analysis/plot.py", p->arena, error);
    if (!script)
        return false;
    FILE *input = tmpfile();
    if (!input)
        return ss_fail(error, "cannot make a temporary file: %s", strerror(errno));
    ss_put_figures_json(&p->set, input);
    bool drawn = fflush(input) == 0
                     ? run_script(p, script, input, error)
                     : ss_fail(error, "cannot write a temporary file: %s", strerror(errno));
    fclose(input);
    return drawn;
}

static bool save_numbers(const plot *p, const ss_figure *figure, ss_error *error)
{
    const char *path = path_of(p, figure, "csv");
    FILE *out = fopen(path, "w");
    if (out)
        ss_put_figure_csv(&p->set, figure, out);
    return (out && fclose(out) == 0) ||
           ss_fail(error, "cannot write %s: %s", path, strerror(errno));
}

static bool replaces_nothing(const plot *p, ss_error *error)
{
    for (int i = 0; i < 2 * p->set.count; i++) {
        const char *path = path_of(p, &p->set.figures[i / 2], i % 2 ? "csv" : p->extension);
        struct stat found;
        if (lstat(path, &found) == 0)
            return ss_refuse(error, "%s exists; give --overwrite, or another folder with -o", path);
    }
    return true;
}

/* Those that the theory bounds, and the scores on the population, whose names have no prefix. */
static bool is_drawn_by_default(const ss_variable *measure)
{
    static const char *const names[] = {"plain_error",        "primal_error",
                                        "excess_primal_risk", "strong_risk",
                                        "strong_error",       "weak_risk",
                                        "argument_stability", "uniform_stability",
                                        "worst_stability",    NULL};
    return ss_name_is_among(measure->name, names) ||
           (measure->kind == SS_SCORE && strncmp(measure->name, "empirical_", 10) != 0 &&
            strncmp(measure->name, "unseen_", 7) != 0);
}

static bool check_kinds(const char *const *wanted, ss_arena *arena, ss_error *error)
{
    const char *names[SS_FIGURE_KINDS + 1] = {NULL};
    for (int k = 0; k < SS_FIGURE_KINDS; k++)
        names[k] = ss_figure_kinds[k].name;
    for (; *wanted; wanted++)
        if (!ss_name_is_among(*wanted, names))
            return ss_refuse(error, "--kind takes %s, not '%s'", ss_alternatives(names, arena),
                             *wanted);
    return true;
}

static bool choose_figures(const ss_arguments *arguments, ss_figure_set *set, ss_arena *arena,
                           ss_error *error)
{
    ss_query_use use = {is_drawn_by_default, .statistics = (const char *[]){"mean", NULL}};
    set->curves = ss_option_texts(arguments, "curve", arena);
    if (ss_name_count(set->curves) > SS_MOST_CURVES)
        return ss_refuse(error, "a figure takes at most %d of --curve", SS_MOST_CURVES);
    set->kinds = ss_option_texts(arguments, "kind", arena);
    return check_kinds(set->kinds, arena, error) &&
           ss_option_series(arguments, &set->list, error) &&
           ss_option_queries(arguments, &set->list, use, &set->queries, error) &&
           ss_figure_set_fill(set, error);
}

/* Whoever writes -o rates.pdf expects that file, and not a folder of PNGs with that name. */
static bool is_a_folders_name(const char *folder, ss_error *error)
{
    const char *dot = strrchr(folder, '.');
    return !dot || !ss_name_is_among(dot + 1, extensions) ||
           ss_refuse(error, "-o names a folder for several figures, not a file; try --format %s",
                     dot + 1);
}

/* A legend has no room for them. The one on sampled stabilities would come with every plot, and
 * every command tells of missing weak measures. */
static void warn_of_notes(ss_notes notes)
{
    fflush(stdout);
    for (ss_note note = 0; note < SS_NOTES; note++)
        if (ss_notes_have(notes, note) && note != SS_NOTE_SAMPLED && note != SS_NOTE_WEAK_MISSING)
            fprintf(stderr, "saddlesweep: in some series: %s\n", ss_note_texts[note]);
}

static bool write_files(const plot *p, bool overwrite, ss_error *error)
{
    const char *folder = p->set.folder;
    if (!overwrite && !replaces_nothing(p, error))
        return false;
    if (!*folder || !ss_make_folders(folder))
        return ss_refuse(error, "cannot make the folder '%s': %s", folder,
                         strerror(*folder ? errno : ENOENT));
    if (!draw(p, error))
        return false;
    for (int i = 0; i < p->set.count; i++) {
        if (!save_numbers(p, &p->set.figures[i], error))
            return false;
        puts(ss_printable(path_of(p, &p->set.figures[i], p->extension), p->arena));
    }
    return true;
}

static bool make_figures(ss_study *study, const ss_arguments *arguments, ss_error *error)
{
    const char *folder = ss_option_text(arguments, "output");
    plot p = {.set = {.list.study = study, .folder = folder ? folder : "figures"},
              .width = 3.4,
              .arena = study->arena};
    int format = 0;
    if (!is_a_folders_name(p.set.folder, error) ||
        !ss_option_choice(arguments, "format", extensions, &format, error) ||
        !ss_option_real(arguments, "width", 2, 20, &p.width, error) ||
        !choose_figures(arguments, &p.set, p.arena, error))
        return false;
    p.extension = extensions[format];
    if (strcmp(p.extension, "json") == 0)
        ss_put_figures_json(&p.set, stdout);
    else if (!write_files(&p, ss_option_text(arguments, "overwrite"), error))
        return false;
    warn_of_notes(p.set.notes);
    return true;
}

const ss_command ss_plot_command = {
    .name = "plot",
    .operands = "OUT.h5",
    .summary = "Draw figures, each with its numbers as CSV beside it",
    .details =
        "Each measure against n with its fit, n times the error, stability beside its bound,\n"
        "traces and the tail. It needs a Python with matplotlib: SADDLESWEEP_PYTHON if that is\n"
        "set, and else python3 or /usr/bin/python3.",
    .options = {plot_options, ss_query_options, ss_fit_options, ss_result_options},
    .study = make_figures,
};
