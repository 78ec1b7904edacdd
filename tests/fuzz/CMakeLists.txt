# libFuzzer targets, which scripts/fuzz builds and runs. Only the sources of each parser are instrumented, since
# the kernels would take long; whatever else it needs comes from the ordinary library.

set(sanitizers address,undefined,float-cast-overflow)
set(source "${PROJECT_SOURCE_DIR}/src")

function(instrumented_library name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC "${source}")
  target_compile_options(${name} PUBLIC -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS
                         -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all)
  # The library's unity objects hold these sources again. The instrumented ones come first, and win.
  target_link_options(${name} PUBLIC -fsanitize=fuzzer,${sanitizers} LINKER:--allow-multiple-definition)
  target_link_libraries(${name} PUBLIC fieldbake_library)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS "${source}/core/*.cpp" "${source}/simd/*.cpp")
instrumented_library(fuzzed_core ${core_sources})
target_link_libraries(fuzzed_core PRIVATE TBB::tbb xxHash::xxhash)

set(formats fga vf npy dds)
set(format_sources ${formats} axes grid_format)
list(TRANSFORM format_sources PREPEND volume/)
list(APPEND format_sources half limits)
list(TRANSFORM format_sources REPLACE ".+" "${source}/formats/\\0.cpp")
instrumented_library(fuzzed_formats ${format_sources})

foreach(format IN LISTS formats)
  add_executable(fuzz_${format} grid_format.cpp)
  target_link_libraries(fuzz_${format} PRIVATE fuzzed_formats fuzzed_core)
endforeach()
target_compile_definitions(fuzz_fga PRIVATE FUZZED_FORMAT=kFga)
target_compile_definitions(fuzz_vf PRIVATE FUZZED_FORMAT=kVf)
target_compile_definitions(fuzz_npy PRIVATE FUZZED_FORMAT=kNpy)
target_compile_definitions(fuzz_dds PRIVATE FUZZED_FORMAT=kDds)

file(GLOB scene_sources CONFIGURE_DEPENDS "${source}/scene/*.cpp" "${source}/scene/load/*.cpp"
     "${source}/schema/*.cpp" "${source}/*/settings.cpp" "${source}/bake/*/settings.cpp")
instrumented_library(fuzzed_scene ${scene_sources})
target_link_libraries(fuzzed_scene PRIVATE yaml-cpp::yaml-cpp)

foreach(parser scene frames)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed_scene fuzzed_core)
endforeach()

set(expression_sources compile expression library locator syntax)
list(TRANSFORM expression_sources REPLACE ".+" "${source}/bake/math/\\0.cpp")
instrumented_library(fuzzed_expression ${expression_sources})
add_executable(fuzz_expression expression.cpp)
target_link_libraries(fuzz_expression PRIVATE fuzzed_expression fuzzed_core)
