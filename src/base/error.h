/* Errors travel up as values, and only the command line prints them. A function that can fail takes
 * an ss_error last, and returns false or NULL after filling it in. */
#ifndef SS_BASE_ERROR_H
#define SS_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

/* The program's exit statuses. */
typedef enum { SS_OK = 0, SS_FAILURE = 1, SS_BAD_INPUT = 2, SS_STOPPED = 75 } ss_exit;

typedef struct {
    ss_exit exit;
    char message[4096];
} ss_error;

#define SS_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The message starts in lower case, names the cause and, where there is one, the remedy. */
void ss_error_set(ss_error *error, ss_exit exit, const char *format, ...) SS_PRINTF(3);

/* Puts context before the message. The second puts "file:line: ", or "file: " for line 0. */
void ss_error_prefix(ss_error *error, const char *format, ...) SS_PRINTF(2);
void ss_error_locate(ss_error *error, const char *file, long line);

/* The ending of a counted noun in a message. */
static inline const char *ss_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* Both are false, for `return ss_refuse(error, ...)`. They are macros so that compilers and static
 * analysis can see that. */
#define ss_refuse(error, ...) (ss_error_set(error, SS_BAD_INPUT, __VA_ARGS__), false)
#define ss_fail(error, ...) (ss_error_set(error, SS_FAILURE, __VA_ARGS__), false)

#endif
