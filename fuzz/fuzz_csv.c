#include "fuzz.h"

static const Setting SETTINGS[] = {
    {"header", "true"},    {"header", "false"},    {"delimiter", "space"}, {"decimal", ","},
    {"na", "-999,absent"}, {"encoding", "utf-16"}, {"skip", "1"},          {"format", "csv"}};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_tables(bytes, size, SETTINGS, sizeof SETTINGS / sizeof *SETTINGS);
    return 0;
}
