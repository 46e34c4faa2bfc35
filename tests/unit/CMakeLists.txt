# FOLDER/test_NAME.c tests src/FOLDER, and becomes the program test_FOLDER_NAME.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${tests})
  string(REGEX MATCH "(.*)/test_(.*)\\.c" unused ${source})
  set(name test_${CMAKE_MATCH_1}_${CMAKE_MATCH_2})
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures/")
  target_link_libraries(${name} PRIVATE odds_${CMAKE_MATCH_1} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Jansson is the independent reader of JSON that these two compare with.
target_link_libraries(test_api_results PRIVATE PkgConfig::JANSSON)
target_link_libraries(test_model_json PRIVATE PkgConfig::JANSSON)
