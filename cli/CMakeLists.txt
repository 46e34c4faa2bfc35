# The command sees the public header only, and links a copy of src/platform, since the library hides
# its own. It also calls utf8proc, for the width of text.
include(GNUInstallDirs)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(oddsmith ${sources})
target_include_directories(oddsmith PRIVATE ../include)
target_link_libraries(oddsmith PRIVATE oddsmith_static odds_platform PkgConfig::DEPENDENCIES m)
set_target_properties(oddsmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS oddsmith RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
