#include "solve/secants.h"

#include "kernel/kernel.h"

bool secants_make_room(Arena *arena, Secants *secants, int most) {
    if (secants->count < most && secants->count < MOST_SECANTS) secants->count++;
    int last = secants->count - 1;
    double *step = secants->step[last], *change = secants->change[last];
    for (int k = last; k > 0; k--) {
        secants->step[k] = secants->step[k - 1];
        secants->change[k] = secants->change[k - 1];
        secants->product[k] = secants->product[k - 1];
    }
    secants->step[0] = step ? step : NEW(arena, double, secants->terms);
    secants->change[0] = change ? change : NEW(arena, double, secants->terms);
    return !arena->failed;
}

void secants_accept(Secants *secants) {
    secants->product[0] = kernels()->dot(secants->terms, secants->step[0], secants->change[0]);
    if (!(secants->product[0] > 1e-300)) secants->count = 0;
}

void secants_unwind(Secants *secants, double *vector) {
    const Kernels *kernel = kernels();
    for (int k = 0; k < secants->count; k++) {
        secants->share[k] =
            kernel->dot(secants->terms, secants->step[k], vector) / secants->product[k];
        kernel->add_scaled(secants->terms, -secants->share[k], secants->change[k], vector);
    }
}

void secants_rewind(const Secants *secants, double *vector) {
    const Kernels *kernel = kernels();
    for (int k = secants->count - 1; k >= 0; k--) {
        double back = kernel->dot(secants->terms, secants->change[k], vector) / secants->product[k];
        kernel->add_scaled(secants->terms, secants->share[k] - back, secants->step[k], vector);
    }
}
