/* A compressed file is read whole, or refused. */
#include "data_cases.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef int filter(struct archive *archive);

static filter *const filters[] = {archive_write_add_filter_gzip, archive_write_add_filter_bzip2,
                                  archive_write_add_filter_xz, archive_write_add_filter_zstd};

enum { ROOM = 1 << 20 };

/* Returns the size of the member that it has written to `out`. */
static size_t pack(filter *add_filter, const char *text, size_t size, char *out)
{
    size_t used;
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    add_filter(archive);
    archive_write_set_filter_option(archive, NULL, "compression-level", "1");
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open_memory(archive, out, ROOM, &used);
    archive_write_header(archive, entry);
    archive_write_data(archive, text, size);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    archive_entry_free(entry);
    return used;
}

/* The size of the text, or -1 if it is refused. */
static long unpacked_size(const char *bytes, size_t size)
{
    SS_SCRATCH(arena);
    const int file = memfd_create("packed", 0);
    assert_int_equal(write(file, bytes, size), size);
    ss_error error;
    const ss_file_text text =
        ss_data_file_text(ss_arena_printf(&arena, "/proc/self/fd/%d", file), ROOM, &error);
    close(file);
    const long length = text.bytes ? (long)text.size : -1;
    free(text.bytes);
    return length;
}

static void no_member_is_lost(void **state)
{
    (void)state;
    enum { SHORTEST = 14, MAGIC = 3 }; /* A shorter file is taken for text. */
    static char packed[2 * ROOM];
    const char text[] = "1.5,0\n2.5,1\n3.5,0\n4.5,1\n";
    const long size = sizeof text - 1;
    for (int f = 0; f < SS_COUNT(filters); f++) {
        const size_t first = pack(filters[f], text, size, packed),
                     both = first + pack(filters[f], text, size, packed + first);
        assert_int_equal(unpacked_size(packed, both), 2 * size);
        for (size_t cut = SHORTEST; cut < both; cut++)
            if (unpacked_size(packed, cut) != (cut == first ? size : -1))
                fail_msg("filter %d, cut at %zu of %zu", f, cut, both);
        for (size_t at = first; at < first + MAGIC; at++) {
            packed[at] ^= 1;
            assert_int_equal(unpacked_size(packed, both), -1);
            packed[at] ^= 1;
        }
    }
}

/* Some cuts end the input just as a block of the output fills. */
static void a_long_file_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    static char text[ROOM / 4], packed[ROOM];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = "0,1\n"[i % 4];
    const size_t size = pack(archive_write_add_filter_gzip, text, sizeof text, packed);
    assert_int_equal(unpacked_size(packed, size + 512), sizeof text); /* padded with zeros */
    for (size_t cut = size / 2 - 40; cut < size; cut += cut == size / 2 + 40 ? size / 2 - 60 : 1)
        assert_int_equal(unpacked_size(packed, cut), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_member_is_lost),
        cmocka_unit_test(a_long_file_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
