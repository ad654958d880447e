#include "base/arena.h"

#include <malloc.h>
#include <saddlesweep/solve.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* AddressSanitizer sees an overrun only at the end of a block, so under it no two arrays
 * share one. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 16384 };
#endif
enum { SIMD_ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

struct ss_arena_block {
    struct ss_arena_block *older;
    char *free, *end;
};

static _Noreturn void out_of_memory(size_t count, size_t size)
{
    fprintf(stderr, "saddlesweep: out of memory: cannot allocate %.3g GB\n",
            1e-9 * (double)count * (double)size);
    exit(SS_FAILURE);
}

void ss_keep_freed_memory(void)
{
    enum { LARGEST_BLOCK = 32 << 20, MOST_KEPT = 256 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT);
}

static char *align_up(char *address, size_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

static bool add_block(ss_arena *arena, size_t bytes)
{
    /* Most arenas are scratch for a few numbers, and zeroing a whole block would be their cost. */
    size_t usual = arena->newest ? BLOCK_BYTES : BLOCK_BYTES / 32;
    size_t room = SIMD_ALIGNMENT + (bytes > usual ? bytes : usual);
    struct ss_arena_block *block = calloc(1, sizeof *block + room);
    if (!block)
        return false;
    char *start = (char *)(block + 1);
    if (room >= 2 * HUGE_PAGE) /* Faults on small pages would cost more than filling them. */
        madvise(align_up(start, HUGE_PAGE), room - HUGE_PAGE, MADV_HUGEPAGE);
    *block = (struct ss_arena_block){arena->newest, start, start + room};
    arena->newest = block;
    return true;
}

void *ss_arena_alloc(ss_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        out_of_memory(count, size);
    const struct ss_arena_block *newest = arena->newest;
    bool fits = newest && (size_t)(newest->end - newest->free) >= bytes + SIMD_ALIGNMENT;
    if (!fits && !add_block(arena, bytes))
        out_of_memory(count, size);
    char *memory = align_up(arena->newest->free, bytes >= 32 ? SIMD_ALIGNMENT : 16);
    arena->newest->free = memory + bytes;
    arena->bytes += bytes;
    return memory;
}

void *ss_allocate(ss_memory *memory, size_t count, size_t size)
{
    return ss_arena_alloc(memory->arena, count, size);
}

void *ss_arena_copy(ss_arena *arena, const void *from, size_t count, size_t size)
{
    void *copy = ss_arena_alloc(arena, count, size);
    return count ? memcpy(copy, from, count * size) : copy;
}

char *ss_arena_vprintf(ss_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = ss_arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *ss_arena_printf(ss_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ss_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

FILE *ss_text_stream_open(ss_text_stream *stream)
{
    stream->file = open_memstream(&stream->bytes, &stream->size);
    if (!stream->file)
        out_of_memory(BUFSIZ, 1);
    return stream->file;
}

char *ss_text_stream_close(ss_text_stream *stream, ss_arena *arena)
{
    const bool is_cut_short = ferror(stream->file);
    if (fclose(stream->file) != 0 || is_cut_short)
        out_of_memory(stream->size, 2);
    char *text = ss_arena_copy(arena, stream->bytes, stream->size + 1, 1);
    free(stream->bytes);
    return text;
}

void *ss_arena_grow(ss_arena *arena, void *items, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0; /* Capacities are powers of two. */
    if (!full)
        return items;
    void *larger = ss_arena_alloc(arena, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void ss_leave_to_arena(void *item)
{
    (void)item;
}

void ss_arena_free(ss_arena *arena)
{
    struct ss_arena_block *block = arena->newest;
    *arena = (ss_arena){0};
    for (struct ss_arena_block *older; block; block = older) {
        older = block->older;
        free(block);
    }
}
