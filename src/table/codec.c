#include "table/codec.h"

#define ZLIB_CONST
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, ZSTD_LARGEST_WINDOW_BITS = 31 };

struct Codec {
    CodecState (*run)(Codec *codec, Span *input, Space *output, bool last);
    CodecState state;
    z_stream gzip;
    ZSTD_DStream *zstd;
    lzma_stream xz;
};

const char *codec_recognise(Span start) {
    if (start.length < 4) return NULL;
    if (memcmp(start.text, "\x1f\x8b", 2) == 0) return "gzip";
    bool skippable = (start.text[0] & 0xf0) == 0x50 && memcmp(start.text + 1, "*M\x18", 3) == 0;
    if (skippable || memcmp(start.text, "\x28\xb5\x2f\xfd", 4) == 0) return "zstd";
    if (memcmp(start.text, "\3757zX", 4) == 0) return "xz";
    return NULL;
}

static void advance(Span *input, size_t read, Space *output, size_t written) {
    *input = (Span){input->text + read, input->length - read};
    *output = (Space){output->at + written, output->room - written};
}

static CodecState run_gzip(Codec *codec, Span *input, Space *output, bool last) {
    (void)last;
    z_stream *stream = &codec->gzip;
    if (codec->state == CODEC_COMPLETE) {
        while (input->length && !*input->text) advance(input, 1, output, 0); /* tape padding */
        if (!input->length) return CODEC_COMPLETE;
        inflateReset(stream);
    }
    stream->next_in = (const Bytef *)input->text;
    stream->avail_in = (uInt)input->length;
    stream->next_out = (Bytef *)output->at;
    stream->avail_out = (uInt)output->room;
    int result = inflate(stream, Z_NO_FLUSH);
    advance(input, input->length - stream->avail_in, output, output->room - stream->avail_out);
    if (result == Z_OK || result == Z_BUF_ERROR) return CODEC_BUSY;
    if (result == Z_STREAM_END) return CODEC_COMPLETE;
    return result == Z_MEM_ERROR ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

static CodecState run_zstd(Codec *codec, Span *input, Space *output, bool last) {
    (void)last;
    if (codec->state == CODEC_COMPLETE && !input->length) return CODEC_COMPLETE;
    ZSTD_inBuffer in = {input->text, input->length, 0};
    ZSTD_outBuffer out = {output->at, output->room, 0};
    size_t result = ZSTD_decompressStream(codec->zstd, &out, &in);
    advance(input, in.pos, output, out.pos);
    if (!ZSTD_isError(result)) return result ? CODEC_BUSY : CODEC_COMPLETE;
    bool memory = ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
    return memory ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

static CodecState run_xz(Codec *codec, Span *input, Space *output, bool last) {
    if (codec->state == CODEC_COMPLETE) return CODEC_COMPLETE;
    lzma_stream *stream = &codec->xz;
    stream->next_in = (const uint8_t *)input->text;
    stream->avail_in = input->length;
    stream->next_out = (uint8_t *)output->at;
    stream->avail_out = output->room;
    lzma_ret result = lzma_code(stream, last ? LZMA_FINISH : LZMA_RUN);
    advance(input, input->length - stream->avail_in, output, output->room - stream->avail_out);
    if (result == LZMA_OK || result == LZMA_BUF_ERROR) return CODEC_BUSY;
    if (result == LZMA_STREAM_END) return CODEC_COMPLETE;
    return result == LZMA_MEM_ERROR ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

Codec *codec_new(const char *name) {
    Codec *codec = calloc(1, sizeof *codec);
    if (!codec) return NULL;
    if (strcmp(name, "gzip") == 0) {
        if (inflateInit2(&codec->gzip, GZIP_WINDOW_BITS) == Z_OK) codec->run = run_gzip;
    } else if (strcmp(name, "xz") == 0) {
        if (lzma_stream_decoder(&codec->xz, UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK)
            codec->run = run_xz;
    } else {
        codec->zstd = ZSTD_createDStream();
        if (codec->zstd) {
            ZSTD_DCtx_setParameter(codec->zstd, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW_BITS);
            codec->run = run_zstd;
        }
    }
    if (codec->run) return codec;
    codec_free(codec);
    return NULL;
}

CodecState codec_run(Codec *codec, Span *input, Space *output, bool last) {
    codec->state = codec->run(codec, input, output, last);
    return codec->state;
}

void codec_free(Codec *codec) {
    if (!codec) return;
    if (codec->run == run_gzip) inflateEnd(&codec->gzip);
    ZSTD_freeDStream(codec->zstd);
    lzma_end(&codec->xz);
    free(codec);
}
