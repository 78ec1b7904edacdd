# C++ tests (Catch2) call the library; Python tests drive the program and read its files with other readers.

need_package(catch2 Catch2)
need_package(librapidcheck-dev rapidcheck)
stop_if_packages_are_missing()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(fieldbake_tests ${test_sources})
target_include_directories(fieldbake_tests PRIVATE .)
target_compile_definitions(fieldbake_tests PRIVATE FIELDBAKE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(fieldbake_tests PRIVATE fieldbake_library rapidcheck Catch2::Catch2)
add_dependencies(fieldbake_tests ${fieldbake_modules})
target_link_options(fieldbake_tests PRIVATE LINKER:--build-id)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(fieldbake_tests PRIVATE Catch2::Catch2WithMain)
endif()
# Tests spend their time in the library, so their own code is compiled quickly rather than well.
target_compile_options(fieldbake_tests PRIVATE -O0)
target_precompile_headers(fieldbake_tests PRIVATE <filesystem> <functional> <map> <random> <fmt/core.h>)
set_source_files_properties(support/reference_rays.cpp render/sampling_test.cpp
                            PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

set(hung_after 900)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  set(hung_after 9000)
endif()

include(Catch)
catch_discover_tests(fieldbake_tests PROPERTIES TIMEOUT ${hung_after})

# Debian's Python modules belong to the system's interpreter, which need not be the first on PATH.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.py)
foreach(file IN LISTS python_tests)
  add_test(NAME ${file} COMMAND ${TEST_PYTHON} -B -m unittest ${file}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${file} PROPERTIES TIMEOUT ${hung_after}
                       ENVIRONMENT "FIELDBAKE=$<TARGET_FILE:fieldbake>")
endforeach()
