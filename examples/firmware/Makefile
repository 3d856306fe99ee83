# One module, one feature and one set of handlers, in three places:
#
#   make acceptance probe                 an emulated Cortex-M3 (gcc-arm-none-eabi,
#                                         picolibc-arm-none-eabi, qemu-system-arm)
#   make acceptance probe BOARD=aarch64   a program for 64-bit Arm Linux (gcc-aarch64-linux-gnu,
#                                         libc6-dev-arm64-cross, qemu-user)
#   make acceptance probe BOARD=host      this machine, with no device
#
# It needs acceptance-pipeline: installed, or built in this checkout.

BOARD = mps2-an385
IMAGE = build/$(BOARD).elf

ifeq ($(BOARD),mps2-an385)
BOARD_CC = arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb --specs=picolibc.specs --oslib=semihost \
    --crt0=semihost -Wl,--defsym=__flash=0,--defsym=__flash_size=4M \
    -Wl,--defsym=__ram=0x20000000,--defsym=__ram_size=4M
ACCEPTANCE_DEVICE = qemu-system-arm -M mps2-an385 -display none -monitor none -serial stdio \
    -semihosting -kernel $(IMAGE)
ACCEPTANCE_FIRMWARE = $(IMAGE)
else ifeq ($(BOARD),aarch64)
BOARD_CC = aarch64-linux-gnu-gcc -static
ACCEPTANCE_DEVICE = qemu-aarch64 $(IMAGE)
ACCEPTANCE_FIRMWARE = $(IMAGE)
else ifeq ($(BOARD),host)
ACCEPTANCE_SOURCES = src/frame.c
ACCEPTANCE_CPPFLAGS = -Isrc
else
$(error BOARD is mps2-an385, aarch64 or host)
endif

include $(or $(wildcard ../../build/share/acceptance/acceptance.mk), \
    $(shell pkg-config --variable=makefile acceptance), \
    $(error acceptance-pipeline is neither built nor installed))

$(IMAGE): boards/$(BOARD).c $(wildcard src/* step_handlers/*) Makefile \
    $(ACCEPTANCE_PREFIX)/share/acceptance/acceptance_device.c
	@mkdir -p $(@D)
	$(BOARD_CC) -Os -g -Wall -Wextra -DAPS_DEVICE -I$(ACCEPTANCE_PREFIX)/include -Isrc \
	    $(filter %.c,$^) -o $@
