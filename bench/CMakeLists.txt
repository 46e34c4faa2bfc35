add_library(plain_read MODULE plain_read.c)
