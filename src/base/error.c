#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ss_error_set(ss_error *error, ss_exit exit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->exit = exit;
}

void ss_error_prefix(ss_error *error, const char *format, ...)
{
    const ss_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message), room = sizeof error->message - used;
    snprintf(error->message + used, room, "%.*s", (int)room - 1, cause.message);
}

void ss_error_locate(ss_error *error, const char *file, long line)
{
    if (line)
        ss_error_prefix(error, "%s:%ld: ", file, line);
    else
        ss_error_prefix(error, "%s: ", file);
}
