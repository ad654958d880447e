/* A command is one file that exports one of these, and one line in main.c. */
#ifndef SS_CLI_COMMAND_H
#define SS_CLI_COMMAND_H

#include "base/arena.h"
#include "study/study.h"

/* A table of options ends with {0}. It drives both parsing and --help. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* how --help calls its value; NULL for a switch */
    const char *help;
    char letter; /* its short form, or 0 */
} ss_option;

typedef enum { SS_FORMAT_TABLE, SS_FORMAT_CSV, SS_FORMAT_JSON, SS_FORMAT_LATEX } ss_format;

extern const ss_option ss_format_options[];

typedef struct {
    const char *const *operands; /* NULL follows the last */
    char *const *line;           /* likewise; the whole command line, from the program's name on */
    ss_format format;            /* for a command that has ss_format_options */
    const struct ss_given_option *given;
    int given_count;
} ss_arguments;

enum { SS_MAX_OPTION_TABLES = 4 };

typedef struct {
    const char *name;
    const char *operands;                    /* as --help shows them */
    bool may_lack_operand, may_have_several; /* otherwise it takes exactly one */
    const char *summary;                     /* one line */
    const char *details;                     /* more for its own --help */
    const ss_option *options[SS_MAX_OPTION_TABLES];

    /* On false, main prints the error's message, unless it is empty, and exits with its status. */
    bool (*run)(const ss_arguments *arguments, ss_arena *arena, ss_error *error);
    /* In place of that, for a command that studies the result file that is its first operand. */
    bool (*study)(ss_study *study, const ss_arguments *arguments, ss_error *error);

    /* For a command that runs as many processes: whether this is the one to report bad usage. */
    bool (*speaks)(void);
} ss_command;

bool ss_arguments_parse(const ss_command *command, int argc, char **argv, ss_arguments *arguments,
                        ss_arena *arena, ss_error *error);

/* The option's last value, "" for a switch that is on, or NULL if it was not given. */
const char *ss_option_text(const ss_arguments *arguments, const char *name);

/* Every value of an option that may be repeated. NULL follows the last. */
const char **ss_option_texts(const ss_arguments *arguments, const char *name, ss_arena *arena);

/* Both leave the value alone if the option was not given, and refuse one outside low to high. */
bool ss_option_real(const ss_arguments *arguments, const char *name, double low, double high,
                    double *value, ss_error *error);
bool ss_option_whole(const ss_arguments *arguments, const char *name, int low, int high, int *value,
                     ss_error *error);

/* Likewise for a time above zero. */
bool ss_option_duration(const ss_arguments *arguments, const char *name, double *seconds,
                        ss_error *error);

/* The position of the option's value among `words`, which ends with NULL. */
bool ss_option_choice(const ss_arguments *arguments, const char *name, const char *const *words,
                      int *position, ss_error *error);

#endif
