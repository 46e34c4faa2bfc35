#include "reading.h"

TEST(lines_become_sparse_rows) {
    static const Case CASES[] = {
        CASE("+1 1:0.5 3:-2\n-1 2:1e2\n", "label='+1','-1' f1=0.5,0 f2=0,100 f3=-2,0"),
        CASE("1 0:1\r\n0\t1:+.5 \r\n0\r\n", "label='1','0','0' f0=1,0,0 f1=0,0.5,0"),
        CASE("# a note\n1 qid:7 2:1 # 9:9\n\n0 2:3#x\n", "label='1','0' f2=1,3"),
        CASE("1 9:1 4:2\n0 2147483647:3\n", "label='1','0' f4=2,0 f9=1,0 f2147483647=0,3"),
        CASE("spam 1:1\nham 1:2\n", "label='spam','ham' f1=1,2"),
        CASE("1\n0\n", "label='1','0'", "format=libsvm"),
        CASE("1 1:2 2:5\n0 2:3\n", "label='1','0' f1='2','0' f2=5,3", NULL, "ltn"),
        CASE("1,2024-01-05 10:30\n", "c1=1 c2='2024-01-05 10:30'"),
        CASE("1 09:30\n0 08:15\n", "c1=1,0 c2='09:30','08:15'")};
    assert_tables(CASES);
}

#define SOUND "1 1:1 2:1\n# a note\n0 1:2 2:2\n"

TEST(faults_name_their_line) {
    static const Case CASES[] = {CASE(SOUND "1 2147483648:1\n", "line 4|'2147483648:1'|2147483647"),
                                 CASE(SOUND "1 2:1 1:1 2:3\n", "line 4|index 2 comes twice"),
                                 CASE(SOUND "1 1:\n", "line 4|'1:'|--format csv"),
                                 CASE(SOUND "1 1:2:3\n", "line 4|'1:2:3'"),
                                 CASE(SOUND "1 -1:2\n", "line 4|'-1:2'"),
                                 CASE(SOUND "1 1:0,5\n", "line 4|'1:0,5'"),
                                 CASE(SOUND "1 1:nan\n", "line 4|finite"),
                                 CASE(SOUND "1 1:1e999\n", "line 4|finite"),
                                 CASE(SOUND "1:1 2:1\n", "line 4|no label")};
    assert_refusals(CASES);
}

enum { ROWS = 30000, ENTRIES = 8 };

static int index_at(int64_t row, int64_t k) {
    return (int)(k * 100000 + row % 977);
}

static void assert_rows(const Table *table, int64_t first) {
    const SparseRows *sparse = &table->sparse;
    const Column *label = &table->columns[0];
    for (int64_t row = 0; row < table->rows; row++) {
        assert_int_equal(table_line(table, row), first + row + 1);
        assert_int_equal(*label->levels[label->codes[row]], '0' + (first + row) % 2);
        assert_int_equal(sparse->starts[row + 1] - sparse->starts[row], ENTRIES);
        for (int64_t k = 0, at = sparse->starts[row]; k < ENTRIES; k++, at++) {
            const char *name = table->columns[sparse->first_column + sparse->indices[at]].name;
            assert_int_equal(strtol(name + 1, NULL, 10), index_at(first + row, k));
            assert_near(sparse->values[at], (double)(first + row + k) + 0.25, 0);
        }
    }
}

TEST(a_long_file_is_the_same_whole_and_in_batches) {
    Buffer file;
    buffer_open(&file);
    for (int row = 0; row < ROWS; row++) {
        PUT(&file, "%d", row % 2);
        for (int k = 0; k < ENTRIES; k++) PUT(&file, " %d:%d.25", index_at(row, k), row + k);
        PUT(&file, "\n");
    }
    Reading whole = {0}, parts = {0};
    assert_ok(&whole.job, read_bytes(&whole, buffer_span(&file), "threads=3"));
    assert_int_equal(whole.table->rows, ROWS);
    assert_rows(whole.table, 0);

    assert_ok(&parts.job, open_bytes(&parts, buffer_span(&file), "threads=1"));
    int64_t rows = 0;
    do {
        assert_ok(&parts.job, reader_read_batch(&parts.job, parts.reader, &parts.table));
        assert_true(parts.table->rows < ROWS);
        assert_rows(parts.table, rows);
        rows += parts.table->rows;
    } while (parts.table->rows);
    assert_int_equal(rows, ROWS);
    finish(&whole);
    finish(&parts);
    buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_become_sparse_rows),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(a_long_file_is_the_same_whole_and_in_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
