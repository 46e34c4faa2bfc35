# The libraries, the header, and the files by which pkg-config and CMake find them. Both sets of
# files locate the rest from their own place, so the prefix may be chosen at install time.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/oddsmith)
install(TARGETS oddsmith_shared oddsmith_static EXPORT oddsmith-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/oddsmith.h TYPE INCLUDE)
install(EXPORT oddsmith-targets NAMESPACE oddsmith:: DESTINATION ${package_folder})
write_basic_package_version_file(oddsmith-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/oddsmith-config.cmake ${PROJECT_BINARY_DIR}/oddsmith-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN ODDSMITH_PACKAGES " " required_packages)
configure_file(cmake/oddsmith.pc.in oddsmith.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/oddsmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
