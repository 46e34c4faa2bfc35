#include "fuzz.h"

static const Setting SETTINGS[] = {{"format", "libsvm"}, {"skip", "1"}, {"na", "0"}};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_tables(bytes, size, SETTINGS, sizeof SETTINGS / sizeof *SETTINGS);
    return 0;
}
