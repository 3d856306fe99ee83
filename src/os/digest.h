/* SHA-256, for telling whether something has changed since an earlier run. */
#ifndef APS_OS_DIGEST_H
#define APS_OS_DIGEST_H

#include <nettle/sha2.h>

#include "base/text.h"

enum { APS_DIGEST_LENGTH = 64 };

/* Lower-case hexadecimal digits, and a NUL. */
struct aps_digest {
    char hex[APS_DIGEST_LENGTH + 1];
};

/* A digest that is being computed. A zeroed struct has taken no bytes yet. */
struct aps_hasher {
    struct sha256_ctx state;
    bool has_begun;
};

void aps_hash_bytes(struct aps_hasher *hasher, struct aps_span bytes);

/* Adds the text with its NUL, so that "ab", "c" differs from "a", "bc". */
void aps_hash_text(struct aps_hasher *hasher, const char *text);

/* Leaves the hasher as it is, so more may be added. */
struct aps_digest aps_hash_result(const struct aps_hasher *hasher);

struct aps_digest aps_digest_of(struct aps_span bytes);

/* On failure, errno says why. */
bool aps_digest_file(const char *path, struct aps_digest *digest);

bool aps_same_digest(const struct aps_digest *left, const struct aps_digest *right);

#endif
