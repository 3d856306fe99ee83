#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/digest.h"
#include "os/files.h"
#include "unit.h"

/* Runs of the letter a, around the lengths at which the padding takes another block. */
static const struct {
    size_t length;
    const char *hex;
} RUNS[] = {
    {0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
    {55, "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318"},
    {56, "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a"},
    {63, "7d3e74a05d7db15bce4ad9ec0658ea98e3f06eeecf16b4c6fff2da457ddc2f34"},
    {64, "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb"},
    {65, "635361c48bb9eab14198e76ea8ab7f1a41685d6ad62aa9146d301d4f17eb0ae0"},
    {1000000, "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"},
};

static struct aps_span run_of(size_t length)
{
    return (struct aps_span){memset(APS_NEW(&arena, char, length + 1), 'a', length), length};
}

START_TEST(digests_are_those_of_sha_256)
{
    struct aps_digest digest = aps_digest_of(run_of(RUNS[_i].length));
    ck_assert_str_eq(digest.hex, RUNS[_i].hex);
}
END_TEST

START_TEST(bytes_may_come_in_any_pieces)
{
    struct aps_span whole = aps_span_of(
        "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq\xff and on, into a second block");
    for (size_t cut = 0; cut <= whole.length; cut++) {
        struct aps_hasher hasher = {0};
        aps_hash_bytes(&hasher, (struct aps_span){whole.start, cut});
        aps_hash_bytes(&hasher, aps_span_after(whole, cut));
        struct aps_digest digest = aps_hash_result(&hasher);
        ck_assert_str_eq(digest.hex,
                         "6bd92484c9fa818208b3aa0dec3347dbdbd24176a90994565a4fa941eaa0a015");
    }
}
END_TEST

START_TEST(a_file_has_the_digest_of_its_bytes)
{
    char *path = aps_format(&arena, "%s/aps-digest-XXXXXX", aps_temporary_root());
    struct aps_span bytes = run_of(100000);
    struct aps_digest found, expected = aps_digest_of(bytes);
    int file = mkstemp(path);
    ck_assert_int_eq(write(file, bytes.start, bytes.length), bytes.length);
    close(file);
    ck_assert(aps_digest_file(path, &found));
    ck_assert(aps_same_digest(&found, &expected));
    unlink(path);
    ck_assert(!aps_digest_file(path, &found));
    ck_assert(!aps_digest_file(aps_temporary_root(), &found));
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_loop_test(tests, digests_are_those_of_sha_256, 0, APS_COUNT(RUNS));
    tcase_add_test(tests, bytes_may_come_in_any_pieces);
    tcase_add_test(tests, a_file_has_the_digest_of_its_bytes);
}
