add_library(plain_read MODULE plain_read.c)

add_executable(peak peak.c)
target_compile_options(peak PRIVATE -ffp-contract=fast)
target_link_libraries(peak PRIVATE odds_kernel)
