# find_package(oddsmith) gives oddsmith::oddsmith, the shared library, and oddsmith::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/oddsmith-targets.cmake)
