/* Decimal text into doubles, one cell in each lane. No step branches on a cell's sign or length,
 * and no cell waits for the one before it. */
#include "kernel/kernel.h"
#include "kernel/vector.h"

/* A vector of cells, whatever their length, costs as much as so many bytes read one by one. */
enum { BYTES_FOR_A_VECTOR = 56 };

#ifdef __AVX2__
#include <immintrin.h>
#include <math.h>

/* Eight bytes of text in each lane, the first in the lowest. */
typedef uint64_t Words __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t HalfWords __attribute__((vector_size(VECTOR_BYTES)));

enum { CELL_WORDS = 3, TEXT_AHEAD = 256 };
static const uint64_t EACH_BYTE = 0x0101010101010101U;

/* A bit for each of 64 bytes. */
static inline uint64_t bytes_equal(const char *text, char sought) {
    __m256i all = _mm256_set1_epi8(sought);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)text), all);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(text + 32)), all);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

/* Starts are written four at a time, wanted or not, so that the loop's length seldom varies. */
static int find_cells(const char *text, int32_t length, char delimiter, int most, int32_t *starts) {
    int count = 0;
    starts[0] = 0;
    for (int32_t at = 0; at <= length && count < most; at += 64) {
        fetch(text + at, TEXT_AHEAD);
        uint64_t ends = bytes_equal(text + at, delimiter);
        if (length - at < 64) {
            uint64_t last = UINT64_C(1) << (length - at);
            ends = (ends & (last - 1)) | last;
        }
        int32_t *next = starts + count + 1;
        count += __builtin_popcountll(ends);
        while (ends)
            for (int k = 0; k < 4; k++, ends &= ends - 1)
                *next++ = at + 1 + __builtin_ctzll(ends | UINT64_C(1) << 63);
    }
    return count < most ? count : most;
}

/* low_bits has ones in the lowest `count` bits, for any count of 32 bits: a shift past 63 leaves
 * none. joined_digits joins neighbours into pairs, fours and the whole. */
#if VECTOR_BYTES == 64
static inline Words low_bits(Bits count) {
    __m512i zeros = _mm512_max_epi32((__m512i)(64 - count), (__m512i){0});
    return (Words)_mm512_srlv_epi64(~(__m512i){0}, zeros);
}

static inline Words joined_digits(Words digits) {
    HalfWords pairs = ((HalfWords)digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff;
    Words fours = (Words)(pairs * (1 + (100 << 16)) >> 16);
    return (Words)_mm512_mul_epu32((__m512i)fours, _mm512_set1_epi64(10000)) + (fours >> 32);
}
#else
static inline Words low_bits(Bits count) {
    __m256i zeros = _mm256_max_epi32((__m256i)(64 - count), (__m256i){0});
    return (Words)_mm256_srlv_epi64(~(__m256i){0}, zeros);
}

static inline Words joined_digits(Words digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(10 + (1 << 8)));
    __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 + (1 << 16)));
    return (Words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((Words)fours >> 32);
}
#endif

/* The top bit of the first byte above 9 is set, and none below it. */
static inline Words above_nine(Words digits) {
    return ((digits + 0x76 * EACH_BYTE) | digits) & 0x80 * EACH_BYTE;
}

/* The double 2^52 + n holds n in its low bits. */
static inline Vec value_of_digits(Words digits) {
    return (Vec)(joined_digits(digits) | (Words)splat(0x1p52)) - 0x1p52;
}

/* (whole + fraction) / ten. `whole` is exact, `fraction` has been rounded twice at most, and `ten`
 * is a power of ten with the number's sign, or NaN. */
typedef struct {
    Vec whole, fraction, ten;
} Quotient;

/* Correctly rounded, or NaN where it lies too near half way to tell.
 *
 * A power of ten up to 10^14 has 33 significant bits, so a quotient cut to 20 leaves an exact
 * remainder. The correction is then within 6 roundings of the truth, and if 16 either way lead to
 * the same double, so does the truth. */
static inline Vec rounded(const Quotient *quotient) {
    const Vec whole = quotient->whole, fraction = quotient->fraction, ten = quotient->ten;
    Vec inverse = 1 / ten;
    Vec rough = (Vec)((Words)(whole * inverse) & UINT64_MAX << 33);
    Vec remainder = whole - rough * ten;
    Vec correction = (remainder + fraction) * inverse;
    Vec doubt = (magnitude(remainder) + fraction) * inverse * 0x1p-49;
    Vec inner = rough + (correction - doubt), outer = rough + (correction + doubt);
    return either(inner == outer, outer, splat(NAN)); /* only `outer` keeps the sign of -0 */
}

/* 24 digits, of which the last before the mark is in the byte where `unit` has a 1. */
typedef struct {
    Words digits[CELL_WORDS], unit;
    Words scale; /* the bits of ±10^8, or of NaN for a cell that is no plain decimal */
} Spelling;

/* A cell becomes 24 digits: its minus is a 0, zeros follow its end, and what stands before the mark
 * moves up over it. In a whole number, the byte past the end serves as the mark. */
static inline Spelling spelling_of(const Words *text, Bits length, char mark) {
    Words kept[CELL_WORDS], digits[CELL_WORDS];
    for (int k = 0; k < CELL_WORDS; k++) {
        kept[k] = low_bits(8 * length - INT64_C(64) * k);
        digits[k] = (text[k] ^ '0' * EACH_BYTE) & kept[k];
    }
    Words minus = (Words)((text[0] & 0xff) == '-'), head = digits[0] & ~(minus & 0xff);
    Words others = above_nine(head | ~kept[0]);
    Words unit = (others & -others) >> 7, before = unit - 1, at_mark = (unit << 8) - unit;
    head = (head & before) << 8 | (head & ~(before | at_mark));

    Words strays = above_nine(head) | above_nine(digits[1]) | above_nine(digits[2]) |
                   ((text[0] ^ (unsigned char)mark * EACH_BYTE) & at_mark & kept[0]);
    Bits has_whole = (Bits)unit > (Bits)(minus & 0x100) + 1;
    Bits plain = (strays == 0) & has_whole & (length <= INT64_C(8) * CELL_WORDS);

    Words scale = (Words)splat(1e8) | minus << 63 | ~(Words)plain;
    return (Spelling){{head, digits[1], digits[2]}, unit, scale};
}

static inline Quotient quotient_of(const Spelling *cell) {
    return (Quotient){value_of_digits(cell->digits[0]) * 1e8 + value_of_digits(cell->digits[1]),
                      value_of_digits(cell->digits[2]) * 1e-8,
                      value_of_digits(cell->unit) * (Vec)cell->scale};
}

/* Each stage is a loop of its own, short enough for the processor to overlap its rounds. */
static void read_decimals(const char *text, int32_t length, char delimiter, char mark, int most,
                          Decimals *found) {
    const int count = found->count = find_cells(text, length, delimiter, most, found->starts);
    int32_t *starts = found->starts;
    for (int k = 1; k < LANES; k++) starts[count + k] = starts[count];

    uint64_t words[CELL_WORDS][MOST_DECIMALS_AT_ONCE];
    int64_t lengths[MOST_DECIMALS_AT_ONCE];
    for (int first = 0; first < count; first += LANES)
        for (int i = first; i < first + LANES; i++) {
            for (int64_t k = 0; k < CELL_WORDS; k++)
                memcpy(&words[k][i], text + starts[i] + 8 * k, sizeof **words);
            lengths[i] = starts[i + 1] - starts[i] - 1;
        }
    Spelling spellings[MOST_DECIMALS_AT_ONCE / LANES];
    Quotient quotients[MOST_DECIMALS_AT_ONCE / LANES];
    for (int first = 0; first < count; first += LANES) {
        Words cells[CELL_WORDS];
        Bits sizes;
        for (int k = 0; k < CELL_WORDS; k++) memcpy(&cells[k], &words[k][first], sizeof *cells);
        memcpy(&sizes, &lengths[first], sizeof sizes);
        spellings[first / LANES] = spelling_of(cells, sizes, mark);
    }
    for (int first = 0; first < count; first += LANES)
        quotients[first / LANES] = quotient_of(&spellings[first / LANES]);
    for (int first = 0; first < count; first += LANES)
        store(found->values + first, rounded(&quotients[first / LANES]));
}
#define READ_DECIMALS read_decimals
#else
#define READ_DECIMALS NULL
#endif
