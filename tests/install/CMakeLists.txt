# A user's project, in C alone. test_install.py copies it out of the tree with examples/score.c.
cmake_minimum_required(VERSION 3.20)
project(score LANGUAGES C)

find_package(oddsmith 0.1 REQUIRED)
add_executable(score score.c)
target_link_libraries(score PRIVATE ${LIBRARY})
