/* The reader of JSON accepts what Jansson accepts, and finds the same values. */
#include <jansson.h>
#include <stdio.h>

#include "base/text.h"
#include "check.h"
#include "model/json.h"

enum { WINDOW = 1 << 16, MOST_VALUES = 200 };

static const char SAMPLE[] =
    "{\"a\": [0, -0, 12.5e-3, 1E+2, -7, true, false, null, [], {}, [1, 1], [\"\", \"\"]],\n"
    "\"b\": {\"b\": \"b\"}, \"c\": \"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\uD83D\\ude42\xc3\xa9\"}";

static size_t take(void *context, char *bytes, size_t count) {
    Span *rest = context;
    if (count > rest->length) count = rest->length;
    memcpy(bytes, rest->text, count);
    *rest = (Span){rest->text + count, rest->length - count};
    return count;
}

static void assert_same(Json root, json_t *their_root) {
    Json ours[MOST_VALUES] = {root};
    json_t *theirs[MOST_VALUES] = {their_root};
    for (int k = 0, count = 1; k < count; k++) {
        Json own = ours[k];
        json_t *other = theirs[k], *member;
        const char *key;
        static const JsonType TYPES[] = {
            [JSON_OBJECT] = IS_OBJECT, [JSON_ARRAY] = IS_LIST, [JSON_STRING] = IS_TEXT,
            [JSON_REAL] = IS_NUMBER,   [JSON_TRUE] = IS_TRUE,  [JSON_FALSE] = IS_FALSE,
            [JSON_NULL] = IS_NULL};
        assert_int_equal(own.type, TYPES[json_typeof(other)]);
        double number = json_number_value(other);
        if (own.type == IS_NUMBER) assert_memory_equal(&own.as.number, &number, sizeof number);
        if (own.type == IS_TEXT) assert_string_equal(own.as.text, json_string_value(other));
        if (own.type == IS_LIST || own.type == IS_OBJECT)
            assert_int_equal(own.as.items->count,
                             json_array_size(other) + 2 * json_object_size(other));
        for (size_t i = 0; i < json_array_size(other); i++, count++)
            ours[count] = json_item(own, (int64_t)i), theirs[count] = json_array_get(other, i);
        json_object_foreach(other, key, member) {
            ours[count] = json_member(own, key);
            theirs[count++] = member;
        }
    }
}

/* Returns whether both accept it. */
static bool compare(const char *text, size_t length) {
    Arena arena = {0};
    JsonFault fault;
    Json own = json_read(&arena, take, &(Span){text, length}, &fault);
    json_t *other = json_loadb(
        text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    assert_int_equal(own.type != IS_ABSENT, other != NULL);
    if (other) assert_same(own, other);
    else assert_non_null(fault.text);
    json_decref(other);
    arena_free(&arena);
    return own.type != IS_ABSENT;
}

TEST(any_byte_changed_or_cut_off) {
    char text[sizeof SAMPLE];
    int outcomes[2] = {0};
    for (size_t at = 0; at + 1 < sizeof SAMPLE; at++) {
        assert_false(compare(SAMPLE, at));
        memcpy(text, SAMPLE, sizeof text);
        for (int byte = 1; byte < 256; byte++) {
            text[at] = (char)byte;
            outcomes[compare(text, sizeof text - 1)]++;
        }
    }
    assert_true(outcomes[0] > 1000 && outcomes[1] > 1000);
}

TEST(a_window_may_end_at_any_byte) {
    static char text[WINDOW + sizeof SAMPLE];
    for (size_t blanks = WINDOW - sizeof SAMPLE; blanks <= WINDOW; blanks++) {
        memset(text, ' ', blanks);
        memcpy(text + blanks, SAMPLE, sizeof SAMPLE);
        assert_true(compare(text, strlen(text)));
    }
}

TEST(a_token_may_be_longer_than_a_window) {
    static char text[5 * WINDOW];
    memset(text, '1', sizeof text);
    text[1] = '.';
    assert_true(compare(text, sizeof text));
    text[0] = text[sizeof text - 1] = '"';
    assert_true(compare(text, sizeof text));
    memset(text, '[', sizeof text);
    assert_false(compare(text, sizeof text));
}

TEST(awkward_texts_are_refused) {
    const char *const texts[] = {
        "[1,]",        "{\"a\":1,}", "[01]",        "[1e999]",
        "\"\\u0000\"", "[] []",      "\"\\ud800\"", "{\"a\":1,\"\\u0061\":2}",
        "[nan]",       "[-inf]"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        assert_false(compare(texts[k], strlen(texts[k])));
    assert_false(compare("[]\0", 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_byte_changed_or_cut_off),
        cmocka_unit_test(a_window_may_end_at_any_byte),
        cmocka_unit_test(a_token_may_be_longer_than_a_window),
        cmocka_unit_test(awkward_texts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
