/* Code that is hard to instrument. Each function adds all that it computes to one sum. */
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* clang-format off */
#define LIMIT 10
#define SUM a + b
#define LARGER(x, y) ((x) > (y) ? (x) : (y))
#define SAME(x) x
#define DOUBLED(x) x * 2
#define BOTH_WAYS(x) (x * 2 + (x))
#define NAMED(x) note(sizeof #x + (size_t)(x))
#define GIVE return a
#define WHEN(test) if (test)
#define TWICE(statement) do { statement; statement; } while (0)
#define IF_ANY(n) if (n) note(n)
#define ENDED(n) note(n);
#define CASE(n) case n: note(n); break

uint64_t awkward(int a, int b);
void does_not_exist(void);

static uint64_t sum;
static int calls;

static void note(uint64_t value)
{
    sum = sum * 31 + value;
}

static int counted(int value)
{
    note((uint64_t)++calls);
    return value;
}

static int macros(int a, int b)
{
    note(SUM * a);
    note(a * SUM);
    note(LARGER(a + 1, b - LIMIT));
    note(SAME(a) - SAME(b));
    note(DOUBLED(a + b));
    note(BOTH_WAYS(a - b));
    NAMED(a + 2);
    WHEN(a < LIMIT) note(3);
    IF_ANY(b);
    ENDED(b);
    TWICE(note(a++));
    assert(a + 1 != a);
    switch (b) {
    CASE(2);
    case 1 + 2: note(4); break;
    default: a -= 7;
    }
    GIVE + 1;
}

static void precedence(int a, int b)
{
    int c = a - 3;
    note(a && b && c);
    note(a || b || c);
    note((a && b) || !c);
    note(a & b & 6);
    note(a | b | 8);
    note(a ^ b ^ 5);
    note(a-++b);
    note(a+-b);
    note(a - -c);
    const int *p = &b;
    note(a**p);
    note(!p + !a + !(uint64_t)b);
}

static void order(int a, int b)
{
    note(counted(a) - counted(b));
    note(counted(a) < counted(b));
    note(counted(a) && counted(b));
    if (counted(a) > -100 || counted(b))
        note(1);
    int cells[4] = {0}, at = 0;
    cells[at++] += counted(a);
    cells[at++] *= 3;
    note(cells[0] + at);
    note(a
         +
         __LINE__);
    note(strlen(__FILE__) + __LINE__);
}

static void types(int a, int b)
{
    struct { unsigned low : 3; int high : 5; } bits = {.low = 2, .high = -3};
    register unsigned char byte = (unsigned char)a;
    volatile long wide = b;
    enum { RED = 1 << 1, GREEN } colour = GREEN;
    static const int table[2 + 1] = {1, 2 * 2, 3};
    int designated[3] = {[1 + 1] = 5};
    const char *text = "comma, here", *none = 0;
    double real = a / 4.0, unordered = NAN;
    float single = 0.1F;

    bits.low += a;
    bits.high--;
    byte <<= 1;
    wide *= 2;
    note(bits.low + bits.high + byte + wide + (colour == GREEN) + table[1] + designated[2]);
    note((unsigned)a < 5U);
    note(a < (size_t)b);
    note(a >= -1);
    note(3 <= b);
    note((UINT64_MAX - 1 > (uint64_t)a) + (0x7fffffff & b) + 017 + (1LL << 40));
    note(*(text + 2) == 'm');
    note((strchr(text, ',') - text) + (none == 0) + '\'' + '\0');
    note((int64_t)(-real * 8) + (real < 2) + (unordered < 1.0) + (unordered != 1.0));
    note(single * 3 == 0.3F);
    note(((int[]){4, 5})[1] + sizeof(a + 1));
    note(_Generic(a + 1L, long: a % 3, default: 9));
}

static int flow(int a, int b)
{
    if (sizeof(int) > 64)
        does_not_exist();
    for (int i = 0; i < a && i < LIMIT; i++)
        note(i);
    do
        b /= 2;
    while (b > 1);
    if (a > 1000) {
        note(a * 2);
        goto end;
    }
    note(a
#ifdef __clang__
         + 1 - 1
#else
         * 1
#endif
    );
#ifdef __clang__
    note(a - a);
#else
    note(b - b);
#endif
end:
    return(a)?-1:b;
}

uint64_t awkward(int a, int b)
{
    note(macros(a, b));
    precedence(a, b);
    order(a, b);
    types(a, b);
    note(flow(a, b));
    return sum;
}
/* clang-format on */
