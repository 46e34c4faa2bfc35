#include "export/c_names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "export/script.h"

enum { LONGEST_STEM = 48 }; /* with a number after it, within the 63 bytes that C tells apart */

/* The keywords of C and C++, and the lower-case macros of compilers and standard headers. */
static const char RESERVED[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl complex concept const const_cast consteval"
    " constexpr constinit continue decltype default delete do double dynamic_cast else enum errno"
    " explicit export extern false float for friend goto i386 if imaginary inline int linux long"
    " math_errhandling mips mutable namespace new noexcept noreturn not not_eq nullptr operator or"
    " or_eq private protected public register reinterpret_cast requires restrict return short"
    " signed sizeof sparc static static_assert static_cast stderr stdin stdout struct sun switch"
    " template this thread_local throw true try typedef typeid typename typeof typeof_unqual union"
    " unix unsigned using virtual void volatile wchar_t while xor xor_eq ";

/* The name's ASCII letters and digits, with _ between runs. In lower case it meets few macros. */
static const char *stem_of(Job *job, const char *name) {
    char stem[LONGEST_STEM + 2] = {0};
    int length = 0;
    bool apart = false;
    for (; *name && length < LONGEST_STEM; name++) {
        int c = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : (unsigned char)*name;
        bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (kept && apart && length) stem[length++] = '_';
        if (kept) stem[length++] = (char)c;
        apart = !kept;
    }
    if (stem[0] < 'a') return piece(job, "column%s%s", length ? "_" : "", stem);
    char word[sizeof stem + 2];
    (void)snprintf(word, sizeof word, " %s ", stem);
    return piece(job, "%s%s", stem, strstr(RESERVED, word) ? "_" : "");
}

static bool take_name(Dictionary *taken, const char *name, bool *failed) {
    int32_t known = taken->count, word = dictionary_add(taken, name, strlen(name));
    *failed |= word < 0;
    return word == known;
}

odds_status c_members(Job *job, const Encoding *encoding, const char ***members) {
    Arena *arena = &job->scratch;
    const char **names = *members = NEW(arena, const char *, encoding->input_count);
    Dictionary taken = {0};
    /* A name that C takes as it is keeps it, whichever column comes first. */
    for (int32_t i = 0; i < encoding->input_count && !arena->failed; i++) {
        const char *name = encoding->inputs[i].name;
        if (strcmp(stem_of(job, name), name) == 0 && take_name(&taken, name, &arena->failed))
            names[i] = name;
    }
    for (int32_t i = 0; i < encoding->input_count && !arena->failed; i++) {
        if (names[i]) continue;
        names[i] = stem_of(job, encoding->inputs[i].name);
        while (!take_name(&taken, names[i], &arena->failed) && !arena->failed)
            names[i] = piece(job, "%s_%d", names[i], i + 1);
    }
    dictionary_free(&taken);
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

/* `?` could start a trigraph. A comment keeps its UTF-8 but for U+2000 to U+207F, which holds the
 * marks that reorder a line, and a `*` there could end it or start another. */
static const char *escaped(Job *job, const char *text, bool comment) {
    char *result = piece_room(job, text, 4), *at = result;
    if (!result) return "";
    *at++ = '"';
    int hidden = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (byte[0] == 0xE2 && (byte[1] & 0xFE) == 0x80) hidden = 3;
        bool plain = *byte >= 0x80 ? comment && hidden-- <= 0
                                   : *byte >= ' ' && *byte != 0x7F && !(comment && *byte == '*');
        if (plain && strchr("\"\\?", *byte)) *at++ = '\\';
        if (plain) *at++ = (char)*byte;
        else at += snprintf(at, 5, "\\%03o", *byte);
    }
    *at = '"';
    return result;
}

const char *c_string(Job *job, const char *text) {
    return escaped(job, text, false);
}

const char *c_remark(Job *job, const char *text) {
    return escaped(job, text, true);
}

const char *c_number(Job *job, double value) {
    if (isnan(value)) return "NAN";
    NumberText number = number_exact(value);
    return piece(job, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
}
