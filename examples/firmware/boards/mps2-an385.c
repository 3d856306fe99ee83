/* Arm's MPS2 board with a Cortex-M3. The link is its first UART. */
#include <acceptance.h>

struct uart {
    uint32_t data, state, control, interrupts, divider;
};

// NOLINTNEXTLINE(performance-no-int-to-ptr)
static volatile struct uart *const uart = (volatile struct uart *)0x40004000;

enum { TRANSMITTER_IS_FULL = 1, BYTE_HAS_ARRIVED = 2, TRANSMIT_AND_RECEIVE = 3 };

static int get(void)
{
    while (!(uart->state & BYTE_HAS_ARRIVED))
        continue;
    return (int)(uart->data & 0xFF);
}

static int put(int byte)
{
    while (uart->state & TRANSMITTER_IS_FULL)
        continue;
    uart->data = (uint32_t)byte;
    return 0;
}

int main(void)
{
    static char memory[1024];
    uart->divider = 16;
    uart->control = TRANSMIT_AND_RECEIVE;
    return aps_device_run(get, put, memory, sizeof memory);
}
