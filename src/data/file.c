/* The text of a data file. */
#include "data/read.h"

#include <archive.h>
#include <errno.h>
#include <gsl/gsl_minmax.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 17 };

#define IN_PYTHON(code) "convert it with: python3 -c \"import sys, " code "\" FILE"
#define WITH_PANDAS(reader)                                                                        \
    IN_PYTHON("pandas; pandas." reader "(sys.argv[1]).to_csv('data.csv', index=False)")
#define WITH_NUMPY(modules, loader)                                                                \
    IN_PYTHON(modules "; d = " loader "(sys.argv[1]); numpy.savetxt('data.csv', "                  \
                      "numpy.c_[d['X'], d['y'].ravel()], delimiter=',')")                          \
    ", with its own names for X and y"

/* Formats that are not read. Those that start alike are told apart by their endings. */
static const struct foreign_format {
    const char *ending, *magic, *name, *remedy;
} foreign_formats[] = {
    {".npy", "\x93NUMPY", "a NumPy .npy file",
     IN_PYTHON("numpy; numpy.savetxt('data.csv', numpy.load(sys.argv[1]), delimiter=',')")},
    {".npz", NULL, "a NumPy .npz file", WITH_NUMPY("numpy", "numpy.load")},
    {".mat", "MATLAB", "a MATLAB .mat file", WITH_NUMPY("numpy, scipy.io", "scipy.io.loadmat")},
    {".parquet", "PAR1", "a Parquet file", WITH_PANDAS("read_parquet")},
    {".xls", "\xd0\xcf\x11\xe0", "an Excel workbook", WITH_PANDAS("read_excel")},
    {".xlsx", NULL, "an Excel workbook", WITH_PANDAS("read_excel")},
    {".zip", NULL, "a zip archive", "unpack it with: unzip FILE"},
    {NULL, "PK\3\4", "an Excel workbook or another zip archive",
     "unpack an archive with unzip; if it is a workbook, " WITH_PANDAS("read_excel")},
};

static bool ends_with(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return ending && dot && strcasecmp(dot, ending) == 0;
}

static bool starts_with(const char *text, const char *magic)
{
    return magic && strncmp(text, magic, strlen(magic)) == 0;
}

/* Either sign will do for a binary file. Text needs both, since a table may be called data.xls,
 * and its first column PAR1. */
static bool check_format(const char *path, const char *text, bool binary, ss_error *error)
{
    for (int i = 0; i < SS_COUNT(foreign_formats); i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (binary + ends_with(path, format->ending) + starts_with(text, format->magic) >= 2)
            return ss_refuse(error, "%s is %s, and only text is read; %s", path, format->name,
                             format->remedy);
    }
    return !binary || ss_refuse(error,
                                "%s is not UTF-8 text; save it as CSV in UTF-8, or unpack it if it "
                                "is an archive of files",
                                path);
}

typedef struct {
    const char *path;
    size_t limit, size, room;
    char *bytes;
} growing_text;

/* The C library moves a large block without copying it, and unused room takes no memory. */
static bool make_room(growing_text *text, size_t size, ss_error *error)
{
    if (size > text->limit)
        return ss_refuse(error, "the text of %s is past the limit of %zu bytes", text->path,
                         text->limit);
    if (size < text->room)
        return true;
    text->room = GSL_MIN(GSL_MAX(size, 2 * text->room), text->limit) + 1;
    char *larger = realloc(text->bytes, text->room);
    if (!larger)
        return ss_refuse(error, "the text of %s is past the limit of memory", text->path);
    text->bytes = larger;
    text->bytes[text->size] = '\0';
    return true;
}

static bool append(growing_text *text, const void *block, size_t size, ss_error *error)
{
    if (!make_room(text, text->size + size, error))
        return false;
    memcpy(text->bytes + text->size, block, size);
    text->bytes[text->size += size] = '\0';
    return check_format(text->path, text->bytes, memchr(block, '\0', size), error);
}

/* What libarchive reads: the file, with gzip undone. libarchive could do that too, but it skips
 * gzip's checksum, and one damaged file in ten would then be read with wrong numbers. zlib's gzread
 * would take a damaged member, and some files that are cut short, for the end. */
typedef struct {
    FILE *file;
    bool is_gzip, in_member;
    z_stream gzip;  /* Its input is what is left of `stored`, whatever the format. */
    int64_t passed; /* bytes */
    unsigned char stored[BLOCK_BYTES], unpacked[BLOCK_BYTES];
} byte_source;

/* False at the end of the file. */
static bool fetch(byte_source *source)
{
    if (source->gzip.avail_in == 0) {
        source->gzip.next_in = source->stored;
        source->gzip.avail_in = fread(source->stored, 1, BLOCK_BYTES, source->file);
    }
    return source->gzip.avail_in > 0;
}

/* Returns the size of the next block, which is 0 at the end, or -1 for damage. Zeros may pad the
 * members, as they do on tape. */
static la_ssize_t inflate_block(byte_source *source)
{
    z_stream *gzip = &source->gzip;
    gzip->next_out = source->unpacked;
    gzip->avail_out = BLOCK_BYTES;
    while (gzip->avail_out == BLOCK_BYTES && (fetch(source) || source->in_member)) {
        if (!source->in_member && *gzip->next_in == 0) {
            gzip->next_in++, gzip->avail_in--;
            continue;
        }
        const int status = inflate(gzip, Z_NO_FLUSH);
        source->in_member = status == Z_OK;
        if (!source->in_member && (status != Z_STREAM_END || inflateReset(gzip) != Z_OK))
            return -1;
    }
    return BLOCK_BYTES - gzip->avail_out;
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block)
{
    byte_source *source = context;
    la_ssize_t size = 0;
    *block = source->is_gzip ? source->unpacked : source->stored;
    if (source->is_gzip) {
        size = inflate_block(source);
    } else if (fetch(source)) {
        size = source->gzip.avail_in;
        source->gzip.avail_in = 0;
    }
    source->passed += size;
    if (size >= 0 && !ferror(source->file))
        return size;
    archive_set_error(archive, ferror(source->file) ? errno : 0, "bad gzip data");
    return ARCHIVE_FATAL;
}

/* libarchive stops without a word where the next member of a file does not start as it should. */
static bool has_bytes_left(struct archive *archive, byte_source *source)
{
    const void *block;
    return source->passed > archive_filter_bytes(archive, -1) ||
           read_block(archive, source, &block) != 0;
}

static bool unpack(struct archive *archive, byte_source *source, growing_text *text,
                   ss_error *error)
{
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, source, NULL, read_block, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    while (status == ARCHIVE_OK) {
        const void *block;
        size_t size;
        la_int64_t offset;
        status = archive_read_data_block(archive, &block, &size, &offset);
        if (status == ARCHIVE_OK && !append(text, block, size, error))
            return false;
    }
    if (status == ARCHIVE_EOF && !has_bytes_left(archive, source))
        return true;
    const char *cause = status == ARCHIVE_EOF ? "other bytes follow the packed text"
                                              : archive_error_string(archive);
    if (ferror(source->file))
        return ss_refuse(error, "cannot read %s: %s", text->path, strerror(archive_errno(archive)));
    return ss_refuse(error, "cannot unpack %s, which is damaged or cut short: %s", text->path,
                     cause ? cause : "no cause is given");
}

ss_file_text ss_data_file_text(const char *path, size_t limit, ss_error *error)
{
    enum { GZIP_ONLY = 16 + MAX_WBITS };
    SS_SCRATCH(scratch);
    byte_source *source = SS_NEW(&scratch, byte_source, 1);
    source->file = fopen(path, "rbe");
    struct stat found;
    if (!source->file || fstat(fileno(source->file), &found) != 0 ||
        (!fetch(source) && ferror(source->file))) {
        ss_error_set(error, SS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
        if (source->file)
            fclose(source->file);
        return (ss_file_text){0};
    }
    source->is_gzip = memcmp(source->stored, "\x1f\x8b", 2) == 0;
    inflateInit2(&source->gzip, GZIP_ONLY); /* If it fails, so does inflate. */
    growing_text text = {.path = path, .limit = limit};
    struct archive *archive = archive_read_new();
    const bool read = make_room(&text, S_ISREG(found.st_mode) ? found.st_size : 0, error) &&
                      unpack(archive, source, &text, error);
    archive_read_free(archive);
    inflateEnd(&source->gzip);
    fclose(source->file);
    if (read)
        return (ss_file_text){text.bytes, text.size};
    free(text.bytes);
    return (ss_file_text){0};
}
