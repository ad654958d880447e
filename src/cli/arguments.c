#include "cli/command.h"

#include "farm/duration.h"

#include <float.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct ss_given_option {
    const char *name, *text;
};

const ss_option ss_format_options[] = {
    {.name = "format", .value = "FORMAT", .help = "table (the default), csv, json or latex"},
    {0},
};

/* getopt_long's value for an option with no letter is this plus its position. */
enum { FIRST_LONG_VALUE = 256 };

typedef struct {
    struct option *longs;
    const char *letters;
    int count;
} getopt_tables;

static void add_option(getopt_tables *tables, const ss_option *option, ss_arena *arena)
{
    int value = option->letter ? option->letter : FIRST_LONG_VALUE + tables->count;
    SS_APPEND(arena, tables->longs, tables->count,
              (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                              value});
    if (option->letter)
        tables->letters = ss_arena_printf(arena, "%s%c%s", tables->letters, option->letter,
                                          option->value ? ":" : "");
}

static getopt_tables tables_of(const ss_command *command, ss_arena *arena)
{
    /* "-" keeps operands in order whatever POSIXLY_CORRECT says; ":" reports a missing value. */
    getopt_tables tables = {.letters = "-:"};
    for (int i = 0; i < SS_MAX_OPTION_TABLES && command->options[i]; i++)
        for (const ss_option *option = command->options[i]; option->name; option++)
            add_option(&tables, option, arena);
    add_option(&tables, &(ss_option){.name = "help", .letter = 'h'}, arena);
    add_option(&tables, &(ss_option){0}, arena);
    return tables;
}

/* NULL if no option has that value. */
static const char *name_of(const getopt_tables *tables, int value)
{
    const struct option *option = tables->longs;
    while (option->name && option->val != value)
        option++;
    return option->name;
}

/* getopt_long leaves in optopt a short option that is unknown, or a switch that was given
 * a value. */
static bool refuse_option(const ss_command *command, const getopt_tables *tables, const char *word,
                          ss_error *error)
{
    if (optopt == 0)
        return ss_refuse(error, "%s has no option '%s'", command->name, word);
    if (name_of(tables, optopt))
        return ss_refuse(error, "--%s takes no value", name_of(tables, optopt));
    return ss_refuse(error, "%s has no option '-%c'", command->name, optopt);
}

static bool check_operands(const ss_command *command, const char *const *operands, ss_error *error)
{
    if (!operands[0])
        return command->may_lack_operand ||
               ss_refuse(error, "%s needs %s", command->name, command->operands);
    return !operands[1] || command->may_have_several ||
           ss_refuse(error, "unexpected argument '%s'", operands[1]);
}

static bool read_format(const ss_command *command, ss_arguments *arguments, ss_error *error)
{
    static const char *const words[] = {"table", "csv", "json", "latex", NULL};
    int position = SS_FORMAT_TABLE;
    for (int i = 0; i < SS_MAX_OPTION_TABLES; i++)
        if (command->options[i] == ss_format_options &&
            !ss_option_choice(arguments, "format", words, &position, error))
            return false;
    arguments->format = (ss_format)position;
    return true;
}

bool ss_arguments_parse(const ss_command *command, int argc, char **argv, ss_arguments *arguments,
                        ss_arena *arena, ss_error *error)
{
    getopt_tables tables = tables_of(command, arena);
    const char **operands = SS_NEW(arena, const char *, argc);
    struct ss_given_option *given = NULL;
    int operand_count = 0, count = 0;
    char **words = argv + 1;
    for (int value; (value = getopt_long(argc - 1, words, tables.letters, tables.longs, 0)) >= 0;) {
        if (value == '?')
            return refuse_option(command, &tables, words[optind - 1], error);
        if (value == ':')
            return ss_refuse(error, "%s needs a value", words[optind - 1]);
        if (value == 1)
            operands[operand_count++] = optarg;
        else
            SS_APPEND(arena, given, count,
                      (struct ss_given_option){name_of(&tables, value), optarg ? optarg : ""});
    }
    while (optind < argc - 1)
        operands[operand_count++] = words[optind++];
    *arguments = (ss_arguments){operands, argv, .given = given, .given_count = count};
    return ss_option_text(arguments, "help") ||
           (check_operands(command, operands, error) && read_format(command, arguments, error));
}

const char *ss_option_text(const ss_arguments *arguments, const char *name)
{
    for (int i = arguments->given_count - 1; i >= 0; i--)
        if (strcmp(arguments->given[i].name, name) == 0)
            return arguments->given[i].text;
    return NULL;
}

const char **ss_option_texts(const ss_arguments *arguments, const char *name, ss_arena *arena)
{
    const char **texts = SS_NEW(arena, const char *, arguments->given_count + 1);
    for (int i = 0, count = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].name, name) == 0)
            texts[count++] = arguments->given[i].text;
    return texts;
}

bool ss_option_real(const ss_arguments *arguments, const char *name, double low, double high,
                    double *value, ss_error *error)
{
    const char *text = ss_option_text(arguments, name);
    if (!text)
        return true;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= low && number <= high))
        return high == DBL_MAX
                   ? ss_refuse(error, "--%s is '%s'; it must be a number from %.10g on", name, text,
                               low)
                   : ss_refuse(error, "--%s is '%s'; it must be a number from %.10g to %.10g", name,
                               text, low, high);
    *value = number;
    return true;
}

bool ss_option_whole(const ss_arguments *arguments, const char *name, int low, int high, int *value,
                     ss_error *error)
{
    double number = *value;
    if (!ss_option_real(arguments, name, low, high, &number, error))
        return false;
    if (number != floor(number))
        return ss_refuse(error, "--%s is %g; it must be a whole number", name, number);
    *value = (int)number;
    return true;
}

bool ss_option_duration(const ss_arguments *arguments, const char *name, double *seconds,
                        ss_error *error)
{
    const char *text = ss_option_text(arguments, name);
    if (!text)
        return true;
    *seconds = ss_duration_parse(text);
    if (*seconds > 0 && *seconds < 1e10)
        return true;
    return ss_refuse(error,
                     "--%s takes a time above zero, such as 90s, 1h30m or 1-12:00:00, not '%s'",
                     name, text);
}

bool ss_option_choice(const ss_arguments *arguments, const char *name, const char *const *words,
                      int *position, ss_error *error)
{
    const char *text = ss_option_text(arguments, name);
    if (!text)
        return true;
    SS_SCRATCH(scratch);
    const char *list = "";
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *position = i;
            return true;
        }
        list = ss_joined(list, ", ", words[i], &scratch);
    }
    return ss_refuse(error, "--%s is '%s'; it must be one of %s", name, text, list);
}
