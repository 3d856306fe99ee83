#include "os/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <string.h>
#include <unistd.h>

void aps_hash_bytes(struct aps_hasher *hasher, struct aps_span bytes)
{
    if (!hasher->has_begun)
        sha256_init(&hasher->state);
    hasher->has_begun = true;
    if (bytes.length)
        sha256_update(&hasher->state, bytes.length, (const uint8_t *)bytes.start);
}

void aps_hash_text(struct aps_hasher *hasher, const char *text)
{
    aps_hash_bytes(hasher, (struct aps_span){text, strlen(text) + 1});
}

struct aps_digest aps_hash_result(const struct aps_hasher *hasher)
{
    struct aps_hasher copy = *hasher;
    uint8_t bytes[SHA256_DIGEST_SIZE];
    struct aps_digest digest = {{0}};
    aps_hash_bytes(&copy, (struct aps_span){0});
    sha256_digest(&copy.state, sizeof bytes, bytes);
    base16_encode_update(digest.hex, sizeof bytes, bytes);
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
