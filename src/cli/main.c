#include "base/arena.h"
#include "base/cpu.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/options/study.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

extern const ss_command ss_run_command, ss_plan_command, ss_check_command, ss_inspect_command,
    ss_status_command, ss_fit_command, ss_table_command, ss_bounds_command, ss_plot_command,
    ss_export_command, ss_merge_command, ss_list_command;

static const ss_command *const commands[] = {
    &ss_run_command,
    &ss_plan_command,
    &ss_check_command,
    &ss_inspect_command,
    &ss_status_command,
    &ss_fit_command,
    &ss_table_command,
    &ss_bounds_command,
    &ss_plot_command,
    &ss_export_command,
    &ss_merge_command,
    &ss_list_command,
    NULL,
};

static void print_overview(FILE *out)
{
    fputs("usage: saddlesweep COMMAND [ARGUMENTS]\n\n"
          "Measures how minimax learners generalize as the sample grows, and how stable they "
          "are.\n\n",
          out);
    for (int i = 0; commands[i]; i++)
        fprintf(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`saddlesweep COMMAND --help` says more.\n"
          "Exit status: 0 done, 1 a failure, 2 bad usage or input, 75 stopped and can be "
          "continued.\n",
          out);
}

static void print_option(const ss_option *option)
{
    char form[64];
    snprintf(form, sizeof form, "--%s %s", option->name, option->value ? option->value : "");
    if (option->letter)
        printf("  -%c, %-26s%s\n", option->letter, form, option->help);
    else
        printf("      %-26s%s\n", form, option->help);
}

static void print_help(const ss_command *command)
{
    printf("usage: saddlesweep %s %s [OPTIONS]\n\n%s.\n\n%s\n\n", command->name, command->operands,
           command->summary, command->details);
    for (int i = 0; i < SS_MAX_OPTION_TABLES && command->options[i]; i++)
        for (const ss_option *option = command->options[i]; option->name; option++)
            print_option(option);
}

static bool run_command(const ss_command *command, int argc, char **argv, ss_error *error)
{
    SS_SCRATCH(arena);
    ss_arguments arguments;
    if (!ss_arguments_parse(command, argc, argv, &arguments, &arena, error)) {
        if (command->speaks && !command->speaks())
            return true;
        const ss_error cause = *error;
        return ss_refuse(error, "%.1000s; see `saddlesweep %s --help`", cause.message,
                         command->name);
    }
    if (ss_option_text(&arguments, "help")) {
        print_help(command);
        return true;
    }
    return ss_cpu_choose(error) &&
           (command->study ? ss_study_run(command, &arguments, &arena, error)
                           : command->run(&arguments, &arena, error));
}

static const ss_command *command_called(const char *word)
{
    for (int i = 0; word && commands[i]; i++)
        if (strcmp(word, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

static bool dispatch(int argc, char **argv, ss_error *error)
{
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        if (command_called(argv[2]))
            print_help(command_called(argv[2]));
        else
            print_overview(stdout);
        return true;
    }
    if (strcmp(word, "--version") == 0) {
        if (!ss_cpu_choose(error))
            return false;
        printf("saddlesweep %s (%s), CPU path %s\n", ss_version, ss_commit, ss_cpu_name(ss_cpu()));
        return true;
    }
    if (command_called(word))
        return run_command(command_called(word), argc, argv, error);
    return ss_refuse(error, "there is no command '%s'; see `saddlesweep --help`", word);
}

static bool flush_results(ss_error *error)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return ss_fail(error, "cannot write to standard output: %s", strerror(errno));
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return SS_BAD_INPUT;
    }
    gsl_set_error_handler_off();
    ss_keep_freed_memory();
    ss_error error = {0};
    if (dispatch(argc, argv, &error) && flush_results(&error))
        return SS_OK;
    fflush(stdout); /* so that in a log the message follows the results */
    if (*error.message)
        fprintf(stderr, "saddlesweep: %s\n", error.message);
    return error.exit;
}
