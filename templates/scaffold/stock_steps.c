#include <acceptance.h>

/* A stand-in for your own code. Name its files in ACCEPTANCE_SOURCES, and include its header. */
struct shelf {
    int items;
};

static void shelf_sell(struct shelf *shelf, int items)
{
    shelf->items -= items;
}

APS_STEP("a shelf of <stock> items")
{
    APS_WORLD(step, struct shelf)->items = aps_int(step, "stock");
}

APS_STEP("I sell <sold>")
{
    shelf_sell(APS_WORLD(step, struct shelf), aps_int(step, "sold"));
}

APS_STEP("<left> are left")
{
    ck_assert_int_eq(APS_WORLD(step, struct shelf)->items, aps_int(step, "left"));
}
