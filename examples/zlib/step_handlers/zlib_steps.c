#include <string.h>

#include <acceptance.h>
#include <zlib.h>

enum { CAPACITY = 16384 };

struct buffer {
    Bytef bytes[CAPACITY];
    uLongf size;
};

APS_STEP_EXPR("the text {string}")
{
    struct buffer *buffer = APS_WORLD(step, struct buffer);
    const char *text = aps_str(step, "$1");
    buffer->size = strlen(text);
    if (buffer->size > CAPACITY)
        aps_reject(step, "the text is over %d bytes", CAPACITY);
    memcpy(buffer->bytes, text, buffer->size);
}

APS_STEP_EXPR("it is repeated {int} time(s)")
{
    struct buffer *buffer = APS_WORLD(step, struct buffer);
    uint64_t times = aps_u64(step, "$1"), size = buffer->size;
    if (times > CAPACITY || times * size > CAPACITY)
        aps_reject(step, "the repeated text is over %d bytes", CAPACITY);
    for (uint64_t i = 1; i < times; i++)
        memcpy(buffer->bytes + i * size, buffer->bytes, size);
    buffer->size = times * size;
}

APS_STEP_EXPR("I compress it at level {int} and expand it again")
{
    struct buffer *buffer = APS_WORLD(step, struct buffer);
    Bytef packed[2 * CAPACITY];
    uLongf packed_size = sizeof packed;
    ck_assert_int_eq(
        compress2(packed, &packed_size, buffer->bytes, buffer->size, aps_int(step, "$1")), Z_OK);
    memset(buffer->bytes, 0, CAPACITY);
    buffer->size = CAPACITY;
    ck_assert_int_eq(uncompress(buffer->bytes, &buffer->size, packed, packed_size), Z_OK);
}

/* Under `make probe` only Then steps see a changed text, so this must compare with its own. */
APS_STEP_EXPR("I get {string} back {int} time(s)")
{
    const struct buffer *buffer = APS_WORLD(step, struct buffer);
    const char *text = aps_str(step, "$1");
    size_t length = strlen(text);
    ck_assert_uint_eq(buffer->size, length * aps_u64(step, "$2"));
    for (size_t at = 0; at < buffer->size; at += length)
        ck_assert_mem_eq(buffer->bytes + at, text, length);
}

APS_STEP_EXPR("its CRC-32 is {long}")
{
    const struct buffer *buffer = APS_WORLD(step, struct buffer);
    ck_assert_uint_eq(crc32_z(0, buffer->bytes, buffer->size), aps_u64(step, "$1"));
}

APS_STEP_EXPR("its Adler-32 is {long}")
{
    const struct buffer *buffer = APS_WORLD(step, struct buffer);
    ck_assert_uint_eq(adler32_z(1, buffer->bytes, buffer->size), aps_u64(step, "$1"));
}
