# Finds every library, and names the Debian package of each one that is missing.

set(missing_packages "")

# need_package(DEBIAN_PACKAGE NAME [find_package argument...]): a library that ships a CMake config.
macro(need_package package name)
  find_package(${name} ${ARGN} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${package})
  endif()
endmacro()

# need_files(DEBIAN_PACKAGE TARGET HEADER [LIBRARY name] [UNDER folder]): one that ships none, as TARGET.
function(need_files package target header)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "LIBRARY;UNDER" "")
  string(MAKE_C_IDENTIFIER "${target}" id)
  find_path(${id}_FOLDER "${header}" PATH_SUFFIXES ${arg_UNDER})
  if(arg_LIBRARY)
    find_library(${id}_LIBRARY NAMES ${arg_LIBRARY})
  endif()
  if(NOT ${id}_FOLDER OR (arg_LIBRARY AND NOT ${id}_LIBRARY))
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
    return()
  endif()
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE "${${id}_FOLDER}")
  if(arg_LIBRARY)
    target_link_libraries(${target} INTERFACE "${${id}_LIBRARY}")
  endif()
endfunction()

function(stop_if_packages_are_missing)
  if(missing_packages)
    list(REMOVE_DUPLICATES missing_packages)
    list(JOIN missing_packages " " names)
    message(FATAL_ERROR "Libraries are missing. On Debian or Ubuntu:\n  sudo apt-get install ${names}\n")
  endif()
endfunction()

find_package(Threads REQUIRED)
need_package(libcli11-dev CLI11)
need_package(libembree-dev embree)
need_package(libfmt-dev fmt)
need_package(libimath-dev Imath)
need_package(libopenexr-dev OpenEXR)
need_package(libtbb-dev TBB)
need_package(libtinygltf-dev TinyGLTF)
need_package(libyaml-cpp-dev yaml-cpp)
need_package(nlohmann-json3-dev nlohmann_json)

need_files(libboost-dev Boost::boost_headers boost/version.hpp)
need_files(libdeflate-dev deflate::deflate libdeflate.h LIBRARY deflate)
need_files(libdraco-dev draco::decoder draco/compression/decode.h LIBRARY draco)
# Embree 3 and 4 keep the same header in folders of different names.
need_files(libembree-dev embree::headers rtcore.h UNDER embree${embree_VERSION_MAJOR})
need_files(libexif-dev exif::exif libexif/exif-data.h LIBRARY exif)
# Headers only: loading libhwy calibrates a timer, which adds 5 ms to every start.
need_files(libhwy-dev hwy::headers hwy/highway.h)
# The assertions of a build for debugging call into it.
need_files(libhwy-dev hwy::library hwy/highway.h LIBRARY hwy)
need_files(libmeshoptimizer-dev meshoptimizer::decoder meshoptimizer.h LIBRARY meshoptimizer)
need_files(libopenvdb-dev OpenVDB::openvdb openvdb/openvdb.h LIBRARY openvdb)
need_files(libspng-dev spng::spng spng.h LIBRARY spng)
need_files(libstb-dev stb::headers stb_image.h UNDER stb)
# Headers only: it is compiled with the project's own deflate.
need_files(libtinyexr-dev tinyexr::headers tinyexr.h)
need_files(libwebp-dev webp::decoder webp/decode.h LIBRARY webp)
need_files(libxxhash-dev xxHash::xxhash xxhash.h LIBRARY xxhash)
need_files(zlib1g-dev zlib::zlib zlib.h LIBRARY z)
stop_if_packages_are_missing()

# yaml-cpp's target has a namespace only from version 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
