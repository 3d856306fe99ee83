/* A program for another machine with an operating system. The link is its stdin and stdout. */
#include <acceptance.h>
#include <stdio.h>

int main(void)
{
    static char memory[64 * 1024];
    setvbuf(stdout, NULL, _IONBF, 0);
    return aps_device_run(getchar, putchar, memory, sizeof memory);
}
