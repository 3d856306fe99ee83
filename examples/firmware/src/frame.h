/*
 * A decoder for the frames that a thermometer sends over a serial line:
 *
 *     7E  length  payload...  CRC
 *
 * The CRC is CRC-8/SMBUS over the length and the payload. Each byte of the payload is a
 * temperature in whole degrees, in two's complement.
 */
#ifndef FRAME_H
#define FRAME_H

#include <stddef.h>
#include <stdint.h>

enum { FRAME_FLAG = 0x7E, FRAME_CAPACITY = 4 };

enum frame_result { FRAME_INCOMPLETE, FRAME_ACCEPTED, FRAME_CORRUPT, FRAME_OVERSIZED };

/* A zeroed decoder waits for a flag. */
struct frame_decoder {
    enum { FRAME_AT_FLAG, FRAME_AT_LENGTH, FRAME_AT_PAYLOAD } state;
    uint8_t length, received, crc;
    uint8_t payload[FRAME_CAPACITY];
};

uint8_t frame_crc(uint8_t crc, uint8_t byte);

/* After FRAME_ACCEPTED, the decoder holds `length` temperatures until the next frame begins. */
enum frame_result frame_feed(struct frame_decoder *decoder, uint8_t byte);
int frame_temperature(const struct frame_decoder *decoder, size_t index);

#endif
