# Finds ODDSMITH_PACKAGES as PkgConfig::DEPENDENCIES, or says what to install.
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "oddsmith needs pkg-config. On Debian or Ubuntu: apt-get install pkg-config")
endif()

set(debian_packages libutf8proc-dev zlib1g-dev libzstd-dev liblzma-dev)
foreach(package debian_package IN ZIP_LISTS ODDSMITH_PACKAGES debian_packages)
  pkg_check_modules(${package} QUIET ${package})
  if(NOT ${package}_FOUND)
    string(APPEND lacking " ${package}")
    string(APPEND remedy " ${debian_package}")
  endif()
endforeach()
if(lacking)
  message(FATAL_ERROR "oddsmith needs the development files of:${lacking}\n"
                      "On Debian or Ubuntu: apt-get install${remedy}")
endif()
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET ${ODDSMITH_PACKAGES})
