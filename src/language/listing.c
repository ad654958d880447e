#include "language/listing.h"

#include <stdarg.h>
#include <string.h>

struct ss_listed_line {
    const char *text;
    int depth;
    const bool *only_if;
};

void ss_say(ss_listing *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ss_arena_vprintf(l->arena, format, arguments);
    va_end(arguments);
    SS_APPEND(l->arena, l->lines, l->count, (struct ss_listed_line){text, l->depth, NULL});
}

void ss_only_if(ss_listing *l, const bool *condition)
{
    l->lines[l->count - 1].only_if = condition;
}

void ss_declare(ss_listing *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ss_arena_vprintf(l->arena, format, arguments);
    va_end(arguments);
    if (!strstr(l->declarations, text))
        l->declarations = ss_arena_printf(l->arena, "%s    %s\n", l->declarations, text);
}

int ss_open_block(ss_listing *l, const char *head)
{
    ss_say(l, "%s%s{", head, *head ? " " : "");
    l->depth++;
    return l->count;
}

void ss_close_block(ss_listing *l)
{
    l->depth--;
    ss_say(l, "}");
}

void ss_close_loop(ss_listing *l, int opened)
{
    for (int i = 0; i < l->buffer_count; i++)
        if (l->buffers[i]->born < opened && l->buffers[i]->died >= opened)
            l->buffers[i]->died = l->count;
    ss_close_block(l);
}

ss_buffer *ss_buffer_new(ss_listing *l, const char *count, int row_loop)
{
    ss_buffer *buffer = SS_NEW(l->arena, ss_buffer, 1);
    *buffer = (ss_buffer){l->buffer_count, count, row_loop, .born = l->count, .died = l->count};
    SS_APPEND(l->arena, l->buffers, l->buffer_count, buffer);
    return buffer;
}

static const char *address_of(const ss_listing *l, const ss_buffer *b, bool of_one_row)
{
    return b->row_loop && of_one_row
               ? ss_arena_printf(l->arena, "(a%d + r * stride%d)", b->number, b->number)
               : ss_arena_printf(l->arena, "a%d", b->number);
}

void ss_keep_if_used(ss_listing *l, ss_buffer *buffer, const char *index, const char *value)
{
    ss_say(l, "%s[%s] = %s;", address_of(l, buffer, true), index, value);
    ss_only_if(l, &buffer->is_used);
}

const char *ss_use_buffer(ss_listing *l, ss_buffer *buffer, int row_loop)
{
    buffer->is_used = true;
    buffer->keeps_all_rows |= buffer->row_loop && buffer->row_loop != row_loop;
    buffer->died = l->count;
    return address_of(l, buffer, row_loop);
}

/* The earlier buffer whose memory each one takes over, or itself. Memory goes to a buffer of the
 * same layout, so an element is never written before the loop in hand has read it. */
static void share_memory(const ss_listing *l, int *owner, int *busy_until)
{
    for (int i = 0; i < l->buffer_count; i++) {
        const ss_buffer *b = l->buffers[i];
        owner[i] = i;
        for (int k = 0; b->is_used && k < i && owner[i] == i; k++) {
            const ss_buffer *other = l->buffers[k];
            if (other->is_used && owner[k] == k && busy_until[k] < b->born &&
                other->keeps_all_rows == b->keeps_all_rows && strcmp(other->count, b->count) == 0)
                owner[i] = k;
        }
        busy_until[owner[i]] = b->died;
    }
}

static void write_workspace(const ss_listing *l, const int *owner, FILE *out)
{
    int last = -1;
    for (int i = 0; i < l->buffer_count; i++) {
        const ss_buffer *b = l->buffers[i];
        if (b->is_used && b->row_loop)
            fprintf(out, "    const long stride%d = %s;\n", i, b->keeps_all_rows ? b->count : "0");
        if (!b->is_used || owner[i] != i)
            continue;
        fprintf(out, last < 0 ? "    const long at%d = 0" : "    const long at%d = end%d", i, last);
        fprintf(out, ", end%d = at%d + %s%s;\n", i, i, b->keeps_all_rows ? "rows->most * " : "",
                b->count);
        last = i;
    }
    if (last >= 0)
        fprintf(out, "    ss_lanes *const work = p->library->workspace(end%d);\n", last);
}

void ss_listing_write(const ss_listing *l, int *vectors, FILE *out)
{
    int *owner = SS_NEW(l->arena, int, l->buffer_count);
    share_memory(l, owner, SS_NEW(l->arena, int, l->buffer_count));
    fprintf(out, "{\n%s", l->declarations);
    if (!vectors)
        write_workspace(l, owner, out);
    for (int i = 0; i < l->buffer_count; i++) {
        if (!l->buffers[i]->is_used)
            continue;
        fprintf(out, "    ss_lanes *const a%d = ", i);
        if (owner[i] != i)
            fprintf(out, "a%d;\n", owner[i]);
        else if (vectors)
            fprintf(out, "run->vectors[%d].at;\n", (*vectors)++);
        else
            fprintf(out, "work + at%d;\n", i);
    }
    for (int i = 0; i < l->count; i++) {
        const struct ss_listed_line *line = &l->lines[i];
        if (!line->only_if || *line->only_if)
            fprintf(out, "%*s%s\n", 4 * (line->depth + 1), "", line->text);
    }
    fprintf(out, "}\n\n");
}
