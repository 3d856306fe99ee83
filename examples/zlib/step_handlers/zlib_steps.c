#include <string.h>

#include <acceptance.h>
#include <zlib.h>

enum { CAPACITY = 8192 };

struct buffers {
    Bytef original[CAPACITY], expanded[CAPACITY];
    uLongf original_size, expanded_size;
};

APS_STEP_EXPR("the text {string}")
{
    struct buffers *buffers = APS_WORLD(step, struct buffers);
    const char *text = aps_str(step, "$1");
    buffers->original_size = strlen(text);
    if (buffers->original_size > CAPACITY)
        aps_reject(step, "the text is over %d bytes", CAPACITY);
    memcpy(buffers->original, text, buffers->original_size);
}

APS_STEP_EXPR("it is repeated {int} time(s)")
{
    struct buffers *buffers = APS_WORLD(step, struct buffers);
    uint64_t times = aps_u64(step, "$1"), size = buffers->original_size;
    if (times > CAPACITY || times * size > CAPACITY)
        aps_reject(step, "the repeated text is over %d bytes", CAPACITY);
    for (uint64_t i = 1; i < times; i++)
        memcpy(buffers->original + i * size, buffers->original, size);
    buffers->original_size = times * size;
}

APS_STEP_EXPR("I compress it at level {int} and expand it again")
{
    struct buffers *buffers = APS_WORLD(step, struct buffers);
    Bytef packed[2 * CAPACITY];
    uLongf packed_size = sizeof packed;
    buffers->expanded_size = CAPACITY;
    ck_assert_int_eq(compress2(packed, &packed_size, buffers->original, buffers->original_size,
                               aps_int(step, "$1")),
                     Z_OK);
    ck_assert_int_eq(uncompress(buffers->expanded, &buffers->expanded_size, packed, packed_size),
                     Z_OK);
}

APS_STEP_EXPR("I get the same {int} bytes back")
{
    const struct buffers *buffers = APS_WORLD(step, struct buffers);
    ck_assert_uint_eq(buffers->expanded_size, aps_u64(step, "$1"));
    ck_assert_mem_eq(buffers->expanded, buffers->original, buffers->original_size);
}

APS_STEP_EXPR("its CRC-32 is {long}")
{
    const struct buffers *buffers = APS_WORLD(step, struct buffers);
    ck_assert_uint_eq(crc32_z(0, buffers->original, buffers->original_size), aps_u64(step, "$1"));
}

APS_STEP_EXPR("its Adler-32 is {long}")
{
    const struct buffers *buffers = APS_WORLD(step, struct buffers);
    ck_assert_uint_eq(adler32_z(1, buffers->original, buffers->original_size), aps_u64(step, "$1"));
}
