#include "frame.h"

uint8_t frame_crc(uint8_t crc, uint8_t byte)
{
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        crc = (uint8_t)(crc << 1 ^ (crc & 0x80 ? 0x07 : 0));
    return crc;
}

static enum frame_result take_length(struct frame_decoder *decoder, uint8_t length)
{
    if (length > FRAME_CAPACITY) {
        decoder->state = FRAME_AT_FLAG;
        return FRAME_OVERSIZED;
    }
    *decoder = (struct frame_decoder){FRAME_AT_PAYLOAD, length, .crc = frame_crc(0, length)};
    return FRAME_INCOMPLETE;
}

static enum frame_result take_payload(struct frame_decoder *decoder, uint8_t byte)
{
    if (decoder->received == decoder->length) {
        decoder->state = FRAME_AT_FLAG;
        return byte == decoder->crc ? FRAME_ACCEPTED : FRAME_CORRUPT;
    }
    decoder->payload[decoder->received++] = byte;
    decoder->crc = frame_crc(decoder->crc, byte);
    return FRAME_INCOMPLETE;
}

enum frame_result frame_feed(struct frame_decoder *decoder, uint8_t byte)
{
    if (decoder->state == FRAME_AT_LENGTH)
        return take_length(decoder, byte);
    if (decoder->state == FRAME_AT_PAYLOAD)
        return take_payload(decoder, byte);
    if (byte == FRAME_FLAG)
        decoder->state = FRAME_AT_LENGTH;
    return FRAME_INCOMPLETE;
}

/* A cast to plain char would pass on x86, and be wrong on Arm, where char has no sign. */
int frame_temperature(const struct frame_decoder *decoder, size_t index)
{
    return (int8_t)decoder->payload[index];
}
