# The library: every folder here, each compiled with the libraries whose home it is and no others.

# What any source may use.
add_library(fieldbake_common INTERFACE)
target_include_directories(fieldbake_common INTERFACE .)
target_link_libraries(fieldbake_common INTERFACE fmt::fmt nlohmann_json::nlohmann_json hwy::headers Threads::Threads)
target_link_libraries(fieldbake_common INTERFACE $<$<NOT:$<CONFIG:Release>>:hwy::library>)
# A kernel includes itself by the name that the compiler was given, which ccache makes relative.
target_compile_options(fieldbake_common INTERFACE -iquote.)
# fmt 12.2 declares fmt::format in fmt/core.h only on request.
target_compile_definitions(fieldbake_common INTERFACE FMT_DEPRECATED_HEAVY_CORE)

# Parsing these again for each source would be a third of a first build.
file(CONFIGURE OUTPUT standard_headers.cpp CONTENT "")
add_library(standard_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/standard_headers.cpp")
target_link_libraries(standard_headers PRIVATE fieldbake_common)
target_precompile_headers(standard_headers PRIVATE <algorithm> <cmath> <deque> <filesystem> <functional> <map>
                          <memory> <mutex> <optional> <set> <span> <string> <variant> <vector> <fmt/core.h>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_precompile_headers(standard_headers PRIVATE <immintrin.h>)
endif()
# GCC 12 forgets which warnings the precompiled headers silence, and then faults sound uses of std::string.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(fieldbake_common INTERFACE -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()

set(core_libraries TBB::tbb xxHash::xxhash)
set(formats_libraries deflate::deflate exif::exif Imath::Imath OpenEXR::OpenEXR spng::spng stb::headers
                      tinyexr::headers TinyGLTF::TinyGLTF zlib::zlib ${CMAKE_DL_LIBS})
set(geometry_libraries embree embree::headers)
set(pipeline_libraries TBB::tbb)
set(scene_libraries yaml-cpp::yaml-cpp)

add_library(fieldbake_library STATIC)
target_link_libraries(fieldbake_library PUBLIC fieldbake_common)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM folders CMakeLists.txt)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_module\\.cpp$")
  add_library(src_${folder} OBJECT ${sources})
  target_link_libraries(src_${folder} PRIVATE fieldbake_common ${${folder}_libraries})
  target_precompile_headers(src_${folder} REUSE_FROM standard_headers)
  compile_together(src_${folder} ${sources})
  target_sources(fieldbake_library PRIVATE $<TARGET_OBJECTS:src_${folder}>)
  target_link_libraries(fieldbake_library PRIVATE ${${folder}_libraries})
endforeach()
target_compile_options(src_pipeline PRIVATE ${seldom_run})

# A struct of lanes is far larger than GCC expects. It would keep one in memory, copy it with slow string
# instructions, and inline nothing that holds one.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  set(for_rays --param=sra-max-scalarization-size-Ospeed=4096 --param=dse-max-object-size=8192
               --param=large-stack-frame=100000 --param=large-function-growth=400
               --param=max-inline-insns-single=300 --param=early-inlining-insns=40)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(by_vectors vector_loop:8192:noalign,libcall:-1:noalign)
    # For all folders, since they share the precompiled headers.
    target_compile_options(fieldbake_common INTERFACE -mmove-max=512 -mstore-max=512
                           -mmemcpy-strategy=${by_vectors} -mmemset-strategy=${by_vectors})
  endif()
  foreach(folder fog geometry render trace)
    target_compile_options(src_${folder} PRIVATE ${for_rays})
  endforeach()
endif()

# Linking OpenVDB would add 50 ms to every start, so it and the codecs are modules that are loaded on first use.
add_library(fieldbake_vdb MODULE formats/volume/vdb_module.cpp)
target_link_libraries(fieldbake_vdb PRIVATE OpenVDB::openvdb Boost::boost_headers Imath::Imath TBB::tbb)
add_library(fieldbake_codecs MODULE formats/codecs_module.cpp)
target_link_libraries(fieldbake_codecs PRIVATE draco::decoder meshoptimizer::decoder webp::decoder)
foreach(module IN LISTS fieldbake_modules)
  set_target_properties(${module} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${module} PRIVATE .)
endforeach()
