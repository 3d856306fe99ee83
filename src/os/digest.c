#include "os/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 64, LENGTH_BYTES = 8 };

/* The fractions of the square roots of the first 8 primes, and of the cube roots of the first 64.
 */
static const uint32_t FIRST_STATE[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t ROUND_CONSTANTS[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#define ROTATE(word, bits) ((word) >> (bits) | (word) << (32 - (bits)))

/* Each round names the eight words in another order, which saves moving them. */
#define ROUND(a, b, c, d, e, f, g, h, i)                                                  \
    (h) += (ROTATE(e, 6) ^ ROTATE(e, 11) ^ ROTATE(e, 25)) + ((g) ^ ((e) & ((f) ^ (g)))) + \
           ROUND_CONSTANTS[i] + schedule[i];                                              \
    (d) += (h);                                                                           \
    (h) += (ROTATE(a, 2) ^ ROTATE(a, 13) ^ ROTATE(a, 22)) + (((a) & (b)) | ((c) & ((a) | (b))))

static void expand(uint32_t schedule[ROUNDS], const unsigned char *block)
{
    for (int i = 0; i < 16; i++, block += 4)
        schedule[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
                      (uint32_t)block[2] << 8 | block[3];
    for (int i = 16; i < ROUNDS; i++) {
        uint32_t far = schedule[i - 15], near = schedule[i - 2];
        schedule[i] = schedule[i - 16] + (ROTATE(far, 7) ^ ROTATE(far, 18) ^ far >> 3) +
                      schedule[i - 7] + (ROTATE(near, 17) ^ ROTATE(near, 19) ^ near >> 10);
    }
}

static void compress(uint32_t state[8], const unsigned char *block)
{
    uint32_t schedule[ROUNDS];
    expand(schedule, block);

    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int i = 0; i < ROUNDS; i += 8) {
        ROUND(a, b, c, d, e, f, g, h, i);
        ROUND(h, a, b, c, d, e, f, g, i + 1);
        ROUND(g, h, a, b, c, d, e, f, i + 2);
        ROUND(f, g, h, a, b, c, d, e, i + 3);
        ROUND(e, f, g, h, a, b, c, d, i + 4);
        ROUND(d, e, f, g, h, a, b, c, i + 5);
        ROUND(c, d, e, f, g, h, a, b, i + 6);
        ROUND(b, c, d, e, f, g, h, a, i + 7);
    }
    const uint32_t mixed[] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < APS_COUNT(mixed); i++)
        state[i] += mixed[i];
}

void aps_hash_bytes(struct aps_hasher *hasher, struct aps_span bytes)
{
    if (hasher->length == 0)
        memcpy(hasher->state, FIRST_STATE, sizeof FIRST_STATE);
    while (bytes.length > 0) {
        size_t held = hasher->length % APS_DIGEST_BLOCK, room = APS_DIGEST_BLOCK - held;
        size_t taken = bytes.length < room ? bytes.length : room;
        memcpy(hasher->pending + held, bytes.start, taken);
        if (taken == room)
            compress(hasher->state, hasher->pending);
        hasher->length += taken;
        bytes = aps_span_after(bytes, taken);
    }
}

void aps_hash_text(struct aps_hasher *hasher, const char *text)
{
    aps_hash_bytes(hasher, (struct aps_span){text, strlen(text) + 1});
}

struct aps_digest aps_hash_result(const struct aps_hasher *hasher)
{
    /* One set bit, zeros up to the end of a block, and there the length in bits. */
    unsigned char padding[APS_DIGEST_BLOCK + LENGTH_BYTES] = {0x80};
    size_t size =
        APS_DIGEST_BLOCK - (hasher->length + LENGTH_BYTES) % APS_DIGEST_BLOCK + LENGTH_BYTES;
    for (size_t i = 0; i < LENGTH_BYTES; i++)
        padding[size - 1 - i] = (unsigned char)(hasher->length * 8 >> (8 * i));
    struct aps_hasher padded = *hasher;
    aps_hash_bytes(&padded, (struct aps_span){(const char *)padding, size});

    struct aps_digest digest = {{0}};
    for (size_t i = 0; i < APS_DIGEST_LENGTH; i++)
        digest.hex[i] = "0123456789abcdef"[padded.state[i / 8] >> (28 - 4 * (i % 8)) & 0xf];
    return digest;
}

struct aps_digest aps_digest_of(struct aps_span bytes)
{
    struct aps_hasher hasher = {0};
    aps_hash_bytes(&hasher, bytes);
    return aps_hash_result(&hasher);
}

bool aps_digest_file(const char *path, struct aps_digest *digest)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct aps_hasher hasher = {0};
    char bytes[32 * 1024];
    ssize_t length;
    while ((length = read(file, bytes, sizeof bytes)) > 0)
        aps_hash_bytes(&hasher, (struct aps_span){bytes, (size_t)length});
    int error = errno;
    close(file);
    errno = error;
    *digest = aps_hash_result(&hasher);
    return length == 0;
}

bool aps_same_digest(const struct aps_digest *left, const struct aps_digest *right)
{
    return strcmp(left->hex, right->hex) == 0;
}
