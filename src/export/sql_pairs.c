#include "export/sql_pairs.h"

#include "base/number.h"

/* From its two places, which count from 1. */
static long long key_of(const Query *query, const Summand *summand, int32_t k) {
    TermPair pair = summand_pair(query->formula, summand, k);
    return (pair.left + 1LL) * (summand->keys[1]->width + 1) + pair.right + 1;
}

/* How a pair is written: its key between two texts, and its weight before a third. */
typedef struct {
    const char *before_key, *after_key; /* NULL leaves the keys out */
    const char *after_weight;           /* NULL leaves the weights out */
} Notation;

/* Those of weight 0 are left out. */
static void put_pairs(Query *query, const Summand *summand, Notation notation) {
    Script *script = &query->script;
    for (int32_t k = 0, written = 0; k < summand->paired->width; k++) {
        if (summand->weights[k] == 0) continue;
        if (written) put(script, written % 4 ? ", " : ",\n        ");
        written++;
        if (notation.before_key)
            put(script, "%s%lld%s", notation.before_key, key_of(query, summand, k),
                notation.after_key);
        if (notation.after_weight)
            put(script, "%s%s", number_in_full(summand->weights[k]).text, notation.after_weight);
    }
}

void sql_open_pair(Query *query, const Summand *summand) {
    Script *script = &query->script;
    if (query->choice == DIALECT_DUCKDB) {
        put(script, "coalesce(('[");
        put_pairs(query, summand, (Notation){.after_weight = ""});
        put(script, "]'::DOUBLE[])[list_position('[");
        put_pairs(query, summand, (Notation){"", "", NULL});
        put(script, "]'::BIGINT[],");
    } else if (query->choice == DIALECT_SPARK) {
        put(script, "coalesce(try_element_at(map(");
        put_pairs(query, summand, (Notation){"", "L, ", "D"});
        put(script, "),");
    } else {
        bool sqlite = query->choice == DIALECT_SQLITE;
        put(script, sqlite ? "coalesce(json_extract('{" : "coalesce(('{");
        put_pairs(query, summand, (Notation){"\"", "\": ", ""});
        put(script, sqlite ? "}', '$.' ||" : "}'::jsonb ->>");
    }
    put(script, "\n        CAST((");
}

void sql_part_pair(Query *query, const Summand *summand) {
    put(&query->script, ") * %d + (", summand->keys[1]->width + 1);
}

void sql_close_pair(Query *query) {
    const char *ending = query->choice == DIALECT_DUCKDB     ? ")]"
                         : query->choice == DIALECT_POSTGRES ? "::text)::float8"
                                                             : ")";
    put(&query->script, ") AS BIGINT)%s, %s)", ending, sql_number(query, 0));
}
